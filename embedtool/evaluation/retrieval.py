"""How well `search` ranks the documents that people judged relevant to some queries."""

import logging
from collections import Counter
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.evaluation import UnscorableError
from embedtool.evaluation.tables import below_header, number, read_rows
from embedtool.runtime import progress
from embedtool.text.wordlist import read_lines

if TYPE_CHECKING:
    from embedtool.models.fitted import FittedModel

_JUDGEMENT = "a query, a document and a grade"
_NAMES = ("average_precision", "map", "precision_at_10")


class Judgement(NamedTuple):
    line: int
    query: str
    document: str


class Collection(NamedTuple):
    """The text of each query that has a relevant document, by its id, and those documents."""

    qrels: Path
    queries: dict[str, str]
    relevant: list[Judgement]


def read_collection(queries: Path, qrels: Path, encoding: str) -> Collection:
    relevant, texts = _read_relevant(qrels, encoding), _read_queries(queries, encoding)
    for line, query, _ in relevant:
        if not texts.get(query, "").strip():
            raise EmbedtoolError(
                f"{qrels}, line {line}: {queries} has no query {query}; a query goes by its line number, from 1, "
                "or by an id and a tab before its text"
            )
    return Collection(qrels, {query: texts[query] for _, query, _ in relevant}, relevant)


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


def _relevant_rows(model: "FittedModel", collection: Collection) -> dict[str, list[int]]:
    ids, judged = model.doc_ids, [judgement.document for judgement in collection.relevant]
    names = ids
    if set(judged).isdisjoint(ids):
        if all(name.endswith(f":{line}") for line, name in enumerate(ids, 1)):
            names, judged = [str(line + 1) for line in range(len(ids))], list(map(_plain, judged))
        elif model.folder.manifest.settings.get("document") == "file":
            names = [PurePosixPath(name).stem for name in ids]
    rows, uses = {name: row for row, name in enumerate(names)}, Counter(names)
    relevant: dict[str, list[int]] = {query: [] for query in collection.queries}
    for (line, query, _), name in zip(collection.relevant, judged, strict=True):
        if uses[name] != 1:
            raise UnscorableError(
                f"{collection.qrels}, line {line} names the document {name}, and it has {uses[name] or 'none'} of that "
                f"name; its {len(ids):,} ids are in doc_ids.txt, such as {ids[0]}"
            )
        relevant[query].append(rows[name])
    return relevant


def retrieval(model: "FittedModel", collection: Collection, latent_weight: float | None) -> dict[str, float]:
    """Means over the queries. One with no known word finds nothing, and so scores 0."""
    if not model.has_documents:
        raise UnscorableError("it has no documents to retrieve; for those, train LSA, pLSA or LDA on documents")
    relevant = _relevant_rows(model, collection)
    from embedtool.search.searcher import Searcher  # loads Numba, which the other scores do without

    rankings = Searcher(model).scores(list(collection.queries.values()), latent_weight, logging.INFO)
    pairs = progress.track("queries", zip(rankings, relevant.values(), strict=True), len(relevant))
    answered = [precisions(scores, rows) for scores, rows in pairs if scores is not None]
    if not answered:
        raise UnscorableError("no query has a word that it knows")
    means = (np.sum(answered, 0) / len(relevant)).tolist()
    return dict(zip(_NAMES, means, strict=True)) | {"query_coverage": len(answered) / len(relevant)}


def precisions(scores: np.ndarray, relevant: list[int]) -> tuple[float, float, float]:
    """Interpolated precision over 10% to 90% recall, mean precision at the relevant documents, and precision at 10."""
    ranks = np.flatnonzero(np.isin(np.argsort(-scores, kind="stable"), relevant)) + 1
    precision = np.arange(1, len(ranks) + 1) / ranks
    interpolated = np.maximum.accumulate(precision[::-1])[::-1]
    needed = -(-np.arange(1, 10) * len(ranks) // 10)
    return interpolated[needed - 1].mean(), precision.mean(), (ranks <= 10).sum() / 10
