"""From a model and queries to a table of hits."""

import logging
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.models.fitted import open_model
from embedtool.runtime.engine import Engine
from embedtool.search.searcher import NO_KNOWN_WORD, Searcher
from embedtool.settings.base import Options, flag
from embedtool.settings.reading import Reading
from embedtool.settings.running import Resources
from embedtool.text.wordlist import read_lines

log = logging.getLogger(__name__)

Row = tuple[int | str | float | None, ...]


@dataclass(frozen=True)
class Request:
    """What to search for: exactly one of a `query`, a file of `queries`, and the id of a document to be `like`."""

    query: str | None
    queries: Path | None
    like: str | None
    top: int
    latent_weight: float | None


@dataclass(frozen=True)
class Answer:
    """A query, by its name in the table and its text, and its hits' rows and scores."""

    name: int | str
    text: str
    rows: np.ndarray
    scores: np.ndarray


def search(model_path: Path, request: Request, corpus: Inputs, options: Options) -> Iterator[Row]:
    """(query, rank, doc_id, score) for each hit, and its excerpt if there is a corpus."""
    reading = options[Reading]
    if not corpus and (unused := sorted(reading.given - {"encoding"})):
        raise UsageError(f"{flag(unused[0])} says how to read --corpus; give that too, or drop the option")
    with run.open_engine(options[Resources], Path(tempfile.gettempdir())) as engine:
        searcher = Searcher(open_model(model_path, engine), engine)
        for answer in _answers(engine, searcher, request, reading.encoding):
            columns = [searcher.ids.names(answer.rows), answer.scores.tolist()]
            yield from ((answer.name, rank, *hit) for rank, hit in enumerate(zip(*columns, strict=True), 1))


def _answers(engine: Engine, searcher: Searcher, request: Request, encoding: str) -> Iterator[Answer]:
    if request.like is not None:
        yield Answer(1, "", *next(searcher.rank_like(request.like, request.top, request.latent_weight).each()))
        return
    texts = _read_queries(request.queries, encoding) if request.queries else {1: request.query or ""}
    batches = searcher.rank(list(texts.values()), request.top, request.latent_weight, engine)
    rankings, answered = (ranking for batch in batches for ranking in batch.each()), False
    for (name, text), (rows, scores) in zip(texts.items(), rankings, strict=True):
        if request.queries and text.strip() and not len(rows):
            kind = "line" if isinstance(name, int) else "query"
            log.warning("%s, %s %s has no word that the model knows, and so no results", request.queries, kind, name)
        answered |= bool(len(rows))
        yield Answer(name, text, rows, scores)
    if not answered:
        raise EmbedtoolError(
            f"no query in {request.queries} has a word that the model knows" if request.queries else NO_KNOWN_WORD
        )


def _read_queries(path: Path, encoding: str) -> dict[int | str, str]:
    return dict(enumerate(read_lines(path, encoding), 1))
