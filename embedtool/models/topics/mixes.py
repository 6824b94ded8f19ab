"""Fitting documents' topic mixes with the topics fixed. Rows are padded with zeros, and `words` is words x topics."""

import numpy as np

from embedtool.kernels.lanes import WIDTH, Lanes, load, splat, store, total, where
from embedtool.kernels.maths import at_least, dot
from embedtool.kernels.types import Floats, Floats2, Floats2Out, Ints, Longs, Single
from embedtool.models.topics.em import tempered
from embedtool.runtime.compiler import inline, kernel


@inline
def _magnitude(values: Lanes) -> Lanes:
    return where(values < 0, 0 - values, values)


@kernel
def by_em(
    indptr: Longs,
    indices: Ints,
    data: Floats,
    rows: Longs,
    words: Floats2,
    prior: Floats,
    iterations: int,
    tolerance: Single,
    mixes: Floats2Out,
    power: Single,
    work: Floats2Out,
) -> None:
    """Fit the mixes of `rows`, from those in `mixes`. `words` is phi^power, and `work` has two rows.

    A step sets the mix to its expected counts plus `prior`, normalised. It stops once the shares move by less than
    `tolerance` in all.
    """
    width = words.shape[1]
    for row in rows:
        for _ in range(iterations):
            for k in range(0, width, WIDTH):
                store(work, k, tempered(load(mixes, row * width + k), power))
                store(work, width + k, splat(0))
            for entry in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
                at = indices[entry] * width
                ratio = splat(data[entry] / dot(work, 0, words, at, width))
                for k in range(0, width, WIDTH):
                    store(work, width + k, load(work, width + k) + load(words, at + k) * ratio)
            mass = moved = splat(0)
            for k in range(0, width, WIDTH):
                store(work, k, load(work, k) * load(work, width + k) + load(prior, k))
                mass += load(work, k)
            scale = 1 / total(mass)
            for k in range(0, width, WIDTH):
                moved += _magnitude(load(work, k) * scale - load(mixes, row * width + k))
                store(mixes, row * width + k, load(work, k) * scale)
            if total(moved) < tolerance:
                break


@kernel
def by_leaving_one_out(
    indptr: Longs,
    indices: Ints,
    data: Floats,
    rows: Longs,
    words: Floats2,
    prior: Floats,
    iterations: int,
    tolerance: Single,
    mixes: Floats2Out,
    work: Floats2Out,
) -> None:
    """The same by CVB0 (Asuncion and others, 2009), in which, as in Gibbs sampling, no token votes for its own topic.

    A token's p(z) is in proportion to phi_wz (prior_z + the document's other tokens' p(z)). The first row of `work`
    holds the expected counts, the second a token's new p(z), and the others each word's present p(z).
    """
    width = words.shape[1]
    for row in rows:
        first, entries = indptr[row], indptr[row + 1] - indptr[row]
        for at in range(0, (2 + entries) * width, WIDTH):
            store(work, at, splat(0))
        for _ in range(iterations):
            moved, length = splat(0), np.float32(0)
            for entry in range(entries):
                moved += _update_word(words, indices[first + entry], data[first + entry], prior, work, 2 + entry)
                length += data[first + entry]
            if total(moved) < tolerance * length:
                break
        mass = splat(0)
        for k in range(0, width, WIDTH):
            store(work, k, at_least(load(work, k), 0) + load(prior, k))
            mass += load(work, k)
        for k in range(0, width, WIDTH):
            store(mixes, row * width + k, load(work, k) * (1 / total(mass)))


@inline
def _update_word(words: Floats2, word: int, tokens: np.float32, prior: Floats, work: Floats2Out, row: int) -> Lanes:
    """Renew the p(z) in this row of `work`, and the expected counts. Returns how far those moved."""
    width = words.shape[1]
    mass = moved = splat(0)
    for k in range(0, width, WIDTH):
        others = at_least(load(work, k) - load(work, row * width + k), 0)  # rounding can go below
        store(work, width + k, (others + load(prior, k)) * load(words, word * width + k))
        mass += load(work, width + k)
    scale = 1 / total(mass)
    for k in range(0, width, WIDTH):
        new = load(work, width + k) * scale
        change = (new - load(work, row * width + k)) * tokens
        store(work, row * width + k, new)
        store(work, k, load(work, k) + change)
        moved += _magnitude(change)
    return moved
