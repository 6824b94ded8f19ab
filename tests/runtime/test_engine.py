import itertools
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.runtime.engine import Engine, Output, execute, spans, spans_by_load, tasks_under_way
from embedtool.runtime.mapped import region_of
from embedtool.runtime.workspace import Workspace


@pytest.fixture
def engine(tmp_path):
    with Engine(2, Workspace(tmp_path, 2**30, 4)) as opened:
        yield opened


def test_map_keeps_the_order_and_works_only_a_little_ahead(engine):
    numbers = itertools.count()
    results = engine.map(abs, ((-number,) for number in numbers))
    assert list(itertools.islice(results, 5)) == [0, 1, 2, 3, 4]
    assert next(numbers) <= 5 + tasks_under_way(2)


def test_tasks_can_use_the_engine_while_all_its_threads_are_busy(engine):
    both = threading.Barrier(2)

    def task(number):
        both.wait()
        return engine.submit(abs, [number]).result(20)

    assert engine.run(task, [(-1,), (-2,)]) == [1, 2]


def test_a_failure_cancels_the_tasks_that_have_not_begun(engine):
    began, gate = [], threading.Event()

    def task(number):
        began.append(1 / number)
        gate.wait()

    with pytest.raises(ZeroDivisionError):
        engine.run(task, zip(range(100)))
    gate.set()
    engine.run(abs, [(0,)])
    assert len(began) <= 2


def test_an_empty_output_is_writable():
    assert execute(lambda out: out.flags.writeable, [Output(np.frombuffer(b"", np.int32))])


def test_a_task_that_fails_or_repeats_leaves_a_file_as_one_run_would(tmp_path):
    space = Workspace(tmp_path, 2**30, 2, shared=True)
    source, target = space.share(np.arange(4.0)), space.array((4,), float)
    output = Output(region_of(target), region_of(source))

    def double(values, divisor):
        values *= 2
        return 1 / divisor

    with pytest.raises(ZeroDivisionError):
        execute(double, [output, 0])
    assert not target.any()
    for _ in range(2):
        execute(double, [output, 1])
    assert (source.tolist(), target.tolist()) == ([0, 1, 2, 3], [0, 2, 4, 6])


@given(st.lists(st.integers(0, 50), max_size=30), st.integers(1, 80))
def test_spans_cover_each_item_once(loads, size):
    items = list(range(len(loads)))
    for cut in (spans(len(loads), size), spans_by_load(np.cumsum([0, *loads]), size)):
        assert [item for span in cut for item in items[span]] == items
