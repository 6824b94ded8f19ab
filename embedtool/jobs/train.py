"""The one driver of all four trainers."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from embedtool.errors import EmbedtoolError, Interrupted, UsageError
from embedtool.jobs import run, training_data
from embedtool.jobs.checkpoints import Checkpointer
from embedtool.jobs.training_data import TrainingData
from embedtool.models.glove.trainer import GloveModel
from embedtool.models.iterative import Earlier, Iterative
from embedtool.models.lda.trainer import LdaModel
from embedtool.models.lsa import trainer as lsa
from embedtool.models.plsa.trainer import PlsaModel
from embedtool.runtime.workspace import require_disk
from embedtool.settings import VERSION
from embedtool.settings.models import Glove, Lda, Lsa, Plsa, Seeded
from embedtool.settings.running import Checkpoints
from embedtool.settings.tokens import Filters
from embedtool.store.folder import Folder
from embedtool.text.stopwords import stop_list

log = logging.getLogger(__name__)

_SETTINGS: dict[str, Any] = {"glove": Glove, "lsa": Lsa, "plsa": Plsa, "lda": Lda}
_ITERATIVE: dict[str, Any] = {"glove": GloveModel, "plsa": PlsaModel, "lda": LdaModel}


def train(kind: str, arguments: Sequence[str], head: bytes, output: Path | None, options: run.Options) -> Path:
    checkpoints, filters = Checkpoints.of(options), Filters.of(options)
    earlier = Folder(checkpoints.init_from) if checkpoints.init_from else None
    settings = _SETTINGS[kind].of({**_size_of(earlier, kind, options), **options})
    matrix = getattr(settings, "matrix", "cooccurrence" if kind == "glove" else "documents")
    index, stop_words = matrix == "documents" and not options.get("no_index"), stop_list(filters.stopwords)
    entropy = kind == "lsa" and lsa.resolved(settings)["weighting"] == "log-entropy"

    with run.start(kind, arguments, output, options) as job:
        folder = training_data.open_counts(job, arguments, head, options, matrix, index=index)
        recorded = folder.manifest.settings | settings.recorded()
        if matrix == "documents":
            data = training_data.of_documents(job.engine, folder, filters, stop_words, index=index, entropy=entropy)
            recorded |= filters.recorded()
        else:
            data = training_data.of_cooccurrences(job.engine, folder, filters, entropy=entropy)
        size = settings.dim if kind in ("glove", "lsa") else settings.topics
        require_disk(job.work, data.least_bytes(size), "free some, or name another place with -o")
        if kind == "lsa":
            _decompose(job, data, settings, recorded)
        else:
            _iterate(job, data, settings, recorded, checkpoints, earlier)
    return job.output


def _decompose(job: run.Run, data: TrainingData, settings: Lsa, recorded: dict[str, Any]) -> None:
    draft = job.draft()
    summary = lsa.train(job.engine, data.counts, settings, draft)
    job.publish(draft, recorded | lsa.resolved(settings) | {"dim": summary["dimensions"]}, data.save(draft) | summary)


def _iterate(
    job: run.Run, data: TrainingData, settings: Seeded, recorded: dict[str, Any], checkpoints: Checkpoints,
    earlier: Folder | None,
) -> None:  # fmt: skip
    model = _ITERATIVE[job.kind](job.engine, data.counts, settings)
    identity = {"version": VERSION, **settings.recorded(), **model.resolved(), **_sources(data, earlier)}
    checkpointer = Checkpointer(job, checkpoints, identity)
    checkpointer.train(model, _matched(earlier, data.words) if earlier else None)
    try:
        _publish(job, model, data, recorded | model.resolved() | {"init_from": checkpoints.recorded()["init_from"]})
    except (Interrupted, EmbedtoolError, OSError):  # the training is done, and need not be done again
        checkpointer.save_for_later(model)
        raise
    checkpointer.discard()


def _publish(job: run.Run, model: Iterative, data: TrainingData, settings: dict[str, Any]) -> None:
    draft, history = job.draft(), model.position.history
    draft.save_lines("history.tsv", [f"iteration\t{model.objective}", *(f"{at}\t{value:.9g}" for at, value in history)])
    iterations, value = history[-1]
    summary = model.results(draft) | {"iterations": iterations, model.objective: value}
    summary |= {"blocks": model.tiling.blocks, "best_efficiency": model.tiling.efficiency()}
    job.publish(draft, settings, data.save(draft) | summary)
    log.info("%s %.5g after %d iterations", model.objective.replace("_", " "), value, iterations)


def _size_of(earlier: Folder | None, kind: str, options: run.Options) -> dict[str, int]:
    """--dim or --topics, as the model to start from has it."""
    if not earlier:
        return {}
    name, kinds = ("dim", ("glove", "vectors")) if kind == "glove" else ("topics", ("plsa", "lda"))
    earlier.require_kind(*kinds, purpose="--init-from")
    size = earlier.array("word_vectors.npy", np.float32, (len(earlier.words), None)).shape[1]
    if options.get(name, size) != size:
        raise UsageError(f"--init-from {earlier.path} has --{name} {size}, not {options[name]}; drop one of the two")
    return {name: size}


def _matched(earlier: Folder, words: list[str]) -> Earlier:
    old_rows = {word: row for row, word in enumerate(earlier.words)}
    rows = np.array([old_rows.get(word, -1) for word in words])
    if not (known := int((rows >= 0).sum())):
        raise EmbedtoolError(f"--init-from {earlier.path} has no word in common with this corpus")
    log.info("%s of %s words start from %s", f"{known:,}", f"{len(words):,}", earlier.path)
    wanted = ("word_vectors", "center_", "context_", "topic_shares", "alpha")
    arrays = {name: earlier.array(name) for name in earlier.manifest.files if name.startswith(wanted)}
    return Earlier(arrays, earlier.manifest.summary, rows)


def _sources(data: TrainingData, earlier: Folder | None) -> dict[str, Any]:
    """Hashes of what training starts from, to tell whether a checkpoint is of the same run."""
    files, matrix = data.folder.manifest.files, "documents" if data.everything else "cooccurrence"
    return {
        "corpus": [files[name]["xxh3_128"] for name in files if name.startswith((f"{matrix}/", "vocab.txt"))],
        "word filters": xxhash.xxh3_128_hexdigest(data.counts.kept.tobytes()),
        "init_from": earlier and earlier.manifest.files["word_vectors.npy"]["xxh3_128"],
    }
