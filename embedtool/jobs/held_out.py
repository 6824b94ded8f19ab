"""The text of --held-out, read once for all the models that read it alike."""

import logging
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from embedtool.counting.corpus import Corpus
from embedtool.errors import EmbedtoolError, UsageError
from embedtool.evaluation.completion import Completion, complete
from embedtool.jobs import count
from embedtool.jobs.inputs import Inputs
from embedtool.jobs.pipeline import Pipeline
from embedtool.models.topics.fitted import TopicModel
from embedtool.runtime.engine import Engine
from embedtool.settings.base import Options
from embedtool.settings.reading import Reading
from embedtool.settings.tokens import Tokens
from embedtool.store.draft import Draft
from embedtool.text import fields

log = logging.getLogger(__name__)


class _Way(NamedTuple):
    """How a model turns text into documents of tokens."""

    reading: Reading
    tokens: Tokens
    phrases: tuple[tuple[str, ...], ...]


class HeldOut:
    """Unless options say otherwise, the text's fields are chosen, and its documents cut, as in a model's training."""

    def __init__(self, engine: Engine, models: list[TopicModel], inputs: Inputs, reading: Reading) -> None:
        self._engine, self._sources = engine, inputs.sources(reading)
        self._ways = {model: self._way(model, reading) for model in models}
        self._corpora: dict[_Way, Corpus] = {}
        ways = set(self._ways.values())
        if len(ways) > 1 and any(source.size is None for source in self._sources):
            raise UsageError(
                "these models read text differently and a pipe can be read only once; give --held-out a file"
            )
        if len({way.reading.split_every for way in ways}) > 1:
            log.warning("these models cut documents differently; to compare their scores, give one --split-every")

    def _way(self, model: TopicModel, reading: Reading) -> _Way:
        trained = model.folder.manifest.settings | {"id_field": None}  # no score needs ids
        reading = fields.as_in_training(fields.split_as_in_training(reading, trained), self._sources, trained)
        return _Way(reading, model.tokenizer.settings, tuple(map(tuple, model.folder.phrases)))

    def complete(self, model: TopicModel, top: np.ndarray) -> Completion:
        if (way := self._ways[model]) not in self._corpora:
            self._corpora[way] = self._read(replace(Pipeline.of(Options(), model.folder), reading=way.reading))
        with self._engine.space.reservations():
            return complete(model, self._corpora[way], top)

    def _read(self, pipeline: Pipeline) -> Corpus:
        draft = Draft(self._engine.space.directory / f"held-out-{len(self._corpora)}", self._engine)
        corpus = count.read_corpus(draft, self._engine, self._sources, pipeline)
        if not corpus.tokens:
            raise EmbedtoolError(f"{count.named(self._sources)} is empty or has no words")
        return corpus
