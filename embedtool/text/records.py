"""Records as documents, whatever format they came in."""

from collections.abc import Iterable, Iterator

from embedtool.text.fields import Row
from embedtool.text.fragments import Fragment, id_lines

_FRAGMENT = 2**18


def documents(rows: Iterable[Row], name: str, *, has_ids: bool) -> Iterator[Fragment]:
    """Several text fields are joined. A long text begins a fragment, as it must."""
    ids: list[str] = []
    texts: list[bytes] = []
    held, place = 0, name
    for line, values in rows:
        identifier = (has_ids and values[-1].strip()) or f"{name}:{line}"
        text = " ".join(values[:-1] if has_ids else values)
        if "\r" in text:
            text = text.replace("\r\n", "\r")
        encoded = text.replace("\n", "\r").encode(errors="replace")  # JSON can spell half a character
        if (held := held + len(encoded) + len(identifier)) > _FRAGMENT:
            yield Fragment(id_lines(ids), b"\n".join([*texts, b""]), place)
            ids, texts, held, place = [], [], len(encoded), f"{name}, record {identifier}"
        ids.append(identifier)
        texts.append(encoded)
    yield Fragment(id_lines(ids), b"\n".join([*texts, b""]), place)
