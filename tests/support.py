"""Corpora with known structure, and ways to run the program and read its folders."""

import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

PROGRAM = [sys.executable, "-m", "embedtool"]


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def table(self):
        """Piped output as a dict for each row."""
        header, *rows = (line.split("\t") for line in self.out.split("\n")[:-1])
        return [dict(zip(header, row, strict=True)) for row in rows]


def spawn(*arguments, stdin=b"", **options):
    """Run the program as a process of its own."""
    done = subprocess.run([*PROGRAM, *map(str, arguments)], input=stdin, capture_output=True, timeout=240, **options)
    return Finished(done.returncode, done.stdout.decode(), done.stderr.decode())


def planted_text(documents=300, topics=5, words=40, length=60, seed=0):
    """Lines in which each document draws mostly on one or two topics. Topic 2 has the words t2w0, t2w1..."""
    random = np.random.default_rng(seed)
    frequencies = 1 / np.arange(2, words + 2)
    lines = []
    for mix in random.dirichlet(np.full(topics, 0.1), documents):
        chosen = random.choice(topics, length, p=mix), random.choice(words, length, p=frequencies / frequencies.sum())
        lines.append(" ".join(f"t{topic}w{word}" for topic, word in zip(*chosen, strict=True)) + "\n")
    return "".join(lines)


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def lines(path):
    return Path(path).read_bytes().decode().split("\n")[:-1]


def manifest(folder):
    return json.loads(Path(folder, "manifest.json").read_bytes())


def sparse(folder, columns=None):
    """A stored matrix, such as corpus.counts/documents, in SciPy's form. Its columns default to the vocabulary."""
    indptr, indices, data = (np.load(Path(folder, f"{part}.npy")) for part in ("indptr", "indices", "data"))
    return csr_array(
        (data, indices, indptr), (len(indptr) - 1, columns or len(lines(Path(folder).parent / "vocab.txt")))
    )


def arrays(folder):
    """The bytes of every .npy file in a folder, by name."""
    found = {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*.npy")}
    assert found, f"{folder} holds no array"
    return found
