import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from embedtool.kernels.tiles import SLOT_BITS, SLOT_MASK
from embedtool.models.tiling import Side, Tiling
from tests.models.training import random_counts, selection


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
