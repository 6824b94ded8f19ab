"""Documents on their way from a source to a batch, and how one that is too long to hold is cut into stretches."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from embedtool.errors import EmbedtoolError, printable
from embedtool.settings.limits import MAX_UNBROKEN_CHARACTERS

CLAUSE_ENDS = "。，、"  # where text without spaces can be cut
_STRETCH = 2**21  # bytes; fixed, since no phrase spans two stretches
_MARKUP_STRETCH = 2**24  # a saved web page can have scripts and images of several megabytes, which must stay whole
_MARKUP = re.compile(rb"\s*<")
_GAP = re.compile("|".join(["[ \t\v\f]", "(?<!-)\r", *"\xa0\u3000", *CLAUSE_ENDS]).encode())  # not in a broken word
_LAST_GAP = regex.compile(rf"(?r)[\s{CLAUSE_ENDS}]")


class Fragment(NamedTuple):
    """UTF-8 text in which a newline ends each document, and a carriage return each line inside one.

    `ids` has a line for each document that ends here, and `open_id` names one that goes on. Only the first document
    can be long, and `place` lies within it.
    """

    ids: bytes
    text: bytes
    place: str = ""
    open_id: bytes = b""


def id_lines(ids: list[str]) -> bytes:
    return "\n".join([*(ids if "".join(ids).isprintable() else map(printable, ids)), ""]).encode()


def in_whole_documents(fragments: Iterable[Fragment]) -> Iterator[Fragment]:
    """Fragments of whole documents, or of one stretch of a long one. Only its text decides where a stretch ends."""
    held, continued = bytearray(), False
    for fragment in fragments:
        ids, text, place, open_id = fragment
        if not held and not open_id and not continued and len(text) <= MAX_UNBROKEN_CHARACTERS:
            yield fragment
            continue
        first, ended, others = text.partition(b"\n")
        held += first
        is_markup = not continued and bool(_MARKUP.match(held))
        while stretch := _take_stretch(held, _MARKUP_STRETCH if is_markup else _STRETCH, place):
            yield Fragment(b"", stretch if is_markup else _with_gaps(stretch, place), place, _first(ids) or open_id)
            is_markup, continued = False, True
        if ended:
            end = others.rfind(b"\n") + 1
            last = bytes(held) if is_markup else _with_gaps(bytes(held), place)
            yield Fragment(ids, b"".join([last, ended, others[:end]]), place)
            held, continued = bytearray(others[end:]), False


def _first(ids: bytes) -> bytes:
    return ids.partition(b"\n")[0]


def _take_stretch(held: bytearray, least: int, place: str) -> bytes:
    """Remove and return the text up to the first gap after `least` bytes, if there is one yet."""
    if gap := _GAP.search(held, least):
        stretch = bytes(held[: gap.end()])
        del held[: len(stretch)]
        return stretch
    if len(held) > least + 4 * MAX_UNBROKEN_CHARACTERS:  # a character has at most four bytes
        raise _unbroken(place)
    return b""


def _with_gaps(text: bytes, place: str) -> bytes:
    """The text, unless it runs on for longer than a token may."""
    decoded, at = text.decode() if len(text) > MAX_UNBROKEN_CHARACTERS else "", 0
    while len(decoded) - at > MAX_UNBROKEN_CHARACTERS:
        if not (gap := _LAST_GAP.search(decoded, at, at + MAX_UNBROKEN_CHARACTERS + 1)):
            raise _unbroken(place)
        at = gap.end()
    return text


def _unbroken(place: str) -> EmbedtoolError:
    return EmbedtoolError(
        f"{place} runs for over {MAX_UNBROKEN_CHARACTERS:,} characters without white space, "
        "which is the limit for a token; is it text?"
    )
