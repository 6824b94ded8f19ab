"""Texts that a Python program hands over, as a source like any file."""

import itertools
from collections.abc import Iterable, Iterator, Mapping

from embedtool.errors import UsageError
from embedtool.text.inputs import Source

_MISSING = {"None", "nan", "<NA>", "NaT"}  # as Python, NumPy and pandas print a missing value
_END = object()


def from_texts(texts: Iterable[object], ids: Iterable[object] | None = None, name: str = "texts") -> Source:
    """A source that goes through `texts` once, when it is read. Without `ids`, they are texts:1, texts:2 and so on."""
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable) or getattr(texts, "ndim", 1) != 1:
        raise UsageError(f"texts must be a list or one column of strings, and this is a {type(texts).__name__}")
    if hasattr(texts, "columns"):
        raise UsageError('texts must be one column of a table, such as frame["text"]')
    if isinstance(ids, str | bytes):
        raise UsageError("ids must be a list or column with an id for each text, and this is one string")
    return Source(None, name, texts=texts, ids=ids)


def records(source: Source) -> Iterator[tuple[int, str, str]]:
    """Each text's number, its id or nothing, and the text."""
    assert source.texts is not None
    if source.ids is None:
        pairs: Iterable[tuple[object, object]] = zip(source.texts, itertools.repeat(""))
    else:
        pairs = itertools.zip_longest(source.texts, source.ids, fillvalue=_END)
    for number, (text, identifier) in enumerate(pairs, 1):
        if text is _END or identifier is _END:
            raise UsageError(
                f"there are only {number - 1:,} {'texts' if text is _END else 'ids'}; each text needs one id"
            )
        if not isinstance(text, str):
            if not _is_missing(text):
                raise UsageError(f"text {number:,} is a {type(text).__name__}; each must be a string, or None")
            text = ""
        if not isinstance(identifier, str):
            identifier = "" if _is_missing(identifier) else str(identifier)
        yield number, identifier, text


def _is_missing(value: object) -> bool:
    return str(value) in _MISSING
