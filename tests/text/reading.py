"""Inputs for the reader, and its output in a form that is easy to compare."""

import io
from collections import Counter

from hypothesis import strategies as st
from xopen import xopen

from embedtool.settings.reading import Reading
from embedtool.text import inputs, reader


def batches(*paths, size=2**20, clean=None, **options):
    reading = Reading.of(options)
    sources = [path for path in paths if isinstance(path, inputs.Source)]
    return reader.read(reading, size, sources or inputs.find_sources(list(map(str, paths)), reading.include), clean)


def read(*paths, skipped=None, **options):
    """(id, words) for each document. What was passed over is added to the counter `skipped`."""
    return documents(batches(*paths, **options), skipped)


def documents(batches, skipped=None):
    batches = list(batches)
    if skipped is not None:
        skipped.update(sum((batch.skipped for batch in batches), Counter()))
    ids = b"".join(batch.ids for batch in batches).decode().split("\n")
    texts = b"".join(batch.text for batch in batches).decode().split("\n")
    assert ids.pop() == texts.pop() == ""
    return [(identifier, " ".join(text.split())) for identifier, text in zip(ids, texts, strict=True)]


def zstd_compress(content):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", format="zst", threads=0) as file:
        file.write(content)
    return buffer.getvalue()


@st.composite
def damaged(draw, content):
    """The content with a few stretches cut out or overwritten."""
    syntax = st.sampled_from([bytes([byte]) for byte in b"\"',;:\t\r\n\0\x1b\\{}[]&*!-\xff"])
    for _ in range(draw(st.integers(1, 3))):
        start, length = draw(st.integers(0, len(content))), draw(st.sampled_from([0, 1, 4, len(content)]))
        content = content[:start] + draw(syntax | st.binary(max_size=4)) + content[start + length :]
    return content
