import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from embedtool.kernels.tiles import SLOT_BITS, SLOT_MASK
from embedtool.models.tiling import Side, Tiling
from embedtool.runtime import schedule
from tests.models.training import random_counts, selection


@st.composite
def passes(draw):
    """Blocks, the widest span, the shift, and the diagonals already done."""
    bits = draw(st.integers(0, 5))
    diagonals = st.integers(0, 2**bits - 1)
    return 2**bits, 2 ** draw(st.integers(0, bits)), draw(diagonals), draw(diagonals)


def tiles_of(*where):
    """Each tile's (row block, column block, turn), in the order of a single worker."""
    done = where[-1]
    for step in schedule.steps(*where):
        for square in step.squares:
            yield from (square.order + np.array([square.rows.start, square.columns.start, done])).tolist()
        done = step.done


@given(passes())
def test_a_pass_visits_every_tile_once(where):
    blocks = where[0]
    assert sorted((row, column) for row, column, _ in tiles_of(*where[:3], 0)) == list(np.ndindex(blocks, blocks))


@given(passes())
def test_the_squares_of_a_step_share_no_block(where):
    blocks = list(range(where[0]))
    for step in schedule.steps(*where):
        assert sorted(block for square in step.squares for block in blocks[square.rows]) == blocks
        assert sorted(block for square in step.squares for block in blocks[square.columns]) == blocks
        assert all(square.order.max() < len(blocks[square.rows]) for square in step.squares)


@given(passes())
def test_a_block_meets_its_tiles_in_one_order_whatever_the_span_and_wherever_a_run_resumes(where):
    blocks, _, shift, done = where
    tiles = list(tiles_of(*where))
    for block in range(blocks):
        expected = [(block ^ turn ^ shift, turn) for turn in range(done, blocks)]
        assert [(column, turn) for row, column, turn in tiles if row == block] == expected
        assert [(row, turn) for row, column, turn in tiles if column == block] == expected


def test_efficiency_is_the_share_of_time_that_workers_are_busy():
    assert schedule.efficiency(np.ones((8, 8)), 4) == 1
    assert schedule.efficiency(np.ones((2, 2)), 8) == 0.25
    assert schedule.efficiency(np.array([[3, 1], [1, 1]]), 2) == 0.75


@given(
    st.integers(1, 60), st.integers(2, 60), st.sampled_from([0.3, 1, 4, 16]),
    st.sampled_from(["rows", "columns", "shuffled"]), st.booleans(), st.integers(0, 1000),
)  # fmt: skip
def test_the_tiles_hold_every_chosen_entry_once(engine, rows, columns, wanted, order, tokens, seed):
    counts = np.insert(random_counts(rows, columns, seed=seed), [0, rows // 2], 0, 0)
    kept = np.delete(np.arange(columns), seed % columns)
    tiling = Tiling(engine, selection(engine, counts, kept), wanted, order, seed, tokens=tokens)
    row_at, column_at = (side.arrange(np.arange(len(side.positions))) for side in (tiling.rows, tiling.columns))
    found = np.zeros((len(counts), len(kept)))
    for i, j in np.ndindex(tiling.blocks, tiling.blocks):
        tile = slice(*tiling.offsets[i, j : j + 2])
        row_slots, column_slots = tiling.places[i, tile] >> SLOT_BITS, tiling.places[i, tile] & SLOT_MASK
        np.add.at(found, (row_at[i, row_slots], column_at[j, column_slots]), 1 if tokens else tiling.counts[i, tile])
        if order != "shuffled":
            slots = (row_slots if order == "rows" else column_slots).tolist()
            assert slots == sorted(slots)
    assert_array_equal(found, counts[:, kept])


def test_more_rows_than_a_slot_can_number_get_more_blocks(engine):
    tiling = Tiling(engine, selection(engine, np.ones((SLOT_MASK + 2, 1))), 1, "rows", 0)
    assert tiling.rows.size <= SLOT_MASK + 1
    assert len(set(tiling.rows.positions)) == tiling.counts.sum() == SLOT_MASK + 2


def test_blocks_get_equal_loads_from_words_that_follow_zipfs_law():
    loads = np.append(1e5 / np.arange(20, 3000), 0)
    side = Side.deal(loads, 8)
    assert side.arrange(loads).sum(1) == pytest.approx([loads.sum() / 8] * 8, rel=0.01)
    assert_array_equal(side.collect(side.arrange(loads)), loads)
