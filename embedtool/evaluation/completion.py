"""Held-out perplexity by document completion: fit a document's topics on half its tokens, and predict the others."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from embedtool.counting.corpus import Corpus
from embedtool.counting.matrices import count_documents
from embedtool.evaluation import UnscorableError
from embedtool.evaluation.coherence import SHORTEST_DOCUMENT, Meetings, count_meetings
from embedtool.kernels.tokens import END
from embedtool.models.topics.fitted import TopicModel
from embedtool.models.topics.fold_in import FoldIn
from embedtool.runtime import progress
from embedtool.runtime.engine import spans, spans_by_load
from embedtool.runtime.matrix import Matrix

_SMOOTHING = 1e-4  # of each topic is spread over all words, so that one unforeseen word cannot cost without limit
_ITERATIONS = 50
_TASK_CELLS = 2**22  # tokens x topics
_SCAN = 2**22


class Completion(NamedTuple):
    """`coverage` is the share of the text's tokens that took part. Perplexities compare only where it is the same."""

    perplexity: float
    coverage: float
    meetings: Meetings


def complete(model: TopicModel, corpus: Corpus, top: np.ndarray) -> Completion:
    """Score a corpus whose census has the model's words, and count the meetings of the words `top` on the way."""
    engine, topics = corpus.engine, model.dimensions
    engine.space.reserve(4 * len(model.words) * (topics + 16), f"a model of {len(model.words):,} words")
    stream = corpus.stream(corpus.numbers(corpus.find(model.folder.content("vocab.txt").tobytes())))
    fold_in, parts = common_fold_in(model.topic_words), _whole_documents(stream, _TASK_CELLS // max(topics, 64))
    results = engine.map(complete_part, ((tokens, fold_in, top) for tokens in parts))
    totals = np.zeros(3)

    def meetings() -> Iterator[Meetings]:
        for sums, found in progress.track("completing documents", results, len(parts)):
            totals[:] += sums
            yield found

    found = Meetings.total(meetings(), top)
    log_likelihood, predicted, used = totals.tolist()
    if not predicted:
        raise UnscorableError("no document of --held-out has two words that it knows")
    return Completion(float(np.exp(-log_likelihood / predicted)), used / corpus.tokens, found)


def common_fold_in(topic_words: np.ndarray) -> FoldIn:
    """The same fit for every model, whatever its own priors, so that only the topics are compared."""
    topics, words = topic_words.shape
    fold_in = FoldIn.of(topic_words, np.full(topics, 1 / topics), iterations=_ITERATIONS, tolerance=0)
    fold_in.words[:, :topics] *= 1 - _SMOOTHING
    fold_in.words[:, :topics] += _SMOOTHING / words
    return fold_in


def _whole_documents(stream: np.ndarray, size: int) -> list[np.ndarray]:
    """The stream, less the END that opens it, in parts of about `size` tokens."""
    starts = np.concatenate([np.flatnonzero(stream[at] == END) + at.start + 1 for at in spans(len(stream), _SCAN)])
    return [stream[starts[part.start] : starts[part.stop]] for part in spans_by_load(starts - 1, size)]


def complete_part(tokens: np.ndarray, fold_in: FoldIn, top: np.ndarray) -> tuple[list[float], Meetings]:
    """The log-likelihood of the predicted tokens, their number, and that of all the tokens used."""
    is_end = tokens == END
    lengths = np.diff(np.flatnonzero(is_end), prepend=-1) - 1
    odd = np.zeros(len(tokens), bool)
    odd[1::2] = True
    odd ^= np.repeat((np.flatnonzero(is_end) - lengths) % 2 == 1, lengths + 1)
    seen, hidden, whole = (
        count_documents([stream], len(lengths), len(stream), len(fold_in.words))
        for stream in (tokens[is_end | ~odd], tokens[is_end | odd], tokens)
    )
    counted = lengths >= SHORTEST_DOCUMENT
    sums = [_log_likelihood(hidden, fold_in(seen), fold_in.words), (lengths // 2).sum(), lengths[counted].sum()]
    return sums, count_meetings(whole, counted, top)


def _log_likelihood(counts: Matrix, mixes: np.ndarray, words: np.ndarray) -> float:
    """The sum of n(d,w) ln sum_z p(z|d) p(w|z)."""
    rows, topics, total = counts.row_numbers(), mixes.shape[1], 0.0
    for part in spans(counts.entries, 2**18 // topics):
        chances = np.einsum("ez,ez->e", mixes[rows[part]], words[counts.indices[part], :topics])
        total += np.log(chances, dtype=float) @ counts.data[part]
    return total
