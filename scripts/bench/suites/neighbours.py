"""How often a document's nearest neighbour under default LSA has its label. It needs --labels."""

from collections.abc import Iterator

import numpy as np

import embedtool

from ..folders import read_lines
from ..harness import Bench
from ..process import BenchError
from ..table import Row, Table


def run(bench: Bench) -> Iterator[Table]:
    if not bench.options.labels:
        raise BenchError("name a file of --labels")
    labels = np.array(read_lines(bench.options.labels))
    timed = bench.timed("train-lsa", bench.options.corpus, output=(path := bench.path("default.lsa")))
    model = embedtool.load(path).fitted
    directions, nearest = model.directions(model.doc_vectors), []
    for row, direction in enumerate(directions):
        cosines = directions @ direction
        cosines[row] = -np.inf
        nearest.append(cosines.argmax())
    sizes = np.unique(labels, return_counts=True)[1]
    chance = (sizes * (sizes - 1)).sum() / (len(labels) * (len(labels) - 1))
    figures = {"same label": float((labels[nearest] == labels).mean()), "by chance": float(chance)}
    yield Table("Nearest neighbours", [Row.of("embedtool", timed, figures)])
