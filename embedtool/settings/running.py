"""How a run uses the machine and saves its progress."""

from dataclasses import dataclass
from pathlib import Path

from embedtool.settings.base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Checkpoints(Settings):
    """How an iterative model starts and saves its progress."""

    resume: bool = setting(False, "Carry on from a checkpoint that matches, if there is one.", bool)
    checkpoint_every: float = setting(300.0, "Time between checkpoints.", float, min=0, metavar="SECONDS")
    init_from: str | None = setting(None, "Start from this earlier model.", Path, metavar="MODEL")


@dataclass(frozen=True, kw_only=True)
class Resources(Settings):
    """What a run may use. None of these changes a result."""

    threads: int | None = setting(None, "Threads to use.  [default: the usable CPUs]", int, min=1, max=1024)
    memory: int | None = setting(
        None,
        "The most memory to use, such as 2G, apart from mapped files.  [default: 3/4 of the machine's or container's]",
        bytes,
    )
    temp_dir: str | None = setting(
        None, "Place for scratch files.  [default: beside an output folder, or else $TMPDIR]", Path, metavar="DIR"
    )
    scheduler: str | None = setting(None, "Run on the Dask cluster at this address.", str, metavar="ADDRESS")
