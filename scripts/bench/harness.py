"""What every suite needs: the options, a place for files, and ways to run embedtool and its peers."""

import json
import shutil
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from .process import Command, Run, measure, steadied
from .table import Figures, Row

EMBEDTOOL = (sys.executable, "-m", "embedtool")


@dataclass(frozen=True)
class Options:
    """The command line; `__main__` describes each option."""

    corpus: Path
    work: Path
    threads: int
    topics: list[int]
    dims: list[int]
    scale: int
    cores: list[int]
    collection: list[Path]
    analogies: Path | None
    similarity: list[Path]
    labels: Path | None
    seeds: int
    stanford: Path | None
    mallet: Path | None
    without: list[str]
    only_ours: bool
    only_peers: bool


@dataclass
class Bench:
    """One run of the benchmarks on one corpus."""

    options: Options
    peers_measured: dict[Path, Row] = field(default_factory=dict)

    def path(self, name: str) -> Path:
        """A place for a file that belongs to this corpus."""
        path = self.options.work / self.options.corpus.name / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def embedtool(
        self, *arguments: object, output: Path | None = None, stdout: Path | None = None, threads: int | None = None
    ) -> Run:
        """Run embedtool once. Deleting an earlier output is not part of the time."""
        threads = threads or self.options.threads
        if output and output.is_dir():
            shutil.rmtree(output)
        destination = ("-o", output) if output else ()
        return measure([*EMBEDTOOL, *arguments, *destination, "--threads", threads], threads, stdout=stdout)

    def timed(
        self, *arguments: object, output: Path | None = None, stdout: Path | None = None, threads: int | None = None
    ) -> Run:
        """Time embedtool with a warm compile cache: a run that says it compiled is discarded."""
        attempt = partial(self.embedtool, *arguments, output=output, stdout=stdout, threads=threads)
        first = attempt()
        compiled = any("compil" in line.lower() for _, line in first.lines)
        return steadied(attempt, None if compiled else first)

    def timed_python(self, program: str, *arguments: object) -> Run:
        """Time one of the programs in `peers`."""
        return steadied(lambda: measure(python_peer(program, *arguments), self.options.threads))

    def ours(self, *measurements: Callable[[], Row]) -> list[Row]:
        """Our rows, unless only peers were asked for."""
        return [] if self.options.only_peers else [measurement() for measurement in measurements]

    def peer(
        self, tool: str, job: str, needs: str | Path | None, measurement: Callable[[], tuple[Run, Figures]]
    ) -> Row:
        """A peer's row, measured once a run and stored. It `needs` a Python module or a named program."""
        stored = self.path(f"peers/{tool} {job} {self.options.threads} threads.json".replace(" ", "-"))
        if self.options.only_ours:
            if not stored.exists():
                return Row(tool, note="skipped: no stored figures")
            return replace(Row(**json.loads(stored.read_text())), note="stored from an earlier run")
        if needs is None or tool in self.options.without:
            return Row(tool, note="skipped")
        if isinstance(needs, str) and not find_spec(needs):
            return Row(tool, note="skipped: not installed")
        if stored not in self.peers_measured:
            self.peers_measured[stored] = Row.of(tool, *measurement(), reference=True)
            stored.write_text(json.dumps(asdict(self.peers_measured[stored])))
        return replace(self.peers_measured[stored])


def python_peer(program: str, *arguments: object) -> Command:
    """The command that runs one of the programs in `peers`."""
    return [sys.executable, "-m", f"{__package__}.peers.{program}", *arguments]
