"""Latent semantic analysis (Deerwester and others, 1990): the truncated SVD of a weighted matrix, X = D S T'."""

import logging
from typing import Any

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.kernels.lanes import WIDTH, padded
from embedtool.linalg import lanczos
from embedtool.linalg.products import WeightedMatrix
from embedtool.linalg.selection import Selection
from embedtool.linalg.weighting import Weighting
from embedtool.models.iterative import Sink
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine
from embedtool.runtime.workspace import zeros
from embedtool.settings.models import Lsa

log = logging.getLogger(__name__)

RANK_TOLERANCE = 1e-5  # singular values below this share of the largest count as zero
_SMALL_SIDE = 600  # up to here LAPACK is quicker than iterating


def resolved(settings: Lsa) -> dict[str, Any]:
    """The settings whose defaults depend on the matrix."""
    weighting, power = ("log-entropy", 0.5) if settings.matrix == "documents" else ("ppmi", 0.0)
    return {
        "weighting": settings.weighting or weighting,
        "singular_power": power if settings.singular_power is None else settings.singular_power,
    }


def train(engine: Engine, counts: Selection, settings: Lsa, sink: Sink) -> dict[str, Any]:
    """Save the model's arrays, and return figures for its manifest."""
    name, power = resolved(settings).values()
    weighting = Weighting.fit(name, counts)
    side, words = min(counts.filled_rows, len(counts.kept)), len(counts.kept)
    if settings.dim > side and "dim" in settings.given and side > _SMALL_SIDE:
        raise _too_many(settings.dim, side)
    dim = min(settings.dim, side)
    direct = side <= max(_SMALL_SIDE, lanczos.basis_size(dim) + 4 * WIDTH)
    memory = 40 * side**2 + 20 * words * dim if direct else 4 * words * (lanczos.basis_size(dim) + dim + 8 * WIDTH)
    engine.space.reserve(
        memory + 24 * min(side, lanczos.basis_size(dim)) ** 2, f"LSA with {words:,} words and --dim {dim}"
    )

    matrix = WeightedMatrix(engine, counts, weighting)
    squares, terms = _solve_directly(matrix, counts, dim) if direct else _solve_iteratively(matrix, dim, settings.seed)
    if len(squares) < settings.dim:
        if "dim" in settings.given or not len(squares):
            raise _too_many(settings.dim, len(squares))
        log.info("the matrix has rank %d, so --dim is %d, not %d", len(squares), len(squares), settings.dim)
    values, dim = np.sqrt(squares), len(squares)
    terms *= np.where(terms.max(0) >= -terms.min(0), np.float32(1), np.float32(-1))

    sink.save("singular_values.npy", values.astype(np.float32))
    if settings.matrix == "documents":
        sink.save("word_weights.npy", weighting.weights)
        sink.save("word_vectors.npy", terms[:, :dim] * (values**power).astype(np.float32))
        matrix.multiply(terms, np.ones(dim), sink.create("doc_vectors.npy", (counts.matrix.rows, dim)))
    else:  # words are the rows here, and columns are their contexts
        matrix.multiply(terms, values ** (power - 1), sink.create("word_vectors.npy", (counts.matrix.rows, dim)))
    explained = min(float(squares.sum() / matrix.squared_norm), 1.0)
    log.info("%d dimensions explain %.1f%% of the matrix", dim, 100 * explained)
    return {"dimensions": dim, "explained": round(explained, 6), "squared_norm": matrix.squared_norm}


def _too_many(asked: int, most: int) -> EmbedtoolError:
    if not most:
        return EmbedtoolError("the weighting leaves no entry above zero; choose another --weighting")
    return EmbedtoolError(f"--dim {asked} is more than this matrix allows; the most that is possible is {most}")


def _solve_iteratively(matrix: WeightedMatrix, dim: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    with progress.stage("decomposing", None, "products") as advance:

        def operator(block: np.ndarray) -> np.ndarray:
            advance(1)
            return matrix.gram(block)

        return lanczos.largest(matrix.engine.local, operator, matrix.columns, dim, RANK_TOLERANCE**2, seed)


def _solve_directly(matrix: WeightedMatrix, counts: Selection, dim: int) -> tuple[np.ndarray, np.ndarray]:
    """The eigenpairs of X'X, by LAPACK in float64 on the Gram matrix of the shorter side."""
    from scipy.sparse import vstack

    wide = counts.filled_rows < matrix.columns
    if wide:
        rows = vstack(list(matrix.parts()), "csr")[counts.row_entries > 0]
        gram = (rows @ rows.T).toarray()
    else:
        gram = sum((part.T @ part).toarray() for part in matrix.parts())
    squares, vectors = np.linalg.eigh(gram)
    rank = min(int(np.sum(squares > RANK_TOLERANCE**2 * squares[-1])), dim)
    squares, vectors = squares[::-1][:rank], vectors[:, ::-1][:, :rank]
    terms = zeros((matrix.columns, padded(rank)))
    terms[:, :rank] = rows.T @ (vectors / np.sqrt(squares)) if wide else vectors
    return squares, terms
