"""Training an iterative model with progress, checkpoints and resuming."""

import itertools
import json
import logging
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import xxhash

from embedtool.errors import EmbedtoolError
from embedtool.jobs.run import Run
from embedtool.models.iterative import Iterative, Position, WarmStart
from embedtool.runtime import progress, signals
from embedtool.runtime.engine import Output, spans
from embedtool.settings.base import Record
from embedtool.settings.running import Checkpoints
from embedtool.store import destination
from embedtool.store.folder import DamagedError, Folder
from embedtool.store.manifest import Manifest
from embedtool.store.swap import replace_folder

log = logging.getLogger(__name__)
_KIND = "checkpoint"
_VALUES_PER_COPY = 2**20


def tracked_steps(model: Iterative) -> Iterator[None]:
    """Train, showing the progress, and yield whenever the state can be saved."""
    model.engine.space.refuse_shortfall()
    done = 0.0
    with progress.stage("training", model.iterations, "iterations") as advance:
        for now in model.steps():
            advance(now - done)
            done = now
            yield


class Checkpointer:
    """Keeps OUTPUT.checkpoint. `identity` holds everything on which the result depends."""

    def __init__(self, run: Run, settings: Checkpoints, identity: Record) -> None:
        self._run, self._settings, self._identity = run, settings, identity
        indirect = run.output.name in ("", "..") or run.output.is_symlink()
        output = run.output.resolve() if indirect else run.output
        self._path = output.with_name(f"{output.name}.{_KIND}")

    def train(self, model: Iterative, warm_start: WarmStart | None) -> None:
        if not self._resume(model):
            model.start(warm_start)
        signals.run_to_a_safe_stop(partial(self._train, model))

    def _train(self, model: Iterative, stop: threading.Event) -> None:
        saved_at = time.monotonic()
        for _ in tracked_steps(model):
            if stop.is_set():
                break
            if time.monotonic() - saved_at >= self._settings.checkpoint_every:
                self._save(model)
                saved_at = time.monotonic()
        if stop.is_set():
            self.save_for_later(model)

    def save_for_later(self, model: Iterative) -> None:
        with signals.held():
            if self._save(model):
                log.warning("progress is saved in %s; carry on with --resume", self._path)

    def discard(self) -> None:
        with suppress(OSError):  # the model is published, and a checkpoint that stays does no harm
            shutil.rmtree(shutil.move(self._path, self._run.work / "spent"))

    def _save(self, model: Iterative) -> bool:
        """A checkpoint that cannot be written is no reason to lose the run, or the checkpoint before it."""
        try:
            self._write(model)
        except (OSError, EmbedtoolError) as error:
            log.warning("cannot save progress in %s: %s", self._path, getattr(error, "strerror", error))
            return False
        return True

    def _write(self, model: Iterative) -> None:
        draft = self._run.draft()
        try:
            draft.require_room(sum(array.nbytes for array in model.state.arrays().values()))
            for name, array in model.state.arrays().items():
                draft.save(f"{name}.npy", array)
            about = Manifest(_KIND, self._run.inputs, self._identity, summary=asdict(model.position))
            about.settings = self._identity | {"layout": _layout(model, about.summary, draft.hashed_files())}
            draft.seal(about)
            destination.replaceable(self._path, _KIND)
            replace_folder(draft.path, self._path, self._run.audience)
        finally:
            shutil.rmtree(draft.path, ignore_errors=True)

    def _matching(self, model: Iterative) -> Folder | str:
        """The checkpoint, or why this run cannot use it."""
        if not self._settings.resume:
            return "was not asked for with --resume"
        try:
            folder = Folder(self._path, self._run.engine)
        except EmbedtoolError:
            return "is damaged"
        if changed := [name for name, value in self._identity.items() if folder.manifest.settings.get(name) != value]:
            return f"is of another run (it differs in {', '.join(changed)})"
        if folder.manifest.settings.get("layout") != _layout(model, folder.manifest.summary, folder.manifest.files):
            return "does not fit this run's layout"
        try:
            folder.verify(*folder.manifest.files)
        except DamagedError:  # a cluster's failure to read it says nothing about the checkpoint
            return "is damaged"
        return folder

    def _resume(self, model: Iterative) -> bool:
        if not self._path.exists():
            return False
        if isinstance(folder := self._matching(model), str):
            self._set_aside(folder)
            return False
        arrays = {}
        for name in (file.removesuffix(".npy") for file in folder.manifest.files):
            saved = folder.array(f"{name}.npy")
            arrays[name] = saved.copy() if name in model.state_class.small else self._working_copy(saved)
        model.state = model.state_class(**arrays)
        model.position = at = Position(**folder.manifest.summary)
        log.info(
            "resuming after %g of %d iterations", at.iteration + at.diagonals / model.tiling.blocks, model.iterations
        )
        return True

    def _working_copy(self, saved: np.ndarray) -> np.ndarray:
        engine = self._run.engine
        array = engine.space.array(saved.shape, saved.dtype)
        target, source = array.reshape(-1), saved.reshape(-1)
        engine.run(np.copyto, [(Output(target[span]), source[span]) for span in spans(len(source), _VALUES_PER_COPY)])
        return array

    def _set_aside(self, why: str) -> None:
        """Two are kept, the older under the lower number. Anything else that has such a name is left alone."""
        numbered = (self._path.with_name(f"{self._path.name}.{number}") for number in itertools.count(1))
        older, newer = itertools.islice(filter(_is_free_or_ours, numbered), 2)
        if older.exists() and newer.exists():
            shutil.rmtree(shutil.move(older, self._run.work / "oldest"))
        if newer.exists():
            shutil.move(newer, older)
        place = shutil.move(self._path, newer if older.exists() else older)
        log.warning("the checkpoint %s %s; it is set aside as %s, and training starts afresh", self._path, why, place)


def _is_free_or_ours(place: Path) -> bool:
    with suppress(EmbedtoolError):
        return not place.is_symlink() and (bool(destination.replaceable(place, _KIND)) or not place.exists())
    return False


def _layout(model: Iterative, position: Record, files: dict[str, Record]) -> str:
    """A hash that ties saved arrays to the tiles that they were made for, since kernels check no bounds."""
    return xxhash.xxh3_128_hexdigest(json.dumps([model.tiling.fingerprint, position, files]).encode())
