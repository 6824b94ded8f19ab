"""The last stage of training a model of words: learn the map from spelling, and blend it into the word vectors."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from embedtool.kernels.lanes import WIDTH
from embedtool.linalg.ranking import inverse_lengths
from embedtool.models.fitted import FittedModel
from embedtool.models.spelling import ngrams, regression
from embedtool.models.spelling.settings import SpellingSettings
from embedtool.models.spelling.table import Spelling
from embedtool.models.trainer import Sink, TrainingSet
from embedtool.runtime.engine import Engine, Output, spans
from embedtool.runtime.matrix import Matrix, falling_order
from embedtool.settings.base import Record

log = logging.getLogger(__name__)

_MOST_EXAMPLES = 2**17  # the commonest words that the map is fitted to, which bounds its time and memory
_BYTES_PER_EXAMPLE = 300  # in each copy of the features: about 25 n-grams, and the sums over them
_WORDS_PER_TASK = 2048
_TRUSTED_COUNT = 5  # an example of count n weighs n / (n + this)

# Held-out correlations between which the blend rises from nothing to the whole. Random codes give 0 or a little less,
# 90,000 tokens of English 0.09, and a large corpus 0.3 or more.
_USELESS, _USEFUL = 0.02, 0.08


class Blend(NamedTuple):
    """Spelling's share of a word of count n is least + (1 - least) rare_count / (n + rare_count).

    More of it helps with rare words and inflections, and turns a common word's neighbours into its look-alikes.
    """

    least: float
    rare_count: float

    def shares(self, counts: np.ndarray) -> np.ndarray:
        return self.least + (1 - self.least) * self.rare_count / (counts + self.rare_count)


def memory_needed(words: int, dim: int, settings: SpellingSettings) -> int:
    if settings.no_spelling:
        return 0
    examples = min(words, _MOST_EXAMPLES)
    per_ngram = regression.TASK_BYTES_PER_NGRAM + 2 * dim
    return examples * (2 * _BYTES_PER_EXAMPLE + 4 * dim) + _most_ngrams(examples, dim) * per_ngram


def _most_ngrams(examples: int, dim: int) -> int:
    """As many as fit, with their hashes, in half the bytes of those words' vectors."""
    return 2 * examples * dim // (dim + 4)


def save_word_vectors(
    engine: Engine, data: TrainingSet, settings: SpellingSettings, vectors: np.ndarray, blend: Blend, sink: Sink
) -> Record:
    """Save the map and the blended vectors, and return figures for the manifest."""
    words, lengths = data.words, np.linalg.norm(vectors, axis=1)
    # Imported counts may not say how often a word occurs. Then no word counts as rare.
    counts = np.full(len(words), 2.0**40) if data.word_counts is None else data.word_counts
    counts = np.where(lengths > 0, counts, 0)
    examples = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _MOST_EXAMPLES)]
    if settings.no_spelling or not len(examples):
        sink.save(FittedModel.word_vectors.file, vectors)
        return {}

    weights = (counts[examples] / (counts[examples] + _TRUSTED_COUNT)).astype(np.float32)
    targets = vectors[examples]
    targets /= lengths[examples, None]
    spelling, correlation = _fit(engine, [words[row] for row in examples.tolist()], targets, weights)
    strength = np.interp(correlation, (_USELESS, _USEFUL), (0, 1))
    if not strength:
        log.info("spelling says nothing about these words' vectors, so it is not blended into them")

    shares = strength * blend.shares(counts)
    usual_length = np.median(lengths[examples])
    shared = engine.space.share_all(spelling), usual_length
    vectors, blended = engine.space.share(vectors), sink.create(FittedModel.word_vectors.file, vectors.shape)
    parts = spans(len(words), _WORDS_PER_TASK)
    engine.run(_blend, [(Output(blended[at]), vectors[at], words[at], shares[at], *shared) for at in parts])

    sink.save(FittedModel.spelling_hashes.file, spelling.hashes)
    sink.save(FittedModel.spelling_codes.file, spelling.codes)
    sink.save(FittedModel.spelling_scales.file, spelling.scales * usual_length)
    return {"ngrams": len(spelling.hashes), "spelling_correlation": round(correlation, 4)}


def _fit(engine: Engine, words: list[str], targets: np.ndarray, weights: np.ndarray) -> tuple[Spelling, float]:
    """The map to unit vectors, and its correlation with words that a second fit leaves out."""
    space, dim = engine.space, targets.shape[1]
    parts = [words[at] for at in spans(len(words), _WORDS_PER_TASK)]
    hashes = space.share(_commonest(engine.map(_hashes, zip(parts)), _most_ngrams(len(words), dim)))
    features = space.share_all(_stacked(engine.run(ngrams.features, [(part, hashes) for part in parts])))

    calls = [(features, targets[:, at], weights) for at in spans(dim, WIDTH)]
    # Memory is reserved for one task. Any more have to fit in the workers' buffers.
    task_bytes = len(hashes) * regression.TASK_BYTES_PER_NGRAM + len(words) * _BYTES_PER_EXAMPLE
    more = engine.workers * space.task_bytes // task_bytes
    check = engine.submit(regression.held_out_correlation, calls[0])
    if not more:
        engine.wait(check)
    solved = []
    for wave in spans(len(calls), max(more, 1)):
        solved += engine.run(regression.solve_in_bytes, calls[wave])
    codes, scales = map(np.hstack, zip(*solved, strict=True))
    return Spelling(hashes, codes, scales), engine.wait(check)


def _hashes(words: list[str]) -> np.ndarray:
    return ngrams.hashes(words)[1]


def _commonest(hashes: Iterator[np.ndarray], most: int) -> np.ndarray:
    """The sorted hashes that occur most often, and twice at least."""
    distinct, counts = np.unique(np.concatenate(list(hashes)), return_counts=True)
    distinct, counts = distinct[counts > 1], counts[counts > 1]
    return np.sort(distinct[falling_order(counts)[:most]])


def _stacked(parts: list[Matrix]) -> Matrix:
    lengths, indices, data = map(
        np.concatenate, zip(*((np.diff(m.indptr), m.indices, m.data) for m in parts), strict=True)
    )
    return Matrix(np.append(0, lengths.cumsum()), indices, data, parts[0].columns)


def _blend(
    out: np.ndarray, vectors: np.ndarray, words: list[str], shares: np.ndarray, spelling: Spelling, usual_length: float
) -> None:
    """Turn each vector towards its prediction, and keep its length. A vector of zeros becomes the prediction."""
    lengths, predicted = np.linalg.norm(vectors, axis=1, keepdims=True), spelling.vectors(words)
    shares = shares.astype(np.float32)[:, None]
    mixed = (1 - shares) * vectors + shares * np.where(lengths > 0, lengths, usual_length) * predicted
    out[:] = mixed * np.where(lengths > 0, lengths * inverse_lengths(mixed)[:, None], 1)
