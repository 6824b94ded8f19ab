"""The one definition of a token.

Text is cleaned of what spans words, such as markup. It is then cut into pieces at single bytes, which a kernel can do,
and each distinct piece is split and stemmed, once, under full Unicode rules.

Folders name their tokenizer, so its rules must never change: `prose` is `words` with more of them.
"""

import re
import string
import unicodedata
from collections.abc import Callable

import regex

from embedtool.errors import UsageError
from embedtool.settings.tokens import Tokens
from embedtool.text import markup, prose, words
from embedtool.text.stemming import Stemmer

PHRASE_JOINER = "_"

_SLICE = 2**17  # bytes rewritten at a time, which bounds the memory that it takes
_FEW_MATCHES = 50
_NOT_PLAIN = re.compile(rb"[^a-zA-Z0-9\n](?<![a-zA-Z0-9]'(?=s\n))")  # a piece without this is a word already
_MAY_NEED_CLEANING = re.compile(rb"[<&@\r]|[.:]\S|M[!-`]")
_OTHER_SPACE = re.compile(r"[^\S\n ]")
_INVISIBLE = regex.compile(r"(?V1)[[\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}]--\N{ZERO WIDTH SPACE}]")
_TERMINAL_CODE = re.compile(rb"\x1b(?:\[[0-9;:?]*[A-Za-z]|\(B)")
# Normalising sorts a run of marks in quadratic time. Unicode's stream-safe format (UAX 15) allows runs of 30.
_MOST_MARKS = 30
_PILED_MARKS = regex.compile(rf"[\p{{M}}\uff9e\uff9f]{{{_MOST_MARKS + 1},}}")  # the two kana signs become marks
# Compatibility forms would glue a trade mark to its word, and would make an accent typed for an apostrophe a space.
_RESPELLINGS = dict.fromkeys("’‘ʼ´\N{GREEK OXIA}", "'") | dict.fromkeys("™℠\N{ZERO WIDTH SPACE}", " ")
# Arabic and Hebrew vowel and chanting marks. Hamza and madda, U+0653 to U+0655, are parts of letters.
_VOWEL_MARKS = regex.compile(
    r"(?V1)[[\u0591-\u05c7\u0610-\u061a\u064b-\u0652\u0656-\u065f\u0670\u06d6-\u06ed]&&\p{Mn}]"
)
_ELIDED = (  # French, then Italian
    "[cdjlmnst]|qu|jusqu|lorsqu|puisqu|quoiqu|"
    "all|anch|bell|coll|com|cos|dall|dell|dov|gl|mezz|nell|nessun|quell|quest|sant|senz|sull|tutt|un"
)
_ELISION = regex.compile(rf"'(?i:(?<=(?<![\w'])(?:{_ELIDED})')(?=[aeiouhyæœ\d]))")


class Tokenizer:
    def __init__(self, settings: Tokens) -> None:
        self.settings = settings
        self._stemmer = Stemmer(settings.stem, settings.stemmer_release) if settings.stem else None
        try:
            self._pattern = regex.compile(settings.token_pattern) if settings.token_pattern else None
        except (regex.error, ValueError, KeyError, RecursionError) as error:
            raise UsageError(f"--token-pattern is not a regular expression: {error}") from None
        self._normalises = settings.tokenizer != "whitespace"
        self.reads_prose = settings.tokenizer == "prose"
        self.finds_words = self._normalises and not self._pattern  # so ASCII letters and digits need no `split`
        self.keeps_case = settings.keep_case or not self._normalises
        self.byte_classes = self._classify_bytes()

    def _classify_bytes(self) -> bytes:
        """For each byte, what stands for it in a piece, or 0 if it is never part of a token."""
        separators = "".join(filter(str.isspace, map(chr, range(128))))
        classes = bytes(range(256))
        if self.finds_words:
            in_words = string.ascii_letters + string.digits + "'_"
            separators = "".join(character for character in map(chr, range(128)) if character not in in_words)
            classes = classes if self.settings.keep_case else classes.lower()
        return bytes(0 if chr(byte) in separators and byte != ord("\n") else byte for byte in classes)

    def tokens(self, text: str) -> list[str]:
        """The tokens of one document. `counting/shards.py` takes the same steps for many."""
        document = self.uncoloured(as_document(text))
        if self.reads_prose and _MAY_NEED_CLEANING.search(document):
            document = self.mend(markup.text_of(document))
        pieces = (document + b"\n").translate(self.byte_classes).replace(b"\0", b"\n")
        if not self.finds_words or _NOT_PLAIN.search(pieces):
            pieces = self.split(pieces)
        return self.stem(pieces).decode().split()

    def uncoloured(self, text: bytes) -> bytes:
        """The text without a terminal's colour codes."""
        return _TERMINAL_CODE.sub(b"", text) if self._normalises and b"\x1b" in text else text

    def mend(self, text: bytes) -> bytes:
        """Apply the rules of `prose`. A pattern decides for itself what to take of links and abbreviations."""
        joined = prose.join_broken_words(text.decode())
        return (joined if self._pattern else prose.tie_abbreviations(prose.drop_links_and_attachments(joined))).encode()

    def split(self, pieces: bytes) -> bytes:
        """Pieces, each ended by a newline, as lines of their words, with spaces between those."""
        return _by_slices(self._split, pieces)

    def stem(self, lines: bytes) -> bytes:
        """Lines of words as lines of their stems."""
        return _by_slices(self._stem, lines) if self._stemmer else lines

    def _split(self, pieces: str) -> str:
        if self._pattern:
            return "\n".join(map(self._matches, self._normalise(pieces).split("\n")))
        if not self._normalises:
            return _OTHER_SPACE.sub(" ", pieces)
        if not words.are_separate(lines := self._normalise(pieces)):
            lines = words.separate(lines).removesuffix(" ")
        return lines.replace(prose.ABBREVIATION_DOT, ".") if self.reads_prose else lines

    def _normalise(self, text: str) -> str:
        if not self._normalises:
            return text
        for old, new in _RESPELLINGS.items():
            text = text.replace(old, new)
        text = _replace_rare(_INVISIBLE, "", text)
        text = _replace_rare(_PILED_MARKS, lambda marks: marks[0][:_MOST_MARKS], text)
        text = unicodedata.normalize("NFKD", text)
        if self.reads_prose:
            text = _replace_rare(_VOWEL_MARKS, "", text).replace(
                "\N{ARABIC LETTER ALEF WASLA}", "\N{ARABIC LETTER ALEF}"
            )
            text = text if self._pattern else _ELISION.sub(" ", text, concurrent=False)
        if not self.settings.keep_case:
            text = text.lower().replace("i\N{COMBINING DOT ABOVE}", "i")
        return unicodedata.normalize("NFC", text)

    def _matches(self, line: str) -> str:
        assert self._pattern
        return " ".join(
            [match[0] for piece in line.split() for match in self._pattern.finditer(piece, concurrent=False)]
        )

    def _stem(self, lines: str) -> str:
        assert self._stemmer
        tokens = lines.replace("\n", " \n ").split(" ")
        stems = self._stemmer.stems(tokens)
        if self.reads_prose and self.finds_words and "." in lines:  # U.S. is no plural
            stems = [token if "." in token else stem for token, stem in zip(tokens, stems, strict=True)]
        return " ".join(stems)


def as_document(text: str) -> bytes:
    """A text as the reader would give it: in UTF-8, with a carriage return for each line end."""
    return text.replace("\n", "\r").encode(errors="replace")


def _replace_rare(pattern: regex.Pattern[str], new: str | Callable[[regex.Match[str]], str], text: str) -> str:
    """Search without the GIL, unless matches prove common: each of them would have to queue for it."""
    text, found = pattern.subn(new, text, count=_FEW_MATCHES, concurrent=True)
    return text if found < _FEW_MATCHES else pattern.sub(new, text, concurrent=False)


def _by_slices(rewrite: Callable[[str], str], lines: bytes) -> bytes:
    parts, start = [], 0
    while start < len(lines):
        stop = lines.find(b"\n", start + _SLICE) + 1 or len(lines)
        parts.append(rewrite(lines[start:stop].decode()).encode())
        start = stop
    return b"".join(parts)
