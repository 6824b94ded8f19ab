"""Running the program in the background, under limits, and on a corpus that makes several blocks."""

import functools
import resource
import subprocess
import time
from contextlib import contextmanager

import numpy as np

from tests.support import PROGRAM

ITERATIVE = {
    "glove": ["train-glove", "--dim", 8],
    "plsa": ["train-plsa", "--topics", 6, "--tolerance", 0],
    "lda": ["train-lda", "--topics", 6, "--optimize-every", 2],
}


@functools.cache
def large_text(documents=6000, words=2000, seed=0):
    """About 300,000 tokens on six topics, with a collocation and some blank lines."""
    random = np.random.default_rng(seed)
    names = np.array([f"w{word}" for word in range(words)])
    ranks = (words ** random.random((documents, 50))).astype(int)
    rows = names[(ranks * 7 + random.integers(6, size=(documents, 1)) * 331) % words].tolist()
    return "".join(
        "\n" if at % 500 == 3 else " ".join(row) + " new york" * (at % 9 == 0) + "\n" for at, row in enumerate(rows)
    )


def until(condition, seconds=200):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)


@contextmanager
def background(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*PROGRAM, *map(str, arguments)], text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def once(process, condition):
    """Wait for something that a process brings about while it runs."""
    until(lambda: condition() or process.poll() is not None)
    assert process.poll() is None, process.stderr.read()


def limited(kind, most):
    """Options for `spawn` that act as `ulimit` does."""
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}


def everything(folder):
    """Each file's content and time."""
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def names(folder):
    return sorted(path.name for path in folder.iterdir())
