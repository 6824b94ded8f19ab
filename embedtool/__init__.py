"""Word and document embeddings from text: LSA, pLSA, LDA and GloVe.

counts = embedtool.count(texts, stem="english")
model = embedtool.train_lda(counts, topics=50)
model.save("news.lda")
"""

import importlib
import logging
from typing import TYPE_CHECKING

from embedtool.errors import EmbedtoolError
from embedtool.runtime import machine
from embedtool.settings import VERSION

if TYPE_CHECKING:
    from embedtool.api import Counts, Model, count, load, train, train_glove, train_lda, train_lsa, train_plsa

__all__ = [
    "Counts",
    "EmbedtoolError",
    "Model",
    "count",
    "load",
    "train",
    "train_glove",
    "train_lda",
    "train_lsa",
    "train_plsa",
]
__version__ = VERSION

logging.getLogger(__name__).addHandler(logging.NullHandler())  # or Python would print our warnings


def __getattr__(name: str) -> object:
    """The interface is imported at first use, so that `embedtool --help` does not wait for NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'embedtool' has no attribute {name!r}")
    machine.require_supported_system()
    return getattr(importlib.import_module("embedtool.api"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
