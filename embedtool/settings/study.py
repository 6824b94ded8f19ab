"""The settings of the commands that turn a topic model into findings."""

from dataclasses import dataclass
from pathlib import Path

from embedtool.settings.base import Settings, setting


@dataclass(frozen=True, kw_only=True)
class Naming(Settings):
    """What topics are called."""

    labels: str | None = setting(
        None, "Names for topics: a topic's number and its name on each line.", Path, metavar="FILE"
    )


@dataclass(frozen=True, kw_only=True)
class Joining(Settings):
    """Where the documents' fields are."""

    metadata: tuple[str, ...] = setting(
        (),
        "The corpus itself, or a table about its documents, joined by id.",
        Path,
        multiple=True,
        metavar="FILE",
    )


@dataclass(frozen=True, kw_only=True)
class Grouping(Settings):
    """Which groups of documents are compared."""

    by: tuple[str, ...] = setting(
        (), "The field that makes the groups: categories, numbers or dates.", str, multiple=True, metavar="FIELD"
    )
    step: str | None = setting(
        None,
        "The width of a group: a number, or day, week, month, quarter, year or decade.  [default: to suit the data]",
        str,
        metavar="WIDTH",
    )
    baseline: str | None = setting(
        None, "The group that others are compared with.  [default: the largest, or the first]", str, metavar="VALUE"
    )
    control: tuple[str, ...] = setting(
        (), "A field to hold constant, by regression.", str, multiple=True, metavar="FIELD"
    )


@dataclass(frozen=True, kw_only=True)
class Comparing(Settings):
    """What `compare` shows."""

    top: int | None = setting(None, "Words to show.  [default: 10 for each topic; 20 that changed]", int, min=1)
    by_size: bool = setting(False, "Show a row for each number of topics, to choose one by.", bool)


@dataclass(frozen=True, kw_only=True)
class Sampling(Settings):
    """Which documents a sample keeps."""

    share: float = setting(0.8, "The share of the documents to keep.", float, min=0, max=1, min_open=True)
    seed: int = setting(0, "Seeds the choice.", int, min=0, max=2**63 - 1)
