"""`-` as an argument: the folder that an earlier command printed, or else text on standard input."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from embedtool.errors import EmbedtoolError, UsageError

_LONGEST_PATH = 4096


def resolve(arguments: Sequence[str]) -> tuple[list[str], bytes]:
    """The arguments with `-` replaced if it stands for a folder, and otherwise what was read of standard input."""
    if "-" not in arguments:
        return list(arguments), b""
    if list(arguments).count("-") > 1:
        raise UsageError("standard input can be read only once, and - is given twice")
    head = sys.stdin.buffer.read(_LONGEST_PATH)
    line = head.rstrip(b"\r\n")
    one_path = line and len(head) < _LONGEST_PATH and b"\n" not in line and b"\0" not in line
    if one_path and os.path.isfile(Path(os.fsdecode(line), "manifest.json")):  # noqa: PTH113 (it takes overlong names)
        return [os.fsdecode(line) if argument == "-" else argument for argument in arguments], b""
    return list(arguments), head


def folder(argument: str) -> Path:
    """The path of a folder argument."""
    (resolved,), head = resolve([argument])
    if resolved == "-":
        problem = "does not name an embedtool folder" if head else "is empty; did the command before this one fail?"
        raise EmbedtoolError(f"standard input {problem}")
    return Path(resolved)
