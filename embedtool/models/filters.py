"""The word filters of LSA, pLSA and LDA."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.linalg.selection import Selection
from embedtool.settings.base import flag
from embedtool.settings.tokens import SMALL_CORPUS_TOKENS, Filters
from embedtool.text import languages, stopwords
from embedtool.text.tokenizer import Tokenizer

log = logging.getLogger(__name__)

_ENOUGH_DOCUMENTS = 50  # for a word's share of them to say that it is a function word
_FUNCTION_WORD_SHARE = 0.02  # of a vocabulary, at the most
_LEAST_LEFT = 0.1  # of the tokens: a default that leaves less has met something other than text

# Where no list fits, function words are told by being common, short and evenly spread. On eleven corpora such words
# were 7% to 51% of the tokens, and 4% in one whose function words had been removed.
_COMMONEST = 100
_SHORT = 0.7  # of the vocabulary's mean length
_EVEN = 0.8  # of the documents that a word would reach if its tokens were scattered at random
_LEAST_FUNCTION_TOKENS = 0.1
_LEAST_LENGTH = 30  # tokens; in shorter documents no word repeats, so all seem evenly spread


class StopWords(NamedTuple):
    """Which words are stopped, and the codes of the languages whose lists had a part in that."""

    marks: np.ndarray
    languages: list[str]


def find_stop_words(
    counts: Selection, words: Sequence[str], stops: stopwords.StopList, tokenizer: Tokenizer, *, phrases: bool
) -> StopWords:
    guessed = np.empty(0, int)
    if stops.automatic:
        if not (found := languages.detect(words, counts.column_sums)):
            guessed = _guess_function_words(counts, words)
        stops = stops._replace(languages=tuple(dict.fromkeys([*stops.languages, *(found or ["en"])])))
        names = " and ".join(f"{languages.languages()[code].name.title()} ({code})" for code in stops.languages)
        if len(guessed):
            names += f", and {len(guessed)} common words such as {', '.join(words[at] for at in guessed[:3])}"
        log.info("leaving out the function words of %s; --stopwords changes this", names)
    marks = stopwords.mark_stop_words(words, stops, tokenizer, phrases=phrases)
    marks[guessed] = True
    return StopWords(marks, list(stops.languages))


def _guess_function_words(counts: Selection, words: Sequence[str]) -> np.ndarray:
    if counts.total < _LEAST_LENGTH * counts.filled_rows:
        return np.empty(0, int)
    common = np.argsort(-counts.column_sums, kind="stable")[:_COMMONEST]
    longest = _SHORT * sum(map(len, words)) / len(words)
    common = common[[len(words[at]) <= longest and not any(map(str.isdigit, words[at])) for at in common]]
    shares = counts.column_sums[common] / counts.total
    lengths, documents = np.unique(counts.row_sums.round(), return_counts=True)
    reached_by_chance = -np.expm1(-np.outer(shares, lengths)) @ documents
    even = counts.column_entries[common] >= _EVEN * reached_by_chance
    return common[even & (shares[even].sum() >= _LEAST_FUNCTION_TOKENS)]


def keep_words(
    counts: Selection, words: Sequence[str], is_stop_word: np.ndarray, spared: np.ndarray, settings: Filters
) -> tuple[np.ndarray, dict[str, int]]:
    """The words that pass, and how many each filter removed. A default that does not suit the corpus is left out.

    A `spared` word passes the filters that the user did not set, unless it is a stop word, as in the seed "the war".
    """
    documents = counts.column_entries
    rules = {
        "stopwords": is_stop_word,
        "numbers": stopwords.mark_numbers_and_letters(words) & (not settings.keeps_numbers),
        "min_docs": documents < settings.min_docs,
        "max_doc_share": documents > settings.max_doc_share * counts.filled_rows,
    }
    kept, removed = documents > 0, {}
    for name, unwanted in rules.items():
        lost = kept & unwanted
        if name not in settings.given and name != "stopwords":
            lost &= ~spared
        option = (
            "filter on numbers and lone letters" if name == "numbers" else f"{flag(name)} {settings.recorded()[name]}"
        )
        if name not in settings.given and lost.any() and not _suits(name, lost, kept, counts):
            log.info("the default %s does not suit this corpus, and is not applied", option)
            lost[:] = False
        kept &= ~lost
        if not kept.any():
            raise EmbedtoolError(f"{option} removes every word that is left; loosen it")
        removed[name] = int(lost.sum())
    by_filter = ", ".join(
        f"{number:,} numbers and lone letters (see --keep-numbers)"
        if name == "numbers"
        else f"{number:,} by {flag(name)}"
        for name, number in removed.items()
    )
    log.info("training on %s of %s words; removed %s", f"{kept.sum():,}", f"{len(kept):,}", by_filter)
    return np.flatnonzero(kept), removed


def _suits(name: str, lost: np.ndarray, kept: np.ndarray, counts: Selection) -> bool:
    lost_share = counts.column_sums[lost].sum() / counts.column_sums[kept].sum()
    if name == "stopwords":
        return bool(lost.sum() < kept.sum())
    is_small = counts.total < SMALL_CORPUS_TOKENS or counts.filled_rows < _ENOUGH_DOCUMENTS
    if not is_small:
        return bool(lost_share <= 1 - _LEAST_LEFT)
    if name == "max_doc_share":
        return bool(counts.filled_rows >= _ENOUGH_DOCUMENTS and lost.sum() <= _FUNCTION_WORD_SHARE * kept.sum())
    return bool(lost_share < (1 / 3 if name == "min_docs" else 1 / 2))
