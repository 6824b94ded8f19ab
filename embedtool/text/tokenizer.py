"""The one definition of a token.

Text is first cut into pieces at single bytes, which a kernel can do. Each distinct piece is then rewritten, once, under
full Unicode rules.
"""

import re
import string
import unicodedata
from collections.abc import Iterator

import regex
import snowballstemmer

from embedtool.errors import UsageError, suggestion
from embedtool.settings.tokens import Tokens
from embedtool.text import words

PHRASE_JOINER = "_"

_SLICE = 2**17  # characters rewritten at a time, which bounds the memory that it takes
_NOT_PLAIN = re.compile(r"\n([a-zA-Z0-9]*+.++)")  # a line that is more than ASCII letters and digits
_OTHER_SPACE = re.compile(r"[^\S\n ]")
_INVISIBLE = regex.compile(r"(?V1)[[\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}]--\N{ZERO WIDTH SPACE}]")
_TERMINAL_CODE = re.compile(rb"\x1b(?:\[[0-9;:?]*[A-Za-z]|\(B)")
# Normalising sorts a run of marks in quadratic time. Unicode's stream-safe format (UAX 15) allows runs of 30.
_MOST_MARKS = 30
_PILED_MARKS = regex.compile(rf"[\p{{M}}\uff9e\uff9f]{{{_MOST_MARKS + 1},}}")  # the two kana signs become marks
# Compatibility forms would glue a trade mark to its word, and would make an accent typed for an apostrophe a space.
_RESPELLINGS = dict.fromkeys("’‘ʼ´\N{GREEK OXIA}", "'") | dict.fromkeys("™℠\N{ZERO WIDTH SPACE}", " ")


class Tokenizer:
    def __init__(self, settings: Tokens) -> None:
        self.settings = settings
        if settings.stem and settings.stem not in (languages := snowballstemmer.algorithms()):
            hint = suggestion(settings.stem, languages) or f"; it knows {', '.join(languages)}"
            raise UsageError(f"--stem has no stemmer for {settings.stem}{hint}")
        try:
            self._pattern = regex.compile(settings.token_pattern) if settings.token_pattern else None
        except (regex.error, ValueError, KeyError, RecursionError) as error:
            raise UsageError(f"--token-pattern is not a regular expression: {error}") from None
        self._normalises = settings.tokenizer == "words"
        self.byte_classes = self._classify_bytes()

    def _classify_bytes(self) -> bytes:
        """For each byte, what stands for it in a piece, or 0 if it is never part of a token."""
        separators = "".join(filter(str.isspace, map(chr, range(128))))
        classes = bytes(range(256))
        if self._normalises and not self._pattern:
            in_words = string.ascii_letters + string.digits + "'_"
            separators = "".join(character for character in map(chr, range(128)) if character not in in_words)
            classes = classes if self.settings.keep_case else classes.lower()
        return bytes(0 if chr(byte) in separators and byte != ord("\n") else byte for byte in classes)

    def uncoloured(self, text: bytes) -> bytes:
        """The text without a terminal's colour codes. They span pieces, so this comes before cutting."""
        return _TERMINAL_CODE.sub(b"", text) if self._normalises and b"\x1b" in text else text

    def tokens(self, text: str) -> list[str]:
        pieces = self.uncoloured(text.encode(errors="replace")).translate(self.byte_classes).replace(b"\0", b"\n")
        return self.rewrite(pieces.decode() + "\n").split()

    def rewrite(self, pieces: str) -> str:
        """Pieces, each ended by a newline, as lines of their tokens, with spaces between those."""
        return "".join([self._stem(self._split(lines)) for lines in _slices(pieces)])

    def _split(self, pieces: str) -> str:
        if self._pattern:
            return "\n".join(map(self._matches, self._normalise(pieces).split("\n")))
        if not self._normalises:
            return _OTHER_SPACE.sub(" ", pieces)
        # Most pieces of English are words already. The rest are taken out, rewritten together, and put back.
        parts = _NOT_PLAIN.split("\n" + pieces)
        if rest := "\n".join(parts[1::2]):
            parts[1::2] = ["\n" + line for line in words.separate(self._normalise(rest)).split("\n")]
        return "".join(parts)[1:]

    def _normalise(self, text: str) -> str:
        if not self._normalises:
            return text
        for old, new in _RESPELLINGS.items():
            text = text.replace(old, new)
        text = _INVISIBLE.sub("", text, concurrent=False)
        text = _PILED_MARKS.sub(lambda marks: marks[0][:_MOST_MARKS], text, concurrent=False)
        text = unicodedata.normalize("NFKD", text)
        if not self.settings.keep_case:
            text = text.lower().replace("i\N{COMBINING DOT ABOVE}", "i")
        return unicodedata.normalize("NFC", text)

    def _matches(self, line: str) -> str:
        assert self._pattern
        return " ".join(
            [match[0] for piece in line.split() for match in self._pattern.finditer(piece, concurrent=False)]
        )

    def _stem(self, lines: str) -> str:
        if not self.settings.stem:
            return lines
        tokens = lines.replace("\n", " \n ").split(" ")
        stemmer = snowballstemmer.stemmer(self.settings.stem)
        stemmer.maxCacheSize = 0  # each word comes once
        stems = stemmer.stemWords(tokens)
        return " ".join([stem or token for stem, token in zip(stems, tokens, strict=True)])


def _slices(lines: str) -> Iterator[str]:
    start = 0
    while start < len(lines):
        stop = lines.find("\n", start + _SLICE) + 1 or len(lines)
        yield lines[start:stop]
        start = stop
