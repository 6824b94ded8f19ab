"""Where the words are in normalised text. This works on arrays of code points, so that threads share the work.

A word is a run of letters and digits with their marks, and may hold single apostrophes and runs of underscores.
A script without spaces has no word boundaries to find, so its tokens are overlapping pairs of characters.
"""

import sys

import numpy as np
import regex

_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_KIND = regex.compile(rf"(?V1)([[{_UNSPACED_SCRIPTS}]&&[\p{{L}}\p{{Nl}}]])|([\p{{L}}\p{{N}}])|(\p{{M}})|(')|(_)|(\n)")
_UNSEEN, _UNSPACED, _LETTER, _MARK, _APOSTROPHE, _UNDERSCORE, _NEWLINE, _OTHER = range(8)  # as _KIND numbers them
_known_kinds = np.zeros(sys.maxunicode + 1, np.uint8)  # filled as needed, since all of it would take a second
_RUN = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED_SCRIPTS}]][[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED_SCRIPTS}]]*+"
_ONLY_WORDS = regex.compile(rf"(?V1)(?:{_RUN}(?:'{_RUN})?+[ \n]|\n)*+")


def are_separate(text: str) -> bool:
    """Whether the text is just words already, as most queries are. Arrays take long to set up for so little."""
    return bool(_ONLY_WORDS.fullmatch(text, concurrent=False))


def separate(text: str) -> str:
    """The text's words and newlines, each followed by a space."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le"), "<u4")
    kinds = _kinds(codes)
    characters = np.flatnonzero(kinds != _MARK)  # each stands for the marks after it too
    kinds = kinds[characters]
    word, unspaced, newline = _in_word(kinds), kinds == _UNSPACED, kinds == _NEWLINE
    follows, precedes = np.roll(unspaced, 1), np.roll(unspaced, -1)
    firsts = np.flatnonzero(word & ~np.roll(word, 1) | unspaced & (precedes | ~follows) | newline)
    lasts = np.flatnonzero(word & ~np.roll(word, -1) | unspaced & (follows | ~precedes) | newline)
    starts = characters[firsts]
    return _spaced(codes, starts, np.where(newline[firsts], starts + 1, characters[lasts + 1]))


def _kinds(codes: np.ndarray) -> np.ndarray:
    kinds = _known_kinds.take(codes)
    if kinds.all():
        return kinds
    for code in set(codes[kinds == _UNSEEN].tolist()):
        match = _KIND.match(chr(code), concurrent=False)
        _known_kinds[code] = (match and match.lastindex) or _OTHER
    return _known_kinds.take(codes)


def _in_word(kinds: np.ndarray) -> np.ndarray:
    """Letters, and the apostrophes and underscores that join them."""
    word = kinds == _LETTER
    word |= (kinds == _APOSTROPHE) & np.roll(word, 1) & np.roll(word, -1)
    underscores = np.flatnonzero(kinds == _UNDERSCORE)
    before = underscores[kinds[underscores - 1] != _UNDERSCORE] - 1
    after = underscores[kinds[underscores + 1] != _UNDERSCORE] + 1
    word[underscores] = np.repeat(word[before] & word[after], after - before - 1)
    return word


def _spaced(codes: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> str:
    lengths = stops - starts + 1
    ends = lengths.cumsum()
    places = np.repeat(stops + 1 - ends, lengths)
    places += np.arange(len(places))
    spaced = codes.take(places)
    spaced[ends - 1] = ord(" ")
    return str(spaced.data, "utf-32-le")
