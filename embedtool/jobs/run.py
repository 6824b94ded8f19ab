"""What every command that writes a folder does around its work: check, lock, make room, and publish."""

import enum
import errno
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from embedtool.errors import EmbedtoolError
from embedtool.jobs.inputs import Inputs, named_files
from embedtool.runtime import machine
from embedtool.runtime.engine import Engine, tasks_under_way
from embedtool.runtime.forks import cached_property
from embedtool.runtime.workspace import Workspace, affordable_tasks, require_disk
from embedtool.settings.base import Options, Record
from embedtool.settings.running import Resources
from embedtool.store import destination, manifest, origins
from embedtool.store.audience import Audience, Restriction, audience_for, restrictions_on
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder
from embedtool.store.locks import scratch
from embedtool.store.manifest import Manifest
from embedtool.store.swap import replace_folder
from embedtool.text.inputs import stem


class Unsaved(enum.Enum):
    UNSAVED = enum.auto()


UNSAVED = Unsaved.UNSAVED  # the result is returned open, and its files are gone from the disk's folders by then
Destination = Path | Unsaved | None  # None is the default place, named after the first input
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def open_engine(resources: Resources, parent: Path, *, patient: bool = False) -> Iterator[Engine]:
    """An engine whose scratch files go in --temp-dir, or else in `parent`. `patient` is as in `Workspace`."""
    memory = resources.memory or machine.usable_memory() * 3 // 4
    threads = resources.threads or max(min(machine.usable_cpus(), affordable_tasks(memory) // tasks_under_way(1)), 1)
    with ExitStack() as stack:
        directory = stack.enter_context(scratch(_scratch_parent(resources, parent)))
        workspace = partial(Workspace, directory, memory, tasks_under_way(threads), patient=patient)
        engine = stack.enter_context(Engine(threads, workspace()))
        if resources.scheduler:
            from embedtool.runtime.cluster import Cluster

            engine = stack.enter_context(Cluster(resources.scheduler, engine, workspace(shared=True), parent))
        yield engine


@dataclass
class Run:
    """The one writer of `output`, with a hidden directory `work` beside it."""

    kind: str
    main_inputs: Inputs
    first_restrictions: frozenset[Restriction]  # as the run began: an input may be gone by its end
    output: Path
    work: Path
    engine: Engine
    saved: bool = True

    @cached_property
    def inputs(self) -> list[str]:
        """The inputs' names, for a manifest."""
        return self.main_inputs.names

    @property
    def _restrictions(self) -> frozenset[Restriction]:
        return self.first_restrictions | self.main_inputs.found_restrictions

    @property
    def audience(self) -> Audience:
        """Who may read what this run writes."""
        return audience_for(self.output, self._restrictions)

    def draft(self) -> Draft:
        # The name is never used again: a dead run's task may still be under way on a cluster, and write to its draft.
        return Draft(self.work / f"draft-{uuid.uuid4().hex}", self.engine, self.audience, to_disk=self.saved)

    def require_room(self, size: int) -> None:
        require_disk(self.work, size, f"free some, or name another place with {'-o' if self.saved else '--temp-dir'}")

    def publish(self, draft: Draft, settings: Record, summary: Record) -> Folder:
        return self.publish_as(draft, Manifest(self.kind, self.inputs, settings, settings.get("seed"), summary))

    def publish_as(self, draft: Draft, about: Manifest) -> Folder:
        self.engine.space.refuse_shortfall()
        draft.seal(about, durable=self.saved)
        if not self.saved:
            folder = Folder(draft.path.rename(self.output))
            folder.path = Path(self.output.name)  # for messages
            folder.restrictions, folder.places = self._restrictions, self.main_inputs.places
            return folder
        destination.replaceable(self.output, self.kind)  # something may have been put there during the run
        origins.record(origins.origin_of(self.main_inputs.places, self.output), draft.path, self.output)
        replace_folder(draft.path, self.output, self.audience)
        self.audience.warn_if_exceeded(self.output)
        return Folder(self.output)


@contextmanager
def start(kind: str, inputs: Inputs, output: Destination, options: Options, *also_read: Path | Folder) -> Iterator[Run]:
    """Begin a run that makes a folder of this kind. `also_read` are inputs that no argument or option names."""
    resources, restrictions = options[Resources], inputs.restrictions()
    for other in (*also_read, *named_files(options)):
        restrictions |= other.restrictions if isinstance(other, Folder) else restrictions_on(manifest.files_at(other))
    with ExitStack() as stack:
        if output is UNSAVED:
            work = stack.enter_context(scratch(_scratch_parent(resources, Path(tempfile.gettempdir()))))
            place = work / f"unsaved.{kind}"
        else:
            place = output or Path(f"{stem(inputs.arguments[0])}.{kind}")
            destination.refuse_inputs(place, inputs.paths)
            work = stack.enter_context(destination.sole_writer(place))
            if (old := destination.replaceable(place, kind)) and not output:
                _refuse_other_inputs(place, old, inputs)
        try:
            with open_engine(resources, work, patient=True) as engine:
                yield Run(kind, inputs, restrictions, place, work, engine, saved=output is not UNSAVED)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            raise EmbedtoolError(
                f"cannot finish {place}: {error.strerror}; make room, or name other places with -o and --temp-dir"
            ) from None


def _refuse_other_inputs(place: Path, old: Manifest, inputs: Inputs) -> None:
    if old.inputs != inputs.names:
        raise EmbedtoolError(f"{place} was made from {', '.join(old.inputs[:3])}; to replace it, give -o {place}")
    destination.refuse_other_origin(place, inputs.places)


def _scratch_parent(resources: Resources, default: Path) -> Path:
    if resources.temp_dir and not Path(resources.temp_dir).is_dir():
        raise EmbedtoolError(f"--temp-dir {resources.temp_dir} is not a folder")
    return Path(resources.temp_dir or default)
