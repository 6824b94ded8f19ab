"""Training by passes over the tiles: a state that can be saved between any two steps, and the loop that advances it."""

import logging
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from embedtool.models.fitted import HISTORY, FittedModel
from embedtool.models.tiling import State, Tiling
from embedtool.models.trainer import OwnSettings, Sink, Trainer, TrainingSet
from embedtool.runtime.engine import Engine
from embedtool.settings.base import Record

log = logging.getLogger(__name__)
OwnState = TypeVar("OwnState", bound=State)


class WarmStart(NamedTuple):
    """The model of --init-from, and each training word's row in it, or -1."""

    model: FittedModel
    rows: np.ndarray


@dataclass
class Position:
    """Whole iterations done, diagonals done of the next one, and each (iteration, objective) so far."""

    iteration: int = 0
    diagonals: int = 0
    history: list[tuple[int, float]] = field(default_factory=list)
    warm_start: bool = False


class Iterative(Trainer[OwnSettings], Generic[OwnSettings, OwnState]):
    """`state` and `position` are all that changes during training, so they are all that a checkpoint holds."""

    starts_from: ClassVar[tuple[type[FittedModel], ...]]  # what --init-from accepts
    state_class: type[OwnState]
    objective: str
    iterations: int
    tiling: Tiling
    state: OwnState

    def __init__(self, engine: Engine, data: TrainingSet, settings: OwnSettings) -> None:
        super().__init__(engine, data, settings)
        self.position = Position()

    @abstractmethod
    def first_state(self, warm_start: WarmStart | None) -> OwnState:
        """The state of a run that does not resume."""

    @abstractmethod
    def sweep(self) -> Iterator[int]:
        """The rest of the current iteration's pass over the tiles, as `Tiling.sweep` yields it."""

    @abstractmethod
    def finish_iteration(self) -> float | None:
        """Whatever follows a pass. Returns the objective, if it was measured."""

    @abstractmethod
    def save_arrays(self, sink: Sink) -> Record:
        """The model's own part of `results`."""

    def converged(self) -> bool:
        return False

    def start(self, warm_start: WarmStart | None) -> None:
        self.position.warm_start = warm_start is not None
        self.state = self.first_state(warm_start)

    def steps(self) -> Iterator[float]:
        """Train, and yield the iterations done, as a fraction, whenever the state can be saved."""
        at, blocks = self.position, self.tiling.blocks
        while at.iteration < self.iterations and not self.converged():
            for done in self.sweep():
                at.diagonals = done
                if done < blocks:
                    yield at.iteration + done / blocks
            value = self.finish_iteration()
            at.iteration, at.diagonals = at.iteration + 1, 0
            if value is not None:
                at.history.append((at.iteration, value))
            yield at.iteration

    def results(self, sink: Sink) -> Record:
        history = self.position.history
        sink.save_lines(HISTORY, [f"iteration\t{self.objective}", *(f"{at}\t{value:.9g}" for at, value in history)])
        iterations, value = history[-1]
        summary = self.save_arrays(sink) | {"iterations": iterations, self.objective: value}
        log.info("%s %.5g after %d iterations", self.objective.replace("_", " "), value, iterations)
        return summary | {"blocks": self.tiling.blocks, "best_efficiency": self.tiling.efficiency()}
