"""How well `search` ranks the documents that people judged relevant to some queries."""

import logging
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from embedtool.evaluation import UnscorableError
from embedtool.evaluation.judgements import Collection
from embedtool.evaluation.queries import plain_id
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine

if TYPE_CHECKING:
    from embedtool.models.fitted import FittedModel

log = logging.getLogger(__name__)

_FIRST_PAGE = 10
_DISCOUNTS = 1 / np.log2(np.arange(2, _FIRST_PAGE + 2))
_MISSING = -1  # the row of a judged document that the model lacks


class Relevant(NamedTuple):
    """The rows and grades of a query's relevant documents."""

    rows: np.ndarray
    grades: np.ndarray


def retrieval(
    model: "FittedModel", collection: Collection, latent_weight: float | None, engine: Engine
) -> dict[str, float]:
    """Means over the queries. One with no known word finds nothing, and so scores 0."""
    from embedtool.search.searcher import Searcher  # loads Numba, which the other scores do without

    if not model.has_documents:
        raise UnscorableError("it has no documents to retrieve; for those, train LSA, pLSA or LDA on documents")
    relevant, missing = _relevant_rows(model, collection)
    texts = list(collection.queries.values())
    with engine.space.reservations():
        searcher = Searcher(model, engine)
        batches = searcher.rank(texts, _FIRST_PAGE, latent_weight, engine, logging.INFO)
        pages = [rows for batch in batches for rows, _ in batch.each()]
        if not (answered := sum(map(bool, map(len, pages)))):
            raise UnscorableError("no query has a word that it knows")
        rankings = (scores for batch in searcher.score_all(texts, latent_weight, engine) for scores in batch)
        calls = zip(rankings, (own.rows for own in relevant), strict=True)
        whole = list(progress.track("queries", engine.map(precisions, calls), len(texts)))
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
            elif doc_id.endswith("#2") and of_id(doc_id[:-2]) in rows:
                raise UnscorableError(
                    f"it has the judged document {doc_id[:-2]} in parts; judge those, or train it whole"
                )
        return {name: rows[spelling(name)] for name in names}

    for spelling in (str, plain_id):  # a spreadsheet may have made 12 into 12.0, or 012 into 12
        if any((rows := matching(spelling, spelling)).values()):
            return rows
    if all(name.endswith(f":{line}") for line, name in enumerate(model.folder.stream_lines("doc_ids.txt"), 1)):
        return matching(plain_id, lambda doc_id: doc_id.rpartition(":")[2])
    if model.folder.manifest.settings.get("document") == "file":
        return matching(str, lambda doc_id: PurePosixPath(doc_id).stem)
    return rows
