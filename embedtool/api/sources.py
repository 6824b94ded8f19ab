"""The many things that a Python program may give as a source, as the inputs of a job."""

import os
from collections.abc import Iterable, Iterator
from typing import Protocol, runtime_checkable

from embedtool.api.counts import Counts
from embedtool.errors import EmbedtoolError, UsageError
from embedtool.jobs.inputs import Inputs
from embedtool.settings.base import Options
from embedtool.settings.reading import Reading
from embedtool.text.in_memory import from_texts, records
from embedtool.text.inputs import STANDARD_INPUT


@runtime_checkable
class Sparse(Protocol):
    """Any of SciPy's sparse matrices and arrays. Asking SciPy itself would mean importing it."""

    def tocsr(self) -> object: ...


Place = str | os.PathLike[str]
Texts = Iterable[str | None]
Corpus = Place | Iterable[os.PathLike[str]] | Texts
Source = Corpus | Counts | Sparse
_FILE_SETTINGS = {"text_field", "id_field", "no_header", "input_format", "include"}


def inputs_of(source: Corpus | Counts, ids: Iterable[object] | None, options: Options) -> Inputs:
    """One string is a path, and strings in a list are texts."""
    if isinstance(source, Counts):
        inputs = Inputs(folder=source.folder)
    elif isinstance(source, str | os.PathLike):
        inputs = Inputs([_existing(source)])
    elif isinstance(source, list | tuple) and source and all(isinstance(item, os.PathLike) for item in source):
        inputs = Inputs(list(map(_existing, source)))
    else:
        texts = from_texts(source, ids)
        _refuse_file_names(source, options[Reading])
        return Inputs(texts=texts)
    if ids is not None:
        raise UsageError("ids= goes with texts or a matrix; for a file's own ids, give id_field=")
    return inputs


def strings(texts: str | Texts) -> Iterator[str]:
    """One string is one text, and a missing value is an empty one."""
    return iter([texts]) if isinstance(texts, str) else (text for _, _, text in records(from_texts(texts)))


def _refuse_file_names(texts: object, reading: Reading) -> None:
    """A list from glob.glob() would otherwise train a model of the files' names."""
    cure = "strings in a list are texts; for several files, give a list of pathlib.Path"
    if for_files := sorted(reading.given & _FILE_SETTINGS):
        raise UsageError(f"{for_files[0]}= says how to read a file, and {cure}")
    if isinstance(texts, list | tuple) and texts and all(map(_is_file_name, texts)):
        raise UsageError(f"every text is the name of a file, such as {texts[0]}, but {cure}")


def _is_file_name(text: object) -> bool:
    return isinstance(text, str) and os.path.isfile(text)  # noqa: PTH113 (it takes overlong names)


def _existing(place: Place) -> str:
    name = os.fspath(place)
    if not os.path.exists(name):  # noqa: PTH110 (it takes overlong names)
        hint = "; a string is a path, so put texts in a list" * (" " in name)
        raise EmbedtoolError(f"{name[:200] or 'an input with an empty name'} does not exist{hint}")
    return f"./{name}" if name == STANDARD_INPUT else name
