"""The Python functions against the commands, at default settings, and a small warm LSA against scikit-learn."""

from collections.abc import Iterator

from ..folders import same_arrays
from ..harness import Bench, python_peer
from ..process import measure
from ..table import Row, Table, verdict

COMMANDS = ("count", "train-lsa", "train-plsa", "train-lda", "train-glove")


def run(bench: Bench) -> Iterator[Table]:
    """Python's time is a whole process too: it reads the file into a list, trains and saves."""
    text, threads = bench.options.corpus, bench.options.threads
    for command in COMMANDS:
        theirs, ours, function = bench.path(command), bench.path(f"{command}-python"), command.replace("-", "_")
        rows = [Row.of(f"embedtool {command}", bench.timed(command, text, output=theirs), reference=True)]
        timed = bench.timed_python("run_library", function, text, threads, ours)
        rows.append(Row.of(f"embedtool.{function}", timed, {"same arrays": verdict(same_arrays(theirs, ours))}))
        yield Table(f"{command}, from a file and from a list of strings", rows)

    def warm(tool: str) -> Row:
        seconds = measure(python_peer("run_library", tool, text, threads), threads).answer()
        return Row(tool, seconds, reference=tool != "embedtool")

    yield Table(
        "LSA of 1,000 documents, in a process that has done it before", [warm("embedtool"), warm("scikit-learn")]
    )
