import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from embedtool.runtime.engine import Engine
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Workspace
from embedtool.search import bm25_kernels, postings, words
from embedtool.search.hashing import hash_lines
from embedtool.search.heap import NOWHERE, empty_heaps, highest
from embedtool.search.merging import ABSENT, Source, merged_rows

SEEDS = st.integers(0, 2**32)


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    """Its tasks are tiny, so that small matrices are cut into many."""
    space = Workspace(tmp_path_factory.mktemp("scratch"), 2**30, 1)
    space.task_bytes = 600
    with Engine(2, space) as opened:
        yield opened


def random_counts(random, rows, columns):
    return random.poisson(random.random(columns) ** 4 * 2, (rows, columns)).astype(np.float32)


def matrix(dense):
    return Matrix.from_scipy(csr_array(dense))


def same(one, other):
    return all(np.array_equal(a, b) for a, b in zip(one.arrays, other.arrays, strict=True))


def test_hashes_are_siphash_as_published():
    key = np.frombuffer(bytes(range(16)), np.uint64)
    lines = np.frombuffer(b"\n" + bytes(range(1)) + b"\n" + bytes(range(8)) + b"\n", np.uint8)
    assert hash_lines(lines, key).tolist() == [0x726FDB47DD0E0E31, 0x74F839C593DC67FD, 0x93F5F5799A932462]


def test_hashes_are_sorted_in_many_tasks(engine, monkeypatch):
    monkeypatch.setattr(words, "_TASK_WORDS", 30)
    lines, salt = np.frombuffer("".join(f"w{at}\n" for at in range(500)).encode(), np.uint8), np.ones(2, np.uint64)
    hashes, places = words.sorted_hashes(engine, lines, salt)
    assert (hashes[1:] > hashes[:-1]).all() and np.array_equal(hashes[places], hash_lines(lines, salt))


@given(st.lists(st.sampled_from([-np.inf, -1, 0, 0.5, 2]), min_size=1, max_size=40), st.integers(1, 50))
def test_the_highest_come_first_and_ties_keep_their_order(values, top):
    values = np.array(values, np.float32)
    scores, places = highest(values[None], top)
    expected = np.argsort(-values, kind="stable")[: min(top, np.isfinite(values).sum())]
    assert places[places != NOWHERE].tolist() == expected.tolist()
    assert np.array_equal(scores[places != NOWHERE], values[expected])


@given(SEEDS, st.integers(1, 60), st.integers(1, 30), st.integers(1, 30))
def test_postings_are_the_transpose(engine, seed, documents, common, rare):
    random = np.random.default_rng(seed)
    left, right, places = (
        random_counts(random, documents, common),
        random_counts(random, documents, rare),
        random.permutation(rare),
    )
    parts = [
        postings.Part(matrix(left), np.arange(common, dtype=np.int32)),
        postings.Part(matrix(right), (common + places).astype(np.int32)),
    ]
    inverted, lengths = postings.invert(engine, parts, common + rare, lambda _, shape, dtype: np.zeros(shape, dtype))
    whole = np.hstack([left, right[:, np.argsort(places)]])
    assert same(inverted, matrix(whole.T)) and np.array_equal(lengths, whole.sum(1))


@given(SEEDS, st.integers(1, 200), st.integers(1, 20))
def test_each_way_of_scoring_gives_bm25(seed, documents, top):
    random = np.random.default_rng(seed)
    counts, norms = random_counts(random, documents, 12), random.choice([0.5, 2], documents).astype(np.float32)
    weights = random_counts(random, 4, 12) * 0.7 ** np.arange(12)
    given = *matrix(counts.T).arrays, norms, *matrix(weights).arrays
    everything = np.zeros((4, documents), np.float32)
    bm25_kernels.score_all(*given, everything)
    assert everything == pytest.approx(weights @ (counts / (counts + norms[:, None])).T, rel=1e-5)

    scores, rows = empty_heaps(4, min(top, documents), 0)
    bm25_kernels.best_documents(*given, np.zeros(48, np.int64), np.zeros(32, np.float32), scores, rows)
    best_scores, best_rows = highest(everything, top)
    assert np.array_equal(scores, best_scores) and np.array_equal(rows, np.where(scores > 0, best_rows, NOWHERE))

    again, rows = np.zeros_like(scores), np.sort(rows)
    bm25_kernels.score_some(*given, rows, again)
    assert again == pytest.approx(np.take_along_axis(everything, rows, 1) * (rows != NOWHERE))


@given(SEEDS, st.integers(1, 40), st.integers(1, 40))
def test_merging_drops_renumbers_and_interleaves(engine, seed, rows, width):
    random = np.random.default_rng(seed)
    old, new = random_counts(random, 9, width), random_counts(random, 7, width)
    kept = random.random(width) < 0.7
    columns = np.where(kept, 2 * np.arange(width), ABSENT).astype(np.int32)
    old_rows, new_rows = (random.integers(-1, count, rows, np.int32) for count in (9, 7))
    spread = np.zeros((7, 2 * width), np.float32)
    spread[:, 1::2] = new
    expected = spread[new_rows] * (new_rows != ABSENT)[:, None]
    expected[:, ::2] = old[old_rows] * kept * (old_rows != ABSENT)[:, None]

    parts = list(merged_rows(engine, Source(matrix(old), old_rows), Source(matrix(spread), new_rows), columns))
    indptr = np.append(0, np.concatenate([part.lengths for part in parts]).cumsum())
    indices, data = map(np.concatenate, zip(*(part.entries.read() for part in parts), strict=True))
    assert same(Matrix(indptr, indices, data, 2 * width), matrix(expected))
