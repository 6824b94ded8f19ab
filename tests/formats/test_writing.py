import errno
import os
import pty
from pathlib import Path

import pytest

from embedtool.formats import printing
from tests.support import lines, spawn, write


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_an_export_replaces_its_own_files(cli, planted):
    cli("count", write("a.txt", "x y\ny z\n"))
    for source in (planted / "planted.counts", "a.counts"):
        cli("export", source, "--format", "uci", "-o", "m")
    assert (lines("m")[0], lines("m.vocab"), lines("m.ids")) == ("2", ["y", "x", "z"], ["a.txt:1", "a.txt:2"])
    for kind in ("glove", "lsa"):
        cli("export", planted / f"planted.{kind}", "--format", "projector", "-o", "board")
    assert lines("board/metadata.tsv") == lines(planted / "planted.lsa/vocab.txt")


@pytest.mark.parametrize(
    ("mine", "source", "format_name"),
    [("out.vocab", "counts", "uci"), ("out.ids", "counts", "lda-c"), ("out/vectors.tsv", "lsa", "projector")],
)
def test_an_export_replaces_nothing_else(cli, planted, mine, source, format_name):
    write(mine, "mine")
    cli("export", planted / f"planted.{source}", "--format", format_name, "-o", "out", status=1)
    assert everything() == {Path(mine): b"mine"}


def test_an_export_cannot_go_inside_its_source(cli):
    cli("count", write("a.txt", "x y\ny z\n"))
    before = everything()
    cli("export", "a.counts", "--format", "uci", "-o", "a.counts/vocab.txt", status=1)
    assert everything() == before


def test_a_failed_export_leaves_the_old_files(cli, planted, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    cli("count", write("a.txt", "x y\ny z\n"))
    cli("export", "a.counts", "--format", "uci", "-o", "m")
    before = everything()
    monkeypatch.setattr(printing, "_entries", full)
    assert "No space" in cli("export", planted / "planted.counts", "--format", "uci", "-o", "m", status=1).err
    assert everything() == before


def test_a_pipe_gets_the_export_alone(cli, planted):
    arguments = "export", planted / "planted.glove", "--format", "glove", "-o"
    cli(*arguments, "file")
    assert spawn(*arguments, "/dev/stdout").out == Path("file").read_text()


def test_a_terminal_gets_nothing(cli, planted):
    ends = pty.openpty()
    try:
        finished = cli("export", planted / "planted.glove", "--format", "glove", "-o", os.ttyname(ends[1]), status=2)
    finally:
        for end in ends:
            os.close(end)
    assert "is a terminal" in finished.err


@pytest.mark.parametrize(
    ("kind", "options", "status", "message"),
    [
        ("counts", ["word2vec"], 1, "of kind counts"),
        ("lda", ["uci"], 1, "needs counts"),
        ("lsa", ["ldavis"], 1, "needs plsa or lda"),
        ("glove", ["csv", "--rows", "documents"], 1, "no vectors of documents"),
        ("lsa", ["glove", "--rows", "documents"], 2, "does not apply"),
        ("counts", ["uci", "--matrix", "cooccurrence"], 2, "try matrix-market"),
    ],
)
def test_a_format_that_cannot_hold_the_folder(cli, planted, kind, options, status, message):
    assert message in cli("export", planted / f"planted.{kind}", "-o", "out", "--format", *options, status=status).err
    assert not everything()
