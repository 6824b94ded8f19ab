"""Finding a model's documents: from texts to queries, and from queries to hits, in batches that threads share."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from embedtool.errors import EmbedtoolError, SettingError
from embedtool.models.fitted import FittedModel
from embedtool.runtime.engine import Engine, in_memory, spans
from embedtool.runtime.forks import cached_property
from embedtool.search import candidates
from embedtool.search.bm25 import Bm25
from embedtool.search.candidates import Queries, Ranked
from embedtool.search.heap import highest
from embedtool.search.ids import DocumentIds
from embedtool.search.index import WordIndex
from embedtool.search.queries import QueryReader
from embedtool.settings.search import LATENT_WEIGHT

log = logging.getLogger(__name__)
Result = TypeVar("Result")

NO_KNOWN_WORD = "the query has no word that the model knows; try other words"
_LEAST_POOL, _POOL_PER_HIT = 100, 4  # candidates by BM25
_SCANNED_PER_CANDIDATE = 32  # documents that can be scored in order for the price of fetching one
_BATCH_CELLS = 2**19  # of a batch's largest array; fixed, since BLAS's last digits depend on the batch's size
_BYTES_PER_CELL = 32  # a task holds up to eight such arrays at once
_MOST_QUERIES = 128
_BYTES_PER_DOCUMENT = 24  # its norm, the place of its id, and their making
_UNKNOWN_SHOWN = 30


class Hit(NamedTuple):
    doc_id: str
    score: float


class Searcher:
    """With an `engine`, the searcher keeps to that engine's memory, and must not outlive it."""

    def __init__(self, model: FittedModel, engine: Engine | None = None) -> None:
        self.model, self._vectors, self._is_trained = model, model.doc_vectors, model.doc_lengths > 0
        folder, documents = model.folder, len(self._vectors)
        with nullcontext(engine) if engine else in_memory(None) as opener:
            self._space = opener.space
            needed = 2 * len(folder.content("doc_ids.txt")) + _BYTES_PER_DOCUMENT * documents
            self._space.reserve(needed + 2 * model.word_vectors.nbytes, f"searching {documents:,} documents")
            self.index = WordIndex(folder, documents, opener) if folder.has("index") else None
        self.ids, self.reader = DocumentIds(folder), QueryReader(model, self.index)
        self._bm25 = Bm25(self.index) if self.index else None

    def search(self, text: str, top: int, latent_weight: float | None) -> list[Hit]:
        ((hits,),) = map(self.hits_of, self.rank([text], top, latent_weight))
        if not hits:
            raise EmbedtoolError(NO_KNOWN_WORD)
        return hits

    def search_many(
        self, texts: Sequence[str], top: int, latent_weight: float | None, threads: int | None
    ) -> list[list[Hit]]:
        """The hits of each text; none if it has no known word."""
        with in_memory(threads) as engine:
            return [hits for ranked in self.rank(texts, top, latent_weight, engine) for hits in self.hits_of(ranked)]

    def like(self, doc_id: str, top: int, latent_weight: float | None) -> list[Hit]:
        return self.hits_of(self.rank_like(doc_id, top, latent_weight))[0]

    def hits_of(self, ranked: Ranked) -> list[list[Hit]]:
        found = ranked.scores > -np.inf
        pairs = zip(self.ids.names(ranked.rows[found]), ranked.scores[found].tolist(), strict=True)
        hits = list(map(partial(tuple.__new__, Hit), pairs))  # twice as quick as Hit(...), which is Python code
        ends = found.sum(1).cumsum().tolist()
        return [hits[start:stop] for start, stop in zip([0, *ends], ends, strict=False)]

    def rank(
        self,
        texts: Sequence[str],
        top: int,
        latent_weight: float | None,
        engine: Engine | None = None,
        level: int = logging.WARNING,
    ) -> Iterator[Ranked]:
        """The rankings of consecutive batches of texts. Unknown words are logged at `level`."""
        weight = self._weight(latent_weight)
        return self._in_batches(*self._ranker(top, weight), texts, weight, engine, level)

    def rank_like(self, doc_id: str, top: int, latent_weight: float | None) -> Ranked:
        weight = self._weight(latent_weight)
        return self._ranker(top, weight)[0](self.query_like(doc_id, weight))

    def score_all(self, texts: Sequence[str], latent_weight: float | None, engine: Engine) -> Iterator[np.ndarray]:
        """Every document's score, as texts x documents, for consecutive batches of texts."""
        weight = self._weight(latent_weight)
        return self._in_batches(self._scorer(), len(self.ids), texts, weight, engine, logging.DEBUG)

    def queries(self, texts: Sequence[str], weight: float) -> tuple[Queries, list[str]]:
        """The texts as queries, and their unknown words."""
        counts, trained, unknown = self.reader.read(texts)
        directions = self.reader.directions(trained) if weight else np.zeros((len(texts), 1), np.float32)
        return Queries.of(self._bm25.weigh(counts) if self._bm25 else counts, directions, weight), unknown

    def query_like(self, doc_id: str, weight: float) -> Queries:
        if len(rows := self.ids.rows(doc_id)) != 1:
            problem = f"{len(rows)} documents have" if rows else "no document has"
            raise EmbedtoolError(f"{problem} the id {doc_id}; ids are as in doc_ids.txt, such as {self.ids[0]}")
        if rows[0] in self._empty:
            raise EmbedtoolError(f"the document {doc_id} has no known word, so nothing is like it")
        words = self._bm25.weigh_document(rows[0]) if self._bm25 else self.reader.read([""]).indexed
        return Queries.of(words, self._directions_of(np.array(rows)), weight, like=rows[0])

    def _weight(self, asked: float | None) -> float:
        if asked is None:
            return LATENT_WEIGHT if self.index else 1.0
        if not 0 <= asked <= 1:
            raise SettingError(f"latent_weight must be from 0 to 1, not {asked}")
        if asked < 1 and not self.index:
            raise EmbedtoolError(f"{self.model.folder.path} was trained with --no-index, so --latent-weight must be 1")
        return asked

    def _ranker(self, top: int, weight: float) -> tuple[Callable[[Queries], Ranked], int]:
        """The quickest way to rank that suits the weight, and the cells that it takes for a query."""
        if top < 1:
            raise SettingError(f"top must be at least 1, not {top}")
        top, pool = min(top, len(self.ids)), max(_LEAST_POOL, _POOL_PER_HIT * top)
        if self._bm25 and weight == 0:
            return partial(candidates.by_words, self._bm25, top), top
        # Where the model leads, the best documents need not be near the top by their words.
        if self._bm25 and weight <= LATENT_WEIGHT and pool * _SCANNED_PER_CANDIDATE < len(self.ids):
            ranker = partial(candidates.among_candidates, self._bm25, self._directions_of, top, pool)
            return ranker, pool * self._vectors.shape[1]
        scorer = self._scorer()
        return lambda queries: Ranked(*highest(scorer(queries), top)), len(self.ids)

    def _scorer(self) -> Callable[[Queries], np.ndarray]:
        return partial(candidates.score_all, self._bm25, self._all_directions, self._empty)

    def _in_batches(
        self,
        answer: Callable[[Queries], Result],
        cells: int,
        texts: Sequence[str],
        weight: float,
        engine: Engine | None,
        level: int,
    ) -> Iterator[Result]:
        def task(batch: Sequence[str]) -> tuple[Result, list[str]]:
            queries, unknown = self.queries(batch, weight)
            return answer(queries), unknown

        size = min(max(_BATCH_CELLS // cells, 1), _MOST_QUERIES, len(texts))
        batches, unknown = [texts[span] for span in spans(len(texts), size)], dict[str, None]()
        with engine.space.reservations() if engine else nullcontext():
            if engine:
                running = min(engine.workers, len(batches))
                beyond_their_share = running * (_BYTES_PER_CELL * size * cells - 2 * engine.space.task_bytes)
                engine.space.reserve(max(beyond_their_share, 0), f"searching with --threads {running}")
            for result, words in engine.map(task, zip(batches)) if engine else map(task, batches):
                unknown |= dict.fromkeys(words)
                yield result
        if unknown:
            more = f" and {len(unknown) - _UNKNOWN_SHOWN:,} more" if len(unknown) > _UNKNOWN_SHOWN else ""
            log.log(level, "the model does not know: %s%s", ", ".join([*unknown][:_UNKNOWN_SHOWN]), more)

    def _directions_of(self, rows: np.ndarray) -> np.ndarray:
        flat = rows.ravel()
        directions = self.model.directions(self._vectors.take(flat, 0))
        directions[~self._is_trained[flat]] = 0
        return directions.reshape(*rows.shape, -1)

    @cached_property
    def _all_directions(self) -> np.ndarray:
        directions = self._space.array(self._vectors.shape)
        for rows in spans(len(directions), _BATCH_CELLS // directions.shape[1]):
            directions[rows] = self._directions_of(np.arange(rows.start, rows.stop))
        return directions

    @cached_property
    def _empty(self) -> np.ndarray:
        return np.flatnonzero(self.index.tokens == 0 if self.index else ~self._is_trained)
