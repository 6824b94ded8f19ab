"""What a report holds about documents: those that lead each topic, their openings, and a map of a sample."""

from collections.abc import Callable

import numpy as np

from embedtool.linalg.ranking import best
from embedtool.models.components import ComponentModel
from embedtool.report.layout import layout
from embedtool.report.page import rounded
from embedtool.settings.base import Record

_LEADERS = 5
_MAPPED = 1000  # the layout's time grows with the square of this
_MAP_PERPLEXITY = 30  # t-SNE's usual number of neighbours
_MAP_TOPICS = 3  # that are kept for each document on the map
_ID_CHARACTERS, _EXCERPT_CHARACTERS = 200, 280
_LONGEST_WORD = 40  # an excerpt ends at a space, if there is one this near its end


def describe(
    model: ComponentModel, shown: list[int], find_texts: Callable[[set[int]], dict[int, str]] | None
) -> Record:
    """`top_documents` has, for each topic shown, a list for each of its ends."""
    ends = [model.top_documents(_LEADERS, sign=sign) for sign in ((1, -1) if model.two_sided else (1,))]
    leaders = {int(row) for end in ends for topic in shown for row in end[topic]}
    filled = np.flatnonzero(model.doc_lengths)
    mapped = np.sort(np.random.default_rng(0).choice(filled, min(len(filled), _MAPPED), replace=False))
    wanted = leaders.union(mapped.tolist())
    ids = {
        row: name[:_ID_CHARACTERS] for row, name in enumerate(model.folder.stream_lines("doc_ids.txt")) if row in wanted
    }

    def listed(topic: int, rows: np.ndarray) -> list[Record]:
        weights = zip(rows.tolist(), rounded(model.doc_vectors[rows, topic]), strict=True)
        return [{"row": row, "id": ids[row], "weight": weight} for row, weight in weights]

    return {
        "top_documents": {topic: [listed(topic, end[topic]) for end in ends] for topic in shown},
        "excerpts": {row: _opening(text) for row, text in sorted(find_texts(leaders).items())} if find_texts else None,
        "document_map": {"total": len(filled), "points": _points(model, mapped, ids, shown)},
    }


def _points(model: ComponentModel, rows: np.ndarray, ids: dict[int, str], shown: list[int]) -> list[Record]:
    vectors = model.doc_vectors[rows[:, None], shown]
    places = layout(model.directions(vectors), _MAP_PERPLEXITY)
    # Every document of a two-sided model is large in the first dimension, so there it is the departures that tell.
    sizes = np.abs(vectors - vectors.mean(0)) if model.two_sided else vectors
    points = []
    for row, vector, size, (x, y) in zip(rows.tolist(), vectors, sizes, map(rounded, places), strict=True):
        largest = best(size, _MAP_TOPICS)
        parts = [[shown[at], weight] for at, weight in zip(largest, rounded(vector[largest]), strict=True)]
        points.append({"id": ids[row], "x": x, "y": y, "parts": parts})
    return points


def _opening(text: str) -> str:
    opening = " ".join(text.split(maxsplit=_EXCERPT_CHARACTERS)[:_EXCERPT_CHARACTERS])
    if len(opening) <= _EXCERPT_CHARACTERS:
        return opening
    space = opening.rfind(" ", _EXCERPT_CHARACTERS - _LONGEST_WORD, _EXCERPT_CHARACTERS)
    return opening[: space if space > 0 else _EXCERPT_CHARACTERS] + "…"
