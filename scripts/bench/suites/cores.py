"""More cores than this machine has: each command's time at its defaults, as `projection` estimates it."""

import json
import shutil
import sys
from collections.abc import Iterator

import xxhash

from ..enlarge import enlarged
from ..harness import Bench
from ..process import measure
from ..table import Row, Table

TRAINERS = ("lsa", "plsa", "lda", "glove")


def run(bench: Bench) -> Iterator[Table]:
    """A table for each command, on the corpus and, unless --scale is 1, on its enlargement. There are no peers."""
    if bench.options.only_peers:
        return
    for scale in sorted({1, bench.options.scale}):
        text = bench.options.corpus if scale == 1 else enlarged(bench)
        commands = {"count": ["count", text]}
        commands |= {f"train-{kind}": [f"train-{kind}", bench.path("cores/count")] for kind in TRAINERS}
        commands["infer"] = ["infer", bench.path("cores/train-lda"), text]
        for name, command in commands.items():
            rows = [projected(bench, name, command, threads) for threads in bench.options.cores]
            rows[0].reference = True
            yield Table(f"{name}{f', on {scale} times the text' * (scale > 1)}: projected, not measured", rows)


def projected(bench: Bench, name: str, command: list[object], threads: int) -> Row:
    shutil.rmtree(output := bench.path(f"cores/{name}"), ignore_errors=True)
    program = sys.executable, "-m", f"{__package__.rpartition('.')[0]}.projection"
    lines = [line for _, line in measure([*program, threads, *command, "-o", output], 1).lines]
    if any("later runs load the result" in line for line in lines):  # it compiled
        return projected(bench, name, command, threads)
    seconds = json.loads(lines[-1])
    figures = {"outside tasks, s": seconds["serial"], "in tasks, s": seconds["in tasks"]}
    figures["result"] = xxhash.xxh3_64_hexdigest((output / "manifest.json").read_bytes())[:6]  # it hashes every file
    return Row(f"{threads} threads", seconds["projected"], None, figures, note="projection")
