"""How many CPUs and how much memory this process may use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")
_LIMIT_NAMES = {"": "memory.max", "memory": "memory.limit_in_bytes"}


def usable_cpus() -> int:
    """The CPUs that affinity and a container's quota allow."""
    import loky

    return loky.cpu_count()


def usable_memory() -> int:
    """The machine's memory, or the least limit of a control group around this process."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for file in _limit_files():
        with suppress(OSError, ValueError):
            limits.append(int(file.read_text()))
    return min(limits)


def _limit_files() -> Iterator[Path]:
    """Where this process's control groups, and those above them, state their limits, in versions 2 and 1."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else []:
        _, controllers, group = line.split(":", 2)
        if controllers in _LIMIT_NAMES:
            inner = Path(group.lstrip("/"))
            yield from (_CGROUPS / controllers / level / _LIMIT_NAMES[controllers] for level in (inner, *inner.parents))
