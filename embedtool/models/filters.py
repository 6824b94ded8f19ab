"""The word filters of LSA, pLSA and LDA."""

import logging

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.linalg.selection import Selection
from embedtool.settings.base import flag
from embedtool.settings.tokens import Filters

log = logging.getLogger(__name__)

_ENOUGH_DOCUMENTS = 50  # for a word's share of them to say that it is a function word
_FUNCTION_WORD_SHARE = 0.02  # of a vocabulary, at the most


def keep_words(counts: Selection, is_stop_word: np.ndarray, settings: Filters) -> tuple[np.ndarray, dict[str, int]]:
    """The words that pass, and how many each filter removed. A default that does not suit the corpus is left out."""
    documents, tokens = counts.column_entries, counts.column_sums
    rules = {
        "stopwords": is_stop_word,
        "min_docs": documents < settings.min_docs,
        "max_doc_share": documents > settings.max_doc_share * counts.filled_rows,
    }
    kept, removed = documents > 0, {}
    for name, unwanted in rules.items():
        lost, option = kept & unwanted, f"{flag(name)} {settings.recorded()[name]}"
        if name not in settings.given and lost.any() and not _suits(name, lost, kept, tokens, counts.filled_rows):
            log.info("the default %s does not suit this corpus, and is not applied", option)
            lost[:] = False
        kept &= ~lost
        if not kept.any():
            raise EmbedtoolError(f"{option} removes every word that is left; loosen it")
        removed[name] = int(lost.sum())
    by_filter = ", ".join(f"{number:,} by {flag(name)}" for name, number in removed.items())
    log.info("training on %s of %s words; removed %s", f"{kept.sum():,}", f"{len(kept):,}", by_filter)
    return np.flatnonzero(kept), removed


def _suits(name: str, lost: np.ndarray, kept: np.ndarray, tokens: np.ndarray, documents: int) -> bool:
    if name == "stopwords":
        return bool(lost.sum() < kept.sum())
    if name == "min_docs":
        return bool(tokens[lost].sum() < tokens[kept].sum() / 3)
    return bool(documents >= _ENOUGH_DOCUMENTS and lost.sum() <= _FUNCTION_WORD_SHARE * kept.sum())
