"""Names for topics: those that seeded topics were given, and those in a file."""

import csv
import re
from pathlib import Path

from embedtool.errors import EmbedtoolError, printable
from embedtool.store.folder import Folder
from embedtool.text.wordlist import read_lines

Labels = dict[int, str]  # by topic number; a topic need not have one

_LONGEST_NAME = 200
_LINE = re.compile(r'"?(?:topic[_ ]?|dim_)?([0-9]{1,9})"?(?: *([\t,;])|[:=]|\.? (?:[:=-] )?|$)(.*)', re.IGNORECASE)


def labels_of(folder: Folder, topics: int, file: str | None) -> Labels:
    """A line of the file replaces the name of a seeded topic."""
    seeded = dict(enumerate(folder.manifest.summary.get("topic_names") or []))
    labels = seeded | (read_labels(Path(file), topics) if file else {})
    return {topic: printable(str(name)) for topic, name in sorted(labels.items())}


def read_labels(path: Path, topics: int) -> Labels:
    """A number and a name on each line, typed by hand or saved from a spreadsheet. An empty name is no name."""
    stripped = ((number, line.strip()) for number, line in enumerate(read_lines(path), 1))
    lines = [(number, line) for number, line in stripped if line.strip(",;") and not line.startswith("#")]
    column = None
    if lines and not _LINE.fullmatch(lines[0][1]):
        column = _name_column(path, *lines.pop(0))
    labels: Labels = {}
    for number, line in lines:
        if not (match := _LINE.fullmatch(line)):
            raise _fault(path, number, "it is not a topic's number and its name, as in 3 health care")
        topic, name = int(match[1]), _name(match[2], match[3].strip(" "), column)
        if topic >= topics:
            raise _fault(path, number, f"there is no topic {topic}; this model's are numbered 0 to {topics - 1}")
        if topic in labels:
            raise _fault(path, number, f"topic {topic} already has a name; keep one of the two lines")
        if len(name) > _LONGEST_NAME:
            raise _fault(path, number, f"the name has over {_LONGEST_NAME} characters; shorten it")
        labels[topic] = name
    if not any(labels.values()):
        raise EmbedtoolError(f"{path} names no topic; write a number and a name on each line, as in 3 health care")
    return {topic: name for topic, name in labels.items() if name}


def _name_column(path: Path, number: int, header: str) -> int | None:
    """Which cell after the number is the name, in a table such as `topics` prints with a column added for it."""
    headings = [heading.strip(' "').lower() for heading in re.split("[\t,;]", header)[1:]]
    if len(headings) <= 1:
        return None
    if (column := next((at for at, heading in enumerate(headings) if heading in ("label", "name")), None)) is None:
        raise _fault(path, number, "no column after the first is called label; give that heading to the names")
    return column


def _name(separator: str | None, rest: str, column: int | None) -> str:
    """Without a header a name may hold the separator, unless it is in quotes."""
    if column is None and not (len(rest) > 1 and rest[0] == rest[-1] == '"'):
        return rest.strip().rstrip(",;")
    cells = next(csv.reader([rest], delimiter=separator or "\t", skipinitialspace=True), [])
    return "".join(cells[column or 0 :][:1]).strip()


def _fault(path: Path, line: int, problem: str) -> EmbedtoolError:
    return EmbedtoolError(f"{path}, line {line}: {problem}")
