import io
import sys

import pytest
from hypothesis import HealthCheck, settings

from embedtool.cli import main
from tests.support import Finished, planted_text, spawn, write

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Name bytes by their argument. Compressed ones hold the time, and parallel workers must agree on every name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs a command in this process, in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b"", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(stdin))))
        finished = Finished(main.run([str(argument) for argument in arguments]), *capsys.readouterr())
        assert status in (None, finished.status), finished.err
        return finished

    return run


@pytest.fixture(scope="session")
def planted(tmp_path_factory):
    """A folder, not to be changed, with planted.txt and its .counts, .glove, .lsa, .plsa and .lda."""
    folder = tmp_path_factory.mktemp("planted")
    write(folder / "planted.txt", planted_text())
    commands = [["count", "planted.txt"]]
    commands += [[f"train-{kind}", "planted.counts", "--dim", 8] for kind in ("glove", "lsa")]
    commands += [[f"train-{kind}", "planted.counts", "--topics", 5] for kind in ("plsa", "lda")]
    for command in commands:
        finished = spawn(*command, cwd=folder)
        assert finished.status == 0, finished.err
    return folder
