"""Salted hashes of words, by SipHash-2-4 (Aumasson and Bernstein 2012).

A fast hash such as XXH3 can be run backwards for a short word. hashlib's cannot, but would hold the GIL for each of
millions of words.
"""

import numpy as np

from embedtool.kernels.types import Bytes, Seed, SeedsOut
from embedtool.runtime.compiler import inline, kernel

State = tuple[np.uint64, np.uint64, np.uint64, np.uint64]
_START = np.frombuffer(b"somepseudorandomlygeneratedbytes", ">u8").astype(np.uint64)  # the paper's initial state
_NEWLINE = ord("\n")


@inline
def _rotated(value: np.uint64, bits: int) -> np.uint64:
    return (value << np.uint64(bits)) | (value >> np.uint64(64 - bits))


@inline
def _mixed(state: State, rounds: int) -> State:
    a, b, c, d = state
    for _ in range(rounds):
        a, c = a + b, c + d
        a, b, d = _rotated(a, 32), _rotated(b, 13) ^ a, _rotated(d, 16) ^ c
        a, c = a + d, c + b
        b, c, d = _rotated(b, 17) ^ c, _rotated(c, 32), _rotated(d, 21) ^ a
    return a, b, c, d


@inline
def _absorbed(state: State, block: np.uint64) -> State:
    a, b, c, d = _mixed((state[0], state[1], state[2], state[3] ^ block), 2)
    return a ^ block, b, c, d


@kernel
def _siphash(lines: Bytes, low_key: Seed, high_key: Seed, out: SeedsOut) -> None:
    initial = _START[0] ^ low_key, _START[1] ^ high_key, _START[2] ^ low_key, _START[3] ^ high_key
    state, block, length, line = initial, np.uint64(0), 0, 0
    for byte in lines:
        if byte == _NEWLINE:
            a, b, c, d = _absorbed(state, block | np.uint64(length) << np.uint64(56))
            a, b, c, d = _mixed((a, b, c ^ np.uint64(0xFF), d), 4)
            out[line] = a ^ b ^ c ^ d
            state, block, length, line = initial, np.uint64(0), 0, line + 1
        else:
            block |= np.uint64(byte) << np.uint64(8 * (length % 8))
            length += 1
            if length % 8 == 0:
                state, block = _absorbed(state, block), np.uint64(0)


def hash_lines(lines: np.ndarray, salt: np.ndarray) -> np.ndarray:
    """A uint64 for each line of these bytes. The salt is two uint64."""
    out = np.empty(np.count_nonzero(lines == _NEWLINE), np.uint64)
    _siphash(lines, salt[0], salt[1], out)
    return out
