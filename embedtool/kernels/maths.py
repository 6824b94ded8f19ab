"""Elementary functions of lanes, accurate to float32 rounding, and the dot product of padded rows."""

import math

import numpy as np

from embedtool.kernels.lanes import WIDTH, Lanes, exponent, load, prefetch, scaled, splat, total, where
from embedtool.runtime.compiler import inline

_LN2 = math.log(2)
_ROUNDER = 1.5 * 2**23  # adding this to a float32 pushes its fraction out of the mantissa


@inline
def at_least(values: Lanes, floor: float) -> Lanes:
    return where(values < floor, splat(floor), values)


@inline
def at_most(values: Lanes, ceiling: float) -> Lanes:
    return where(ceiling < values, splat(ceiling), values)


@inline
def log(values: Lanes) -> Lanes:
    """ln x for positive normal x: x = m 2^n with m near 1, and ln m = 2 artanh((m - 1) / (m + 1))."""
    powers = exponent(values * math.sqrt(2))
    mantissa = scaled(values, 0 - powers)
    ratio = (mantissa - 1) / (mantissa + 1)
    square = ratio * ratio
    return ratio * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7 + square * (2 / 9))))) + powers * _LN2


@inline
def exp(values: Lanes) -> Lanes:
    """e^x for x below 88, and never less than e^-80: x = r + n ln 2, and Taylor's series for e^r."""
    values = at_least(values, -80)
    powers = (values * (1 / _LN2) + _ROUNDER) - _ROUNDER
    rest = values - powers * _LN2
    tail = 1 / 6 + rest * (1 / 24 + rest * (1 / 120 + rest * (1 / 720)))
    return scaled(1 + rest * (1 + rest * (1 / 2 + rest * tail)), powers)


@inline
def dot(left: np.ndarray, left_at: int, right: np.ndarray, right_at: int, width: int) -> float:
    products = load(left, left_at) * load(right, right_at)
    for k in range(WIDTH, width, WIDTH):
        products += load(left, left_at + k) * load(right, right_at + k)
    return total(products)


@inline
def prefetch_row(array: np.ndarray, at: int, width: int) -> None:
    for k in range(0, width, WIDTH):
        prefetch(array, at + k)
