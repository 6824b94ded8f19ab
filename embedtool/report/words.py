"""What a report holds about words: a map of common ones, and enough of their vectors to find neighbours."""

from typing import Any

import numpy as np

from embedtool.evaluation.words import unit_rows
from embedtool.linalg.ranking import inverse
from embedtool.models.fitted import FittedModel
from embedtool.report.layout import layout
from embedtool.report.page import as_json
from embedtool.runtime.engine import spans
from embedtool.text.stopwords import mark_stop_words, stop_list

_MAP_WORDS = 600
_MAP_CANDIDATES = 3000
_GROUPS = 10  # report.css has a colour for each
# A component is one of these characters, none of which JSON or HTML escapes, or which could spell an address.
_LEVELS = "".join(character for character in map(chr, range(33, 127)) if character not in '"\\<>&/:(=')


def word_map(model: FittedModel) -> list[dict[str, Any]]:
    """The commonest words, leaving out stop words, numbers and letters where there are others to show."""
    words = model.words[:_MAP_CANDIDATES]
    stopped = mark_stop_words(words, stop_list("en"), model.tokenizer, phrases=False)
    telling = [row for row, word in enumerate(words) if not stopped[row] and _is_telling(word)]
    rows = (telling if len(telling) >= 50 else list(range(len(words))))[:_MAP_WORDS]
    vectors = unit_rows(model.word_vectors[rows])
    places = zip(rows, layout(vectors, 12).astype(float).round(4).tolist(), _groups(vectors), strict=True)
    return [{"word": words[row], "x": x, "y": y, "group": group} for row, (x, y), group in places]


def _is_telling(word: str) -> bool:
    return not word.isdigit() and (len(word) > 2 or not word.isascii())


def _groups(vectors: np.ndarray) -> list[int]:
    from scipy.cluster.hierarchy import fcluster, ward

    if len(vectors) < 3 * _GROUPS:
        return [0] * len(vectors)
    return (fcluster(ward(vectors), _GROUPS, "maxclust") - 1).tolist()


def lookup(model: FittedModel, room: int) -> dict[str, Any]:
    """As many of the first words as fit in `room` bytes, each with its vector, scaled to fill the levels."""
    words = model.words[: room // model.dimensions]
    sizes = np.cumsum([len(word.encode() if word.isalnum() else as_json(word).encode()) + 3 for word in words])
    count = int(np.searchsorted(sizes + model.dimensions * np.arange(1, len(words) + 1), room))
    vectors = model.word_vectors[:count]
    zero = len(_LEVELS) // 2 if vectors.min(initial=0) < 0 else 0
    alphabet, coded = np.frombuffer(_LEVELS.encode(), np.uint8), []
    for part in spans(count, 2**20 // model.dimensions):
        scale = (len(_LEVELS) - 1 - zero) * inverse(np.abs(vectors[part]).max(1, keepdims=True))
        coded.append(alphabet[np.rint(vectors[part] * scale).astype(int) + zero].tobytes().decode())
    return {"words": words[:count], "vectors": "".join(coded), "levels": _LEVELS, "zero": zero}
