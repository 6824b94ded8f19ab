"""The kinds of model. Each package declares its `KIND`, and everything else learns of it from this registry."""

from embedtool.models import glove, lda, lsa, plsa, vectors
from embedtool.models.kind import Kind

KINDS: dict[str, Kind] = {package.KIND.name: package.KIND for package in (glove, lsa, plsa, lda, vectors)}


def register(kind: Kind) -> None:
    """Add a kind of model. It gets a `train-` command, and works with every command that takes a model."""
    KINDS[kind.name] = kind
