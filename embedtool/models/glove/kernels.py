"""GloVe's stochastic gradient step."""

import numpy as np

from embedtool.kernels.lanes import WIDTH, lane, load, splat, store, total, two_totals, where
from embedtool.kernels.maths import at_least, at_most, exp, log
from embedtool.kernels.tiles import slots_of, unpack
from embedtool.kernels.types import Doubles, DoublesOut, Floats2, Floats3Out, Longs2, Places2, Single
from embedtool.runtime.compiler import Chunks, inline, kernel

BIAS, VECTOR_STEP, BIAS_STEP, SCALARS = 0, 1, 2, 4  # the numbers kept beside each vector
ERROR_CLIP = np.float32(3)
VECTOR_ADAPTATION = np.float32(0.003)
_OVERSHOOT = np.float32(0.5)
_HALF = np.float32(0.5)


@kernel
def descend(
    words: Floats3Out, word_scalars: Floats3Out, costs: DoublesOut, contexts: Floats3Out, context_scalars: Floats3Out,
    tiles: Longs2, places: Places2, counts: Floats2, rates: Doubles, log_x_max: Single, power: Single, decay: Single,
    chunks: Chunks,
) -> None:  # fmt: skip
    """One step for each entry of the tiles, adding f e^2 to its row block's cost.

    With e = w . c + b + b~ - ln x and f = min(1, (x / x_max)^power), w moves by -step f (e c + decay w), and c
    likewise. The errors of WIDTH entries are found together, before any of their steps. f is capped where
    rate f (|w|^2 + |c|^2) would pass 2, at which a step leaves the error as large as it found it.
    """
    width = len(chunks) * WIDTH
    for tile in range(len(tiles)):
        row_block, column_block, turn, start, stop = unpack(tiles, tile)
        own, rate, cost = places[row_block], np.float32(rates[turn]), 0.0
        row_vectors, row_scalars = words[row_block], word_scalars[row_block]
        column_vectors, column_scalars = contexts[column_block], context_scalars[column_block]
        for batch in range(start, stop, WIDTH):
            size = min(WIDTH, stop - batch)
            fits = targets = log(load(counts, row_block * counts.shape[1] + batch))
            lengths = splat(0)
            for index in range(size):
                row, column = slots_of(own[np.uint64(batch + index)])
                biases = row_scalars[np.uint64(row), BIAS] + column_scalars[np.uint64(column), BIAS]
                products = squares = splat(0)
                for k in range(0, width, WIDTH):
                    w, c = load(row_vectors, row * width + k), load(column_vectors, column * width + k)
                    products += w * c
                    squares += w * w + c * c
                fit, length = two_totals(products, squares)
                fits, lengths = where(1 << index, splat(fit + biases), fits), where(1 << index, splat(length), lengths)
            weights, errors = exp(at_most((targets - log_x_max) * power, 0)), fits - targets
            cost += total(weights * errors * errors)
            # The biases must see the same weights as the vectors, or the two would push each other without end.
            weights = weights / at_least(weights * lengths * (rate * _OVERSHOOT), 1)
            gradients = weights * at_least(at_most(errors, ERROR_CLIP), -ERROR_CLIP)
            pulls, shrinks = gradients * rate, weights * (decay * rate)
            for index in range(size):
                row, column = slots_of(own[np.uint64(batch + index)])
                word, context = row_scalars[np.uint64(row)], column_scalars[np.uint64(column)]
                pull, shrink = splat(lane(pulls, index)), splat(lane(shrinks, index))
                word_pull, word_keep = pull * word[VECTOR_STEP], 1 - shrink * word[VECTOR_STEP]
                context_pull, context_keep = pull * context[VECTOR_STEP], 1 - shrink * context[VECTOR_STEP]
                for k in range(0, width, WIDTH):
                    w, c = load(row_vectors, row * width + k), load(column_vectors, column * width + k)
                    store(row_vectors, row * width + k, w * word_keep - c * word_pull)
                    store(column_vectors, column * width + k, c * context_keep - w * context_pull)
                _adapt(word, lane(gradients, index))
                _adapt(context, lane(gradients, index))
        costs[row_block] += cost


@inline
def _adapt(scalars: np.ndarray, gradient: np.float32) -> None:
    """Move the bias and shrink both steps as AdaGrad would: s = G^(-1/2) changes by -s^3 dG / 2, with no root taken."""
    vector_step, bias_step, half_square = scalars[VECTOR_STEP], scalars[BIAS_STEP], _HALF * gradient * gradient
    scalars[BIAS] -= bias_step * gradient
    scalars[VECTOR_STEP] = vector_step - vector_step * vector_step * vector_step * VECTOR_ADAPTATION * half_square
    scalars[BIAS_STEP] = bias_step - bias_step * bias_step * bias_step * half_square
