"""Small text files that go with a corpus: stop lists, vocabularies, queries and test sets."""

import re
from pathlib import Path

from embedtool.errors import EmbedtoolError
from embedtool.settings.limits import MAX_VOCABULARY
from embedtool.settings.reading import Reading
from embedtool.text import plain
from embedtool.text.decoding import Faults, open_text
from embedtool.text.inputs import Source


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """A file's lines, without their ends. `encoding` is the value of --encoding, where that applies to the file."""
    source = Source(path, str(path))
    faults = Faults(cure="name its --encoding, or save it as UTF-8" if encoding else "save it as UTF-8")
    with open_text(source, encoding or Reading.encoding) as file:
        content = b"".join(text for _, _, text in plain.chunks(file, source.name, 1, faults))
    return content.decode().split("\n")[:-1]


def read_vocabulary(path: Path) -> tuple[list[str], list[int] | None]:
    """A word a line, in order, and their counts if every line has one after the word, as Stanford's vocab.txt does."""
    lines = read_lines(path)
    while lines and not lines[-1].strip():
        lines.pop()
    if not 0 < len(lines) <= MAX_VOCABULARY:
        raise EmbedtoolError(f"{path} has {len(lines):,} words; a vocabulary holds 1 to {MAX_VOCABULARY:,}")
    rows = [re.split("[ \t]+", line.strip(" \t")) for line in lines]  # Stanford's words can hold other white space
    counted = all(len(row) == 2 and row[1].isascii() and row[1].isdigit() and len(row[1]) < 19 for row in rows)
    words = [row[0] for row in rows] if counted else [line.strip() for line in lines]
    first_lines: dict[str, int] = {}
    for line, word in enumerate(words, 1):
        if not word or first_lines.setdefault(word, line) != line:
            problem = f"{word} is on line {first_lines[word]} too" if word else "it is blank"
            raise EmbedtoolError(f"{path}, line {line}: {problem}; a vocabulary has one word a line, each once")
    return words, [int(row[1]) for row in rows] if counted else None
