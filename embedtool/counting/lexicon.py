"""The vectorizer's former name."""

from embedtool.counting.vectorizer import Vectorizer

Lexicon = Vectorizer
