"""Small text files that go with a corpus: stop lists, vocabularies, queries and test sets."""

from pathlib import Path

from embedtool.errors import EmbedtoolError
from embedtool.settings import MAX_VOCABULARY, Reading
from embedtool.text.decoding import Faults, open_text
from embedtool.text.inputs import Source


def read_lines(path: Path, encoding: str = Reading.encoding) -> list[str]:
    """A file's lines, without their ends."""
    source = Source(path, str(path))
    with open_text(source, encoding) as file:
        text = file.read()
    Faults(cure="save it as UTF-8").encode(text, source.name, 1)
    return text.removesuffix("\n").split("\n") if text else []


def read_vocabulary(path: Path) -> tuple[list[str], list[int] | None]:
    """A word a line, in order, and their counts if every line has one after the word, as Stanford's vocab.txt does."""
    lines = read_lines(path)
    while lines and not lines[-1].strip():
        lines.pop()
    if not 0 < len(lines) <= MAX_VOCABULARY:
        raise EmbedtoolError(f"{path} has {len(lines):,} words; a vocabulary holds 1 to {MAX_VOCABULARY:,}")
    rows = [line.split() for line in lines]
    counted = all(len(row) == 2 and row[1].isascii() and row[1].isdigit() and len(row[1]) < 19 for row in rows)
    words = [row[0] for row in rows] if counted else [line.strip() for line in lines]
    first_lines: dict[str, int] = {}
    for line, word in enumerate(words, 1):
        if not word or first_lines.setdefault(word, line) != line:
            problem = f"{word} is on line {first_lines[word]} too" if word else "it is blank"
            raise EmbedtoolError(f"{path}, line {line}: {problem}; a vocabulary has one word a line, each once")
    return words, [int(row[1]) for row in rows] if counted else None
