import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from threadpoolctl import LibController, ThreadpoolController, threadpool_info, threadpool_limits

from embedtool.runtime import blas
from embedtool.runtime.engine import Engine
from embedtool.runtime.workspace import Workspace


def engine(directory):
    return Engine(2, Workspace(directory, 2**30, 4))


def limits():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_overlapping_runs_keep_one_thread_until_the_last_restores_the_limit(tmp_path):
    (before,) = limits()
    first, second = engine(tmp_path), engine(tmp_path)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(threadpool_limits, 3).result()
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(1) as other:
        one.submit(first.__enter__).result()
        other.submit(second.__enter__).result()
        one.submit(first.__exit__).result()
        assert second.run(limits, [()]) == [{1}]
        other.submit(second.__exit__).result()
    assert limits() == {3}
    blas._in_a_new_thread(lambda: threadpool_limits(before))


def test_a_callers_own_limit_is_restored(tmp_path):
    with threadpool_limits(2):
        with engine(tmp_path) as opened:
            assert opened.run(limits, [()]) == [{1}]
        assert limits() == {2}


class Setting(threading.local):
    value = 8


class LikeMkl(LibController):
    user_api, internal_api = "blas", "mkl"

    def __init__(self, setting):
        self.filepath = self.prefix = "libmkl_rt"
        self.get_num_threads = lambda: setting.value
        self.set_num_threads = lambda value: setattr(setting, "value", value)

    get_num_threads = set_num_threads = get_version = None


@pytest.mark.parametrize("library", ["mkl", "accelerate"])
def test_a_limit_for_each_thread_is_set_in_each(tmp_path, monkeypatch, library):
    mkl = LikeMkl(setting := Setting())
    if library == "mkl":
        monkeypatch.setattr(blas, "_libraries", lambda _: ThreadpoolController._from_controllers([mkl]))
    else:
        accelerate = SimpleNamespace(BLASGetThreading=mkl.get_num_threads, BLASSetThreading=mkl.set_num_threads)
        monkeypatch.setattr(blas, "_accelerate", lambda: accelerate)
    both = threading.Barrier(2)
    with engine(tmp_path) as opened:
        assert opened.run(lambda: (both.wait(), setting.value)[1], [(), ()]) == [1, 1]
        assert setting.value == 1
    assert setting.value == 8
