"""What every command that writes a folder does around its work: check, lock, make room, and publish."""

import enum
import errno
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from embedtool.errors import EmbedtoolError
from embedtool.jobs.inputs import Inputs
from embedtool.runtime import machine
from embedtool.runtime.engine import Engine, tasks_under_way
from embedtool.runtime.workspace import Workspace, affordable_tasks, require_disk
from embedtool.settings.base import Record
from embedtool.settings.running import Resources
from embedtool.store import destination
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder
from embedtool.store.locks import scratch
from embedtool.store.manifest import Manifest
from embedtool.text.inputs import stem


class Unsaved(enum.Enum):
    UNSAVED = enum.auto()


UNSAVED = Unsaved.UNSAVED  # the result is returned open, and its files are gone from the disk's folders by then
Destination = Path | Unsaved | None  # None is the default place, named after the first input
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def open_engine(resources: Resources, parent: Path) -> Iterator[Engine]:
    """An engine whose scratch files go in --temp-dir, or else in `parent`."""
    memory = resources.memory or machine.usable_memory() * 3 // 4
    threads = resources.threads or max(min(machine.usable_cpus(), affordable_tasks(memory) // tasks_under_way(1)), 1)
    with ExitStack() as stack:
        directory = stack.enter_context(scratch(_scratch_parent(resources, parent)))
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
    saved: bool = True

    def draft(self) -> Draft:
        # The name is never used again: a dead run's task may still be under way on a cluster, and write to its draft.
        return Draft(self.work / f"draft-{uuid.uuid4().hex}", self.engine)

    def require_room(self, size: int) -> None:
        require_disk(self.work, size, f"free some, or name another place with {'-o' if self.saved else '--temp-dir'}")

    def publish(self, draft: Draft, settings: Record, summary: Record) -> Folder:
        return self.publish_as(draft, Manifest(self.kind, self.inputs, settings, settings.get("seed"), summary))

    def publish_as(self, draft: Draft, about: Manifest) -> Folder:
        draft.seal(about, durable=self.saved)
        if not self.saved:
            return Folder(draft.path.rename(self.output))
        destination.replaceable(self.output, self.kind)  # something may have been put there during the run
        destination.replace_folder(draft.path, self.output)
        return Folder(self.output)


@contextmanager
def start(kind: str, inputs: Inputs, output: Destination, resources: Resources) -> Iterator[Run]:
    """Begin a run that makes a folder of this kind."""
    names = inputs.names
    with ExitStack() as stack:
        if output is UNSAVED:
            work = stack.enter_context(scratch(_scratch_parent(resources, Path(tempfile.gettempdir()))))
            place = work / f"unsaved.{kind}"
        else:
            place = output or Path(f"{stem(inputs.arguments[0])}.{kind}")
            destination.refuse_inputs(place, inputs.paths)
            work = stack.enter_context(destination.sole_writer(place))
            if (old := destination.replaceable(place, kind)) and not output and old.inputs != names:
                made_from = ", ".join(old.inputs[:3])
                raise EmbedtoolError(f"{place} was made from {made_from}; to replace it, give -o {place}")
        try:
            with open_engine(resources, work) as engine:
                yield Run(kind, names, place, work, engine, saved=output is not UNSAVED)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            raise EmbedtoolError(
                f"cannot finish {place}: {error.strerror}; make room, or name other places with -o and --temp-dir"
            ) from None


def _scratch_parent(resources: Resources, default: Path) -> Path:
    if resources.temp_dir and not Path(resources.temp_dir).is_dir():
        raise EmbedtoolError(f"--temp-dir {resources.temp_dir} is not a folder")
    return Path(resources.temp_dir or default)
