"""How the tasks of a pass share out its tiles, with no barrier and no Python between one tile and the next.

A kernel takes a `Tiles` argument, and runs this loop to its end:

    while next_tile(tiles):
        row_block, column_block, turn, start, stop = current_tile(tiles)

Behind it, the task claims one square after another (`runtime/schedule.py`). A square is ready when its row group and
its column group have both been through all the diagonals before it. So a task waits only for squares that another is
working on, never for a task that has yet to start, and the result is the same whichever task takes which square.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numba import types

from embedtool.kernels.atomics import exchange, observe, pause, publish
from embedtool.runtime import schedule
from embedtool.runtime.compiler import inline
from embedtool.runtime.workspace import zeros

_APART = 16  # int64s between values that different threads write: processors fetch 64-byte cache lines in pairs
_BUSY = 2**62  # in place of a row group's diagonals, while a task has it
_POSITION, _GROUP, _DONE, SQUARES_LEFT = range(4)
_EAGER_TRIES, _NAP_MICROSECONDS = 256, 50  # a longer wait means that the other thread has a large square, or no CPU


class Visitor(NamedTuple):
    """One task's part in a stage."""

    offsets: np.ndarray  # where each tile starts in its row block
    order: np.ndarray  # of the tiles within a square
    done: np.ndarray  # shared by the tasks: the diagonals done by each row group, then by each column group
    cursor: np.ndarray  # the task's position in `order`, its square's row group and first diagonal, and squares left
    span: int
    shift: int
    stop: int
    home_start: int  # the row groups that the task prefers, so that they stay in its processor's cache
    home_stop: int


_FIELDS = [types.int64[:, ::1]] * 2 + [types.int64[::1]] * 2 + [types.int64] * 5
Tiles = Annotated[Visitor, types.NamedTuple(_FIELDS, Visitor)]


def share_out(offsets: np.ndarray, stage: schedule.Stage, tasks: int = 1) -> list[Visitor]:
    """An argument for each of these tasks, which together visit the stage's tiles, each as many as the others."""
    span, shift, start, stop = stage
    groups, order = len(offsets) // span, schedule.order(span, shift % span)
    done, cursors = zeros(2 * groups * _APART, np.int64), zeros((tasks, _APART), np.int64)
    done[:], cursors[:, _GROUP] = start, -1
    cursors[:, SQUARES_LEFT] = (groups * (stop - start) // span + np.arange(tasks)) // tasks
    homes = [task * groups // tasks for task in range(tasks + 1)]
    return [
        Visitor(offsets, order, done, cursor, span, shift, stop, homes[task], homes[task + 1])
        for task, cursor in enumerate(cursors)
    ]


@inline
def next_tile(tiles: Visitor) -> bool:
    """Move on to the task's next tile, if it has one."""
    cursor = tiles.cursor
    if cursor[_GROUP] >= 0:
        cursor[_POSITION] += 1
        if cursor[_POSITION] < len(tiles.order):
            return True
        group, done = cursor[_GROUP], cursor[_DONE]
        publish(tiles.done, _column_counter(tiles, group, done), done + tiles.span)
        publish(tiles.done, group * _APART, done + tiles.span)
        cursor[_GROUP] = -1
    if not cursor[SQUARES_LEFT]:
        return False
    tries = 0
    while not _claim(tiles):
        tries += 1
        pause(0 if tries < _EAGER_TRIES else _NAP_MICROSECONDS)
    cursor[_POSITION] = 0
    cursor[SQUARES_LEFT] -= 1
    return True


@inline
def current_tile(tiles: Visitor) -> tuple[int, int, int, int, int]:
    """The tile's row block, column block, turn in the pass, and where its entries start and stop in the row block."""
    position, group, done = tiles.cursor[_POSITION], tiles.cursor[_GROUP], tiles.cursor[_DONE]
    row = group * tiles.span + tiles.order[position, 0]
    column = _column_group(tiles, group, done) * tiles.span + tiles.order[position, 1]
    return row, column, done + tiles.order[position, 2], tiles.offsets[row, column], tiles.offsets[row, column + 1]


@inline
def _groups(tiles: Visitor) -> int:
    return len(tiles.done) // (2 * _APART)


@inline
def _column_group(tiles: Visitor, group: int, done: int) -> int:
    return (group ^ (done ^ tiles.shift) // tiles.span) & (_groups(tiles) - 1)


@inline
def _column_counter(tiles: Visitor, group: int, done: int) -> int:
    return (_groups(tiles) + _column_group(tiles, group, done)) * _APART


@inline
def _claim(tiles: Visitor) -> bool:
    """Take the ready square that is furthest behind: of the task's own row groups if possible, or else of any."""
    chosen, least = -1, tiles.stop
    for first, end in ((tiles.home_start, tiles.home_stop), (0, _groups(tiles))):
        for group in range(first, end if chosen < 0 else first):
            done = observe(tiles.done, group * _APART)
            if done < least and observe(tiles.done, _column_counter(tiles, group, done)) == done:
                chosen, least = group, done
    if chosen < 0 or not exchange(tiles.done, chosen * _APART, (least, _BUSY)):
        return False
    tiles.cursor[_GROUP], tiles.cursor[_DONE] = chosen, least
    return True
