"""The tokenizer's cleaning, for much text at once.

Its regular expressions are slow and hold the GIL. So a kernel finds the few places where one could match, and only
those are cleaned.
"""

import string
from typing import NamedTuple

import numpy as np

from embedtool.counting.lines import NEWLINE, rewrite_spans
from embedtool.kernels import spans as kernels
from embedtool.text import markup
from embedtool.text.tokenizer import Tokenizer

_LETTERS = string.ascii_letters.encode()
_BEYOND_ASCII = bytes(range(128, 256))
_BYTES_PER_SPAN = 512  # a first guess; text with more spans is scanned twice


class _Finder(NamedTuple):
    """The tables for `kernels.find_spans`."""

    signs: np.ndarray
    pairs: np.ndarray
    kinds: np.ndarray

    @classmethod
    def of(cls, signs: bytes, pairs: list[tuple[bytes, bytes]], blanks: bytes) -> "_Finder":
        table, kinds = np.zeros((256, 256), np.uint8), np.full(256, kernels.INSIDE, np.uint8)
        for firsts, seconds in pairs:
            table[np.ix_(list(firsts), list(seconds))] = 1
        kinds[list(blanks)], kinds[NEWLINE] = kernels.BLANK, kernels.BORDER
        return cls(np.frombuffer(signs, np.uint8), table.ravel(), kinds)

    def spans(self, text: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        room = len(text) // _BYTES_PER_SPAN + 1
        while True:
            starts, stops = np.empty((2, room), np.int64)
            if (found := kernels.find_spans(text, *self, starts, stops)) <= room:
                return starts[:found], stops[:found]
            room = found


_DOCUMENTS_WITH_MARKUP = _Finder.of(b"<&", [(b"<", _LETTERS + b"/!"), (b"&", _LETTERS + b"#")], blanks=b"")
_WORDS_TO_MEND = _Finder.of(
    b".:M\r",
    [
        (b".", _LETTERS + _BEYOND_ASCII),  # abbreviations, hosts and e-mail addresses
        (b":", b"/"),
        (b"M", bytes(range(ord("!"), ord("`") + 1))),  # uuencoded lines
        (b"- \t\xad\x90", b"\r"),  # broken words; the last two bytes end a soft hyphen and Unicode's hyphen
    ],
    blanks=b" \t\r\f",
)


def clean(tokenizer: Tokenizer, documents: bytes) -> np.ndarray:
    """Documents, a line each, as `Tokenizer.tokens` has them before it cuts them. Cleaning twice changes nothing."""
    text = np.frombuffer(tokenizer.uncoloured(documents), np.uint8)
    if not tokenizer.reads_prose:
        return text
    text = rewrite_spans(text, *_DOCUMENTS_WITH_MARKUP.spans(text), _without_markup)
    return rewrite_spans(text, *_WORDS_TO_MEND.spans(text), tokenizer.mend)


def _without_markup(documents: bytes) -> bytes:
    return b"\n".join(map(markup.text_of, documents.split(b"\n")))
