"""What a report holds about words: a map of common ones, and enough of their vectors to find neighbours."""

import numpy as np

from embedtool.evaluation.words import unit_rows
from embedtool.linalg.ranking import inverse
from embedtool.models.fitted import FittedModel
from embedtool.report.layout import layout
from embedtool.report.page import as_json
from embedtool.runtime.engine import spans
from embedtool.settings.base import Record
from embedtool.text import languages
from embedtool.text.stopwords import StopList, mark_numbers_and_letters, mark_stop_words

_MAP_WORDS = 600
_MAP_CANDIDATES = 3000
_LEAST_TELLING = 50  # with fewer, the map shows every kind of word
_MAP_PERPLEXITY = 12  # about the size of a family of words, such as the months
_GROUPS = 10  # report.css has a colour for each
# A component is one of these characters, none of which JSON or HTML escapes, or which could spell an address.
_LEVELS = "".join(character for character in map(chr, range(33, 127)) if character not in '"\\<>&/:(=')


def word_map(model: FittedModel) -> list[Record]:
    """The commonest words, leaving out stop words, numbers and letters where there are others to show."""
    words = model.words[:_MAP_CANDIDATES]
    counts = model.word_counts if model.has(FittedModel.word_counts) else 1 / np.arange(1, len(words) + 1)  # Zipf's law
    stops = StopList(languages=tuple(languages.detect(words, counts[: len(words)])) or ("en",))
    dull = mark_stop_words(words, stops, model.tokenizer, phrases=False) | mark_numbers_and_letters(words)
    telling = np.flatnonzero(~dull).tolist()
    rows = (telling if len(telling) >= _LEAST_TELLING else list(range(len(words))))[:_MAP_WORDS]
    vectors = unit_rows(model.word_vectors[rows])
    places = zip(rows, layout(vectors, _MAP_PERPLEXITY).astype(float).round(4).tolist(), _groups(vectors), strict=True)
    return [{"word": words[row], "x": x, "y": y, "group": group} for row, (x, y), group in places]


def _groups(vectors: np.ndarray) -> list[int]:
    from scipy.cluster.hierarchy import fcluster, ward

    if len(vectors) < 3 * _GROUPS:
        return [0] * len(vectors)
    return (fcluster(ward(vectors), _GROUPS, "maxclust") - 1).tolist()


def lookup(model: FittedModel, room: int) -> Record:
    """As many of the first words as fit in `room` bytes, each with its vector, scaled to fill the levels.

    Cosines do not depend on that scale, but a word's shares of the topics do, so `peaks` has it in thousandths.
    """
    words, row_bytes = model.words[: room // model.dimensions], model.dimensions + len("999,") * model.has_topics
    sizes = np.cumsum([len(word.encode() if word.isalnum() else as_json(word)) + len('"",') for word in words])
    count = int(np.searchsorted(sizes + row_bytes * np.arange(1, len(words) + 1), room))
    vectors = model.word_vectors[:count]
    zero = len(_LEVELS) // 2 if vectors.min(initial=0) < 0 else 0
    peaks = np.maximum(vectors.max(1), -vectors.min(1))
    alphabet, scales = np.frombuffer(_LEVELS.encode(), np.uint8), (len(_LEVELS) - 1 - zero) * inverse(peaks)[:, None]
    coded = (
        alphabet[np.rint(vectors[part] * scales[part]).astype(int) + zero].tobytes().decode()
        for part in spans(count, 2**20 // model.dimensions)
    )
    return {
        "words": words[:count],
        "vectors": "".join(coded),
        "levels": _LEVELS,
        "zero": zero,
        "peaks": np.rint(1000 * peaks).astype(int).tolist() if model.has_topics else None,
        "stems": _stems_of_stems(model, words[:count]) if model.tokenizer.settings.stem else None,
    }


def _stems_of_stems(model: FittedModel, words: list[str]) -> list[tuple[str, str]]:
    """Stems that are words with another stem: government is the stem of governmental, and its own is govern."""
    lines = model.tokenizer.stem("\n".join([*words, ""]).encode()).decode().split("\n")[:-1]
    pairs, held = zip(words, lines, strict=True), set(words)
    return [(word, stem) for word, line in pairs if (stem := line.strip()) != word and stem in held]
