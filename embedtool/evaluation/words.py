"""Word vectors against people's ratings of word pairs, and against analogies."""

from typing import NamedTuple

import numpy as np

from embedtool.evaluation import UnscorableError
from embedtool.evaluation.testsets import Pairs, Questions
from embedtool.linalg.ranking import inverse_lengths
from embedtool.models.neighbours import WordSpace
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine, spans
from embedtool.settings.base import Record

_BLOCK_CELLS = 2**20  # cosines of the questions' words with one block of candidates
_BATCH_CELLS = 2**17  # scores that are summed at a time, so that they stay in cache


class Score(NamedTuple):
    """`coverage` is the share of the file that could be scored; `sections` gives analogies in more detail."""

    value: float
    coverage: float
    sections: list[Record]


class WordJudge:
    """Case is ignored, as in gensim: of the spellings of a word, the earliest in the vocabulary stands for all."""

    def __init__(self, space: WordSpace) -> None:
        self._space = space
        self._earliest: dict[str, int] = {}
        self._stands_for = np.array([self._earliest.setdefault(w.lower(), row) for row, w in enumerate(space.words)])

    def _rows(self, items: list[list[str]]) -> np.ndarray:
        """The row of each word of each item, or -1."""
        found = {word: self._row(word) for word in {word for item in items for word in item}}
        return np.array([[found[word] for word in item] for item in items])

    def _row(self, word: str) -> int:
        row = self._earliest.get(word.lower())
        row = self._space.find(word) if row is None else row
        return -1 if row is None else int(self._stands_for[row])

    def similarity(self, pairs: Pairs) -> Score:
        """Spearman's correlation of cosines with ratings, over the pairs that the model has vectors for."""
        rows, space = self._rows(pairs.words), self._space
        vectors, found = space.vectors[rows], rows >= 0
        if space.spelling:
            vectors[~found] = space.lookup(np.array(pairs.words, object)[~found].tolist())
            found |= vectors.any(2)
        known = found.all(1)
        left, right = (unit_rows(vectors[known, side]) for side in (0, 1))
        sides = (left * right).sum(1), np.array(pairs.ratings)[known]
        if min(len(np.unique(side)) for side in sides) < 2:
            raise UnscorableError(
                f"it knows {known.sum():,} of the {len(rows):,} pairs in {pairs.path}, and a correlation needs two "
                "that differ in rating and in cosine"
            )
        return Score(float(np.corrcoef([_ranks(side) for side in sides])[0, 1]), float(known.mean()), [])

    def analogies(self, engine: Engine, questions: Questions, candidates: int) -> Score:
        """The share of questions where d is nearest to b - a + c, of those within the first `candidates` words."""
        rows = self._rows(questions.words)
        known = (rows.min(1) >= 0) & (rows.max(1) < candidates)
        if not known.any():
            raise UnscorableError(f"no analogy in {questions.path} has all four words among its first {candidates:,}")
        right = np.zeros(len(rows), bool)
        right[known] = self._answers(engine, rows[known, :3], candidates) == rows[known, 3]
        return Score(float(right[known].mean()), float(known.mean()), _by_section(questions.sections, known, right))

    def _answers(self, engine: Engine, questions: np.ndarray, candidates: int) -> np.ndarray:
        vectors, stands_for = self._space.vectors[:candidates], self._stands_for[:candidates]
        asked, places = np.unique(questions, return_inverse=True)
        shared = asked, unit_rows(vectors[asked]), places.reshape(questions.shape)
        blocks = spans(len(vectors), min(max(_BLOCK_CELLS // len(asked), 64), 4096))
        results = engine.map(_best_in_block, ((vectors[block], stands_for[block], *shared) for block in blocks))
        highest, answers = np.full(len(questions), -np.inf), np.full(len(questions), -1)
        for scores, rows in progress.track("analogies", results, len(blocks)):
            answers = np.where(scores > highest, rows, answers)
            highest = np.maximum(scores, highest)
        return answers


def _best_in_block(
    vectors: np.ndarray, rows: np.ndarray, asked: np.ndarray, asked_vectors: np.ndarray, questions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each question's best score and row among some candidates.

    (b - a + c) . w = b . w - a . w + c . w, and the distinct words asked about are far fewer than the questions.
    """
    added = asked_vectors @ unit_rows(vectors).T
    subtracted, own = -added, asked[:, None] == rows
    added[own] = subtracted[own] = -np.inf
    highest, winners = np.empty(len(questions), np.float32), np.empty(len(questions), np.int64)
    for batch in spans(len(questions), _BATCH_CELLS // len(rows)):
        a, b, c = questions[batch].T
        scores = added[b]
        scores += subtracted[a]
        scores += added[c]
        winners[batch] = scores.argmax(1)
        highest[batch] = scores[np.arange(len(scores)), winners[batch]]
    return highest, rows[winners]


def _by_section(sections: list[str], known: np.ndarray, right: np.ndarray) -> list[Record]:
    numbers = {name: at for at, name in enumerate(dict.fromkeys(sections))}
    owners = [numbers[name] for name in sections]
    tallies = (np.bincount(owners, weights).astype(int).tolist() for weights in (None, known, right))
    return [
        {"section": name, "questions": total, "known": asked, "accuracy": correct / asked if asked else None}
        for name, total, asked, correct in zip(numbers, *tallies, strict=True)
    ]


def _ranks(values: np.ndarray) -> np.ndarray:
    """Ties share their mean rank. Importing scipy.stats for this would take longer than the whole command."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[places]


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    return vectors * inverse_lengths(vectors)[:, None]
