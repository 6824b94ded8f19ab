"""The function words of each language, and which languages a corpus is in."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

_COMMON_WORDS = 2000  # enough to hold the function words of a minority language
# A language is present if its list covers this share of the tokens. Running text in it gives 15% to 50%, and the
# words that a list shares with other languages by chance give under 1%.
_LEAST_SHARE = 0.015
_LEAST_ENGLISH_SHARE = 0.002  # English titles and quotations turn up in every language
_CHANCE_MATCHES = 4  # a list's commonest matches are no evidence, as English war, die, man and hat are none for German


class Language(NamedTuple):
    """Where tokens are pairs of characters, those with one of the `particles` are function words, unless `content`."""

    name: str
    function_words: frozenset[str]
    content: frozenset[str]
    particles: str


@cache
def languages() -> dict[str, Language]:
    """By ISO 639-1 code: the lists of stopwordsiso, with the changes in stopwords.toml."""
    import stopwordsiso

    changes = tomllib.loads(files(__package__).joinpath("stopwords.toml").read_text("utf-8"))
    found = {}
    for code in sorted({*stopwordsiso.langs(), *changes}):
        change = changes.get(code, {})
        content = frozenset(change.get("content", "").split())
        listed = set() if change.get("own") else stopwordsiso.stopwords(code)
        words = frozenset(listed - content).union(change.get("missing", "").split())
        found[code] = Language(change.get("name", code), words, content, change.get("particles", ""))
    return found


def code_of(name: str) -> str | None:
    """The code of the language with this code or English name."""
    return next((code for code, language in languages().items() if name.lower() in (code, language.name)), None)


def detect(vocabulary: Sequence[str], counts: np.ndarray) -> list[str]:
    """The codes of a corpus's languages, the commonest first."""
    common = np.argpartition(-counts, min(_COMMON_WORDS, len(counts)) - 1)[:_COMMON_WORDS]
    left: Counter[str] = Counter()
    for at, share in zip(common.tolist(), (counts[common] / counts.sum()).tolist(), strict=True):
        if len(word := vocabulary[at].lower()) > 1 and not word.isdigit():  # many lists have letters and digits
            left[word] += share
    found: list[str] = []
    while True:
        matches = {code: _matches(language, left) for code, language in languages().items() if code not in found}
        present = [code for code, words in matches.items() if _is_present(code, sorted(left[word] for word in words))]
        if not present:
            return found
        found.append(max(present, key=lambda code: sum(left[word] for word in sorted(matches[code]))))
        for word in matches[found[-1]]:
            del left[word]


def _is_present(code: str, rising_shares: list[float]) -> bool:
    if code == "en":
        return sum(rising_shares[:-1]) >= _LEAST_ENGLISH_SHARE
    return sum(rising_shares[:-_CHANCE_MATCHES]) >= _LEAST_SHARE


def _matches(language: Language, words: Mapping[str, float]) -> set[str]:
    return words.keys() & language.function_words | with_particles(language, words)


def with_particles(language: Language, words: Iterable[str]) -> set[str]:
    """Those of the words that are pairs of characters with a particle in them."""
    if not (particles := set(language.particles)):
        return set()
    return {word for word in words if len(word) <= 2 and not particles.isdisjoint(word)} - language.content
