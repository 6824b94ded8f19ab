"""What every command that writes a folder does around its work: check, lock, make room, and publish."""

import errno
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from embedtool.errors import EmbedtoolError, printable
from embedtool.runtime import machine
from embedtool.runtime.engine import Engine, tasks_under_way
from embedtool.runtime.workspace import Workspace, affordable_tasks
from embedtool.settings.running import Resources
from embedtool.store import destination, manifest
from embedtool.store.draft import Draft
from embedtool.store.locks import scratch
from embedtool.store.manifest import Manifest
from embedtool.text import inputs

Options = Mapping[str, Any]  # the settings that the user gave, by name
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def open_engine(resources: Resources, parent: Path) -> Iterator[Engine]:
    """An engine whose scratch files go in --temp-dir, or else in `parent`."""
    memory = resources.memory or machine.usable_memory() * 3 // 4
    threads = resources.threads or max(min(machine.usable_cpus(), affordable_tasks(memory) // tasks_under_way(1)), 1)
    if resources.temp_dir and not Path(resources.temp_dir).is_dir():
        raise EmbedtoolError(f"--temp-dir {resources.temp_dir} is not a folder")
    with ExitStack() as stack:
        directory = stack.enter_context(scratch(Path(resources.temp_dir or parent)))
        engine = stack.enter_context(Engine(threads, Workspace(directory, memory, tasks_under_way(threads))))
        if resources.scheduler:
            from embedtool.runtime.cluster import Cluster

            shared = Workspace(directory, memory, tasks_under_way(threads), shared=True)
            engine = stack.enter_context(Cluster(resources.scheduler, engine, shared, parent))
        yield engine


@dataclass
class Run:
    """The one writer of `output`, with a hidden directory `work` beside it."""

    kind: str
    inputs: list[str]
    output: Path
    work: Path
    engine: Engine

    def draft(self) -> Draft:
        # The name is never used again: a dead run's task may still be under way on a cluster, and write to its draft.
        return Draft(self.work / f"draft-{uuid.uuid4().hex}", self.engine)

    def publish(self, draft: Draft, settings: dict[str, Any], summary: dict[str, Any]) -> None:
        draft.seal(Manifest(self.kind, self.inputs, settings, settings.get("seed"), summary))
        destination.replaceable(self.output, self.kind)  # something may have been put there during the run
        destination.replace_folder(draft.path, self.output)


@contextmanager
def start(kind: str, arguments: Sequence[str], output: Path | None, options: Options) -> Iterator[Run]:
    """Begin a run that makes a folder of this kind from the inputs `arguments`."""
    names = [name for argument in arguments for name in _origins(argument)]
    place = output or Path(f"{inputs.stem(arguments[0])}.{kind}")
    destination.refuse_inputs(place, [Path(argument) for argument in arguments if argument != inputs.STANDARD_INPUT])
    with destination.sole_writer(place) as work:
        old = destination.replaceable(place, kind)
        if old and not output and old.inputs != names:
            raise EmbedtoolError(f"{place} was made from {', '.join(old.inputs[:3])}; to replace it, give -o {place}")
        try:
            with open_engine(Resources.of(options), work) as engine:
                yield Run(kind, names, place, work, engine)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            raise EmbedtoolError(
                f"cannot finish {place}: {error.strerror}; make room, or name other places with -o and --temp-dir"
            ) from None


def _origins(argument: str) -> list[str]:
    """The names of the files behind an input, so that counts and the text they came from are the same input."""
    path = Path(argument)
    if argument != inputs.STANDARD_INPUT and (path / manifest.NAME).is_file() and manifest.is_folder(path):
        return manifest.parse((path / manifest.NAME).read_bytes(), path).inputs
    return [printable(inputs.short_name(argument))]
