"""The clusters that pLSA and LDA start from."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from embedtool.kernels.lanes import WIDTH
from embedtool.models.topics import kmeans, start
from embedtool.models.topics.settings import TopicSettings
from tests.models.training import matrix_of, selection
from tests.support import arrays, manifest, planted_text, write

TOPIC_KINDS = pytest.mark.parametrize("kind", ["plsa", "lda"])


def same_partition(found, planted):
    return len(set(zip(found, planted, strict=True))) == len(set(found)) == len(set(planted))


def blobs(random, count):
    """Far apart, and of very unequal sizes, which defeats plain k-means."""
    labels = np.repeat(np.arange(count), random.integers(30, 200, count))
    points = 5 * random.normal(size=(count, WIDTH))[labels] + random.normal(size=(len(labels), WIDTH))
    return points.astype(np.float32), labels


def planted_counts(random, documents, topics, length):
    labels = random.integers(topics, size=documents)
    topic_words = 0.9 * np.kron(np.eye(topics), np.full(20, 1 / 20)) + 0.1 / (20 * topics)
    return random.multinomial(length, topic_words[labels]).astype(float), labels


@pytest.mark.parametrize("seed", range(5))
def test_k_means_finds_every_blob_and_puts_each_centre_at_its_weighted_mean(engine, seed):
    random = np.random.default_rng(seed)
    points, labels = blobs(random, 12)
    weights = random.uniform(1, 3, len(points))
    centres = kmeans.centres(engine, points, weights, 12, points[:0], random)
    found = kmeans.nearest(points, centres)
    assert same_partition(found, labels)
    assert_allclose(centres, [np.average(points[found == k], 0, weights[found == k]) for k in range(12)], atol=1e-3)


def test_fixed_centres_come_first_and_stay_even_side_by_side(engine):
    points, _ = blobs(random := np.random.default_rng(0), 6)
    centres = kmeans.centres(engine, points, np.ones(len(points)), 7, points[[40, 0, 1]], random)
    assert len(centres) == 7
    assert_allclose(centres[:3], points[[40, 0, 1]], atol=1e-3)


@pytest.mark.parametrize("distinct", [1, 3])
def test_fewer_distinct_points_than_centres_give_fewer_clusters(engine, distinct):
    points = np.tile(np.eye(WIDTH, dtype=np.float32)[:distinct], (50, 1))
    centres = kmeans.centres(engine, points, np.ones(len(points)), 10, points[:0], np.random.default_rng(0))
    assert same_partition(kmeans.nearest(points, centres), points.argmax(1))


def test_the_rough_singular_vectors_span_the_leading_exact_ones(engine):
    counts, _ = planted_counts(random := np.random.default_rng(0), 500, 8, 30)
    basis = start._rough_singular_vectors(engine, [matrix_of(counts[:200]), matrix_of(counts[200:])], WIDTH, random)
    assert_allclose(basis.T @ basis, np.eye(WIDTH), atol=1e-3)
    assert_allclose(np.linalg.norm(np.linalg.svd(counts)[2][:8] @ basis, axis=1), 1, atol=1e-3)


@pytest.mark.parametrize("sample", [200, 2**15])
def test_documents_get_their_planted_cluster_whether_or_not_they_were_sampled(engine, monkeypatch, sample):
    monkeypatch.setattr(start, "_SAMPLE_DOCUMENTS", sample)
    monkeypatch.setattr(start, "_MOST_WORDS", 110)
    counts, labels = planted_counts(np.random.default_rng(0), 900, 6, 40)
    chosen = selection(engine, counts, np.arange(1, 120))
    clusters = start.Start(chosen, TopicSettings(topics=6)).clusters(engine, [np.array([70, 71])])
    assert same_partition(clusters, labels)
    assert_array_equal(clusters == 0, labels == 3)


@TOPIC_KINDS
def test_a_random_start_is_there_on_request_and_where_documents_are_too_few(cli, kind):
    train = f"train-{kind}", write("few.txt", planted_text(40)), "--iterations", 3
    for name in ("clusters", "random"):
        assert "random" not in cli(*train, "--topics", 5, "--start", name, "-o", name).err
    assert arrays("clusters") != arrays("random")
    assert "the start is random" in cli(*train, "--topics", 14).err
    assert manifest(f"few.{kind}")["settings"]["start"] == "random"
    assert "need 42 documents" in cli(*train, "--topics", 14, "--start", "clusters", status=1).err
    assert "--start" in cli(*train, "--init-from", "random", "--start", "random", status=2).err


@TOPIC_KINDS
def test_documents_that_are_all_alike_start_without_complaint(cli, kind):
    cli(f"train-{kind}", write("same.txt", "alpha beta gamma\n" * 100), "--topics", 4, "--max-doc-share", 1)
    assert_allclose(np.load(f"same.{kind}/topic_words.npy"), 1 / 3, atol=0.2)


@pytest.mark.parametrize("scale", [1e-25, 1e-3, 1e20])
def test_weights_of_any_size_give_clusters(engine, scale):
    counts, labels = planted_counts(np.random.default_rng(0), 300, 3, 40)
    clusters = start.Start(selection(engine, scale * counts), TopicSettings(topics=3)).clusters(engine)
    assert same_partition(clusters, labels)


def test_plsa_stops_early_on_short_texts_unless_told_how_long_to_run(cli):
    train = "train-plsa", write("titles.txt", planted_text(400, length=4)), "--topics", 5
    assert "overfit" in cli(*train).err
    assert manifest("titles.plsa")["summary"]["iterations"] == 5
    cli(*train, "--iterations", 12)
    assert manifest("titles.plsa")["summary"]["iterations"] == 12


def test_plsa_takes_more_topics_than_a_kernel_can_be_unrolled_for(cli):
    cli("train-plsa", write("few.txt", planted_text(20)), "--topics", 16_001, "--iterations", 2)
    assert_allclose(np.load("few.plsa/doc_vectors.npy").sum(1), 1, rtol=1e-4)
