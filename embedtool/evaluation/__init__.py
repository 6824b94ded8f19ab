"""Scores that say how good a model is, and readers of the test files that they need."""

from embedtool.errors import EmbedtoolError


class UnscorableError(EmbedtoolError):
    """This model can have no such score, though another model might."""
