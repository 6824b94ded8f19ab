"""From counts to those of a random share of their documents."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from embedtool.errors import EmbedtoolError
from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.runtime.matrix import Matrix
from embedtool.settings.base import Options
from embedtool.settings.study import Sampling
from embedtool.store.folder import Folder

_BYTES_PER_ENTRY = 48  # while a part of the matrix is copied
_BYTES_PER_DOCUMENT = 24


def sample(path: Path, output: Path, options: Options) -> Folder:
    """The vocabulary stays whole, so that models of different samples have the same words."""
    settings, counts = options[Sampling], Folder(path)
    counts.require_kind("counts", purpose="sample")
    if not counts.has("documents"):
        raise EmbedtoolError(f"{path} has no documents matrix; count again with --matrix documents")
    with run.start("counts", Inputs([str(path)]), output, options) as job:
        draft, words, documents = job.draft(), counts.line_count("vocab.txt"), counts.line_count("doc_ids.txt")
        job.engine.space.reserve(_BYTES_PER_DOCUMENT * documents + 16 * words, f"a sample of {documents:,} documents")
        size = max(round(settings.share * documents), 1)
        kept = np.random.default_rng(settings.seed).permutation(documents) < size
        matrix, word_counts = counts.matrix("documents", words, documents), np.zeros(words)

        def parts() -> Iterator[Matrix]:
            spans = matrix.spans(job.engine.space.task_bytes // _BYTES_PER_ENTRY, per_row=1)
            calls = ((matrix.part(rows), np.flatnonzero(kept[rows])) for rows in spans)
            for part in job.engine.map(Matrix.take, calls):
                np.add.at(word_counts, part.indices, part.data.astype(float))
                yield part

        draft.save_rows("documents", parts())
        ids = itertools.compress(counts.stream_lines("doc_ids.txt"), kept)
        draft.save_chunks("doc_ids.txt", (f"{name}\n".encode() for name in ids))
        for name in filter(counts.has, ("vocab.txt", "phrases.tsv")):
            draft.save_content(name, counts.content(name))
        draft.save("word_counts.npy", np.rint(word_counts).astype(np.int64))
        tokens = round(word_counts.sum())
        summary = {"documents": size, "tokens": tokens, "tokens_kept": tokens, "words": words}
        summary["document_entries"] = int(np.diff(matrix.indptr)[kept].sum())
        recorded = {f"sample_{name}": value for name, value in settings.recorded().items()}
        return job.publish(draft, counts.manifest.settings | recorded, summary)
