"""95% intervals for mean shares and their differences.

Most documents have almost none of a topic and a few have much. A small group often lacks those few, and then both its
mean and its variance are too low: with ten documents, Student's interval covers the truth about 80% of the time. So,
as Wilson's interval does for a proportion, these take the variance at the end of the interval and not at the estimate:

    (end - mean)^2 = t^2 (variance + slope (end - mean) / n)

`slope`, the rate at which a share's variance grows with its mean, is its third moment over its second. It is 0 for
symmetric data, which leaves Student's interval for a mean, and Welch's for a difference.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from embedtool.study.regression import Fit

_QUANTILE = 0.975
_LEAST_FREEDOM = 0.5  # a group of one has 0, and a group of two about 1
# The next three were chosen for coverage on simulated shares, and on those of speeches, posts and titles.
_BORROWED_FROM_TOPIC = 100  # documents' worth of the topic's moments, since a few documents say little of a third one
_BORROWED_FROM_ALL = 0.01  # of the average topic's moments, which matter only if no document has much of this topic
_DAMPING = 0.25  # a group below the topic's mean has its slope scaled by this power of their ratio
# Towards 0, a variance falls no faster than this power of the mean (that of the inverse Gaussian). Otherwise a group
# that hardly uses a topic would borrow so steep a slope that its interval began at its mean.
_STEEPEST_POWER = 3


class Estimate(NamedTuple):
    """Groups x topics. The ends are NaN where there is no interval, as for a group of one."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


def shares(fit: Fit) -> Estimate:
    below, above = _arms(fit, _slopes(fit), stdtrit(_freedom(fit), _QUANTILE))
    least, most = np.minimum(fit.means, 0), np.maximum(fit.means, 1)  # controls can move a mean past 0 or 1
    return Estimate(fit.means, np.maximum(fit.means - below, least), np.minimum(fit.means + above, most))


def differences(fit: Fit, baseline: int) -> Estimate:
    """Each group's mean less the baseline's. The two means' arms are joined as by Zou and Donner (2008)."""
    base, slopes, freedom = Fit(*(array[[baseline]] for array in fit)), _slopes(fit), _freedom(fit)
    both = fit.variances + base.variances
    part = _ratio(fit.variances, both)
    critical = stdtrit(1 / (part**2 / freedom + (1 - part) ** 2 / freedom[baseline]), _QUANTILE)  # Welch's degrees
    below, above = _arms(fit, slopes, critical)
    base_below, base_above = _arms(base, slopes[[baseline]], critical)
    correlation = _ratio(both - fit.difference_variances, 2 * np.sqrt(fit.variances * base.variances))

    def joined(one: np.ndarray, other: np.ndarray) -> np.ndarray:
        arm = np.sqrt(np.maximum(one**2 + other**2 - 2 * correlation * one * other, 0))
        arm[baseline] = 0
        return arm

    value = fit.means - base.means
    return Estimate(value, value - joined(below, base_above), value + joined(above, base_below))


def _freedom(fit: Fit) -> np.ndarray:
    return np.where(fit.freedom >= _LEAST_FREEDOM, fit.freedom, np.nan)


def _slopes(fit: Fit) -> np.ndarray:
    """Each group's own, drawn towards its topic's. That weights the groups by their spread, lest one outlier set it."""
    spreads = np.sqrt(fit.sizes * fit.squares)
    topic_slopes = _ratio((spreads * _ratio(fit.cubes, fit.squares)).sum(0), spreads.sum(0))
    topic_variances = fit.squares.sum(0) / fit.sizes.sum()
    cubes, squares = (
        own + _BORROWED_FROM_TOPIC * (of_topic + _BORROWED_FROM_ALL * of_topic.mean())
        for own, of_topic in ((fit.cubes, topic_slopes * topic_variances), (fit.squares, topic_variances))
    )
    levels = _ratio(fit.means, (fit.means * fit.sizes).sum(0) / fit.sizes.sum())
    return _ratio(cubes, squares) * np.clip(levels, 0, 1) ** _DAMPING


def _arms(fit: Fit, slopes: np.ndarray, critical: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far the interval reaches below the mean and above it: the roots of the equation above."""

    def arm(slope: np.ndarray, room: np.ndarray) -> np.ndarray:
        """`room` is the distance to the share, 0 or 1, that lies this way."""
        steepest = _STEEPEST_POWER * _ratio(fit.variances, room)
        shift = critical**2 * np.maximum(slope / fit.sizes, -steepest) / 2
        return shift + np.sqrt(shift**2 + critical**2 * fit.variances)

    return arm(-slopes, fit.means), arm(slopes, 1 - fit.means)


def _ratio(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    return np.divide(numerators, denominators, out=np.zeros_like(numerators), where=denominators > 0)
