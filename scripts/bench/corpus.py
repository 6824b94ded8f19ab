"""Tokenise and filter the corpus once, so that every tool is given the same tokens."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from .folders import read_lines, write_lines
from .harness import Bench

MIN_COUNT = 5
MIN_DOCUMENTS = 5
MIN_LENGTH = 3
HELD_OUT_EVERY = 10
WORD = re.compile(r"[^\W_]+")
NO_FILTERS = ("--stopwords", "none", "--min-docs", 1, "--max-doc-share", 1, "--no-index")
AS_PREPARED = ("--tokenizer", "whitespace", "--min-count", 1, *NO_FILTERS)  # train on a prepared file's own tokens


def derived(bench: Bench, name: str, lines: Callable[[], Iterable[str]]) -> Path:
    """A text file made from the corpus, and made again only when the corpus is newer."""
    path = bench.path(name)
    if not path.exists() or path.stat().st_mtime < bench.options.corpus.stat().st_mtime:
        write_lines(path, lines())
    return path


def tokens(bench: Bench) -> Path:
    """The corpus lower-cased and split into runs of letters and digits."""
    corpus = bench.options.corpus
    return derived(bench, "tokens.txt", lambda: (" ".join(WORD.findall(line.lower())) for line in read_lines(corpus)))


def content_words(bench: Bench) -> Path:
    """The tokens that a document model sees."""
    return derived(bench, "content.txt", lambda: filtered(read_lines(tokens(bench))))


def training(bench: Bench) -> Path:
    """Like `content_words`, without the documents that are held out."""

    def lines() -> Iterator[str]:
        documents = read_lines(tokens(bench))
        del documents[::HELD_OUT_EVERY]
        return filtered(documents)

    return derived(bench, "training.txt", lines)


def held_out(bench: Bench) -> Path:
    """Every tenth document, unfiltered: scoring passes over the words that a model lacks."""
    return derived(bench, "held-out.txt", lambda: read_lines(tokens(bench))[::HELD_OUT_EVERY])


def filtered(documents: list[str]) -> Iterator[str]:
    """Drop scikit-learn's stop words, short words and rare words, then the documents left empty."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    spread = Counter(word for document in documents for word in set(document.split()))
    kept = {
        word for word, count in spread.items() if count >= MIN_DOCUMENTS and len(word) >= MIN_LENGTH
    } - ENGLISH_STOP_WORDS
    return filter(None, (" ".join(word for word in document.split() if word in kept) for document in documents))


def counted(bench: Bench, text: Path) -> Path:
    """Our word-document counts of prepared text, exactly as it stands."""
    counts = text.with_suffix(".counts")
    if not bench.options.only_peers:
        bench.embedtool(
            "count", text, "--tokenizer", "whitespace", "--min-count", 1, "--matrix", "documents", output=counts
        )
    return counts
