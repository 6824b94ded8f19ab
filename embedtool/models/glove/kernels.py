"""GloVe's stochastic gradient descent."""

import math
from typing import Annotated, Any, NamedTuple

import numba
import numpy as np

from embedtool.kernels.bits import lowest_bit
from embedtool.kernels.lanes import WIDTH, Lanes, chunks_of, lane, load, splat, store, total, two_totals, where
from embedtool.kernels.maths import at_least, at_most, exp, log
from embedtool.kernels.random import mix
from embedtool.kernels.tiles import slots_of
from embedtool.kernels.types import (
    Doubles,
    DoublesOut,
    Floats,
    Floats2,
    Floats3Out,
    FloatsOut,
    Longs,
    Places2,
    PlacesOut,
)
from embedtool.kernels.visits import Tiles, current_tile, next_tile
from embedtool.models.glove.sampling import mark_filled, queue_empty, queue_filled
from embedtool.runtime.compiler import Chunks, inline, kernel

BIAS, VECTOR_STEP, BIAS_STEP, SCALARS = 0, 1, 2, 4  # the numbers kept beside each vector, padded to 16 bytes
PIECE = 512  # entries that are sampled at a time, so that the queue stays in the fastest cache
ERROR_CLIP = np.float32(3)  # the first errors are as large as ln x, and would throw the vectors far out
VECTOR_ADAPTATION = np.float32(0.003)  # small, so that only the commonest words slow down
_HALF = np.float32(0.5)


class Objective(NamedTuple):
    """The constants of the cost, as float32."""

    log_x_max: np.float32
    power: np.float32
    decay: np.float32
    least_weight: np.float32  # of a visit: f of the count from which a cell is visited in every epoch
    empty_draws: np.float32  # for each entry of a tile
    empty_weight: np.float32
    log_empty: np.float32  # an empty cell costs nothing while its fit stays below this


_Objective = Annotated[Objective, numba.types.NamedUniTuple(numba.float32, len(Objective._fields), Objective)]


def descend(*arguments: Any) -> None:
    """An epoch's task. It takes `_descend`'s arguments up to the objective, then the largest tile and a row's width."""
    *shared, objective, largest_tile, width = arguments
    room = PIECE + math.ceil(PIECE * objective.empty_draws) + 2 * WIDTH  # a batch is loaded whole, past the queue's end
    buffers = np.empty(largest_tile, np.uint32), np.zeros(room, np.uint32), np.zeros(room, np.float32)
    shared += objective, *buffers, chunks_of(width)
    _descend(*shared)


@kernel
def _descend(
    words: Floats3Out,
    word_scalars: Floats3Out,
    costs: DoublesOut,
    contexts: Floats3Out,
    context_scalars: Floats3Out,
    tiles: Tiles,
    places: Places2,
    counts: Floats2,
    seeds: Longs,
    rates: Doubles,
    bars: Floats,
    objective: _Objective,
    filled: PlacesOut,
    queued_places: PlacesOut,
    queued_counts: FloatsOut,
    chunks: Chunks,
) -> None:
    """Take a step for each cell that is sampled from the tiles, and add its cost to its row block's.

    `filled` has room for the largest tile, and the queue for a PIECE of entries and their empty cells.
    """
    queue = queued_places, queued_counts
    while next_tile(tiles):
        row_block, column_block, turn, start, stop = current_tile(tiles)
        rows, columns = (
            (words[row_block], word_scalars[row_block]),
            (contexts[column_block], context_scalars[column_block]),
        )
        own, rate, cost = places[row_block], np.float32(rates[turn]), 0.0
        state = salt = mix(np.uint64(seeds[row_block] + start))
        if objective.empty_draws:
            mark_filled(own[start:stop], salt, filled)
        for piece in range(start, stop, PIECE):
            end = min(piece + PIECE, stop)
            queued = queue_filled(own, counts[row_block], piece, end, bars, *queue)
            draws = int((end - piece) * objective.empty_draws + _HALF)
            state, queued = queue_empty(own[start:stop], salt, filled, draws, state, queued, *queue)
            for batch in range(0, queued, WIDTH):
                cells = queued_places[batch : min(batch + WIDTH, queued)]
                cost += _step(*rows, *columns, cells, load(queued_counts, batch), objective, rate, len(chunks) * WIDTH)
        costs[row_block] += cost


@inline
def _step(
    words: np.ndarray,
    word_scalars: np.ndarray,
    contexts: np.ndarray,
    context_scalars: np.ndarray,
    cells: np.ndarray,
    counts: Lanes,
    objective: Objective,
    rate: np.float32,
    width: int,
) -> np.float32:
    """A step for each of up to WIDTH cells, whose errors are all found first. Returns their sum of f e^2.

    With e = w . c + b + b~ - ln x and f = min(1, (x / x_max)^power), w moves by -step f (e c + decay w), and c
    likewise. An empty cell has no decay, and no step unless e is positive.
    """
    fits = lengths = splat(0)
    for index in range(len(cells)):
        row, column = slots_of(cells[np.uint64(index)])
        biases = word_scalars[np.uint64(row), BIAS] + context_scalars[np.uint64(column), BIAS]
        products = squares = splat(0)
        for k in range(0, width, WIDTH):
            w, c = load(words, row * width + k), load(contexts, column * width + k)
            products += w * c
            squares += w * w + c * c
        fit, length = two_totals(products, squares)
        fits, lengths = where(1 << index, splat(fit + biases), fits), where(1 << index, splat(length), lengths)

    is_filled, targets = splat(0) < counts, log(counts)
    weights = at_least(exp(at_most((targets - objective.log_x_max) * objective.power, 0)), objective.least_weight)
    weights = where(is_filled, weights, splat(objective.empty_weight))
    errors = fits - where(is_filled, targets, splat(objective.log_empty))
    moving = (is_filled | (splat(0) < errors)) & ((1 << len(cells)) - 1)
    cost = total(where(moving, weights * errors * errors, splat(0)))

    # Where rate f (|w|^2 + |c|^2) passes 2, a step would enlarge the error, so f is capped there. The biases must see
    # the same cap as the vectors, or the two would push each other without end.
    weights = weights / at_least(weights * lengths * (rate * _HALF), 1)
    gradients = weights * at_least(at_most(errors, ERROR_CLIP), -ERROR_CLIP)
    pulls, shrinks = gradients * rate, where(is_filled, weights * (objective.decay * rate), splat(0))
    while moving:
        index = lowest_bit(moving)
        moving &= moving - 1
        row, column = slots_of(cells[np.uint64(index)])
        word, context = word_scalars[np.uint64(row)], context_scalars[np.uint64(column)]
        pull, shrink = splat(lane(pulls, index)), splat(lane(shrinks, index))
        word_pull, word_keep = pull * word[VECTOR_STEP], 1 - shrink * word[VECTOR_STEP]
        context_pull, context_keep = pull * context[VECTOR_STEP], 1 - shrink * context[VECTOR_STEP]
        for k in range(0, width, WIDTH):
            w, c = load(words, row * width + k), load(contexts, column * width + k)
            store(words, row * width + k, w * word_keep - c * word_pull)
            store(contexts, column * width + k, c * context_keep - w * context_pull)
        _adapt(word, lane(gradients, index))
        _adapt(context, lane(gradients, index))
    return cost


@inline
def _adapt(scalars: np.ndarray, gradient: np.float32) -> None:
    """Move the bias and shrink both steps as AdaGrad would: s = G^(-1/2) changes by -s^3 dG / 2, with no root taken."""
    vector_step, bias_step, half_square = scalars[VECTOR_STEP], scalars[BIAS_STEP], _HALF * gradient * gradient
    scalars[BIAS] -= bias_step * gradient
    scalars[VECTOR_STEP] = vector_step - vector_step * vector_step * vector_step * VECTOR_ADAPTATION * half_square
    scalars[BIAS_STEP] = bias_step - bias_step * bias_step * bias_step * half_square
