"""What a trainer is given, and where it leaves its results. It does no I/O of its own."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from embedtool.linalg.selection import Selection
from embedtool.models.kind import ModelSettings
from embedtool.runtime.engine import Engine
from embedtool.runtime.matrix import Matrix
from embedtool.settings.base import Record
from embedtool.text.tokenizer import Tokenizer

OwnSettings = TypeVar("OwnSettings", bound=ModelSettings)


class TrainingSet(NamedTuple):
    """The matrix with the word filters applied, the words of its chosen columns, and how text became those words."""

    counts: Selection
    words: list[str]
    word_counts: np.ndarray | None  # an imported matrix may have none
    tokenizer: Tokenizer
    phrases: list[list[str]]


class Sink(Protocol):
    """The folder that is being written."""

    def save(self, name: str, array: np.ndarray) -> None: ...

    def create(self, name: str, shape: tuple[int, ...]) -> np.ndarray: ...

    def save_rows(self, name: str, parts: Iterator[Matrix]) -> None: ...

    def save_lines(self, name: str, lines: Iterable[str]) -> None: ...


class Trainer(ABC, Generic[OwnSettings]):
    """A model that is fitted in one go does so in `results`. One that takes many passes extends `Iterative`."""

    def __init__(self, engine: Engine, data: TrainingSet, settings: OwnSettings) -> None:
        self.engine, self.data, self.settings = engine, data, settings

    @abstractmethod
    def results(self, sink: Sink) -> Record:
        """Save the arrays that the fitted model declares, and return figures for the manifest's summary."""

    def resolved(self) -> Record:
        """The values of settings whose defaults depend on the data."""
        return {}
