"""A finished model, as `embedtool.load` returns it and as the commands use it."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from embedtool.errors import EmbedtoolError
from embedtool.models.neighbours import Neighbour, WordSpace
from embedtool.runtime.engine import Engine
from embedtool.settings.tokens import Tokens
from embedtool.store.folder import MODEL_KINDS, Folder
from embedtool.text.tokenizer import Tokenizer

if TYPE_CHECKING:  # these load Numba, which `similar` does without
    from embedtool.analysis.inference import Embedder
    from embedtool.counting.lexicon import Lexicon
    from embedtool.search.searcher import Hit, Searcher


class Model:
    """Arrays are read-only memory maps, checked against the manifest at first use. Threads may share a model."""

    def __init__(self, path: str | os.PathLike[str], engine: Engine | None = None) -> None:
        self.folder = Folder(path, engine)
        self.folder.require_kind(*MODEL_KINDS, purpose="this")
        self.kind: str = self.folder.kind
        self.settings: dict[str, Any] = self.folder.manifest.settings
        self.summary: dict[str, Any] = self.folder.manifest.summary

    @property
    def words(self) -> list[str]:
        """The vocabulary, in row order."""
        return self.folder.words

    @cached_property
    def word_vectors(self) -> NDArray[np.float32]:
        """Words x dimensions."""
        return self.folder.array("word_vectors.npy", np.float32, (len(self.words), None))

    @property
    def dimensions(self) -> int:
        return self.summary["dimensions"]

    @property
    def has_documents(self) -> bool:
        return self.folder.has("doc_vectors.npy")

    @cached_property
    def doc_ids(self) -> list[str]:
        """The training documents' ids, in row order."""
        return self.folder.lines(self._needs("doc_ids.txt", "documents"))

    @cached_property
    def doc_vectors(self) -> NDArray[np.float32]:
        """Training documents x dimensions."""
        name = self._needs("doc_vectors.npy", "documents")
        return self.folder.array(name, np.float32, (self.folder.line_count("doc_ids.txt"), self.dimensions))

    @cached_property
    def doc_lengths(self) -> NDArray[np.float32]:
        """How many of each document's tokens were trained on."""
        return self.folder.array("doc_lengths.npy", np.float32, (len(self.doc_vectors),))

    @cached_property
    def topic_words(self) -> NDArray[np.float32]:
        """Topics x words, for pLSA and LDA."""
        return self.folder.array(
            self._needs("topic_words.npy", "topics"), np.float32, (self.dimensions, len(self.words))
        )

    def similar(self, words: str | Sequence[str], *, minus: str | Sequence[str] = (), top: int = 10) -> list[Neighbour]:
        """The nearest words by cosine. `similar(["king", "woman"], minus="man")` is an analogy."""
        return self.word_space.nearest(_listed(words), _listed(minus), top)

    def infer(self, texts: str | Iterable[str]) -> NDArray[np.float32]:
        """A row for each text. A single string is one text."""
        return np.ascontiguousarray(self.embedder(self.lexicon.count(_listed(texts))[0]))

    def search(
        self, query: str | None = None, *, like: str | None = None, top: int = 10, latent_weight: float | None = None
    ) -> list["Hit"]:
        """The training documents that best match a query, or that are most like the one with the id `like`."""
        if query is not None and like is None:
            scores = next(self.searcher.scores([query], latent_weight))
        elif like is not None and query is None:
            scores = self.searcher.scores_like(like, latent_weight)
        else:
            raise TypeError("give either a query or like=")
        if scores is None:
            raise EmbedtoolError("the query has no word that the model knows; try other words")
        return self.searcher.hits(scores, top)

    def _needs(self, name: str, what: str) -> str:
        if not self.folder.has(name):
            cure = "train LSA, pLSA or LDA on documents" if what == "documents" else "train pLSA or LDA"
            raise EmbedtoolError(f"{self.folder.path} is a model without {what}; for those, {cure}")
        return name

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(Tokens.of(self.settings))

    @cached_property
    def word_space(self) -> WordSpace:
        return WordSpace(self.words, self.word_vectors, self.tokenizer)

    @cached_property
    def lexicon(self) -> "Lexicon":
        from embedtool.counting.lexicon import Lexicon

        return Lexicon(self.tokenizer, self.folder.phrases, self.folder.content("vocab.txt").tobytes())

    @cached_property
    def embedder(self) -> "Embedder":
        from embedtool.analysis.inference import embedder

        return embedder(self.folder)

    @cached_property
    def searcher(self) -> "Searcher":
        from embedtool.search.searcher import Searcher

        return Searcher(self)


def _listed(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)
