"""With one token in flight and one block, each sampler is an exact Gibbs sampler."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.special import gammaln, softmax

from embedtool.kernels.lanes import WIDTH
from embedtool.kernels.random import seeds
from embedtool.kernels.tiles import SLOT_BITS
from embedtool.kernels.visits import share_out
from embedtool.models.lda.draw import topics_by_rank
from embedtool.models.lda.pseudo_counts import PseudoCounts, add_to_block
from embedtool.models.lda.samplers import Dense, Sparse
from embedtool.models.tiling import Side
from embedtool.runtime.engine import Engine
from embedtool.runtime.schedule import Stage
from embedtool.runtime.workspace import Workspace
from tests import twins

BETA, SWEEPS = 0.3, 15_000
DOCUMENTS, WORDS, ALPHA = np.array([0, 0, 1, 1]), np.array([0, 1, 1, 2]), np.array([0.2, 0.5, 1.1])


def one_tile(tokens):
    return share_out(np.array([[0, tokens]]), Stage(1, 0, 0, 1))[0]


class Chain:
    """Tokens, which must come word by word, in one tile."""

    def __init__(self, engine, sampler, documents, words, alpha, pseudo_counts):
        self.sampler, self.owners, self.count = sampler, (documents, words), len(alpha)
        self.alpha = np.pad(alpha, (0, sampler.width - self.count)).astype(np.float32)
        self.places = np.pad(documents << SLOT_BITS | words, (0, 2 * WIDTH)).astype(np.uint32)[None]
        self.assigned = np.random.default_rng(0).integers(self.count, size=self.places.shape, dtype=np.uint16)
        self.topics, self.changes = self.assigned[0, : len(words)], np.zeros((1, sampler.width), np.int32)
        tokens = np.bincount(words)
        most = pseudo_counts.most_per_word(tokens)
        *self.tables, added = (
            sampler.table(engine, Side(1, len(lengths), np.arange(len(lengths))), lengths)
            for lengths in (np.bincount(documents), tokens + most, most)
        )
        sampler.enter(self.tables[0], self.changes, self.tables[1], one_tile(len(words)), self.places, self.assigned)
        add_to_block(self.tables[1][0], added[0], self.changes[0], pseudo_counts, sampler, len(tokens))

    def run(self, sweeps, tokens=None, *, beta_sum=None):
        """The topics after each sweep over the first `tokens`."""
        tokens, width = tokens or len(self.topics), self.sampler.width
        totals = np.where(np.arange(width) < self.count, 0, np.inf).astype(np.float32)
        state = self.assigned, self.tables[0], self.changes, seeds(1, 0), self.tables[1]
        beta_sum = beta_sum or BETA * (self.owners[1].max() + 1)
        model = totals, self.alpha, BETA, beta_sum, topics_by_rank(self.count, width)
        visited, tile, unused = np.empty((sweeps, tokens), int), one_tile(tokens), one_tile(tokens)
        for sweep in range(sweeps):
            tile.done[:], tile.cursor[:] = unused.done, unused.cursor
            self.sampler.sample(*state, tile, self.places, *model)
            visited[sweep] = self.topics[:tokens]
        return visited


@pytest.fixture(params=["dense", "sparse"])
def chain(request, tmp_path):
    def start(documents, words, alpha, corpus_tokens=1, seed_words=()):
        sampler = Dense(len(alpha), corpus_tokens) if request.param == "dense" else Sparse(len(alpha))
        return Chain(
            engine, sampler, documents, words, alpha, PseudoCounts.of(0, seed_words, np.bincount(words), len(alpha))
        )

    with Engine(1, Workspace(tmp_path, 2**30, 2)) as engine:
        yield start


def misfit(visited, probabilities):
    """Chi-squared for each degree of freedom, which is near 1 for independent draws from `probabilities`."""
    observed, expected = np.zeros(probabilities.shape), probabilities * len(visited)
    np.add.at(observed, tuple(visited.T), 1)
    return ((observed - expected) ** 2 / expected).sum() / (probabilities.size - 1)


def many_tokens():
    """Documents and words that each have more topics than a chunk of lanes holds."""
    random = np.random.default_rng(1)
    return random.integers(4, size=200), np.sort(random.integers(5, size=200)), random.uniform(0.1, 1, 30)


def test_long_run_frequencies_match_the_enumerated_posterior(chain):
    assert misfit(chain(DOCUMENTS, WORDS, ALPHA).run(SWEEPS), twins.lda_posterior(DOCUMENTS, WORDS, ALPHA, BETA)) < 2


def test_a_wrong_conditional_fails_that_test(chain):
    visited = chain(DOCUMENTS, WORDS, ALPHA).run(SWEEPS, beta_sum=2 * BETA)
    assert misfit(visited, twins.lda_posterior(DOCUMENTS, WORDS, ALPHA, BETA)) > 4


def test_a_seeded_sampler_matches_the_enumerated_posterior_of_its_own_prior(chain):
    visited = chain(DOCUMENTS, WORDS, ALPHA, seed_words=[np.array([0, 1]), np.array([1])]).run(SWEEPS)
    prior, logs = BETA + np.array([[1, 0, 0], [1, 1, 0], [0, 0, 0]]), []
    for topics in itertools.product(range(3), repeat=4):
        in_documents, in_words = twins.topic_counts(DOCUMENTS, topics, 3), twins.topic_counts(WORDS, topics, 3) + prior
        logs.append(gammaln(in_documents + ALPHA).sum() + gammaln(in_words).sum() - gammaln(in_words.sum(0)).sum())
    assert misfit(visited, softmax(logs).reshape(3, 3, 3, 3)) < 2
    assert misfit(visited, twins.lda_posterior(DOCUMENTS, WORDS, ALPHA, BETA)) > 4


def test_one_token_among_many_topics_follows_its_conditional(chain):
    documents, words, alpha = many_tokens()
    started = chain(documents, words, alpha)
    in_documents, in_words = (twins.topic_counts(side[1:], started.topics[1:], 30) for side in (documents, words))
    phi = (in_words[words[0]] + BETA) / (in_words + BETA).sum(0)
    conditional = twins.rows_to_one((in_documents[documents[0]] + alpha) * phi)
    assert np.count_nonzero(in_documents[documents[0]]) > WIDTH
    assert misfit(started.run(SWEEPS, 1), conditional) < 2


@pytest.mark.parametrize("corpus_tokens", [1, 10**9], ids=["one in flight", "many in flight"])
def test_the_tables_always_count_the_tokens(chain, corpus_tokens):
    started = chain(*many_tokens(), corpus_tokens)
    for sweeps in (0, 1, 50):
        started.run(sweeps)
        for table, owners in zip(started.tables, started.owners, strict=True):
            expected = twins.topic_counts(owners, started.topics, 30)
            listed = started.sampler.counts(table, len(expected), np.arange(len(expected)))
            assert_array_equal(listed.to_scipy().toarray()[:, :30], expected)
        assert_array_equal(started.changes[0], np.bincount(started.topics, minlength=started.sampler.width))
