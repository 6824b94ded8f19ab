"""The groups of settings that turn text into counts, in the order in which they act."""

from embedtool.settings.reading import Reading
from embedtool.settings.tokens import Tokens, Window, Words

TEXT = (Reading, Tokens, Words, Window)
