"""How well `search` ranks the documents that people judged relevant to some queries."""

import logging
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from itertools import starmap
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.evaluation import UnscorableError
from embedtool.evaluation.tables import below_header, number, read_rows
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine
from embedtool.text.wordlist import read_lines

if TYPE_CHECKING:
    from embedtool.models.fitted import FittedModel

log = logging.getLogger(__name__)

_JUDGEMENT = "a query, a document and a grade"
_FIRST_PAGE = 10
_DISCOUNTS = 1 / np.log2(np.arange(2, _FIRST_PAGE + 2))
_MISSING = -1  # the row of a judged document that the model lacks


class Judgement(NamedTuple):
    line: int
    query: str
    document: str
    grade: float = 1


class Collection(NamedTuple):
    """The text of each query that has a relevant document, by its id, and those documents."""

    qrels: Path
    queries: dict[str, str]
    relevant: list[Judgement]


def read_collection(queries: Path, qrels: Path, encoding: str) -> Collection:
    relevant, texts = _read_relevant(qrels, encoding), _read_queries(queries, encoding)
    for line, query, *_ in relevant:
        if not texts.get(query, "").strip():
            raise EmbedtoolError(
                f"{qrels}, line {line}: {queries} has no query {query}; a query goes by its line number, from 1, "
                "or by an id and a tab before its text"
            )
    return Collection(qrels, {query: texts[query] for _, query, *_ in relevant}, relevant)


def _read_queries(path: Path, encoding: str) -> dict[str, str]:
    lines = read_lines(path, encoding)
    parts = [line.strip().partition("\t") for line in lines if line.strip()]
    if len({name for name, tab, _ in parts if tab and " " not in name.strip()}) == len(parts):
        return {_plain(name.strip()): text for name, _, text in parts}
    return {str(line): text for line, text in enumerate(lines, 1)}


def _read_relevant(path: Path, encoding: str) -> list[Judgement]:
    """Rows are (query, document), (query, document, grade) or TREC's (query, round, document, grade)."""
    rows = read_rows(path, encoding, 2)
    widths = Counter(len(row.fields) for row in reversed(rows)).most_common(1)
    width = min(max(widths[0][0], 2), 4) if widths else 3

    def is_judgement(fields: list[str]) -> bool:
        if len(fields) != width or not all(fields):
            return False
        return number(fields[-1]) is not None if width > 2 else not fields[0].lower().startswith(("query", "qid"))

    _, rows = below_header(rows, is_judgement, path, _JUDGEMENT)
    relevant = [
        Judgement(line, _plain(fields[0]), fields[2 if width == 4 else 1])
        for line, fields in rows
        if width == 2 or (number(fields[-1]) or 0) > 0
    ]
    if not relevant:
        raise EmbedtoolError(f"{path} marks no document as relevant: its last column has no grade above 0")
    return relevant


def _plain(name: str) -> str:
    """A number without the zeros that pad it, or any other name as it is."""
    return (name.removesuffix(".0").lstrip("0") or "0") if name.removesuffix(".0").isdecimal() else name


class Relevant(NamedTuple):
    """The rows and grades of a query's relevant documents."""

    rows: np.ndarray
    grades: np.ndarray


def retrieval(
    model: "FittedModel", collection: Collection, latent_weight: float | None, engine: Engine | None = None
) -> dict[str, float]:
    """Means over the queries. One with no known word finds nothing, and so scores 0."""
    from embedtool.search.searcher import Searcher  # loads Numba, which the other scores do without

    if not model.has_documents:
        raise UnscorableError("it has no documents to retrieve; for those, train LSA, pLSA or LDA on documents")
    relevant, missing = _relevant_rows(model, collection)
    texts = list(collection.queries.values())
    with engine.space.reservations() if engine else nullcontext():
        searcher = Searcher(model, engine)
        batches = searcher.rank(texts, _FIRST_PAGE, latent_weight, engine, logging.INFO)
        pages = [rows for batch in batches for rows, _ in batch.each()]
        if not (answered := sum(map(bool, map(len, pages)))):
            raise UnscorableError("no query has a word that it knows")
        rankings = (scores for batch in searcher.score_all(texts, latent_weight, engine) for scores in batch)
        calls = zip(rankings, (own.rows for own in relevant), strict=True)
        whole = list(
            progress.track(
                "queries", engine.map(precisions, calls) if engine else starmap(precisions, calls), len(texts)
            )
        )
    means = np.hstack([whole, list(map(first_page_scores, pages, relevant))]).mean(0).tolist()
    scores = dict(zip(("average_precision", "map", "precision_at_10", "ndcg_at_10"), means, strict=True))
    return scores | {"query_coverage": answered / len(texts), "missing_documents": missing}


def precisions(scores: np.ndarray, relevant: np.ndarray) -> tuple[float, float]:
    """Interpolated precision over 10% to 90% recall, and mean precision at the relevant documents.

    A document that is missing, or scores minus infinity, is never found: the precision there is 0.
    """
    found = relevant[(relevant != _MISSING) & (scores[relevant] > -np.inf)]
    contenders = np.flatnonzero(scores >= scores[found].min(initial=np.inf))
    ranks = np.flatnonzero(np.isin(contenders[np.argsort(-scores[contenders], kind="stable")], found)) + 1
    precision = np.zeros(len(relevant))
    precision[: len(ranks)] = np.arange(1, len(ranks) + 1) / ranks
    interpolated = np.maximum.accumulate(precision[::-1])[::-1]
    needed = -(-np.arange(1, 10) * len(relevant) // 10)
    return interpolated[needed - 1].mean(), precision.mean()


def first_page_scores(page: np.ndarray, relevant: Relevant) -> tuple[float, float]:
    """Precision and nDCG in the first ten rows. A document's gain is its grade, as in trec_eval and BEIR."""
    gains = (page[:, None] == relevant.rows) @ relevant.grades
    ideal = np.sort(relevant.grades)[::-1][:_FIRST_PAGE]
    return np.count_nonzero(gains) / _FIRST_PAGE, gains @ _DISCOUNTS[: len(gains)] / (ideal @ _DISCOUNTS[: len(ideal)])


def _relevant_rows(model: "FittedModel", collection: Collection) -> tuple[list[Relevant], int]:
    """Each query's relevant documents, and how many of those documents the model lacks."""
    rows = _rows_by_name(model, {judgement.document for judgement in collection.relevant})
    lacking = [judgement for judgement in collection.relevant if not rows[judgement.document]]
    repeated = [judgement for judgement in collection.relevant if len(rows[judgement.document]) > 1]
    if repeated or len(lacking) == len(collection.relevant):
        line, _, name, _ = (repeated or lacking)[0]
        raise UnscorableError(
            f"{collection.qrels}, line {line} names the document {name}, and it has {len(rows[name]) or 'none'} of "
            f"that name; its ids are in doc_ids.txt, such as {next(model.folder.stream_lines('doc_ids.txt'))}"
        )
    if missing := len({judgement.document for judgement in lacking}):
        log.warning(
            "%s lacks %s of the %s relevant documents, such as %s (%s, line %d); they count as never found",
            *(model.folder.path, f"{missing:,}", f"{len(rows):,}"),
            *(lacking[0].document, collection.qrels, lacking[0].line),
        )
    judged: dict[str, list[tuple[int, float]]] = {query: [] for query in collection.queries}
    for _, query, name, grade in collection.relevant:
        judged[query].append((next(iter(rows[name]), _MISSING), grade))
    return [Relevant(*map(np.array, zip(*pairs, strict=True))) for pairs in judged.values()], missing


def _rows_by_name(model: "FittedModel", names: set[str]) -> dict[str, list[int]]:
    """Judged documents go by their ids or, if no name is one, by line numbers or by file names without the suffix."""

    def matching(spelling: Callable[[str], str], of_id: Callable[[str], str]) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {spelling(name): [] for name in names}
        for row, doc_id in enumerate(model.folder.stream_lines("doc_ids.txt")):
            if (own := rows.get(of_id(doc_id))) is not None:
                own.append(row)
        return {name: rows[spelling(name)] for name in names}

    if any((rows := matching(str, str)).values()):
        return rows
    if all(name.endswith(f":{line}") for line, name in enumerate(model.folder.stream_lines("doc_ids.txt"), 1)):
        return matching(_plain, lambda doc_id: doc_id.rpartition(":")[2])
    if model.folder.manifest.settings.get("document") == "file":
        return matching(str, lambda doc_id: PurePosixPath(doc_id).stem)
    return rows
