"""Stop lists: reading those that --stopwords names, and finding their words in a vocabulary."""

import logging
import re
import statistics
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import regex

from embedtool.errors import EmbedtoolError, suggestion
from embedtool.settings.tokens import Tokens, stop_list_names
from embedtool.text import languages
from embedtool.text.tokenizer import PHRASE_JOINER, Tokenizer
from embedtool.text.wordlist import read_lines

log = logging.getLogger(__name__)

# Comments as most lists write them, and as Snowball's do. A line of hashtags is no comment.
_COMMENT = re.compile(r"^\s*#\S*\s+[^#\s].*|(?:^|\s)[#|]+\s.*")
_LONGEST_USUAL_PHRASE = 4  # words; a file whose lines are mostly longer is a list of words with spaces between them
_ONE_WORD = regex.compile(r"[\w'’]+")
# One character of Chinese or Korean is a syllable, and often a word.
_NUMBER_OR_LETTER = regex.compile(r"[+-]?\d+(?:[.,:/_'-]\d+)*|[^\P{L}\p{Han}\p{Hangul}]")


class StopList(NamedTuple):
    """A user's words and phrases, the codes of languages, and whether to add the languages of the corpus."""

    entries: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    automatic: bool = False


def stop_list(choice: str) -> StopList:
    """What --stopwords names: one list, or several with commas between them."""
    entries: list[str] = []
    codes: list[str] = []
    for name in (names := stop_list_names(choice)):
        if name in ("auto", "none"):
            continue
        if name != "en" and Path(name).exists() and not Path(name).is_dir():
            entries += _read(Path(name))
        elif code := languages.code_of(name):
            codes.append(code)
        else:
            hint = suggestion(name, [language.name for language in languages.languages().values()])
            raise EmbedtoolError(
                f"--stopwords takes auto, none, a language code such as de, or a file, and {name} is none of them{hint}"
            )
    return StopList(tuple(entries), tuple(codes), "auto" in names)


def _read(path: Path) -> list[str]:
    """Line ends, commas and semicolons separate entries. So do spaces, in a file that is laid out that way."""
    lines = [_COMMENT.sub("", line).strip() for line in read_lines(path)]
    entries = [entry.strip() for line in lines for entry in re.findall("[^,;\t]+", line) or [line] if entry.strip()]
    entries = [part for entry in entries for part in (entry.split() if entry[0] == "#" else [entry])]  # hashtags
    lengths = [len(entry.split()) for entry in entries]
    if max(lengths, default=1) == 1:
        return entries
    example = entries[np.argmax(np.array(lengths) > 1)][:40]
    is_delimited = min(lengths) == 1 or any("," in line or ";" in line for line in lines)
    if is_delimited and statistics.median(lengths) <= _LONGEST_USUAL_PHRASE:
        log.info('%s: "%s" is read as a phrase, and stops none of its words; commas would part them', path, example)
        return entries
    log.info('%s: "%s" is read as words that are each stopped; a comma after it would make a phrase', path, example)
    return " ".join(entries).split()


def mark_stop_words(vocabulary: Sequence[str], stops: StopList, tokenizer: Tokenizer, *, phrases: bool) -> np.ndarray:
    """Which words of a vocabulary are on the list, in any case, or are phrases made only of words that are."""
    words = [word.lower() for word in vocabulary] if tokenizer.keeps_case else vocabulary
    tokens = _tokens(stops.entries, tokenizer)
    for code in stops.languages:
        tokens |= _language_tokens(code, tokenizer.settings)
        tokens |= languages.with_particles(languages.languages()[code], words)
    if phrases:
        tokens |= {word for word in words if tokens.issuperset(word.split(PHRASE_JOINER))}
    return np.fromiter(map(tokens.__contains__, words), bool, len(words))


@lru_cache(maxsize=16)
def _language_tokens(code: str, settings: Tokens) -> frozenset[str]:
    language, tokenizer = languages.languages()[code], Tokenizer(settings)
    return frozenset(_tokens(language.function_words, tokenizer) - _tokens(language.content, tokenizer))


def _tokens(entries: Iterable[str], tokenizer: Tokenizer) -> set[str]:
    """A word stops all that the tokenizer makes of it. A phrase stops only the token that --phrases makes of it."""
    words, found = [], set()
    for entry in entries:
        if _ONE_WORD.fullmatch(entry):
            words.append(entry)
        else:
            found.add(PHRASE_JOINER.join(tokenizer.tokens(entry)))
    return {token.lower() for token in found.union(tokenizer.tokens(" ".join(words)))}


def mark_numbers_and_letters(vocabulary: Sequence[str]) -> np.ndarray:
    """Which words are bare numbers or lone letters."""
    marks = [(len(word) == 1 or word[-1:].isdigit()) and _NUMBER_OR_LETTER.fullmatch(word) for word in vocabulary]
    return np.fromiter(map(bool, marks), bool, len(marks))
