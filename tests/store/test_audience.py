import os
import struct
import subprocess
from pathlib import Path

import pytest

import embedtool
from tests.support import PROGRAM, planted_text, write

TRAIN = "train-lsa", "--dim", 3


@pytest.fixture(autouse=True)
def corpus(cli):
    before = os.umask(0o022)
    yield write("texts/a.txt", planted_text(20))
    os.umask(before)


def modes(path):
    """The permissions for the group and for others on a result, and on anything in it."""
    return {each.stat().st_mode & 0o066 for each in (Path(path), *Path(path).rglob("*"))}


@pytest.mark.parametrize("source", ["texts/a.txt", "texts"])
@pytest.mark.parametrize(
    ("path", "mode", "expected"),
    [("texts/a.txt", 0o644, 0o044), ("texts/a.txt", 0o600, 0), ("texts/a.txt", 0o640, 0o040), ("texts", 0o700, 0)],
    ids=["public", "private", "group", "private-folder"],
)
def test_the_readers_of_the_text_bound_those_of_every_later_step(cli, source, path, mode, expected):
    Path(path).chmod(mode)
    cli("count", source, "--document", "line", "-o", "counts")
    cli(*TRAIN, "counts", "-o", "model")
    cli("export", "model", "--format", "csv", "-o", "table.csv")
    cli("export", "model", "--format", "projector", "-o", "projector")
    cli("export", "counts", "--format", "uci", "-o", "uci")
    cli("report", "model")
    cli("infer", "model", write("public.txt", "t0w0"), "-o", "inferred")
    for result in ("model.html", "inferred", "counts", "model", "table.csv", "projector", "uci", "uci.vocab"):
        assert modes(result) == {expected}, result


def test_a_folder_that_shields_the_result_too_changes_nothing_until_it_is_left(cli):
    Path("texts").chmod(0o700)
    cli("count", "texts/a.txt", "-o", "texts/counts")
    cli(*TRAIN, "texts/counts", "-o", "model")
    assert (modes("texts/counts"), modes("model")) == ({0o044}, {0})


def test_a_file_on_standard_input_and_a_stop_list_are_inputs_too(cli, corpus):
    write("stop.txt", "t0w0\n").chmod(0o600)
    cli(*TRAIN, corpus, "--stopwords", "stop.txt,en", "-o", "model")
    corpus.chmod(0o600)
    with corpus.open() as text:
        subprocess.run([*PROGRAM, "count", "-", "-q", "-o", "counts"], stdin=text, check=True)
    assert modes("model") == modes("counts") == {0}


def test_a_link_and_an_earlier_public_result_hide_no_restriction(cli, corpus):
    Path("link.txt").symlink_to(corpus)
    cli("count", "link.txt")
    Path("texts").chmod(0o700)
    cli("count", "link.txt")
    assert modes("link.counts") == {0}


def test_a_result_is_private_even_where_chmod_is_denied(cli, corpus, monkeypatch):
    def deny(*_, **__):
        raise PermissionError

    corpus.chmod(0o600)
    monkeypatch.setattr(os, "chmod", deny)
    cli(*TRAIN, corpus, "-o", "model")
    cli("export", "model", "--format", "csv", "-o", "table.csv")
    assert [Path(result).stat().st_mode & 0o077 for result in ("model", "table.csv")] == [0, 0]


@pytest.mark.skipif(os.geteuid() != 0, reason="gives files to other groups")
def test_a_result_takes_the_inputs_group_or_else_is_private(cli, corpus):
    other = write("b.txt", planted_text(20))
    for group, file in enumerate([corpus, other], 1001):
        os.chown(file, -1, group)
        file.chmod(0o640)
    cli("count", corpus, "-o", "one")
    cli("count", corpus, other, "-o", "both")
    assert (modes("one"), Path("one").stat().st_gid, modes("both")) == ({0o040}, 1001, {0})


def test_an_access_lists_mask_is_not_taken_for_the_group(cli, corpus):
    owner, named_user, group, mask, others = (1, 6, -1), (2, 4, 1001), (4, 0, -1), (16, 4, -1), (32, 0, -1)
    entries = b"".join(struct.pack("<HHi", *entry) for entry in (owner, named_user, group, mask, others))
    try:
        os.setxattr(corpus, "system.posix_acl_access", struct.pack("<I", 2) + entries)
    except (AttributeError, OSError):
        pytest.skip("needs access lists")
    cli("count", corpus, "-o", "counts")
    assert (corpus.stat().st_mode & 0o777, modes("counts")) == (0o640, {0})


def test_what_python_saves_later_stays_private(corpus):
    corpus.chmod(0o600)
    counts = embedtool.count(corpus)
    corpus.unlink()
    embedtool.train_lsa(counts, dim=3).save("private")
    embedtool.train_lsa(planted_text(20).splitlines(), dim=3).save("public")
    assert (modes("private"), modes("public")) == ({0}, {0o044})
