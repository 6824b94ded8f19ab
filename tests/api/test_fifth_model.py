"""A fifth model in one file, as docs/architecture.md describes: random indexing (Kanerva and others, 2000)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import embedtool
from embedtool import models
from embedtool.models.fitted import FittedModel, Stored
from embedtool.models.kind import Kind, ModelSettings, Training, dimensions_setting
from embedtool.models.trainer import Trainer
from embedtool.settings.search import Indexing
from embedtool.settings.tokens import Filters
from tests.support import lines, planted_text, write


@dataclass(frozen=True, kw_only=True)
class RandomSettings(ModelSettings):
    dim: int = dimensions_setting()


class RandomModel(FittedModel):
    signatures = Stored("documents", "dimensions")

    def make_embedder(self):
        return lambda counts: counts.to_scipy() @ self.word_vectors


class RandomTrainer(Trainer):
    """A word's vector is the sum of the random signatures of its documents."""

    def results(self, sink):
        chosen, random = self.data.counts, np.random.default_rng(self.settings.seed)
        counts = chosen.matrix.to_scipy()[:, chosen.kept]
        signatures = random.standard_normal((counts.shape[0], self.settings.dim), np.float32)
        sink.save(RandomModel.signatures.file, signatures)
        sink.save(RandomModel.word_vectors.file, counts.T @ signatures)
        sink.save(RandomModel.doc_vectors.file, counts @ (counts.T @ signatures))
        return {"dimensions": self.settings.dim}


KIND = Kind("random", "Random indexing", RandomModel, Training(RandomSettings, RandomTrainer, (Filters, Indexing)))


@pytest.fixture(autouse=True)
def _registered():
    models.register(KIND)
    yield
    del models.KINDS[KIND.name]


def test_it_trains_saves_loads_searches_exports_and_reports(cli):
    texts = planted_text().splitlines()
    embedtool.train("random", texts, dim=24).save("from_python")
    cli("train-random", write("corpus.txt", planted_text()), "--dim", 24)
    model = embedtool.load("corpus.random")
    assert_allclose(model.doc_vectors, embedtool.load("from_python").infer(texts), atol=0.5)

    hit = cli("search", "corpus.random", "t3w0 t3w1", "--latent-weight", 1).table[0]["doc_id"]
    assert texts[model.doc_ids.index(hit)].count("t3") > 30
    assert cli("similar", "corpus.random", "t3w0").table[0]["word"].startswith("t3")
    cli("export", "corpus.random", "--format", "csv", "-o", "vectors.csv")
    assert len(lines("vectors.csv")) == 1 + len(texts)
    cli("report", "corpus.random")
    assert "Random indexing" in Path("corpus.random.html").read_text("utf-8")
