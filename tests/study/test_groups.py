import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError
from embedtool.study.groups import PERIODS, grouped
from embedtool.study.variables import variable


def names(values, step=None):
    """The name of each value's group."""
    field = variable("field", list(map(str, values)))
    groups = grouped(field.take(np.flatnonzero(field.codes >= 0)), step)
    return [groups.names[code] for code in groups.codes]


@pytest.mark.parametrize(
    "values, step, expected",
    [
        (["b ", "NA", "", "e\u0301", "é"], None, ["b", "NA", "é", "é"]),
        (["2020", "2020.0", "NA", "9", "9"], None, ["2020", "2020", "9", "9"]),
        (["007", "7"], None, ["007", "7"]),
        ([0.3, 0.39, -0.01], "0.1", ["0.3", "0.3", "-0.1"]),
        (["2024-03-31T23:00:00-05:00", "2024/04/01", "null"], "week", ["2024-03-25", "2024-04-01"]),
        (["2024-03-31", "1969-05"], "quarter", ["2024-01", "1969-04"]),
        (["2024-03-31", "1799-05-01"], "decade", ["2020", "1790"]),
        (["2024-03", "2024-04"], None, ["2024-03", "2024-04"]),
    ],
)
def test_values_fall_in_their_groups(values, step, expected):
    assert names(values, step) == expected


def test_the_default_step_leaves_several_documents_in_a_group():
    assert sorted(set(names(range(1790, 2025))))[:2] == ["1790", "1800"]
    assert len(set(names([*range(2000, 2020)] * 3))) == 20
    assert sorted(set(names(np.arange("2020-01-01", "2023-01-01", dtype="datetime64[D]"))))[:2] == [
        "2020-01",
        "2020-02",
    ]


@pytest.mark.parametrize(
    "values, step, message",
    [
        (["03/04/2021"], None, "day and month"),
        (["2021-02-30"], None, "does not exist"),
        ([1, 2], "month", "a number above 0"),
        (["2021-02-03"], "7", "one of day"),
        (range(2000), "1", "larger --step"),
    ],
)
def test_what_cannot_be_grouped_is_refused(values, step, message):
    with pytest.raises(EmbedtoolError, match=message):
        names(values, step)


@given(
    st.tuples(st.lists(st.dates(), min_size=1), st.sampled_from([None, *PERIODS]))
    | st.tuples(
        st.lists(st.integers(-(10**9), 10**9).map(lambda n: n / 100), min_size=1), st.sampled_from([None, "0.1"])
    )
)
def test_a_value_and_the_name_of_its_group_find_the_same_group(case):
    values, step = case
    groups = grouped(variable("field", list(map(str, values))), step)
    for value, code in zip(values, groups.codes, strict=True):
        assert groups.find(str(value)) == groups.find(groups.names[code]) == code
