import errno
import os
import threading
from pathlib import Path

import numpy as np
import pytest

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.settings.base import Options
from embedtool.settings.running import Resources
from embedtool.store import destination, swap
from embedtool.store import locks as claim
from embedtool.store.folder import Folder
from tests.jobs.processes import everything, names
from tests.support import write


def publish(output, version, kind="counts"):
    with run.start(kind, Inputs(["in.txt"]), output, Options([Resources], {"threads": 1})) as job:
        draft = job.draft()
        for name in ("a.npy", "b.npy", "inner/c.npy"):
            draft.save(name, np.full(3, version))
        job.publish(draft, {}, {"version": version})
    return draft.path


def versions(folder):
    return {folder.manifest.summary["version"], *(int(folder.array(name)[0]) for name in folder.manifest.files)}


@pytest.fixture
def output(tmp_path):
    publish(tmp_path / "out", 0)
    return tmp_path / "out"


def test_readers_see_one_version_while_it_is_replaced(output):
    first, seen = Folder(output), set()
    writer = threading.Thread(target=lambda: [publish(output, version) for version in range(1, 16)])
    writer.start()
    while writer.is_alive():
        (version,) = versions(Folder(output))
        seen.add(version)
    assert len(seen) > 1
    assert (versions(first), versions(Folder(output))) == ({0}, {15})


def test_a_reader_starts_again_if_the_folder_goes_while_it_opens(output, monkeypatch):
    opened = Folder._map

    def interfere(folder, name, directory):
        if name == "b.npy":
            monkeypatch.undo()
            publish(output, 1)
        return opened(folder, name, directory)

    monkeypatch.setattr(Folder, "_map", interfere)
    assert versions(Folder(output)) == {1}


def test_replacing_keeps_the_mode_without_an_atomic_exchange_too(output, monkeypatch):
    monkeypatch.setattr(swap, "_exchange", lambda *_: False)
    output.chmod(0o750)
    publish(output, 1)
    assert (versions(Folder(output)), output.stat().st_mode & 0o777, names(output.parent)) == ({1}, 0o750, ["out"])


def test_the_next_run_restores_a_folder_that_a_kill_left_between_two_renames(output):
    (output.parent / ".out.work").mkdir()
    output.rename(output.parent / ".out.work/retired-out")
    with destination.sole_writer(output):
        assert versions(Folder(output)) == {0}


def test_no_run_uses_the_draft_path_of_another(output):
    assert publish(output, 1) != publish(output, 2)


def test_a_link_stays_a_link(output):
    (link := output.with_name("link")).symlink_to(output)
    publish(link, 1)
    assert link.is_symlink() and versions(Folder(output)) == {1}


@pytest.mark.parametrize(
    ("extra", "target", "kind", "cause"),
    [
        ("out/inner/notes.txt", "out", "counts", "notes.txt is not embedtool's"),
        ("mine/notes.txt", "mine", "counts", "not an embedtool folder"),
        ("notes.txt", "notes.txt", "counts", "not an embedtool folder"),
        ("notes.txt", "notes.txt/new", "counts", "cannot write in"),
        ("notes.txt", "out", "lda", "of kind counts, not lda"),
        ("notes.txt", "out/new", "counts", "inside the embedtool folder"),
    ],
)
def test_nothing_that_would_be_lost_is_replaced(output, tmp_path, extra, target, kind, cause):
    write(tmp_path / extra, "mine")
    before = everything(tmp_path)
    with (
        pytest.raises(EmbedtoolError, match=cause),
        run.start(kind, Inputs(["in.txt"]), tmp_path / target, Options()),
    ):
        raise UsageError("work began")
    assert everything(tmp_path) == before


@pytest.mark.parametrize(
    ("owner", "check", "answer", "cause"), [(Path, "is_mount", True, "mount point"), (os, "access", False, "read-only")]
)
def test_what_cannot_be_renamed_is_refused_before_the_work(output, monkeypatch, owner, check, answer, cause):
    monkeypatch.setattr(owner, check, lambda *_: answer)
    with pytest.raises(EmbedtoolError, match=cause), run.start("counts", Inputs(["in.txt"]), output, Options()):
        raise UsageError("work began")


def test_a_link_in_the_place_of_the_working_directory_is_not_followed(tmp_path):
    kept = write(tmp_path / "mine/notes.txt", "mine")
    (tmp_path / ".out.work").symlink_to(kept.parent)
    with pytest.raises(EmbedtoolError, match="symbolic link"):
        publish(tmp_path / "out", 0)
    assert names(kept.parent) == ["notes.txt"]


def test_a_file_is_replaced_only_on_success_and_never_if_it_is_an_input(tmp_path):
    file = write(tmp_path / "file", "old")
    with pytest.raises(KeyError), destination.whole_file(file, []) as new:
        write(new, "half")
        raise KeyError
    with pytest.raises(EmbedtoolError, match="is an input"), destination.whole_file(file, [file]):
        pass
    assert file.read_text() == "old"
    with destination.whole_file(file, []) as new:
        write(new, "new")
    assert (file.read_text(), names(tmp_path)) == ("new", ["file"])


def test_scratch_is_private_and_clears_only_dead_runs(tmp_path):
    write(tmp_path / "mine/notes.txt", "mine")
    with claim.scratch(tmp_path) as live:
        for digit, file in enumerate(["lock", "tokens"]):
            write(live.with_name(live.name[:-32] + str(digit) * 32) / file, "")
        with claim.scratch(tmp_path) as second:
            assert names(tmp_path) == sorted(["mine", live.name, second.name])
            assert second.stat().st_mode & 0o777 == 0o700
    assert names(tmp_path) == ["mine"]


def failing(number):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    return fail


def in_a_lower_layer(monkeypatch, output):
    """As on overlayfs, the folder cannot be renamed."""
    rename = Path.rename
    monkeypatch.setattr(swap, "_exchange", lambda *_: False)
    monkeypatch.setattr(Path, "rename", lambda old, new: (failing(errno.EXDEV) if old == output else rename)(old, new))


def test_a_folder_that_cannot_be_renamed_is_still_replaced(output, monkeypatch):
    in_a_lower_layer(monkeypatch, output)
    publish(output, 1)
    assert (versions(Folder(output)), names(output.parent)) == ({1}, ["out"])


@pytest.mark.parametrize("deleted", [["a.npy"], ["a.npy", "b.npy", "inner/c.npy"]])
def test_the_next_run_finishes_such_a_replacement_after_a_kill(output, deleted):
    publish(output.with_name("new"), 1)
    (work := output.with_name(".out.work")).mkdir()
    output.with_name("new").rename(work / "arriving-out")
    for name in deleted:
        (output / name).unlink()
    with destination.sole_writer(output):
        assert versions(Folder(output)) == {1}


def test_an_interrupt_between_two_renames_leaves_the_old_folder(output, monkeypatch):
    def rename(old, new, real=Path.rename):
        if old.name.endswith("-whole"):
            raise KeyboardInterrupt
        return real(old, new)

    monkeypatch.setattr(swap, "_exchange", lambda *_: False)
    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(KeyboardInterrupt):
        publish(output, 1)
    assert (versions(Folder(output)), names(output.parent)) == ({0}, ["out"])


@pytest.mark.parametrize(
    ("call", "number"), [("chmod", errno.EPERM), ("chown", errno.EPERM), ("fsync", errno.EINVAL)], ids=str
)
def test_publishing_works_where_the_file_system_refuses_a_call(output, monkeypatch, call, number):
    file = write(output.with_name("file"), "old")
    monkeypatch.setattr(os, call, failing(number))
    publish(output, 1)
    with destination.whole_file(file, []) as new:
        write(new, "new")
    assert (versions(Folder(output)), file.read_text()) == ({1}, "new")


@pytest.mark.parametrize("litter", ["out/.DS_Store", "out/inner/._c.npy", "out/.nfs0001", "empty/Thumbs.db"])
def test_litter_blocks_no_run(output, litter):
    write(output.parent / litter, "")
    publish(place := output.parent / litter.split("/")[0], 1)
    assert versions(Folder(place)) == {1}


def test_what_is_read_only_is_not_replaced(output):
    (file := write(output.with_name("file"), "old")).chmod(0o444)
    with pytest.raises(EmbedtoolError, match="read-only"), destination.whole_file(file, []):
        pass
    (output / "manifest.json").chmod(0o444)
    with pytest.raises(EmbedtoolError, match="read-only"):
        publish(output, 1)


@pytest.mark.parametrize("name", ["loop", "loop/inside"])
def test_a_loop_of_links_gets_one_line(tmp_path, name):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(EmbedtoolError, match="loop of symbolic links"):
        publish(tmp_path / name, 0)
    with pytest.raises(EmbedtoolError, match="loop of symbolic links"), destination.whole_file(tmp_path / name, []):
        pass


@pytest.mark.parametrize("mode", ["ab", "r+b"])
def test_a_file_that_the_shell_opened_keeps_what_it_holds(tmp_path, mode):
    with write(tmp_path / "all", "precious ").open(mode, buffering=0) as file:
        file.seek(0, os.SEEK_END)
        with destination.whole_file(Path(f"/dev/fd/{file.fileno()}"), []) as new:
            write(new, "export ")
        file.write(b"more")
    assert (tmp_path / "all").read_text() == "precious export more"
