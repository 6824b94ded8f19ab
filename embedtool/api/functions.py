"""Counting, training and loading. The jobs are imported when they are called, since `load` does without Numba."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TypeVar

from embedtool.api.counts import Counts
from embedtool.api.model import Model
from embedtool.api.sources import Corpus, Place, Source, Sparse, inputs_of
from embedtool.errors import SettingError, UsageError, suggestion
from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.models import KINDS, glove, lda, lsa, plsa
from embedtool.models.fitted import open_model
from embedtool.models.kind import Kind
from embedtool.runtime import progress as stages
from embedtool.settings.base import Options, Settings
from embedtool.settings.counting import Matrices
from embedtool.settings.running import Resources
from embedtool.settings.text import TEXT

Function = TypeVar("Function", bound=Callable[..., object])
_COUNTING = (Matrices, *TEXT, Resources)


def training_groups(kind: Kind) -> tuple[type[Settings], ...]:
    """All the settings that training a model of this kind takes."""
    assert kind.training
    return kind.training.settings, *kind.training.groups, *TEXT, Resources


def with_keywords(function: Function, defaults: dict[str, object]) -> Function:
    """Spell out a function's `**options`, for help() and for completion in a notebook."""
    signature = inspect.signature(function)
    own = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
    more = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=value) for name, value in defaults.items()]
    function.__dict__["__signature__"] = signature.replace(parameters=own + more)
    return function


def _defaults(groups: Iterable[type[Settings]]) -> dict[str, object]:
    return {name: getattr(group, name) for group in groups for name in group.rules()}


def load(path: Place) -> Model:
    """Open a model folder. The result keeps answering from this version of it, even after the folder is replaced."""
    return Model(open_model(path))


def count(
    source: Corpus,
    *,
    ids: Iterable[object] | None = None,
    output: Place | None = None,
    progress: bool = False,
    **options: object,
) -> Counts:
    """Count a path, a list of `Path`, or any other iterable of texts, as `embedtool count` does."""
    from embedtool.jobs.count import count

    checked = Options(_COUNTING, options)
    with _shown(progress):
        return Counts(count(inputs_of(source, ids, checked), _destination(output), checked))


def train(
    kind: str,
    source: Source,
    *,
    ids: Iterable[object] | None = None,
    words: Iterable[str] | None = None,
    output: Place | None = None,
    progress: bool = False,
    **options: object,
) -> Model:
    """Train a model of the kind that is named, such as "lda"."""
    from embedtool.jobs.from_matrix import counts_of_matrix
    from embedtool.jobs.train import train

    trainable = {name: known for name, known in KINDS.items() if known.training}
    if not (chosen := trainable.get(kind)):
        raise SettingError(f"kind must be one of {', '.join(trainable)}, not {kind!r}{suggestion(kind, trainable)}")
    assert chosen.training
    checked = Options(training_groups(chosen), options)
    with _shown(progress):
        if isinstance(source, Sparse):
            matrix = checked[chosen.training.settings].matrix
            inputs = Inputs(folder=counts_of_matrix(source, words, ids, matrix, checked))
        elif words is None:
            inputs = inputs_of(source, ids, checked)
        else:
            raise UsageError("words= names the columns of a SciPy sparse matrix; to fix a vocabulary, give vocab=")
        return Model(open_model(train(chosen, inputs, _destination(output), checked)))


def _trainer(kind: Kind) -> Callable[..., Model]:
    def train_kind(source: Source, **options: object) -> Model:
        return train(kind.name, source, **options)  # type: ignore[arg-type]

    assert kind.training
    train_kind.__name__ = train_kind.__qualname__ = f"train_{kind.name}"
    train_kind.__doc__ = f"""{kind.training.summary}

    `source` is a path, a list of `Path`, any other iterable of texts (with `ids`, if they have any), the result of
    `count`, or a SciPy sparse matrix with `words`. With `output` the model is saved there, and can be resumed.
    `progress` shows bars. `embedtool train-{kind.name} --help` explains the other keywords.
    """
    return with_keywords(
        train_kind, {"ids": None, "words": None, "output": None, "progress": False} | _defaults(training_groups(kind))
    )


def _destination(output: Place | None) -> run.Destination:
    return run.UNSAVED if output is None else Path(output)


def _shown(progress: bool) -> AbstractContextManager[None]:
    return stages.shown(stages.bar if progress else stages.display.get())


with_keywords(count, _defaults(_COUNTING))
train_glove, train_lsa, train_plsa, train_lda = (_trainer(package.KIND) for package in (glove, lsa, plsa, lda))
