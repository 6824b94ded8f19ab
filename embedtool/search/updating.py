"""Writing a model's index anew with added documents in it. Every word that they bring is stored as a hash."""

import numpy as np

from embedtool.counting import matrices
from embedtool.counting.corpus import Corpus
from embedtool.kernels.tokens import UNKNOWN
from embedtool.runtime.engine import Engine
from embedtool.runtime.matrix import Matrix
from embedtool.search import index as stored
from embedtool.search.index import WordIndex
from embedtool.search.merging import ABSENT, Source, merged_rows, spread_rows
from embedtool.search.placement import Placement
from embedtool.search.words import sorted_hashes
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder
from embedtool.store.manifest import Manifest


def write_index(
    draft: Draft, model: Folder, index: WordIndex, corpus: Corpus, numbers: np.ndarray, placement: Placement
) -> None:
    """`numbers` are the places in the index of the corpus's census."""
    engine, words = corpus.engine, index.words
    rare = np.flatnonzero(((numbers == UNKNOWN) | (numbers >= words.readable)) & (corpus.counts > 0))
    hashes, places = sorted_hashes(engine, np.frombuffer(corpus.words(rare), np.uint8), words.rare.salt)
    common = corpus.find(model.content("index/vocab.txt").tobytes())
    added = _in_their_rows(corpus, {"common": common, "rare": rare}, placement)
    counts = added.matrix("common", words.readable)
    postings, tokens = stored.invert_with_rare(engine, counts, added, "rare", places, stored.in_workspace(engine))

    draft.save_content("index/vocab.txt", model.content("index/vocab.txt"))
    draft.save(stored.STOP_WORDS, index.is_stop_word)
    draft.save(stored.TOKENS, np.where(placement.old == ABSENT, tokens, index.tokens[placement.old]))
    own_rows = np.arange(counts.rows, dtype=np.int32)
    draft.stream_matrix(
        "index", merged_rows(engine, Source(index.by_document, placement.old), Source(counts, own_rows))
    )

    hashes, old_words, new_words = _united_words(index, placement.moved, hashes, postings)
    words.rare._replace(hashes=hashes).save(draft)
    rows = merged_rows(engine, Source(index.postings, old_words), Source(postings, new_words), placement.moved)
    draft.stream_matrix(stored.POSTINGS, rows)


def _in_their_rows(corpus: Corpus, columns: dict[str, np.ndarray], placement: Placement) -> Folder:
    """The corpus's counts over each list of census ids, in matrices that have a row for every row of the result."""
    engine = corpus.engine
    as_read, placed = (Draft(engine.space.directory / name, engine) for name in ("as-read", "placed"))
    for name, ids in columns.items():
        as_read.stream_matrix(name, matrices.document_rows(corpus, ids))
    counted = sealed(as_read, engine)
    for name, ids in columns.items():
        placed.stream_matrix(name, spread_rows(engine, Source(counted.matrix(name, len(ids)), placement.new)))
    return sealed(placed, engine)


def sealed(scratch: Draft, engine: Engine) -> Folder:
    scratch.seal(Manifest("counts"), durable=False)
    return Folder(scratch.path, engine)


def _united_words(
    index: WordIndex, moved: np.ndarray, new_hashes: np.ndarray, new_postings: Matrix
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The result's hashes, and for each of its words the row in the old postings and in the new, or ABSENT.

    The hash of a word that no document holds any more is left out, so that replacing a document takes its secrets away.
    """
    readable, (indptr, documents, _, _) = index.words.readable, index.postings
    starts = indptr[readable:-1] - indptr[readable]
    old = np.flatnonzero(np.logical_or.reduceat((moved != ABSENT)[documents[indptr[readable] :]], starts))
    new = np.flatnonzero(np.diff(new_postings.indptr[readable:]))
    old_hashes, new_hashes = index.words.rare.hashes[old], new_hashes[new]
    places = np.searchsorted(old_hashes, new_hashes)
    is_fresh = places == np.searchsorted(old_hashes, new_hashes, "right")
    hashes = np.insert(old_hashes, places[is_fresh], new_hashes[is_fresh])
    old_rows, new_rows = np.insert(readable + old, places[is_fresh], ABSENT), np.full(len(hashes), ABSENT)
    new_rows[np.searchsorted(hashes, new_hashes)] = readable + new
    same = np.arange(readable)
    return hashes, np.append(same, old_rows).astype(np.int32), np.append(same, new_rows).astype(np.int32)
