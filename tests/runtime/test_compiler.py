import importlib
import logging
import pwd
import sys
import tempfile
from pathlib import Path

import numba
import pytest

from embedtool.runtime import compiler, kernel_cache
from tests.support import write


def tripled(number: int) -> int:
    return 3 * number


def forget():
    kernel_cache._root.cache_clear()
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


def test_an_entry_that_numba_cannot_read_is_compiled_again(start, tmp_path):
    start()
    (file,) = tmp_path.rglob("*.nbi")
    file.write_bytes(b"")
    write(file.parents[1] / "checksum", kernel_cache._checksum(file.parents[1]))
    assert "compiling" in start()
    start()
    assert not start()


def test_numbas_own_setting_is_left_as_it_was(start, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "theirs")
    start()
    assert numba.config.CACHE_DIR == "theirs"


@pytest.mark.parametrize(
    ("name", "old", "new", "result"),
    [("callee", "x + 1", "x + 20", 60), ("plain", "= 2", "= 30", 330), ("plain", "'a'", "'edited'", None)],
)
def test_only_an_edit_that_can_change_a_kernel_compiles_it_again(
    start, tmp_path, monkeypatch, caplog, name, old, new, result
):
    uses = "from embedtool.runtime.compiler import inline, kernel\n"
    sources = {
        "plain": "FACTOR = 2\ndef helper(): return 'a'\n",
        "callee": uses + "@inline\ndef raised(x): return x + 1\n",
        "caller": uses + "from embedtool.callee import raised\nfrom embedtool.plain import FACTOR, helper\n"
        "@kernel\ndef answer(x: int): return raised(x) * FACTOR\n",
    }
    monkeypatch.setattr("embedtool.__path__", [*sys.modules["embedtool"].__path__, str(tmp_path)])

    def answer():
        forget()
        caplog.clear()
        importlib.invalidate_caches()
        try:
            return importlib.import_module("embedtool.caller").answer(10)
        finally:
            for module in sources:
                del sys.modules[f"embedtool.{module}"]

    for module, source in sources.items():
        write(tmp_path / f"{module}.py", source)
    assert answer() == 22
    write(tmp_path / f"{name}.py", sources[name].replace(old, new))
    assert (answer(), "compiling" in caplog.text) == (result or 22, bool(result))
