"""From a model and queries to a table of hits."""

import logging
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.evaluation.judgements import read_queries
from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.models.fitted import open_model
from embedtool.runtime.engine import Engine
from embedtool.search.passages import best_passages
from embedtool.search.searcher import NO_KNOWN_WORD, Searcher
from embedtool.search.texts import find_texts
from embedtool.settings.base import Options, flag
from embedtool.settings.reading import Reading
from embedtool.settings.running import Resources
from embedtool.store.folder import Folder
from embedtool.text import fields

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


def search(model: Path | Folder, request: Request, corpus: Inputs, options: Options) -> Iterator[Row]:
    """(query, rank, doc_id, score) for each hit, and its excerpt if there is a corpus."""
    reading = options[Reading]
    if not corpus and (unused := sorted(reading.given - {"encoding"})):
        raise UsageError(f"{flag(unused[0])} says how to read --corpus; give that too, or drop the option")
    with run.open_engine(options[Resources], Path(tempfile.gettempdir())) as engine:
        searcher = Searcher(open_model(model, engine), engine)
        answers, texts = _answers(engine, searcher, request, reading.encoding), {}
        if corpus:
            answers = list(answers)
            texts = _texts(searcher, corpus, reading, {row for answer in answers for row in answer.rows.tolist()})
        for answer in answers:
            columns = [searcher.ids.names(answer.rows), answer.scores.tolist()]
            if corpus:
                columns.append(_excerpts(searcher, request, answer, texts))
            yield from ((answer.name, rank, *hit) for rank, hit in enumerate(zip(*columns, strict=True), 1))


def _answers(engine: Engine, searcher: Searcher, request: Request, encoding: str) -> Iterable[Answer]:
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
    """Line numbers are numbers in the table."""
    queries = read_queries(path, encoding)
    are_numbers = all(name.isascii() and name.isdecimal() and len(name) < 10 and name[0] != "0" for name in queries)
    return {int(name) if are_numbers else name: text for name, text in queries.items()}


def _texts(searcher: Searcher, corpus: Inputs, reading: Reading, rows: set[int]) -> dict[int, str]:
    settings = searcher.model.folder.manifest.settings
    reading = fields.split_as_in_training(reading, settings).with_defaults(settings)
    return find_texts(searcher, corpus.sources(reading), reading, rows)


def _excerpts(searcher: Searcher, request: Request, answer: Answer, texts: dict[int, str]) -> list[str | None]:
    query = searcher.queries([answer.text], 1)[0] if request.like is None else searcher.query_like(request.like, 1)
    rows = [row for row in answer.rows.tolist() if row in texts]
    passages = dict(zip(rows, best_passages(searcher.reader, query, [texts[row] for row in rows]), strict=True))
    return list(map(passages.get, answer.rows.tolist()))
