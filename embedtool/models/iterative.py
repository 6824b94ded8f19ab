"""What the iterative models share: a state that can be saved between any two steps, and the loop that advances it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from embedtool.models.tiling import State, Tiling
from embedtool.runtime.matrix import Matrix


class Sink(Protocol):
    """Where a model leaves its results."""

    def save(self, name: str, array: np.ndarray) -> None: ...

    def create(self, name: str, shape: tuple[int, ...]) -> np.ndarray: ...

    def save_rows(self, name: str, parts: Iterator[Matrix]) -> None: ...


class Earlier(NamedTuple):
    """An earlier model to start from: its arrays, its manifest's summary, and each word's row in it, or -1."""

    arrays: dict[str, np.ndarray]
    summary: dict[str, Any]
    rows: np.ndarray


@dataclass
class Position:
    """Whole iterations done, diagonals done of the next one, and each (iteration, objective) so far."""

    iteration: int = 0
    diagonals: int = 0
    history: list[tuple[int, float]] = field(default_factory=list)


class Iterative(ABC):
    """`state` and `position` are all that changes. Tasks write its arrays, except those named in `small`."""

    objective: str
    small: tuple[str, ...] = ()
    iterations: int
    tiling: Tiling

    def __init__(self) -> None:
        self.state: State = {}
        self.position = Position()

    @abstractmethod
    def start(self, earlier: Earlier | None) -> None:
        """Fill `state` for a run that does not resume."""

    @abstractmethod
    def sweep(self) -> Iterator[int]:
        """The rest of the current iteration's pass over the tiles, as `Tiling.sweep` yields it."""

    @abstractmethod
    def finish_iteration(self) -> float | None:
        """Whatever follows a pass. Returns the objective, if it was measured."""

    @abstractmethod
    def results(self, sink: Sink) -> dict[str, Any]:
        """Save the model's arrays, and return figures for its manifest."""

    def resolved(self) -> dict[str, Any]:
        """The values of settings whose defaults depend on the data."""
        return {}

    def converged(self) -> bool:
        return False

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
