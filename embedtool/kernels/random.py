"""SplitMix64. Its whole state is one number, so a stream belongs to a block of work and not to a thread."""

import numpy as np

from embedtool.runtime.compiler import inline

_GOLDEN, _FIRST, _SECOND = map(np.uint64, (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))
_SHIFT_A, _SHIFT_B, _SHIFT_C = map(np.uint64, (30, 27, 31))


def seeds(count: int, *key: int) -> np.ndarray:
    """Starting states for `count` unrelated streams."""
    return np.random.SeedSequence(key).generate_state(count, np.uint64)


@inline
def mix(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> _SHIFT_A)) * _FIRST
    value = (value ^ (value >> _SHIFT_B)) * _SECOND
    return value ^ (value >> _SHIFT_C)


@inline
def uniform(state: np.uint64) -> tuple[np.uint64, np.float32]:
    """The next state, and a float32 in [0, 1)."""
    state += _GOLDEN
    return state, np.float32(np.int32(mix(state) >> np.uint64(40))) * np.float32(2.0**-24)


@inline
def below(state: np.uint64, bound: int) -> tuple[np.uint64, np.int64]:
    """The next state, and a whole number in [0, bound) for a bound below 2^32."""
    state += _GOLDEN
    return state, np.int64((mix(state) >> np.uint64(32)) * np.uint64(bound) >> np.uint64(32))
