"""Counting: co-occurrences against Stanford's programs, and documents against CountVectorizer."""

from collections.abc import Iterator

from .. import corpus
from ..cooccurrence import COUNT_OPTIONS, Cells
from ..harness import Bench
from ..peers.stanford import Stanford
from ..table import Row, Table


def run(bench: Bench) -> Iterator[Table]:
    """A table for each matrix."""
    stanford = Stanford(bench)
    peer = stanford.count()
    ours = bench.ours(lambda: cooccurrence(bench, stanford.cells() if peer.seconds else None))
    yield Table("Co-occurrences, from tokens", [*ours, peer])
    arguments = ("run_vectorizer", bench.options.corpus, bench.path("vectorizer.npz"))
    peer = bench.peer("CountVectorizer", "count", "sklearn", lambda: (bench.timed_python(*arguments), {}))
    yield Table("Documents x words, from raw text", [*bench.ours(lambda: documents(bench)), peer])


def cooccurrence(bench: Bench, expected: Cells | None) -> Row:
    counts = bench.path("cooccurrence.counts")
    timed = bench.timed("count", corpus.tokens(bench), *COUNT_OPTIONS, "--matrix", "cooccurrence", output=counts)
    cells = Cells.load(counts)
    row = Row.of("embedtool", timed, {"words": len(cells.words), "cells": len(cells.values)})
    if expected:
        row.figures |= cells.compare(expected)
    return row


def documents(bench: Bench) -> Row:
    counts = bench.path("documents.counts")
    return Row.of("embedtool", bench.timed("count", bench.options.corpus, "--matrix", "documents", output=counts))
