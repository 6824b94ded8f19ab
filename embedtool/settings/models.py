"""The models."""

from dataclasses import dataclass
from typing import Any

from embedtool.settings.base import Settings, setting
from embedtool.settings.limits import MAX_DIMENSIONS, MAX_TOPICS

LATENT_WEIGHTS = {"lsa": 0.65, "plsa": 0.3, "lda": 0.3}  # in search, against the plain tf-idf cosine


@dataclass(frozen=True, kw_only=True)
class Seeded(Settings):
    """What every model has."""

    seed: int = setting(0, "Seeds every random choice.", int, min=0, max=2**63 - 1)


def _matrix() -> Any:
    return setting("documents", "The matrix to train on.", ("documents", "cooccurrence"))


def _dimensions() -> Any:
    return setting(100, "Dimensions of the vectors.", int, min=1, max=MAX_DIMENSIONS)


def _topics() -> Any:
    return setting(20, "Number of topics.", int, min=1, max=MAX_TOPICS)


@dataclass(frozen=True, kw_only=True)
class Glove(Seeded):
    dim: int = _dimensions()
    iterations: int | None = setting(
        None, "Passes over the co-occurrences.  [default: 15; up to 50 for a small corpus]", int, min=1
    )
    x_max: float = setting(10.0, "Counts from here up have full weight.", float, min=0, min_open=True)
    power: float = setting(0.75, "The exponent of the weighting function.", float, min=0, max=4)
    learning_rate: float = setting(0.25, "The largest step size; it falls to 0.", float, min=0, min_open=True)
    weight_decay: float = setting(0.02, "The penalty on the vectors' squared length.", float, min=0, max=1)


@dataclass(frozen=True, kw_only=True)
class Lsa(Seeded):
    dim: int = _dimensions()
    matrix: str = _matrix()
    weighting: str | None = setting(
        None,
        "How counts are weighted.  [default: log-entropy; ppmi for co-occurrences]",
        ("count", "tfidf", "log-entropy", "ppmi"),
    )
    singular_power: float | None = setting(
        None, "Word vectors are T S^power.  [default: 0.5; 0 for co-occurrences]", float, min=0, max=2
    )


@dataclass(frozen=True, kw_only=True)
class Plsa(Seeded):
    topics: int = _topics()
    matrix: str = _matrix()
    iterations: int = setting(200, "The most EM iterations.", int, min=1)
    tolerance: float = setting(
        1e-4, "Stop when an iteration gains less than this per token; 0 runs them all.", float, min=0
    )
    tempering: float | None = setting(
        None,
        "The exponent of tempered EM; 1 is plain EM.  [default: by the matrix's size]",
        float,
        min=0.5,
        max=1,
    )


@dataclass(frozen=True, kw_only=True)
class Lda(Seeded):
    topics: int = _topics()
    iterations: int = setting(400, "Gibbs sweeps over the tokens.", int, min=1)
    alpha: float | None = setting(
        None,
        "The prior on each topic in a document, to start with.  [default: by the documents' length]",
        float,
        min=1e-6,
        max=1e6,
    )
    beta: float = setting(0.01, "The prior on each word in a topic, to start with.", float, min=1e-6, max=1e6)
    optimize_every: int = setting(10, "Sweeps between updates of the priors; 0 fixes them.", int, min=0)
