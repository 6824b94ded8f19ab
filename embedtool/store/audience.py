"""Who may read a result: nobody who could not read every one of its inputs."""

import logging
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

log = logging.getLogger(__name__)
_ACCESS_LIST = "system.posix_acl_access"


@dataclass(frozen=True)
class Audience:
    """Everyone, or else the owner and perhaps one group. `a & b` holds those who are in both."""

    everyone: bool = False
    group: int | None = None

    def __and__(self, other: "Audience") -> "Audience":
        if self.everyone or other.everyone:
            return other if self.everyone else self
        return self if self == other else OWNER

    @property
    def mode(self) -> int:
        """The permission bits that may be set."""
        return 0o777 if self.everyone else 0o700 if self.group is None else 0o770

    def restrict(self, path: Path) -> None:
        """Take from a file, or from a folder and all in it, the permissions that reach anyone else."""
        if self.everyone:
            return
        for each in (path, *path.rglob("*")):
            if self.group is not None:
                with suppress(OSError):  # we may not belong to the group
                    os.chown(each, -1, self.group)
            status = each.stat()
            allowed = self if status.st_gid == self.group and not _has_access_list(each) else OWNER
            with suppress(OSError):
                each.chmod(status.st_mode & (allowed.mode | stat.S_ISGID))

    def warn_if_exceeded(self, result: Path) -> None:
        if (readers := _readers(result, result.stat())) & self != readers:
            log.warning("%s is readable by more users than its input: its file system ignores permissions", result)


EVERYONE, OWNER = Audience(everyone=True), Audience()


class Restriction(NamedTuple):
    """The readers of some input file, or of a `folder` that holds one."""

    audience: Audience
    folder: Path | None = None


def restrictions_on(files: Iterable[Path]) -> frozenset[Restriction]:
    """What keeps anyone from reading these files: their own permissions, and those of the folders above them."""
    readers, parents = set(), set()
    for file in files:
        with suppress(OSError):  # whoever reads it will say what is wrong
            if stat.S_ISLNK((status := file.lstat()).st_mode):
                file = Path(os.path.realpath(file))
                status = file.stat()
            if stat.S_ISREG(status.st_mode):  # the mode of a pipe or a terminal says nothing of the text
                readers.add(_readers(file, status))
                parents.add(os.path.dirname(file))  # noqa: PTH120 (a Path costs more than the lstat)
    found = set(map(Restriction, readers))
    real = {Path(os.path.realpath(parent)) for parent in parents}
    for folder in real.union(*(parent.parents for parent in real)):
        with suppress(OSError):
            found.add(Restriction(_readers(folder, folder.stat()), folder))
    return frozenset(restriction for restriction in found if restriction.audience != EVERYONE)


def audience_for(output: Path, restrictions: Iterable[Restriction]) -> Audience:
    """Those whom no restriction shuts out. A folder that also encloses `output` shields it, and so is left out."""
    audience, above = EVERYONE, Path(os.path.realpath(output)).parents
    for restriction in restrictions:
        if restriction.folder not in above:
            audience &= restriction.audience
    return audience


def copy_permissions(old: Path, new: Path) -> None:
    """Give a replacement the mode and group of what it replaces, as far as the file system lets us."""
    status = old.stat()
    with suppress(OSError):
        os.chown(new, -1, status.st_gid)
    mode = stat.S_IMODE(status.st_mode)
    if new.stat().st_gid != status.st_gid or _has_access_list(old):
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3  # to the old one, this group's members were like any others
    with suppress(OSError):
        new.chmod(mode)


def _readers(path: Path, status: os.stat_result) -> Audience:
    """Those who can read a file, or reach into a folder."""
    group, others = (stat.S_IXGRP, stat.S_IXOTH) if stat.S_ISDIR(status.st_mode) else (stat.S_IRGRP, stat.S_IROTH)
    if not status.st_mode & group:
        return OWNER
    if status.st_mode & others:
        return EVERYONE
    return OWNER if _has_access_list(path) else Audience(group=status.st_gid)


def _has_access_list(path: Path) -> bool:
    """With one, the group's bits only bound what named users may do, and the group itself may be shut out."""
    with suppress(OSError):
        return hasattr(os, "listxattr") and _ACCESS_LIST in os.listxattr(path)
    return False
