"""What `count` builds."""

from dataclasses import dataclass

from embedtool.settings.base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Matrices(Settings):
    """The trainers count only the matrix that they need, so this is for `count` alone."""

    matrix: str = setting("both", "The matrices to build.", ("documents", "cooccurrence", "both"))
