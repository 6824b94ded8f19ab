"""The one driver of every trainer."""

import logging
from typing import Any

import numpy as np
import xxhash

from embedtool.errors import EmbedtoolError, Interrupted, UsageError
from embedtool.jobs import run, training_data
from embedtool.jobs.checkpoints import Checkpointer, tracked_steps
from embedtool.jobs.inputs import Inputs
from embedtool.jobs.training_data import TrainingData
from embedtool.models.fitted import FittedModel, open_as
from embedtool.models.iterative import Iterative, WarmStart
from embedtool.models.kind import Kind, ModelSettings
from embedtool.models.trainer import Trainer
from embedtool.settings import VERSION
from embedtool.settings.base import Options, Record, flag
from embedtool.settings.running import Checkpoints
from embedtool.settings.search import Indexing
from embedtool.settings.tokens import Filters
from embedtool.store.folder import Folder
from embedtool.text.stopwords import stop_list

log = logging.getLogger(__name__)


def train(kind: Kind, inputs: Inputs, output: run.Destination, options: Options) -> Folder:
    assert kind.training
    trainer_class, settings = kind.training.trainer_class, options[kind.training.settings]
    checkpoints, filters, earlier = options[Checkpoints], options[Filters], None
    if output is run.UNSAVED and (unusable := sorted(checkpoints.given - {"init_from"})):
        raise UsageError(f"checkpoints are kept beside the output, so {unusable[0]} needs output= too")
    if checkpoints.init_from and issubclass(trainer_class, Iterative):
        if "start" in settings.given:
            raise UsageError("--init-from and --start both say where training starts; drop one of the two")
        earlier = open_as(trainer_class.starts_from, checkpoints.init_from, "--init-from")
        settings = _sized_like(earlier, settings)
    index, stop_words = settings.matrix == "documents" and not options[Indexing].no_index, stop_list(filters.stopwords)
    named = settings.named_words()

    with run.start(kind.name, inputs, output, options) as job:
        folder = training_data.open_counts(job, inputs, options, settings.matrix, index=index)
        recorded = folder.manifest.settings | settings.recorded()
        if settings.matrix == "documents":
            data = training_data.of_documents(job.engine, folder, filters, stop_words, named, index=index)
            recorded |= filters.recorded()
        else:
            data = training_data.of_cooccurrences(job.engine, folder, filters)
        job.require_room(data.least_bytes(settings.size))
        trainer = trainer_class(job.engine, data.training_set, settings)
        if isinstance(trainer, Iterative):
            recorded["init_from"] = checkpoints.recorded()["init_from"]
            return _iterate(job, trainer, data, recorded, checkpoints, earlier)
        return _publish(job, trainer, data, recorded)


def _iterate(
    job: run.Run,
    trainer: Iterative[Any, Any],
    data: TrainingData,
    recorded: Record,
    checkpoints: Checkpoints,
    earlier: FittedModel | None,
) -> Folder:
    warm_start = _matched(earlier, trainer.data.words) if earlier else None
    if not job.saved:
        trainer.start(warm_start)
        for _ in tracked_steps(trainer):
            pass
        return _publish(job, trainer, data, recorded)
    identity = {"version": VERSION, **trainer.settings.recorded(), **trainer.resolved(), **_sources(data, earlier)}
    checkpointer = Checkpointer(job, checkpoints, identity)
    checkpointer.train(trainer, warm_start)
    try:
        folder = _publish(job, trainer, data, recorded)
    except (Interrupted, KeyboardInterrupt, EmbedtoolError, OSError):  # the training need not be done again
        checkpointer.save_for_later(trainer)
        raise
    checkpointer.discard()
    return folder


def _publish(job: run.Run, trainer: Trainer[Any], data: TrainingData, recorded: Record) -> Folder:
    draft = job.draft()
    summary = trainer.results(draft)
    return job.publish(draft, recorded | trainer.resolved(), data.save(draft) | summary)


def _sized_like(earlier: FittedModel, settings: ModelSettings) -> ModelSettings:
    """The settings with --dim or --topics as the model to start from has it."""
    sized = settings.with_defaults({settings.size_option: earlier.dimensions})
    if sized.size != earlier.dimensions:
        raise UsageError(
            f"--init-from {earlier.folder.path} has {flag(settings.size_option)} {earlier.dimensions}, "
            f"not {sized.size}; drop one of the two"
        )
    return sized


def _matched(earlier: FittedModel, words: list[str]) -> WarmStart:
    old_rows = {word: row for row, word in enumerate(earlier.words)}
    rows = np.array([old_rows.get(word, -1) for word in words])
    if not (known := int((rows >= 0).sum())):
        raise EmbedtoolError(f"--init-from {earlier.folder.path} has no word in common with this corpus")
    log.info("%s of %s words start from %s", f"{known:,}", f"{len(words):,}", earlier.folder.path)
    return WarmStart(earlier, rows)


def _sources(data: TrainingData, earlier: FittedModel | None) -> Record:
    """Hashes of what training starts from, to tell whether a checkpoint is of the same run."""
    files, matrix = data.folder.manifest.files, "documents" if data.everything else "cooccurrence"
    return {
        "corpus": [files[name]["xxh3_128"] for name in files if name.startswith((f"{matrix}/", "vocab.txt"))],
        "word filters": xxhash.xxh3_128_hexdigest(data.counts.kept.tobytes()),
        "init_from": earlier and earlier.folder.manifest.files[FittedModel.word_vectors.file]["xxh3_128"],
    }
