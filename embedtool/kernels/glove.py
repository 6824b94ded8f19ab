"""GloVe's stochastic gradient step."""

import numpy as np

from embedtool.kernels.lanes import WIDTH, lane, load, splat, store
from embedtool.kernels.maths import at_most, dot, exp, log
from embedtool.kernels.tiles import slots_of, unpack
from embedtool.kernels.types import Doubles, DoublesOut, Floats2, Floats3Out, Longs2, Places2, Single
from embedtool.runtime.compiler import inline, kernel

BIAS, VECTOR_STEP, BIAS_STEP, SCALARS = 0, 1, 2, 4  # the numbers kept beside each vector
ERROR_CLIP = np.float32(3)
VECTOR_ADAPTATION = np.float32(0.0002)
_HALF, _ONE = np.float32(0.5), np.float32(1)


@kernel
def descend(
    words: Floats3Out, word_scalars: Floats3Out, costs: DoublesOut, contexts: Floats3Out, context_scalars: Floats3Out,
    tiles: Longs2, places: Places2, counts: Floats2,
    rates: Doubles, log_x_max: Single, power: Single, decay: Single,
) -> None:  # fmt: skip
    """One step for each entry of the tiles, adding f e^2 to its row block's cost.

    With e = w . c + b + b~ - ln x and f = min(1, (x / x_max)^power), w moves by -step f (e c + decay w), and c likewise.
    """
    width = words.shape[2]
    for tile in range(len(tiles)):
        row_block, column_block, turn, start, stop = unpack(tiles, tile)
        rate = np.float32(rates[turn])
        cost = 0.0
        for batch in range(start, stop, WIDTH):
            targets = log(load(counts, row_block * counts.shape[1] + batch))
            weights = exp(at_most((targets - log_x_max) * power, 0))
            batch_cost = np.float32(0)
            for index in range(min(WIDTH, stop - batch)):
                row, column = slots_of(places[np.uint64(row_block), np.uint64(batch + index)])
                word_at = (row_block * words.shape[1] + row) * width
                context_at = (column_block * contexts.shape[1] + column) * width
                word = word_scalars[np.uint64(row_block), np.uint64(row)]
                context = context_scalars[np.uint64(column_block), np.uint64(column)]

                weight = lane(weights, index)
                error = dot(words, word_at, contexts, context_at, width) + (
                    word[BIAS] + context[BIAS] - lane(targets, index)
                )
                batch_cost += weight * error * error
                gradient = weight * min(max(error, -ERROR_CLIP), ERROR_CLIP)

                word_step, context_step = rate * word[VECTOR_STEP], rate * context[VECTOR_STEP]
                word_keep, context_keep = _ONE - word_step * (weight * decay), _ONE - context_step * (weight * decay)
                word_pull, context_pull = splat(word_step * gradient), splat(context_step * gradient)
                for k in range(0, width, WIDTH):
                    w, c = load(words, word_at + k), load(contexts, context_at + k)
                    store(words, word_at + k, w * word_keep - c * word_pull)
                    store(contexts, context_at + k, c * context_keep - w * context_pull)
                _adapt(word, gradient)
                _adapt(context, gradient)
            cost += batch_cost
        costs[row_block] += cost


@inline
def _adapt(scalars: np.ndarray, gradient: np.float32) -> None:
    """Move the bias and shrink both steps as AdaGrad would: s = G^(-1/2) changes by -s^3 dG / 2, with no root taken."""
    vector_step, bias_step, half_square = scalars[VECTOR_STEP], scalars[BIAS_STEP], _HALF * gradient * gradient
    scalars[BIAS] -= bias_step * gradient
    scalars[VECTOR_STEP] = vector_step - vector_step * vector_step * vector_step * VECTOR_ADAPTATION * half_square
    scalars[BIAS_STEP] = bias_step - bias_step * bias_step * bias_step * half_square
