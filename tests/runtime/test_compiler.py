import logging
import pwd
import tempfile
from pathlib import Path

import pytest

from embedtool.runtime import compiler


def tripled(number: int) -> int:
    return 3 * number


def forget():
    compiler._cache_directory.cache_clear()
    compiler._announce.cache_clear()


@pytest.fixture
def start(tmp_path, monkeypatch, caplog):
    """Uses a kernel as a new process of a user with no home would, and returns what that says."""
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(compiler, "log", logging.getLogger("test"))
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "test")

    def run():
        forget()
        caplog.clear()
        assert compiler.kernel(tripled)(14) == 42
        return caplog.text

    yield run
    forget()


def test_without_a_home_the_cache_is_a_private_temporary_folder(start, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "")
    assert "compiling" in start()
    assert not start()
    (cache,) = tmp_path.iterdir()
    assert cache.name.startswith("embedtool-cache-") and not cache.stat().st_mode & 0o077


def test_a_cache_that_others_can_write_to_is_not_used(start, tmp_path):
    start()
    next(tmp_path.iterdir()).chmod(0o777)
    assert "set NUMBA_CACHE_DIR" in start()
    assert not list(Path(__file__).parent.rglob("*.nbi"))


def zeroed_code(content):
    start = content.index(b"\x7fELF") + 64 if b"\x7fELF" in content else len(content) // 2
    return content[:start] + bytes(64) + content[start + 64 :]


@pytest.mark.parametrize(
    ("suffix", "damage"), [("nbi", lambda _: b""), ("nbc", lambda content: content[:99]), ("nbc", zeroed_code)]
)
def test_a_damaged_cache_heals(start, tmp_path, suffix, damage):
    start()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert "compiling" in start()
    assert not start()
