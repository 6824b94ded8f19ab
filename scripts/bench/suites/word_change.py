"""`compare` on two random halves of the corpus: as they are, and with pairs of words swapped in one."""

import json
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .. import corpus
from ..folders import read_lines, write_lines
from ..harness import Bench
from ..table import Row, Table

PAIRS, TOP = 10, 40
RANKS = range(200, 5000)  # of the swapped words: past the function words, and common enough to have a meaning


def run(bench: Bench) -> Iterator[Table]:
    chance, documents = random.Random(0), read_lines(corpus.tokens(bench))
    chance.shuffle(documents)
    ranked = [word for word, _ in Counter(word for line in documents for word in line.split()).most_common()]
    chosen = chance.sample(ranked[RANKS.start : RANKS.stop], 2 * PAIRS)
    swaps = dict(zip(chosen, reversed(chosen), strict=True))
    first, second = trained(bench, "first", documents[::2]), trained(bench, "second", documents[1::2])
    swapped = [" ".join(swaps.get(word, word) for word in line.split()) for line in documents[1::2]]

    rows, answer = [], bench.path("halves/changes.json")
    for name, other in (("plain halves", second), (f"{PAIRS} pairs swapped", trained(bench, "swapped", swapped))):
        timed = bench.timed("compare", first, other, "--top", TOP, "--json", stdout=answer)
        changes = json.loads(answer.read_text())
        found = sum(row["word"] in swaps for row in changes)
        rows.append(Row.of(name, timed, {f"in the top {TOP}": found, "largest change": changes[0]["change"]}))
    bench.embedtool("compare", first, second, "--top", len(ranked), "--json", stdout=answer)
    every = [
        (row["change"], np.log(row["first_count"] + row["second_count"])) for row in json.loads(answer.read_text())
    ]
    rows[0].figures["correlation with log frequency"] = float(np.corrcoef(every, rowvar=False)[0, 1])
    yield Table("Words that changed", rows)


def trained(bench: Bench, name: str, documents: list[str]) -> Path:
    text, model = bench.path(f"halves/{name}.txt"), bench.path(f"halves/{name}.glove")
    write_lines(text, documents)
    bench.embedtool("train-glove", text, output=model)
    return model
