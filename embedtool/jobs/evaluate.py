"""From models and test files to a row of scores for each model."""

import logging
import re
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.evaluation import UnscorableError, coherence, judgements, retrieval, testsets
from embedtool.evaluation.words import WordJudge
from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.models.fitted import FittedModel
from embedtool.models.topics.fitted import TopicModel
from embedtool.runtime.engine import Engine
from embedtool.settings.base import Options, Record, flag
from embedtool.settings.reading import Reading
from embedtool.settings.running import Resources
from embedtool.settings.scoring import Scoring

if TYPE_CHECKING:
    from embedtool.jobs.held_out import HeldOut

log = logging.getLogger(__name__)

_BYTES_PER_WORD = 400  # its string, its lower-case form, and their places in lists and dicts

Scores = Record  # a number under each name, or a list of details
Measure = Callable[[FittedModel], Scores]


def evaluate(models: Sequence[FittedModel], held_out: Inputs, options: Options) -> list[Scores]:
    """A row for each model, all with the same names. A score that a model cannot have is None."""
    tests, reading = options[Scoring], options[Reading]
    if (tests.queries is None) != (tests.qrels is None):
        raise UsageError("--queries and --qrels go together; give both")
    if not held_out and (unused := sorted(reading.given - {"encoding"})):
        raise UsageError(f"{flag(unused[0])} says how to read --held-out; give that too, or drop the option")
    with run.open_engine(options[Resources], Path(tempfile.gettempdir())) as engine:
        words = sum(model.folder.line_count("vocab.txt") for model in models)
        engine.space.reserve(_BYTES_PER_WORD * words, f"scoring {words:,} words")
        rows = [{"model": str(m.folder.path), "kind": m.kind.name, "dimensions": m.dimensions} for m in models]
        for measure in _measures(engine, models, tests, held_out, reading):
            for row, scores in zip(rows, _apply(measure, models), strict=True):
                row |= scores
    if len({row.get("held_out_coverage") for row in rows} - {None}) > 1:
        log.warning("these models know different shares of --held-out, so their perplexities do not compare")
    return rows


def _measures(
    engine: Engine, models: Sequence[FittedModel], tests: Scoring, held_out: Inputs, reading: Reading
) -> list[Measure]:
    """Reads every test file, so that a bad one stops the run before any scoring."""
    measures: list[Measure] = []
    topical = [model for model in models if isinstance(model, TopicModel)]
    for name, path in _named("similarity", tests.similarity):
        measures.append(partial(_similarity, name, testsets.read_pairs(path, reading.encoding)))
    for name, path in _named("analogies", tests.analogies):
        questions = testsets.read_questions(path, reading.encoding)
        measures.append(partial(_analogies, name, engine, questions, tests.analogy_words))
    if tests.queries and tests.qrels:
        collection = judgements.read_collection(Path(tests.queries), Path(tests.qrels), reading.encoding)
        measures.append(
            partial(retrieval.retrieval, engine=engine, collection=collection, latent_weight=tests.latent_weight)
        )
    if held_out:
        from embedtool.jobs.held_out import HeldOut  # loads Numba, which the other scores do without

        text = HeldOut(engine, topical, held_out, reading)
        measures.append(partial(_topics, engine, text, tests.top))
    elif len(topical) == len(models) or (topical and not measures):
        measures.append(partial(_topics, engine, None, tests.top))
    if not measures:
        raise UsageError(
            f"{models[0].folder.path} has no topics to score; give --similarity, --analogies, or --queries and --qrels"
        )
    return measures


def _named(score: str, files: Sequence[str]) -> list[tuple[str, Path]]:
    """One file's score has the plain name; with several, each adds its file's."""
    paths = list(map(Path, files))
    names = [score + "_" + re.sub(r"\W+", "_", path.stem.lower()) for path in paths] if len(paths) > 1 else [score]
    if len(set(names)) < len(names):
        names = [f"{name}_{place}" for place, name in enumerate(names, 1)]
    return list(zip(names, paths, strict=False))


def _apply(measure: Measure, models: Sequence[FittedModel]) -> list[Scores]:
    """A measure that fits no model is an error, so that a job which gates on it cannot pass on a null."""
    results: list[Scores] = []
    problems = []
    for model in models:
        try:
            results.append(measure(model))
        except UnscorableError as error:
            results.append({})
            problems.append(f"cannot score {model.folder.path}: {error}")
    if len(problems) == len(models):
        raise EmbedtoolError(problems[0])
    for problem in problems:
        log.warning("%s", problem)
    blank = dict.fromkeys(name for scores in results for name in scores)
    return [blank | scores for scores in results]


def _similarity(name: str, pairs: testsets.Pairs, model: FittedModel) -> Scores:
    score = WordJudge(model.word_space).similarity(pairs)
    return {name: score.value, f"{name}_coverage": score.coverage}


def _analogies(name: str, engine: Engine, questions: testsets.Questions, candidates: int, model: FittedModel) -> Scores:
    score = WordJudge(model.word_space).analogies(engine, questions, candidates)
    return {name: score.value, f"{name}_coverage": score.coverage, f"{name}_sections": score.sections}


def _topics(engine: Engine, text: "HeldOut | None", size: int, model: FittedModel) -> Scores:
    if not isinstance(model, TopicModel):
        raise UnscorableError("perplexity and coherence need topics; for those, train pLSA or LDA")
    top, scores = np.array(model.top_words(size)), {}
    meetings: coherence.Meetings | None
    if text:
        scores["perplexity"], scores["held_out_coverage"], meetings = text.complete(model, top)
    elif not (meetings := coherence.in_training_documents(engine, model, top)):
        log.info("%s has no index/, so its coherence needs --held-out", model.folder.path)
    words = np.array(model.words, object)[top]
    columns: Record = {"topic": range(len(top)), "share": model.shares().tolist()}
    figures = ({"npmi": meetings.npmi()} if meetings else {}) | {"diversity": coherence.diversity(top)}
    for name, values in figures.items():
        scores[name], columns[name] = float(values.mean()), values.tolist()
    columns["words"] = words.tolist()
    if meetings:
        columns["missing_words"] = [row[absent].tolist() for row, absent in zip(words, meetings.missing, strict=True)]
        _warn_of_missing(model, list(dict.fromkeys(words[meetings.missing])))
    return scores | {"topics": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]}


def _warn_of_missing(model: FittedModel, words: list[str]) -> None:
    if words:
        log.warning(
            "top words of %s that are missing from the text, which lowers npmi: %s%s",
            model.folder.path, ", ".join(words[:10]), f" and {len(words) - 10:,} more" if len(words) > 10 else "",
        )  # fmt: skip
