import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.kernels.types import Longs2Out, LongsOut
from embedtool.kernels.visits import Tiles, current_tile, next_tile, share_out
from embedtool.runtime import schedule
from embedtool.runtime.compiler import kernel
from embedtool.runtime.engine import Engine
from embedtool.runtime.workspace import Workspace


@kernel
def note(by_row: Longs2Out, by_column: Longs2Out, met: LongsOut, tiles: Tiles) -> None:
    """List the tiles that each row block and column block meets, with their turns."""
    while next_tile(tiles):
        row, column, turn, start, stop = current_tile(tiles)
        by_row[row, met[2 * row]], by_column[column, met[2 * column + 1]] = 1000 * start + turn, 1000 * stop + turn
        met[2 * row] += 1
        met[2 * column + 1] += 1


@st.composite
def passes(draw):
    """Blocks, workers, pauses, the shift, and the diagonals already done."""
    blocks = 2 ** draw(st.integers(0, 6))
    diagonals, workers = st.integers(0, blocks - 1), draw(st.sampled_from([1, 2, 3, 7, 16, 64]))
    return blocks, min(workers, blocks), draw(st.sampled_from([0.1, 3, 1000])), draw(diagonals), draw(diagonals)


@pytest.mark.parametrize("threads", [1, 64])
@given(where=passes(), in_step=st.booleans())
def test_a_block_meets_its_tiles_in_one_order_on_any_workers_and_wherever_a_run_resumes(
    tmp_path, threads, where, in_step
):
    blocks, workers, _, shift, done = where
    offsets = np.arange(blocks * (blocks + 1)).reshape(blocks, -1)
    by_row, by_column = np.zeros((2, blocks, blocks - done), np.int64)
    met = np.zeros(2 * blocks, np.int64)
    with Engine(threads, Workspace(tmp_path, 2**30, 2)) as engine:
        for stage in schedule.stages(*where, in_step=in_step):
            engine.run(note, [(by_row, by_column, met, tiles) for tiles in share_out(offsets, stage, workers)])
    own, turns = np.arange(blocks)[:, None], np.arange(done, blocks)
    assert (by_row == 1000 * offsets[own, own ^ turns ^ shift] + turns).all()
    assert (by_column == 1000 * offsets[own ^ turns ^ shift, own + 1] + turns).all()
    assert (met == blocks - done).all()


@given(passes())
def test_the_squares_of_workers_in_step_share_no_block_and_hold_the_stages_diagonals(where):
    blocks, shift = np.arange(where[0]), where[3]
    for stage in schedule.stages(*where, in_step=True):
        squares = stage.first_squares(len(blocks))
        for side in zip(*squares, strict=True):
            assert sorted(block for part in side for block in blocks[part]) == blocks.tolist()
        for rows, columns in squares:
            assert set((blocks[rows, None] ^ blocks[columns] ^ shift).flat) == set(range(stage.start, stage.stop))


def test_threads_have_no_barrier_but_the_pauses_asked_for():
    assert [stage.stop for stage in schedule.stages(64, 7, 0.5, 0, 0, in_step=False)] == [64]
    assert [stage.stop for stage in schedule.stages(64, 7, 2, 0, 0, in_step=False)] == [32, 64]


def test_efficiency_is_the_share_of_time_that_workers_are_busy():
    assert schedule.efficiency(np.ones((8, 8)), 4) == 1
    assert schedule.efficiency(np.ones((2, 2)), 8) == 0.25
    assert schedule.efficiency(np.array([[3, 1], [1, 1]]), 2) == 0.75
