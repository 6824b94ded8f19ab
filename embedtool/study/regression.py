"""Each group's mean share of each topic, by least squares, with errors that let every group have its own variance.

The model is share = the level of the group + controls . slopes, and the mean of a group is its fitted share at
the controls' average. Variances are HC2 (MacKinnon and White 1985), which without controls is the usual s^2 / n.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from embedtool.runtime.engine import Engine, spans

_TASK_CELLS = 2**19  # observations x topics; the cut depends on the data alone, and so the sums do too
_TASK_COPIES = 5  # float64 arrays of that size that a task holds
_ROUNDING = 1e-9


class Observations(NamedTuple):
    """Row i of `weights @ vectors` is the topic shares of observation i."""

    weights: csr_array
    vectors: np.ndarray


class Design(NamedTuple):
    """The design matrix, which has a row for each cell: a distinct combination of group and controls."""

    rows: csr_array  # cells x coefficients: a column for each group, then the controls
    means: np.ndarray  # groups x coefficients: the combination of coefficients that is each group's mean
    cell_groups: np.ndarray
    cells: np.ndarray  # each observation's cell


class Fit(NamedTuple):
    """Arrays of groups x topics, or with one column where they are the same for every topic."""

    means: np.ndarray
    variances: np.ndarray  # of the means
    difference_variances: np.ndarray  # of each mean less the baseline's
    squares: np.ndarray  # the sums of the residuals' squares
    cubes: np.ndarray
    freedom: np.ndarray  # degrees of freedom: the group's size less its leverage
    sizes: np.ndarray


class ConfoundedError(ValueError):
    """The controls determine the group, so its effect cannot be told from theirs."""


def working_memory(engine: Engine, design: Design, topics: int) -> int:
    """The bytes that `fit` needs: its tasks' arrays, and the coefficients' square matrices."""
    coefficients = design.rows.shape[1]
    return 8 * _TASK_COPIES * (engine.workers * (_TASK_CELLS + coefficients * topics) + coefficients**2)


def fit(engine: Engine, observations: Observations, design: Design, baseline: int) -> Fit:
    cell_sizes = np.bincount(design.cells, minlength=design.rows.shape[0])
    gram = (design.rows.T @ (design.rows * cell_sizes[:, None])).toarray()
    inverse = np.linalg.pinv(gram, rcond=_ROUNDING, hermitian=True)  # controls may repeat one another
    if not np.allclose(design.means @ inverse @ gram, design.means, atol=np.sqrt(_ROUNDING)):
        raise ConfoundedError

    def total(task: Callable[..., np.ndarray], *arguments: object) -> np.ndarray:
        calls = ((*part, *arguments) for part in _parts(observations, design))
        return np.asarray(sum(engine.map(task, calls)))

    coefficients = inverse @ total(_cross_products)
    variances, difference_variances, squares, cubes, freedom = total(_residual_sums, coefficients, inverse, baseline)
    sizes = np.bincount(design.cell_groups, cell_sizes)[:, None]
    return Fit(design.means @ coefficients, variances, difference_variances, squares, cubes, freedom[:, :1], sizes)


def _parts(observations: Observations, design: Design) -> Iterator[tuple[Observations, Design]]:
    width = max(observations.vectors.shape[1], design.rows.shape[1])
    for part in spans(len(design.cells), _TASK_CELLS // width):
        yield observations._replace(weights=observations.weights[part]), design._replace(cells=design.cells[part])


def _shares(observations: Observations) -> np.ndarray:
    return (observations.weights @ observations.vectors).astype(float)


def _indicators(codes: np.ndarray, count: int) -> csr_array:
    """The matrix that sums rows by their code."""
    return csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)), (len(codes), count)).T


def _cross_products(observations: Observations, design: Design) -> np.ndarray:
    return design.rows[design.cells].T @ _shares(observations)


def _residual_sums(
    observations: Observations, design: Design, coefficients: np.ndarray, inverse: np.ndarray, baseline: int
) -> np.ndarray:
    """An estimate is a weighted sum of observations. Its variance is sum(weight^2 residual^2 / (1 - leverage))."""
    present, cells = np.unique(design.cells, return_inverse=True)
    rows, by_cell = design.rows[present], _indicators(cells, len(present))
    by_group = _indicators(design.cell_groups[present], len(design.means))
    residuals = _shares(observations) - (rows @ coefficients)[cells]
    powers = np.square(residuals)
    squares, cubes = by_cell @ powers, by_cell @ np.multiply(powers, residuals, out=powers)
    influence = rows @ inverse
    freedom = 1 - np.einsum("cp,cp->c", influence, rows.toarray())[:, None]
    variances = np.divide(squares, freedom, out=np.zeros_like(squares), where=freedom > _ROUNDING)
    weights = design.means @ influence.T
    cell_freedom = np.broadcast_to(freedom * np.bincount(cells)[:, None], squares.shape)
    estimates = [np.square(each) @ variances for each in (weights, weights - weights[baseline])]
    return np.stack([*estimates, *(by_group @ each for each in (squares, cubes, cell_freedom))])
