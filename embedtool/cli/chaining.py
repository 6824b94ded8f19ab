"""`-` as an argument: the folder that an earlier command printed, or else text on standard input."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from embedtool.errors import EmbedtoolError, UsageError

if TYPE_CHECKING:  # it loads NumPy, which --help does without
    from embedtool.jobs.inputs import Inputs

_LONGEST_PATH = 4096


def resolve(arguments: Sequence[str]) -> "Inputs":
    """The arguments with `-` replaced if it stands for a folder, and otherwise what was read of standard input."""
    from embedtool.jobs.inputs import Inputs

    if "-" not in arguments:
        return Inputs(arguments)
    if list(arguments).count("-") > 1:
        raise UsageError("standard input can be read only once, and - is given twice")
    head = sys.stdin.buffer.read(_LONGEST_PATH)
    line = head.rstrip(b"\r\n")
    one_path = line and len(head) < _LONGEST_PATH and b"\n" not in line and b"\0" not in line
    if one_path and os.path.isfile(Path(os.fsdecode(line), "manifest.json")):  # noqa: PTH113 (it takes overlong names)
        return Inputs([os.fsdecode(line) if argument == "-" else argument for argument in arguments])
    return Inputs(arguments, head)


def folder(argument: str) -> Path:
    """The path of a folder argument."""
    if not (inputs := resolve([argument])).paths:
        problem = (
            "does not name an embedtool folder" if inputs.head else "is empty; did the command before this one fail?"
        )
        raise EmbedtoolError(f"standard input {problem}")
    return inputs.paths[0]
