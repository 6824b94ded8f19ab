import os
import re
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError
from embedtool.jobs.run import open_engine
from embedtool.runtime import machine
from embedtool.runtime.mapped import Region, region_of, release_pages
from embedtool.runtime.workspace import Workspace
from embedtool.settings.running import Resources
from tests.support import write

MEGABYTE = 2**20


@pytest.fixture
def space(tmp_path):
    return Workspace(tmp_path, 180 * MEGABYTE, 2)


def test_arrays_go_to_disk_only_while_memory_is_taken(space):
    first, second = (space.array((3 * MEGABYTE,), np.uint8) for _ in range(2))
    assert not region_of(first) and region_of(second)
    del first
    assert not region_of(space.array((3 * MEGABYTE,), np.uint8))


def test_a_scratch_file_lasts_as_long_as_any_view_of_it(space, tmp_path):
    view = space.array((1000, 4000))[5:7].reshape(-1).view(np.int32)
    view[:] = 7
    release_pages()
    assert (region_of(view).read() == 7).all()
    del view
    assert not list(tmp_path.iterdir())


def test_maps_hold_no_descriptors(tmp_path):
    space, before = Workspace(tmp_path, 2**30, 2, shared=True), len(os.listdir("/dev/fd"))  # noqa: PTH208
    held = [space.share(np.full(3, number)) for number in range(100)]
    assert len(os.listdir("/dev/fd")) <= before  # noqa: PTH208
    assert [array[0] for array in held] == list(range(100))
    assert not held[0].flags.writeable


@given(start=st.integers(0, 9), length=st.integers(1, 10))
def test_a_region_finds_any_range_of_rows(tmp_path, start, length):
    values = np.arange(30, dtype=np.int32).reshape(10, 3)
    mapped = Region(write(tmp_path / "file", bytes(12) + values.tobytes()), 12, (10, 3), np.int32).read()
    assert region_of(mapped[start : start + length]).read().tolist() == values[start : start + length].tolist()
    assert region_of(mapped[:, 1]) is None


def test_a_stash_gives_back_its_arrays_and_its_files(tmp_path):
    stash = Workspace(tmp_path, 2**30, 2, shared=True).stash(np.arange(3), np.empty(0))
    assert [array.tolist() for array in stash.take()] == [[0, 1, 2], []]
    assert not list(tmp_path.iterdir())


def test_the_memory_that_a_refusal_names_is_enough(space, tmp_path):
    with pytest.raises(EmbedtoolError, match="--memory allows 180M") as refusal:
        space.reserve(500 * MEGABYTE, "this")
    needed = int(re.search(r"(\d+)M of memory", str(refusal.value))[1])
    Workspace(tmp_path, needed * MEGABYTE, 2).reserve(500 * MEGABYTE, "this")


def test_what_does_not_fit_on_disk_is_refused(space, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=MEGABYTE))
    with pytest.raises(EmbedtoolError, match=r"needs 40M more on disk.*--temp-dir"):
        space.array((10 * MEGABYTE,))


@pytest.mark.parametrize(
    ("membership", "limited", "unlimited"),
    [
        ("0::/jobs/7\n", "jobs/memory.max", "jobs/7/memory.max"),
        ("0::/\n", "memory.max", "other/memory.max"),
        ("5:cpu,cpuacct:/\n4:memory:/slurm/7\n0::/\n", "memory/slurm/7/memory.limit_in_bytes", "memory.max"),
        ("4:memory:/docker/abc\n", "memory/memory.limit_in_bytes", "memory.max"),
    ],
)
def test_the_default_memory_follows_the_container(tmp_path, monkeypatch, membership, limited, unlimited):
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_MEMBERSHIP", write(tmp_path / "membership", membership))
    write(tmp_path / limited, f"{400 * MEGABYTE}\n")
    write(tmp_path / unlimited, "max\n")
    with open_engine(Resources(), tmp_path) as engine:
        assert engine.space.memory == 300 * MEGABYTE


@pytest.mark.parametrize(
    ("membership", "files", "cpus"),
    [
        ("0::/jobs/7\n", {"jobs/cpu.max": "250000 100000", "jobs/7/cpu.max": "max 100000"}, 3),
        ("0::/jobs/7\n", {"jobs/cpu.max": "800000 100000", "jobs/7/cpu.max": "10000 100000"}, 1),
        ("5:cpu,cpuacct:/a/b\n", {"cpu/a/cpu.cfs_quota_us": "200000", "cpu/a/cpu.cfs_period_us": "50000"}, 4),
        ("5:cpu,cpuacct:/\n", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_the_usable_cpus_follow_a_nested_quota(tmp_path, monkeypatch, membership, files, cpus):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_MEMBERSHIP", write(tmp_path / "membership", membership))
    for name, content in files.items():
        write(tmp_path / name, content + "\n")
    assert machine.usable_cpus() == cpus


def test_a_failure_gives_reservations_back(tmp_path):
    space = Workspace(tmp_path, 400 * MEGABYTE, 2)
    for _ in range(2):
        with pytest.raises(KeyError), space.reservations():
            space.reserve(150 * MEGABYTE, "a test")
            raise KeyError


@pytest.mark.skipif(not hasattr(os, "posix_fallocate"), reason="needs posix_fallocate")
def test_spilling_works_where_allocation_is_emulated_by_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "posix_fallocate", lambda descriptor, offset, _: os.pread(descriptor, 1, offset))
    assert region_of(Workspace(tmp_path, 200 * MEGABYTE, 2).array((10 * MEGABYTE,)))


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_the_default_threads_follow_the_usable_cpus(tmp_path):
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        with open_engine(Resources(), tmp_path) as engine:
            assert engine.workers == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_a_small_budget_lowers_the_default_threads_but_not_explicit_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "usable_cpus", lambda: 64)
    with open_engine(Resources(memory=300 * MEGABYTE), tmp_path) as engine:
        assert 1 < engine.workers < 16
    with open_engine(Resources(memory=300 * MEGABYTE, threads=64), tmp_path) as engine:
        assert engine.workers == 64
