"""Word and document embeddings from text files: LSA, pLSA, LDA and GloVe."""

from os import PathLike
from typing import TYPE_CHECKING

from embedtool.errors import EmbedtoolError
from embedtool.settings import VERSION

if TYPE_CHECKING:
    from embedtool.model import Model

__all__ = ["EmbedtoolError", "load"]
__version__ = VERSION


def load(path: str | PathLike[str]) -> "Model":
    """Open a model folder. The result keeps answering from this version of it, even after the folder is replaced."""
    from embedtool.model import Model
    from embedtool.models.fitted import open_model

    return Model(open_model(path))
