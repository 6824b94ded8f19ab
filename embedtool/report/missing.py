"""Why a word is not in a model.

A report is passed around, so of the words that training left out it names only those that give nothing away: the
built-in stop words, and words that are in too many documents. Rare words and a user's own stop words are never named.
"""

import numpy as np

from embedtool.models.fitted import FittedModel
from embedtool.report.methods import removals
from embedtool.runtime.engine import spans
from embedtool.settings.base import Record
from embedtool.text.stopwords import StopList, mark_stop_words

COUNTED_WORDS = "index/vocab.txt"  # those that passed --min-count, before the word filters
_ENTRIES_AT_ONCE = 2**20


def describe(model: FittedModel) -> Record:
    """`named` has the words that each filter is known to have removed, and `reasons` all the filters."""
    reasons = removals(model)
    named = _named(model) if model.folder.has(COUNTED_WORDS) else {}
    return {
        "reasons": list(reasons.values()),
        "named": [{"reason": reasons[name], "words": words} for name, words in named.items() if name in reasons],
    }


def _named(model: FittedModel) -> dict[str, list[str]]:
    settings, summary = model.folder.manifest.settings, model.folder.manifest.summary
    lists = str(settings.get("stopwords")).split(",")
    languages = summary.get("stopword_languages", ["en"] if "en" in lists else [])
    counted, kept = model.folder.lines(COUNTED_WORDS), set(model.words)
    dropped = np.array([word not in kept for word in counted])
    stops = StopList(languages=tuple(languages))
    stopped = mark_stop_words(counted, stops, model.tokenizer, phrases=model.folder.has("phrases.tsv"))
    marks = {"stopwords": dropped & stopped}
    if set(lists) <= {"auto", "none", *languages} and summary.get("words_removed", {}).get("max_doc_share"):
        marks["max_doc_share"] = dropped & ~stopped & (_document_shares(model) > settings["max_doc_share"])
    return {name: [counted[row] for row in np.flatnonzero(marked)] for name, marked in marks.items()}


def _document_shares(model: FittedModel) -> np.ndarray:
    counts = model.folder.matrix("index", model.folder.line_count(COUNTED_WORDS))
    parts = spans(counts.entries, _ENTRIES_AT_ONCE)
    documents = sum(np.bincount(counts.indices[part], minlength=counts.columns) for part in parts)
    return np.asarray(documents) / np.count_nonzero(np.diff(counts.indptr))
