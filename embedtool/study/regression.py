"""Each group's mean share of each topic, by least squares, with errors that let every group have its own variance.

The model is share = the level of the group + controls . slopes, and the mean of a group is its fitted share at
the controls' average. Variances are HC2 (MacKinnon and White 1985), which without controls is the usual s^2 / n.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from embedtool.runtime.engine import Engine, spans_by_load, tasks_under_way

_TASK_NUMBERS = 2**17  # in each of a task's arrays; the cut depends on the data alone, and so the sums do too
_SUMS = 5  # that a task returns, each of groups x topics; inverting a matrix takes as many copies of it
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
    """The bytes that `fit` needs: its tasks' results, and the coefficients' square matrices."""
    coefficients = design.rows.shape[1]
    return 8 * _SUMS * coefficients * (tasks_under_way(engine.workers) * topics + coefficients)


def fit(engine: Engine, observations: Observations, design: Design, baseline: int) -> Fit:
    cell_sizes = np.bincount(design.cells, minlength=design.rows.shape[0])
    gram = (design.rows.T @ (design.rows * cell_sizes[:, None])).toarray()
    inverse = np.ascontiguousarray(np.linalg.pinv(gram, _ROUNDING, hermitian=True))  # controls may repeat one another
    estimators = design.means @ inverse  # times a row of the design, they give its weight in each mean
    if not np.allclose(estimators @ gram, design.means, atol=np.sqrt(_ROUNDING)):
        raise ConfoundedError

    parts = _parts(observations, design)

    def total(task: Callable[..., np.ndarray], *arguments: object) -> np.ndarray:
        calls = ((*part, *arguments) for part in parts)
        return np.asarray(sum(engine.map(task, calls)))

    coefficients = inverse @ total(_cross_products)
    sums = total(_residual_sums, coefficients, inverse, np.ascontiguousarray(estimators.T), baseline)
    variances, difference_variances, squares, cubes, freedom = sums
    sizes = np.bincount(design.cell_groups, cell_sizes)[:, None]
    return Fit(design.means @ coefficients, variances, difference_variances, squares, cubes, freedom[:, :1], sizes)


def _parts(observations: Observations, design: Design) -> list[tuple[Observations, Design]]:
    """In order of cell, so that a part has few cells, and the work for each is done once."""
    order = np.argsort(design.cells.astype(np.min_scalar_type(design.rows.shape[0])), kind="stable")
    cells = design.cells[order]
    numbers = observations.vectors.shape[1] * np.arange(len(cells) + 1) + design.rows.shape[1] * np.append(0, cells)
    return [
        (observations._replace(weights=observations.weights[order[part]]), design._replace(cells=cells[part]))
        for part in spans_by_load(numbers, _TASK_NUMBERS)
    ]


def _shares(observations: Observations) -> np.ndarray:
    return (observations.weights @ observations.vectors).astype(float)


def _indicators(codes: np.ndarray, count: int) -> csr_array:
    """The matrix that sums rows by their code."""
    return csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)), (len(codes), count)).T


def _cross_products(observations: Observations, design: Design) -> np.ndarray:
    return design.rows[design.cells].T @ _shares(observations)


def _residual_sums(
    observations: Observations,
    design: Design,
    coefficients: np.ndarray,
    inverse: np.ndarray,
    estimators: np.ndarray,
    baseline: int,
) -> np.ndarray:
    """An estimate is a weighted sum of observations. Its variance is sum(weight^2 residual^2 / (1 - leverage))."""
    present, cells = np.unique(design.cells, return_inverse=True)
    rows, by_cell = design.rows[present], _indicators(cells, len(present))
    by_group = _indicators(design.cell_groups[present], len(design.means))
    residuals = _shares(observations) - (rows @ coefficients)[cells]
    powers = np.square(residuals)
    squares, cubes = by_cell @ powers, by_cell @ np.multiply(powers, residuals, out=powers)
    freedom = 1 - np.einsum("cp,cp->c", rows @ inverse, rows.toarray())[:, None]
    variances = np.divide(squares, freedom, out=np.zeros_like(squares), where=freedom > _ROUNDING)
    weights = (rows @ estimators).T
    cell_freedom = np.broadcast_to(freedom * np.bincount(cells)[:, None], squares.shape)
    estimates = [np.square(each) @ variances for each in (weights, weights - weights[baseline])]
    return np.stack([*estimates, *(by_group @ each for each in (squares, cubes, cell_freedom))])
