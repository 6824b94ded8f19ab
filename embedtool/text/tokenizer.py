"""The one definition of a token.

Text is first cut into pieces at single bytes, which a kernel can do. Each distinct piece is then rewritten, once, under
full Unicode rules.
"""

import operator
import re
import string
import unicodedata

import regex
import Stemmer

from embedtool.errors import UsageError, suggestion
from embedtool.settings import Tokens

PHRASE_JOINER = "_"

_OTHER_SPACE = re.compile(r"[^\S\n ]")
_INVISIBLE = regex.compile(r"(?V1)[[\p{Default_Ignorable_Code_Point}\N{ARABIC TATWEEL}]--\N{ZERO WIDTH SPACE}]")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+(?:(?:'|_++)[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+)*+|\n")
_UNSPACED = regex.compile(
    r"(?V1)(?:[[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{Nl}]]\p{M}*+)++"
)
_CHARACTER = regex.compile(r"\P{M}\p{M}*")
_BEYOND_INDIC = re.compile("[\u0e00-\U0010ffff]")
# Compatibility forms would glue a trade mark to its word, and would make an accent typed for an apostrophe a space.
_RESPELLINGS = {"’": "'", "‘": "'", "ʼ": "'", "´": "'", "™": " ", "℠": " ", "\N{ZERO WIDTH SPACE}": " "}


class Tokenizer:
    def __init__(self, settings: Tokens) -> None:
        self.settings = settings
        if settings.stem and settings.stem not in (languages := Stemmer.algorithms()):
            hint = suggestion(settings.stem, languages) or f"; it knows {', '.join(languages)}"
            raise UsageError(f"--stem has no stemmer for {settings.stem}{hint}")
        try:
            self._pattern = regex.compile(settings.token_pattern) if settings.token_pattern else None
        except regex.error as error:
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

    def tokens(self, text: str) -> list[str]:
        pieces = text.encode(errors="replace").translate(self.byte_classes).replace(b"\0", b" ")
        return self.rewrite(pieces.decode()).split()

    def rewrite(self, pieces: str) -> str:
        """Lines of pieces as lines of their tokens, with spaces between those."""
        if self._normalises:
            pieces = self._normalise(pieces)
        if self._pattern:
            pieces = "\n".join(map(self._matches, pieces.split("\n")))
        elif self._normalises:
            if _BEYOND_INDIC.search(pieces):
                pieces = _UNSPACED.sub(_character_pairs, pieces, concurrent=False)
            pieces = " ".join(_WORD.findall(pieces, concurrent=False))
        else:
            pieces = _OTHER_SPACE.sub(" ", pieces)
        if self.settings.stem:
            words = pieces.replace("\n", " \n ").split(" ")
            stems = Stemmer.Stemmer(self.settings.stem, 0).stemWords(words)
            pieces = " ".join([stem or word for stem, word in zip(stems, words, strict=True)])
        return pieces

    def _normalise(self, text: str) -> str:
        for old, new in _RESPELLINGS.items():
            text = text.replace(old, new)
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text, concurrent=False))
        if self.settings.keep_case:
            return text
        return unicodedata.normalize("NFC", text.lower().replace("i\N{COMBINING DOT ABOVE}", "i"))

    def _matches(self, line: str) -> str:
        assert self._pattern
        return " ".join(
            [match[0] for piece in line.split() for match in self._pattern.finditer(piece, concurrent=False)]
        )


def _character_pairs(run: regex.Match[str]) -> str:
    """A script without spaces has no word boundaries to find, so its tokens are overlapping pairs of characters."""
    characters = run[0] if run[0].isalpha() else _CHARACTER.findall(run[0], concurrent=False)
    return f" {' '.join(map(operator.add, characters, characters[1:])) or run[0]} "
