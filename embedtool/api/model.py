"""A model as Python programs hold it: what `load` and the `train_` functions return."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from embedtool.api.sources import Corpus, Texts, inputs_of, strings
from embedtool.errors import EmbedtoolError, SettingError
from embedtool.jobs.inputs import Inputs
from embedtool.models.components import ComponentModel
from embedtool.models.fitted import FittedModel, open_as, open_model
from embedtool.models.neighbours import Neighbour
from embedtool.models.topics.fitted import TopicModel
from embedtool.runtime.forks import cached_property
from embedtool.settings.base import Options, Record
from embedtool.settings.reading import Reading
from embedtool.settings.running import Resources
from embedtool.settings.scoring import Scoring

if TYPE_CHECKING:  # it loads Numba, which `similar` does without; so do the imports within methods
    from embedtool.search.searcher import Hit, Searcher


class Model:
    """Arrays are read-only memory maps, checked against the manifest at first use. Threads may share a model."""

    def __init__(self, fitted: FittedModel) -> None:
        self.fitted = fitted
        self.kind: str = fitted.kind.name
        self.settings: Record = fitted.folder.manifest.settings
        self.summary: Record = fitted.folder.manifest.summary

    def __reduce__(self) -> tuple[type, tuple[FittedModel]]:
        return Model, (self.fitted,)

    def __repr__(self) -> str:
        return f"<embedtool {self.kind} model: {len(self.words):,} words, {self.dimensions:,} dimensions>"

    @property
    def dimensions(self) -> int:
        return self.fitted.dimensions

    @property
    def words(self) -> list[str]:
        """The vocabulary, in row order."""
        return self.fitted.words

    @property
    def word_vectors(self) -> NDArray[np.float32]:
        """Words x dimensions."""
        return self.fitted.word_vectors

    @property
    def has_documents(self) -> bool:
        return self.fitted.has_documents

    @property
    def doc_ids(self) -> list[str]:
        """The documents' ids, in row order."""
        return self.fitted.doc_ids

    @property
    def doc_vectors(self) -> NDArray[np.float32]:
        """Documents x dimensions."""
        return self.fitted.doc_vectors

    @property
    def doc_lengths(self) -> NDArray[np.float32]:
        """How many of each document's tokens were trained on."""
        return self.fitted.doc_lengths

    @property
    def topic_words(self) -> NDArray[np.float32]:
        """Topics x words, for pLSA and LDA."""
        if not isinstance(self.fitted, TopicModel):
            raise EmbedtoolError(f"{self.fitted.folder.path} is a model without topics; for those, train pLSA or LDA")
        return self.fitted.topic_words

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the folder that the command would have written. It appears whole or not at all."""
        from embedtool.jobs.save import save

        save(self.fitted.folder, Path(path))

    def similar(self, words: str | Sequence[str], *, minus: str | Sequence[str] = (), top: int = 10) -> list[Neighbour]:
        """The nearest words by cosine. `similar(["king", "woman"], minus="man")` is an analogy."""
        return self.fitted.word_space.nearest(list(strings(words)), list(strings(minus)), top)

    def vectors(self, words: str | Texts) -> NDArray[np.float32]:
        """A row for each word: its own vector, one from its spelling, or else zeros. A phrase gets its words' mean."""
        return self.fitted.word_space.lookup(list(strings(words)))

    def infer(self, texts: str | Texts) -> NDArray[np.float32]:
        """A row for each text. A single string is one text, and a missing value an empty one."""
        from embedtool.jobs.embed import embed

        return embed(self.fitted, strings(texts))

    def search(
        self,
        query: str | None = None,
        *,
        like: str | int | None = None,
        top: int = 10,
        latent_weight: float | None = None,
    ) -> list["Hit"]:
        """The documents that best match a query, or that are most like the one with the id `like`."""
        if isinstance(query, str) and like is None:
            return self.searcher.search(query, top, latent_weight)
        if like is not None and query is None:
            return self.searcher.like(str(like), top, latent_weight)
        raise TypeError("give either a query, as a string, or like=")

    def search_many(
        self, queries: Texts, *, top: int = 10, latent_weight: float | None = None, threads: int | None = None
    ) -> list[list["Hit"]]:
        """The hits of each query, found on all the CPUs. A query with no known word has none."""
        return self.searcher.search_many(list(strings(queries)), top, latent_weight, threads)

    def passages(
        self,
        query: str,
        corpus: Corpus,
        *,
        ids: Iterable[object] | None = None,
        top: int = 10,
        latent_weight: float | None = None,
        **options: object,
    ) -> list[Record]:
        """The hits of `search`, each with its best passage. `corpus` is the files or texts that the model holds."""
        from embedtool.jobs.search import Request, search

        settings, request = Options((Reading, Resources), options), Request(query, None, None, top, latent_weight)
        rows = search(self.fitted.folder, request, inputs_of(corpus, ids, settings), settings)
        return [dict(zip(("doc_id", "score", "excerpt"), row[2:], strict=True)) for row in rows]

    def add(self, source: Corpus, *, ids: Iterable[object] | None = None, **options: object) -> "Model":
        """A new model that also holds these documents, as `embedtool add` writes it. This one is unchanged."""
        from embedtool.jobs import add, run

        settings = Options((Reading, Resources), options)
        return Model(open_model(add.add(self.fitted.folder, inputs_of(source, ids, settings), run.UNSAVED, settings)))

    def topics(
        self,
        *,
        top: int = 10,
        documents: int = 0,
        distinctive: bool = False,
        labels: str | os.PathLike[str] | None = None,
    ) -> list[Record]:
        """The rows of `embedtool topics`: each topic's share and top words, or both ends of each LSA dimension."""
        from embedtool.jobs.topics import describe

        if documents < 0:
            raise SettingError(f"documents must be at least 0, not {documents}")
        model = open_as(ComponentModel, self.fitted.folder, "topics")
        return describe(
            model, top, documents, distinctive=distinctive, labels=None if labels is None else os.fspath(labels)
        )

    def evaluate(self, *, held_out: Corpus | None = None, **options: object) -> Record:
        """This model's row of `embedtool evaluate --json`. `held_out` is a path or texts."""
        from embedtool.jobs.evaluate import evaluate

        settings = Options((Scoring, Reading, Resources), options)
        return evaluate([self.fitted], Inputs() if held_out is None else inputs_of(held_out, None, settings), settings)[
            0
        ]

    @cached_property
    def searcher(self) -> "Searcher":
        from embedtool.search.searcher import Searcher

        return Searcher(self.fitted)
