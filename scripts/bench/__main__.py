"""Time embedtool beside its peers, from the same file and on the same threads, and print Markdown tables."""

import argparse
import json
import pkgutil
import sys
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from . import suites
from .harness import Bench, Options
from .process import BenchError

SUITES = sorted(module.name for module in pkgutil.iter_modules(suites.__path__))
COLLECTION_HELP = (
    "a folder with docs.txt, queries.txt and qrels.tsv, or BEIR's corpus.jsonl, queries.jsonl and qrels.tsv; repeatable"
)


def existing(name: str) -> Path:
    """The absolute path of something that must exist."""
    if not Path(name).exists():
        raise argparse.ArgumentTypeError(f"{name} does not exist")
    return Path(name).absolute()


def parser() -> argparse.ArgumentParser:
    """The command line."""
    result = argparse.ArgumentParser(prog="python -m scripts.bench", description=__doc__)
    add = result.add_argument
    add("suites", nargs="+", choices=SUITES, metavar="SUITE", help=", ".join(SUITES))
    add("--corpus", type=existing, required=True, metavar="FILE", help="UTF-8 text, a document a line")
    add(
        "--work",
        type=lambda name: Path(name).absolute(),
        required=True,
        metavar="DIR",
        help="for prepared inputs, models and results as JSON",
    )
    add("--threads", type=int, default=2, metavar="N", help="for every tool (default: 2)")
    add("--topics", type=int, nargs="+", default=[100], metavar="N", help="for the topic models (default: 100)")
    add("--dims", type=int, nargs="*", default=[100, 300], metavar="N", help="for lsa and GloVe's epochs (100 300)")
    add("--scale", type=int, default=10, metavar="N", help="times the corpus, for large runs (default: 10)")
    add("--cores", type=int, nargs="+", default=[2, 7, 16, 64], metavar="N", help="to project for (2 7 16 64)")
    add("--collection", type=existing, action="append", default=[], metavar="DIR", help=COLLECTION_HELP)
    add("--analogies", type=existing, metavar="FILE", help="analogies in word2vec's format")
    add("--similarity", type=existing, nargs="+", default=[], metavar="FILE", help="rated word pairs")
    add("--labels", type=existing, metavar="FILE", help="each document's label, a line each")
    add("--seeds", type=int, default=3, metavar="N", help="for the topic models' quality (default: 3)")
    add("--stanford", type=existing, metavar="DIR", help="Stanford GloVe's four built programs")
    add("--mallet", type=existing, metavar="PROGRAM", help="MALLET's launcher")
    add("--without", nargs="+", default=[], metavar="TOOL", help="peers to leave out")
    side = result.add_mutually_exclusive_group().add_argument
    side("--only-ours", action="store_true", help="compare with the peers' figures stored in --work")
    side("--only-peers", action="store_true", help="measure and store the peers' figures")
    return result


def run_suite(name: str, bench: Bench) -> bool:
    """Print each table as it is ready and keep them all as JSON. Returns whether the suite ran to its end."""
    print(f"## {name}: {bench.options.corpus.name}, {bench.options.threads} threads\n", flush=True)
    tables = []
    try:
        for table in import_module(f"{__package__}.suites.{name}").run(bench):
            print(table.markdown(), flush=True)
            tables.append(asdict(table))
            bench.path(f"results/{name}.json").write_text(json.dumps(tables, indent=2))
    except BenchError as error:
        print(f"{name}: {error}", file=sys.stderr)
        return False
    return True


def main() -> int:
    """Run the suites named; one that fails does not stop the others."""
    arguments = vars(parser().parse_args())
    names = arguments.pop("suites")
    bench = Bench(Options(**arguments))
    finished = [run_suite(name, bench) for name in names]
    return 0 if all(finished) else 1


if __name__ == "__main__":
    sys.exit(main())
