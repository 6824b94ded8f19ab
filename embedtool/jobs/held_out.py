"""The text of --held-out, read once for all the models that tokenise alike."""

from dataclasses import replace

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
from embedtool.store.draft import Draft
from embedtool.text import fields


class HeldOut:
    def __init__(self, engine: Engine, models: list[TopicModel], inputs: Inputs, reading: Reading) -> None:
        self._engine, self._sources = engine, inputs.sources(reading)
        trained = {model.folder.manifest.settings.get("text_field") for model in models}
        shared = {"text_field": trained.pop()} if len(trained) == 1 else {}
        self._reading = fields.as_in_training(reading, self._sources, shared)
        self._alike: dict[object, list[TopicModel]] = {}
        self._corpora: dict[object, Corpus] = {}
        for model in models:
            self._alike.setdefault(_tokenisation(model), []).append(model)
        if len(self._alike) > 1 and any(source.size is None for source in self._sources):
            raise UsageError(
                "these models tokenise differently and a pipe can be read only once; give --held-out a file"
            )

    def complete(self, model: TopicModel, top: np.ndarray) -> Completion:
        if (key := _tokenisation(model)) not in self._corpora:
            self._corpora[key] = self._read(self._alike[key])
        with self._engine.space.reservations():
            return complete(model, self._corpora[key], top)

    def _read(self, models: list[TopicModel]) -> Corpus:
        words = list(dict.fromkeys(word for model in models for word in model.words))
        pipeline = replace(Pipeline.of(Options(), models[0].folder), reading=self._reading, frozen=words)
        draft = Draft(self._engine.space.directory / f"held-out-{len(self._corpora)}", self._engine)
        corpus = count.read_corpus(draft, self._engine, self._sources, pipeline)
        if not corpus.tokens:
            raise EmbedtoolError(f"{count.named(self._sources)} is empty or has no words")
        return corpus


def _tokenisation(model: TopicModel) -> object:
    return model.tokenizer.settings, tuple(map(tuple, model.folder.phrases))
