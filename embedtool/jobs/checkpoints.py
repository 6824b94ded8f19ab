"""Training an iterative model with progress, checkpoints and resuming."""

import itertools
import logging
import shutil
import time
from dataclasses import asdict
from typing import Any

import numpy as np

from embedtool.errors import EmbedtoolError, Interrupted
from embedtool.jobs.run import Run
from embedtool.models.iterative import Earlier, Iterative, Position
from embedtool.runtime import progress, signals
from embedtool.runtime.engine import Output, spans
from embedtool.settings import Checkpoints
from embedtool.store import destination
from embedtool.store.folder import Folder
from embedtool.store.manifest import Manifest

log = logging.getLogger(__name__)
_KIND = "checkpoint"


class Checkpointer:
    """Keeps OUTPUT.checkpoint. `identity` holds everything on which the result depends."""

    def __init__(self, run: Run, settings: Checkpoints, identity: dict[str, Any]) -> None:
        self._run, self._settings, self._identity = run, settings, identity
        output = run.output if run.output.name not in ("", "..") else run.output.resolve()
        self._path = output.with_name(f"{output.name}.{_KIND}")

    def train(self, model: Iterative, earlier: Earlier | None, seed: int) -> None:
        if not self._resume(model):
            model.start(earlier)
        saved_at, done = time.monotonic(), 0.0
        with signals.held() as received, progress.stage("training", model.iterations, "iterations") as advance:
            for now in model.steps(seed):
                advance(now - done)
                done = now
                if received:
                    self.save_for_later(model)
                    raise Interrupted(received[0])
                if time.monotonic() - saved_at >= self._settings.checkpoint_every:
                    self._save(model)
                    saved_at = time.monotonic()

    def save_for_later(self, model: Iterative) -> None:
        with signals.held():
            self._save(model)
        log.warning("progress is saved in %s; carry on with --resume", self._path)

    def discard(self) -> None:
        if self._path.exists():
            shutil.rmtree(self._path.rename(self._run.work / "spent"))

    def _save(self, model: Iterative) -> None:
        draft = self._run.draft()
        for name, array in model.state.items():
            draft.save(f"{name}.npy", array)
        draft.seal(Manifest(_KIND, self._run.inputs, self._identity, summary=asdict(model.position)))
        destination.replaceable(self._path, _KIND)
        destination.replace_folder(draft.path, self._path)

    def _resume(self, model: Iterative) -> bool:
        if not self._path.exists():
            return False
        try:
            folder = Folder(self._path, self._run.engine)
            if not self._settings.resume:
                return self._set_aside("was not asked for with --resume")
            if changed := [
                name for name, value in self._identity.items() if folder.manifest.settings.get(name) != value
            ]:
                return self._set_aside(f"is of another run (it differs in {', '.join(changed)})")
            folder.verify(*folder.manifest.files)
        except EmbedtoolError:
            return self._set_aside("is damaged")
        for name in (file.removesuffix(".npy") for file in folder.manifest.files):
            saved = folder.array(f"{name}.npy")
            model.state[name] = saved.copy() if name in model.small else self._working_copy(saved)
        model.position = at = Position(**folder.manifest.summary)
        log.info(
            "resuming after %g of %d iterations", at.iteration + at.diagonals / model.tiling.blocks, model.iterations
        )
        return True

    def _working_copy(self, saved: np.ndarray) -> np.ndarray:
        engine = self._run.engine
        array = engine.space.array(saved.shape, saved.dtype)
        target, source = array.reshape(-1), saved.reshape(-1)
        engine.run(np.copyto, [(Output(target[span]), source[span]) for span in spans(len(source), 2**20)])
        return array

    def _set_aside(self, why: str) -> bool:
        places = (self._path.with_name(f"{self._path.name}.{number}") for number in itertools.count(1))
        place = self._path.rename(next(place for place in places if not place.exists()))
        log.warning("the checkpoint %s %s; it is set aside as %s, and training starts afresh", self._path, why, place)
        return False
