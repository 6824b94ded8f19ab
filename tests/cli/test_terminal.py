import json
import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress

import pytest

from embedtool.cli.output import print_table
from tests.support import PROGRAM, write

HOSTILE = "a\x1b]0;title\x07\x9b2J\t\n\u202e"


def on_terminal(*arguments, cwd):
    """All that the program shows on a terminal."""
    screen, device = pty.openpty()
    termios.tcsetwinsize(device, (24, 100))
    shown = b""
    with subprocess.Popen([*PROGRAM, *arguments], cwd=cwd, stdout=device, stderr=device) as process:
        os.close(device)
        with suppress(OSError):  # how Linux says that the other end is closed
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert process.returncode == 0, shown
    return shown.decode()


def test_bars_show_unless_quiet(tmp_path):
    write(tmp_path / "c.txt", "a b a\n")
    shown = on_terminal("count", "c.txt", cwd=tmp_path)
    assert "\rreading" in shown and "%|" in shown and shown.endswith("c.counts\r\n")
    assert on_terminal("count", "c.txt", "--quiet", cwd=tmp_path) == "c.counts\r\n"


def test_columns_align_by_their_width_on_screen(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_table(["word", "score"], [("中文字", 0.123456), ("e\u0301", None), ("a", 12345.6)], as_json=False)
    assert capsys.readouterr().out == "word    score\n中文字  0.1235\ne\u0301\na       12346\n"


@pytest.mark.parametrize("terminal", [True, False])
def test_a_cell_cannot_drive_a_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    print_table(["id"], [[HOSTILE], [[HOSTILE]]], as_json=False)
    assert capsys.readouterr().out == "id\n" + "a\\x1b]0;title\\x07\\x9b2J\\t\\n\\u202e\n" * 2


def test_json_is_safe_and_exact(capsys):
    print_table(["id", "score"], [(HOSTILE, float("nan"))], as_json=True)
    shown = capsys.readouterr().out
    assert shown.replace("\n", "").isprintable() and json.loads(shown) == [{"id": HOSTILE, "score": None}]


def test_an_error_cannot_drive_a_terminal(cli):
    assert cli("count", HOSTILE, status=1).err.removesuffix("\n").isprintable()
