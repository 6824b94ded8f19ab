"""A matrix laid out in tiles, and a pass over them. GloVe, pLSA and LDA all train this way."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from embedtool.kernels import tiles as kernels
from embedtool.kernels.lanes import WIDTH, padded
from embedtool.kernels.random import seeds
from embedtool.kernels.tiles import SLOT_BITS, SLOT_MASK
from embedtool.kernels.visits import share_out
from embedtool.linalg.selection import Selection
from embedtool.runtime import progress, schedule
from embedtool.runtime.engine import BYTES_PER_SECOND, Engine, Output, spans
from embedtool.runtime.forks import cached_property
from embedtool.runtime.matrix import Matrix, falling_order
from embedtool.runtime.workspace import zeros
from embedtool.store.hashing import digest

Order = Literal["rows", "columns", "shuffled"]
SquareArguments = Callable[[schedule.Square], Sequence[object]]

_MOST_SLOTS = 1 << SLOT_BITS
_LARGEST_TILE = 2**20  # entries; with it no kernel call is long, and a row block fits a task's memory
_LARGEST_BLOCK = 2**23
_SPARE_SLOTS = 1.25  # times a block's even share of the items, so that one with light items can take more of them


@dataclass
class State:
    """A model's arrays during training, a field each. On a cluster, tasks leave new arrays in place of the old ones."""

    small: ClassVar[tuple[str, ...]] = ()  # the fields that the caller changes itself; tasks write the others

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: array for name, array in vars(self).items() if array is not None}

    def update(self, old: Sequence[np.ndarray], new: Sequence[np.ndarray]) -> None:
        """Put each new array in the field that holds the old one."""
        names = {id(array): name for name, array in self.arrays().items()}
        vars(self).update({names[id(before)]: after for before, after in zip(old, new, strict=True)})


def block_count(loads: np.ndarray, columns: int, wanted: float) -> int:
    """P: as many blocks as `wanted`, unless one row would outweigh a block, and no fewer than the sizes demand."""
    total, balanced = float(loads.sum()), float(loads.sum() / loads.max())
    wanted = min(wanted, balanced)
    large = min(max(math.sqrt(total / _LARGEST_TILE), min(total / _LARGEST_BLOCK, 256)), balanced)
    needed = max(int(np.count_nonzero(loads)), columns) / _MOST_SLOTS
    return max(schedule.power_of_two(wanted + 1) // 2 if wanted >= 1 else 1, schedule.power_of_two(max(large, needed)))


@dataclass(frozen=True)
class Side:
    """Rows or columns, dealt into blocks of equal load. Arrays about them are blocks x `size` x anything."""

    blocks: int
    size: int
    positions: np.ndarray  # each item's block * size + slot, or -1 if it has no entries

    @classmethod
    def deal(cls, loads: np.ndarray, blocks: int) -> "Side":
        items = falling_order(loads)[: np.count_nonzero(loads)]
        capacity = min(int(_SPARE_SLOTS * len(items) / blocks) + 1, _MOST_SLOTS)
        codes, sizes = np.empty(len(items), np.int32), np.zeros(blocks, np.int64)
        kernels.deal(loads[items].astype(float), capacity, np.arange(blocks), np.zeros(blocks), sizes, codes)
        positions = np.full(len(loads), -1)
        positions[items] = (codes >> SLOT_BITS).astype(np.int64) * sizes.max() + (codes & SLOT_MASK)
        return cls(blocks, int(sizes.max()), positions)

    def arrange(self, values: np.ndarray, width: int | None = None, fill: int = 0) -> np.ndarray:
        """Values by item as values by block and slot. `width` pads their rows."""
        arranged = zeros((self.blocks * self.size, *([width] if width else [])), values.dtype)
        if fill:
            arranged[:] = fill
        present = self.positions >= 0
        columns = (slice(values.shape[1]),) if width else ()
        arranged[(self.positions[present], *columns)] = values if present.all() else values[present]
        return arranged.reshape(self.blocks, self.size, *arranged.shape[1:])

    def collect(self, arranged: np.ndarray, width: int | None = None) -> np.ndarray:
        """The inverse of `arrange`. An item with no entries gets zeros."""
        return take_rows(arranged, self.positions, width)


def take_rows(arranged: np.ndarray, positions: np.ndarray, width: int | None = None) -> np.ndarray:
    flat = arranged.reshape(-1, *arranged.shape[2:])
    values = flat[positions, :width] if width else flat[positions]
    values[positions < 0] = 0
    return values


class Tiling:
    """Row block i holds tile (i, j) at places[i, offsets[i, j] : offsets[i, j + 1]], and its counts likewise.

    With `tokens`, an entry of n is stored as n places and no count. Each row block ends in spare cells, so that
    kernels may read a little past a tile.
    """

    def __init__(
        self, engine: Engine, counts: Selection, wanted: float, order: Order, seed: int, *, tokens: bool = False
    ) -> None:
        self.engine = engine
        row_loads, column_loads = (
            (counts.row_sums, counts.column_sums) if tokens else (counts.row_entries, counts.column_entries)
        )
        self.blocks = blocks = block_count(row_loads, len(column_loads), wanted)
        self.rows, self.columns = engine.local.run(Side.deal, [(row_loads, blocks), (column_loads, blocks)])
        self.load = float(row_loads.sum())

        length = padded(int(self.rows.arrange(row_loads).sum(1).max())) + 2 * WIDTH
        self.places = engine.space.array((blocks, length), np.uint32)
        self.counts = engine.space.array((blocks, 0 if tokens else length))
        block, slot = np.divmod(self.columns.positions, self.columns.size)
        codes = np.append(np.where(block < 0, -1, block << SLOT_BITS | slot), -1).astype(np.int32)[counts.numbers]
        shared = counts.matrix, engine.space.share(codes), blocks, self.columns.size if order == "columns" else 1
        members = self.rows.arrange(np.arange(counts.matrix.rows, dtype=np.int32), fill=-1)
        calls = (
            (
                Output(self.places[i]),
                Output(self.counts[i]),
                rows[rows >= 0],
                *shared,
                stream if order == "shuffled" else None,
            )
            for i, (rows, stream) in enumerate(zip(members, seeds(blocks, seed, 0), strict=True))
        )
        self.offsets = np.array(list(progress.track("tiling", engine.map(_lay_out, calls), blocks)))

    def sweep(
        self,
        task: Callable[..., object],
        state: State,
        by_row: Sequence[np.ndarray],
        by_column: Sequence[np.ndarray],
        arguments: SquareArguments,
        *,
        seconds_per_entry: float,
        shift: int = 0,
        done: int = 0,
    ) -> Iterator[int]:
        """Visit the tiles after the first `done` diagonals. Yield the number done whenever `state` can be saved.

        `task` changes its blocks of these arrays of `state`. It also takes the tiles, the places and `arguments`,
        and runs one kernel over the tiles, as `kernels/visits.py` describes. Threads all get the square of all blocks.
        """
        engine, arrays, rows = self.engine, [*by_row, *by_column], len(by_row)
        del by_row, by_column  # on a cluster they would keep superseded scratch files alive
        seconds, in_step = self.load * seconds_per_entry, engine.space.shared
        workers = min(engine.workers if in_step else engine.useful_workers(seconds), self.blocks)
        pauses = seconds / workers / engine.step_seconds
        for stage in schedule.stages(self.blocks, workers, pauses, shift, done, in_step=in_step):
            if in_step:
                calls = self._squares(stage, rows, len(arrays) - rows, arguments)
                changed = engine.update(partial(_visit_square, task, stage, len(arrays)), arrays, calls)
                state.update(arrays, changed)
                arrays = changed
            else:
                others = self.places, *arguments(schedule.Square(slice(0, self.blocks), slice(0, self.blocks)))
                engine.run(task, [(*arrays, tiles, *others) for tiles in share_out(self.offsets, stage, workers)])
            yield stage.stop

    def _squares(
        self, stage: schedule.Stage, by_row: int, by_column: int, arguments: SquareArguments
    ) -> Iterator[tuple[list[slice], Sequence[object]]]:
        """Calls for workers that share no memory: each gets one square, and only its blocks of the arrays."""
        for square in stage.first_squares(self.blocks):
            offsets = self.offsets[square.rows, square.columns.start : square.columns.stop + 1].copy()
            indexes = [square.rows] * by_row + [square.columns] * by_column
            yield indexes, (offsets, self.places[square.rows], *arguments(square))

    @cached_property
    def fingerprint(self) -> str:
        """A hash of where every entry lies."""
        layout = self.rows.positions, self.columns.positions, self.offsets
        hashes = self.engine.run(digest, zip(self.places)) + list(map(digest, layout))
        return digest(np.array(hashes, "S"))

    def for_blocks(
        self, task: Callable[..., object], state: State, arrays: Sequence[np.ndarray], *arguments: object
    ) -> None:
        """Let `task` change these arrays of `state`, in ranges of blocks."""
        largest = max(array[0].nbytes for array in arrays) * len(arrays)
        tasks = self.engine.useful_workers(largest * self.blocks / BYTES_PER_SECOND)
        together = min(-(-self.blocks // tasks), self.engine.space.task_bytes // max(largest, 1))
        calls = [([blocks] * len(arrays), arguments) for blocks in spans(self.blocks, together)]
        state.update(arrays, self.engine.update(task, arrays, calls))

    def efficiency(self) -> dict[str, float]:
        """The best that the schedule can do with 16 and with 64 workers, for the manifest."""
        return {str(workers): round(schedule.efficiency(np.diff(self.offsets), workers), 3) for workers in (16, 64)}


def _visit_square(task: Callable[..., object], stage: schedule.Stage, outputs: int, *arguments: np.ndarray) -> None:
    """The square's offsets follow the task's outputs. Visiting uses tiles up, so each attempt makes its own."""
    task(*arguments[:outputs], *share_out(arguments[outputs], stage), *arguments[outputs + 1 :])


def _lay_out(
    places: np.ndarray,
    counts: np.ndarray,
    rows: np.ndarray,
    matrix: Matrix,
    codes: np.ndarray,
    blocks: int,
    buckets_per_block: int,
    shuffle_seed: np.uint64 | None,
) -> np.ndarray:
    source = *matrix.arrays, rows, codes, buckets_per_block, not len(counts)
    sizes = np.zeros(blocks * buckets_per_block, np.int64)
    kernels.count_buckets(*source, sizes)
    starts = np.append(0, sizes.cumsum())
    offsets = starts[::buckets_per_block].copy()
    kernels.fill_buckets(*source, starts, places, counts)
    if shuffle_seed is not None:
        kernels.shuffle(places, counts, offsets, shuffle_seed)
    return offsets
