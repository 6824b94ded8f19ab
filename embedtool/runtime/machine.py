"""What this machine is, and how many CPUs and how much memory this process may use."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from embedtool.errors import EmbedtoolError

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")

is_command = False  # whether this process is the `embedtool` command, and not a program that imported us


def require_supported_system() -> None:
    """Call this before importing the store, whose locks, maps and renames are those of POSIX."""
    if sys.platform == "win32":
        raise EmbedtoolError("Windows is not supported; run embedtool on Linux or macOS, or in WSL")


def usable_cpus() -> int:
    """The CPUs that affinity allows, or the least quota of a control group around this process."""
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    stated = [*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min(limits + [math.ceil(quota / period) for quota, period in stated if quota > 0])


def usable_memory() -> int:
    """The machine's memory, or the least limit of a control group around this process."""
    stated = [*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes")]
    return min([os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *(limit for (limit,) in stated)])


def _limits(controller: str, *names: str) -> Iterator[list[int]]:
    """The numbers in these files of our control group, and of each group above it. Version 2 names no controller."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else []:
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            inner = Path(path.lstrip("/"))
            for group in (_CGROUPS / controller / level for level in (inner, *inner.parents)):
                with suppress(OSError, ValueError):  # a group without a limit says "max"
                    yield [int(number) for name in names for number in (group / name).read_text().split()]
