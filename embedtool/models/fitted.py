"""A trained model. Search, evaluation, export and the report ask it what they need, and never ask its kind."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, Protocol, Self, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike

from embedtool.errors import EmbedtoolError, SettingError
from embedtool.linalg.ranking import inverse_lengths
from embedtool.models import KINDS
from embedtool.models.neighbours import WordSpace
from embedtool.models.spelling.table import Spelling
from embedtool.runtime.engine import Engine
from embedtool.runtime.forks import Cached, cached_property
from embedtool.runtime.matrix import Matrix
from embedtool.settings.base import Group
from embedtool.settings.tokens import Tokens
from embedtool.store import manifest
from embedtool.store.folder import Folder
from embedtool.text.tokenizer import Tokenizer

if TYPE_CHECKING:  # these load Numba, which `similar` does without
    from embedtool.counting.vectorizer import Vectorizer
    from embedtool.models.projection import Projection

HISTORY = "history.tsv"
Axis = Literal["words", "documents", "dimensions", "ngrams"]
Wanted = TypeVar("Wanted", bound="FittedModel")


class Embedder(Protocol):
    def __call__(self, counts: Matrix, /) -> np.ndarray:
        """A row for each document, given its counts in the model's vocabulary."""


class Stored:
    """Declares a model's array, once for its trainer and its readers.

    On the class, `LdaModel.alpha.file` is where the trainer saves it. On a model, `model.alpha` is a read-only memory
    map, checked against its hash, type and shape.
    """

    def __init__(self, *axes: Axis, dtype: DTypeLike = np.float32) -> None:
        self._axes, self._dtype = axes, dtype

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name, self.file = name, f"{name}.npy"

    @overload
    def __get__(self, model: None, _owner: type) -> Self: ...

    @overload
    def __get__(self, model: "FittedModel", _owner: type) -> np.ndarray: ...

    def __get__(self, model: "FittedModel | None", _owner: type) -> "Self | np.ndarray":
        return self if model is None else self.of(model)

    def of(self, model: "FittedModel") -> np.ndarray:
        shape = tuple(map(model.length_of, self._axes))
        return vars(model).setdefault(self._name, model.folder.array(self.file, self._dtype, shape))


class Curve(NamedTuple):
    """The chart that shows how training went."""

    title: str
    x: str
    y: str
    points: Sequence[tuple[float, float]]
    from_zero: bool = False


class FittedModel(Cached):
    """Words and their vectors, and perhaps documents and theirs. Threads may share a model."""

    has_topics: ClassVar[bool] = False  # whether a vector is a mix of topics, which sums to 1

    word_vectors = Stored("words", "dimensions")
    word_counts = Stored("words", dtype=np.int64)
    doc_vectors = Stored("documents", "dimensions")
    doc_lengths = Stored("documents")  # how many of each document's tokens were trained on
    spelling_hashes = Stored("ngrams", dtype=np.uint32)  # these three are the fields of `Spelling`
    spelling_codes = Stored("ngrams", "dimensions", dtype=np.int8)
    spelling_scales = Stored("dimensions")

    def __init__(self, folder: Folder) -> None:
        self.folder, self.kind = folder, KINDS[folder.kind]

    def __reduce__(self) -> tuple[type, tuple[Folder]]:
        return type(self), (self.folder,)

    def has(self, array: Stored) -> bool:
        return self.folder.has(array.file)

    def length_of(self, axis: Axis) -> int:
        if axis == "documents":
            return self._document_count
        return len(self.words) if axis == "words" else int(self.figure(axis))

    def recorded(self, group: type[Group], *needed: str) -> Group:
        """A group of settings as the manifest has it. Those that are `needed` must have a value there."""
        settings = self.folder.manifest.settings
        for name in needed:
            if settings.get(name) is None:
                raise self.folder.damaged(manifest.NAME, f"its settings lack {name}")
        try:
            return group.of(settings)
        except SettingError as error:
            raise self.folder.damaged(manifest.NAME, str(error)) from None

    def figure(self, name: str) -> float:
        """A number in the manifest's summary."""
        if not isinstance(value := self.folder.manifest.summary.get(name), int | float):
            raise self.folder.damaged(manifest.NAME, f"its summary lacks {name}")
        return value

    @property
    def words(self) -> list[str]:
        return self.folder.words

    @property
    def dimensions(self) -> int:
        return int(self.figure("dimensions"))

    @property
    def has_documents(self) -> bool:
        return self.has(FittedModel.doc_vectors)

    def require_documents(self) -> None:
        if not self.has_documents:
            raise EmbedtoolError(
                f"{self.folder.path} is a model without documents; for those, train LSA, pLSA or LDA on documents"
            )

    @cached_property
    def _document_count(self) -> int:
        self.require_documents()
        return self.folder.line_count("doc_ids.txt")

    @cached_property
    def doc_ids(self) -> list[str]:
        self.require_documents()
        return self.folder.lines("doc_ids.txt")

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.recorded(Tokens))

    @cached_property
    def word_space(self) -> WordSpace:
        return WordSpace(self.words, self.word_vectors, self.tokenizer, self.spelling if self.spells else None)

    def count_of(self, word: str) -> int | None:
        """How often a word of the vocabulary occurred in training. Imported vectors may not say."""
        return int(self.word_counts[self.word_space.rows[word]]) if self.has(FittedModel.word_counts) else None

    @property
    def spells(self) -> bool:
        """Whether words outside the vocabulary get vectors from their spelling."""
        return self.has(FittedModel.spelling_hashes)

    def spelling(self) -> Spelling:
        return Spelling(self.spelling_hashes, self.spelling_codes, self.spelling_scales)

    @cached_property
    def vectorizer(self) -> "Vectorizer":
        return self._vectorizer(self.folder.content("vocab.txt").tobytes())

    def _vectorizer(self, words: bytes) -> "Vectorizer":
        from embedtool.counting.vectorizer import Vectorizer

        return Vectorizer(self.tokenizer, self.folder.phrases, words)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A row for each text."""
        shard = self.vectorizer.shard(texts)
        counts, unknown = self.vectorizer.matrix(shard)
        if not (self.spells and unknown):
            return np.ascontiguousarray(self.embedder(counts))
        from scipy.sparse import hstack

        unseen = sorted(unknown)
        more, _ = self._vectorizer("\n".join([*unseen, ""]).encode()).matrix(shard)
        return self.embedder_with(unseen)(Matrix.from_scipy(hstack([counts.to_scipy(), more.to_scipy()], "csr")))

    def embedder_with(self, unseen: Sequence[str]) -> Embedder:
        """For a model that `spells`, and counts that have a further column for each of these sorted words."""
        from embedtool.models.spelling.embedder import SpeltMean

        return SpeltMean.of(self._mean_of_words, self.spelling(), unseen)

    @cached_property
    def embedder(self) -> Embedder:
        return self.make_embedder()

    def make_embedder(self) -> Embedder:
        """How new documents get their vectors. It goes to a cluster's workers, so it is a named tuple of arrays."""
        return self._mean_of_words

    @cached_property
    def _mean_of_words(self) -> "Projection":
        from embedtool.models.projection import Projection

        counts = self.word_counts if self.has(FittedModel.word_counts) else np.ones(len(self.words))
        return Projection.mean_of_words(self.word_vectors, counts)

    def comparable(self, vectors: np.ndarray) -> np.ndarray:
        """Document vectors in the form whose cosine says how alike two documents are."""
        return vectors

    def directions(self, vectors: np.ndarray) -> np.ndarray:
        """`comparable` vectors of length 1, or of zeros."""
        vectors = self.comparable(vectors)
        return vectors * inverse_lengths(vectors)[:, None]

    def curve(self) -> Curve | None:
        if not self.folder.has(HISTORY):
            return None
        (x, objective), *rows = (line.split("\t") for line in self.folder.lines(HISTORY))
        y = objective.replace("_", " ")
        return Curve(f"Training curve: {y}", x, y, [(float(at), float(value)) for at, value in rows])


def open_model(source: Folder | str | os.PathLike[str], engine: Engine | None = None) -> FittedModel:
    """The model in a folder, of whatever kind."""
    return open_as(FittedModel, source, "this", engine)


def open_as(
    wanted: type[Wanted] | tuple[type[Wanted], ...],
    source: Folder | str | os.PathLike[str],
    purpose: str,
    engine: Engine | None = None,
) -> Wanted:
    """The model in a folder, refused unless it is of a class that `purpose` can use."""
    folder = source if isinstance(source, Folder) else Folder(source, engine)
    if folder.kind not in KINDS or not isinstance(model := KINDS[folder.kind].fitted_class(folder), wanted):
        suitable = " or ".join(name for name, kind in KINDS.items() if issubclass(kind.fitted_class, wanted))
        raise EmbedtoolError(f"{folder.path} is of kind {folder.kind}, and {purpose} needs {suitable}")
    return model
