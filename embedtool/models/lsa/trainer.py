"""Latent semantic analysis (Deerwester and others, 1990): the truncated SVD of a weighted matrix, X = D S T'."""

import logging

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.kernels.lanes import WIDTH, padded
from embedtool.linalg import lanczos
from embedtool.linalg.products import WeightedMatrix
from embedtool.linalg.selection import Selection
from embedtool.linalg.weighting import Weighting
from embedtool.models.lsa.fitted import LsaModel
from embedtool.models.lsa.settings import LsaSettings
from embedtool.models.spelling import training as spelling
from embedtool.models.trainer import Sink, Trainer, TrainingSet
from embedtool.runtime import progress
from embedtool.runtime.engine import Engine
from embedtool.runtime.workspace import zeros
from embedtool.settings.base import Record

log = logging.getLogger(__name__)

RANK_TOLERANCE = 1e-5  # singular values below this share of the largest count as zero
_BLEND = spelling.Blend(least=0.35, rare_count=80)  # more than for GloVe, since PPMI overrates chance meetings
_SMALL_SIDE = 600  # up to here LAPACK is quicker than iterating


class LsaTrainer(Trainer[LsaSettings]):
    def __init__(self, engine: Engine, data: TrainingSet, settings: LsaSettings) -> None:
        super().__init__(engine, data, settings)
        self._dim = settings.dim  # until the matrix turns out to have a lower rank

    def resolved(self) -> Record:
        settings = self.settings
        return {"weighting": settings.chosen_weighting, "singular_power": settings.chosen_power, "dim": self._dim}

    def results(self, sink: Sink) -> Record:
        counts, power = self.data.counts, self.settings.chosen_power
        weighting = Weighting.fit(self.engine, self.settings.chosen_weighting, counts)
        matrix, squares, terms = self._decompose(weighting)
        values = np.sqrt(squares)
        self._dim = dim = len(values)
        terms *= np.where(terms.max(0) >= -terms.min(0), np.float32(1), np.float32(-1))

        sink.save(LsaModel.singular_values.file, values.astype(np.float32))
        if self.settings.matrix == "documents":
            sink.save(LsaModel.word_weights.file, weighting.weights)
            sink.save(LsaModel.word_vectors.file, terms[:, :dim] * (values**power).astype(np.float32))
            matrix.multiply(terms, np.ones(dim), sink.create(LsaModel.doc_vectors.file, (counts.matrix.rows, dim)))
            summary: Record = {}
        else:  # words are the rows here, and columns are their contexts
            vectors = self.engine.space.array((counts.matrix.rows, dim))
            matrix.multiply(terms, values ** (power - 1), vectors)
            summary = spelling.save_word_vectors(self.engine, self.data, self.settings, vectors, _BLEND, sink)
        explained = min(float(squares.sum() / matrix.squared_norm), 1.0)
        log.info("%d dimensions explain %.1f%% of the matrix", dim, 100 * explained)
        return summary | {"dimensions": dim, "explained": round(explained, 6), "squared_norm": matrix.squared_norm}

    def _decompose(self, weighting: Weighting) -> tuple[WeightedMatrix, np.ndarray, np.ndarray]:
        """The weighted matrix, its squared singular values, and T."""
        counts, asked, insists = self.data.counts, self.settings.dim, "dim" in self.settings.given
        side, words = min(counts.filled_rows, len(counts.kept)), len(counts.kept)
        if asked > side > _SMALL_SIDE and insists:
            raise _too_many(asked, side)
        dim = min(asked, side)
        basis = lanczos.basis_size(dim)
        direct = side <= max(_SMALL_SIDE, basis + 4 * WIDTH)
        memory = 40 * side**2 + 20 * words * dim if direct else 4 * words * (basis + dim + 8 * WIDTH)
        if self.settings.matrix == "cooccurrence":  # this stage follows the solver's, and takes over its memory
            memory = max(memory, 8 * words * dim + spelling.memory_needed(words, dim, self.settings))
        self.engine.space.reserve(memory + 24 * min(side, basis) ** 2, f"LSA with {words:,} words and --dim {dim}")

        matrix = WeightedMatrix(self.engine, counts, weighting)
        seed = self.settings.seed
        squares, terms = _solve_directly(matrix, counts, dim) if direct else _solve_iteratively(matrix, dim, seed)
        if (rank := len(squares)) < asked:
            if insists or not rank:
                raise _too_many(asked, rank)
            log.info("the matrix has rank %d, so --dim is %d, not %d", rank, rank, asked)
        return matrix, squares, terms


def _too_many(asked: int, most: int) -> EmbedtoolError:
    if not most:
        return EmbedtoolError("the weighting leaves no entry above zero; choose another --weighting")
    return EmbedtoolError(f"--dim {asked} is more than this matrix allows; the most that is possible is {most}")


def _solve_iteratively(matrix: WeightedMatrix, dim: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    with progress.stage("decomposing", None, "products") as advance:

        def operator(block: np.ndarray) -> np.ndarray:
            advance(1)
            return matrix.gram(block)

        squares, terms = lanczos.largest(matrix.engine.local, operator, matrix.columns, dim, RANK_TOLERANCE**2, seed)
    return squares * matrix.unit**2, terms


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
