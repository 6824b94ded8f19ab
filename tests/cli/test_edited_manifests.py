"""A manifest that has lost a key, or holds nonsense under one, gives an answer or one line, and never a traceback."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import manifest, planted_text, write

USES = {
    "counts": [["train-lsa", "--dim", 3, "-o", "out.lsa"], ["export", "--format", "uci", "-o", "out"], ["info"]],
    "glove": [["similar", "t0w1"], ["infer", "new.txt", "-o", "out"]],
    "lsa": [["search", "t0w1"], ["topics"], ["infer", "new.txt", "-o", "out"], ["add", "new.txt", "-o", "more"]],
    "plsa": [["search", "t0w1"], ["export", "--format", "csv", "-o", "out.csv"]],
    "lda": [["evaluate", "--held-out", "new.txt"], ["report", "-o", "out.html"], ["info"]],
}


def edits(about):
    """Each section emptied, or with nonsense for its values, and each file unlisted."""
    for section in ("settings", "summary"):
        yield about | {section: {}}
        yield about | {section: dict.fromkeys(about[section])}
        yield about | {section: dict.fromkeys(about[section], [{"?": 1}])}  # noqa: RUF024
        yield about | {section: dict.fromkeys(about[section], "?")}
    for lost in about["files"]:
        yield about | {"files": {name: file for name, file in about["files"].items() if name != lost}}


@pytest.mark.parametrize("kind", USES)
def test_no_edit_gives_a_traceback(cli, planted, kind):
    write("new.txt", planted_text(3, seed=1))
    shutil.copytree(planted / f"planted.{kind}", "edited")
    for about in edits(manifest("edited")):
        Path("edited/manifest.json").write_text(json.dumps(about))
        for command, *arguments in USES[kind]:
            finished = cli(command, "edited", *arguments, status=None)
            assert not finished.status or finished.err.splitlines()[-1].startswith("error: ")
