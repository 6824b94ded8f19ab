"""The same bytes on any number of threads, and for any number of callers at once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import embedtool
from embedtool.runtime.engine import Engine
from tests.jobs.processes import ITERATIVE
from tests.support import manifest

COMMANDS = {kind: [*command, "--iterations", 3] for kind, command in ITERATIVE.items()}
COMMANDS["lsa"] = ["train-lsa", "--dim", 6]


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_no_number_of_threads_changes_a_byte(cli, large, monkeypatch, command):
    monkeypatch.setattr(Engine, "useful_workers", lambda engine, _: engine.workers)  # though the corpus is small
    for threads in (1, 2, 7, 16, 64):
        cli(*command, large, "--threads", threads, "-o", threads)
        assert manifest(str(threads)) == manifest("1")


def test_threads_can_train_at_once(large, tmp_path):
    def train(number):
        trainer, settings = [(embedtool.train_lsa, {"dim": 6}), (embedtool.train_lda, {"iterations": 3})][number % 2]
        return trainer(large, output=tmp_path / str(number), threads=2, **settings).word_vectors.tobytes()

    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(train, range(4))) == [train(4), train(5)] * 2
