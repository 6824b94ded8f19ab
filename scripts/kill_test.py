"""Kill `count`, the trainers, `infer` and `add` at random moments. No output may be damaged, and no rerun inexact.

python scripts/kill_test.py corpus.txt --kills 50
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from embedtool.errors import EmbedtoolError
from embedtool.store.folder import Folder

PROGRAM = [sys.executable, "-m", "embedtool"]
KINDS = ("count", "glove", "lsa", "plsa", "lda", "infer", "add")
ITERATIVE = ("glove", "plsa", "lda")
WITH_A_MODEL = ("infer", "add")
COLUMNS = ("kills", "damaged", "inexact", "littered", "resumed", "mid-epoch")
FAULTS = ("damaged", "inexact", "littered")


class Subject:
    """One command, with the result of an uninterrupted run and a different, older result for it to replace."""

    def __init__(self, kind: str, sources: list[Path], folder: Path, options: argparse.Namespace) -> None:
        self.result, self._old, self._place = (folder / f"{kind}-{name}" for name in ("whole", "old", "trial"))
        self._command = [*PROGRAM, f"train-{kind}" if kind in ("lsa", *ITERATIVE) else kind, *map(str, sources)]
        if kind in ITERATIVE:
            self._command += ["--resume", "--checkpoint-every", str(options.checkpoint_every)]
            self._command += ["--iterations", str(options.iterations)] if options.iterations else []
        if kind == "plsa":  # it may otherwise converge so soon that most kills strike during start-up
            self._command += ["--tolerance", "0"]
        others = {"count": ["--window", "2"], "lsa": ["--weighting", "count"]}
        other = others.get(kind, ["--split-every", "50"] if kind in WITH_A_MODEL else ["--iterations", "1"])
        self._finish(self._old, *other)  # this also compiles, so that the next run takes the usual time
        began = time.monotonic()
        self._finish(self.result)
        self._seconds = time.monotonic() - began

    def _finish(self, output: Path, *more: str) -> str:
        done = subprocess.run([*self._command, "-o", output, *more], capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(self._command)} failed:\n{done.stderr}")
        return done.stderr

    def _killed(self, output: Path, share: float) -> bool:
        """Start to replace the old result, and kill the run. False if it finished first."""
        shutil.rmtree(self._place, ignore_errors=True)
        shutil.copytree(self._old, output)
        quiet = subprocess.DEVNULL
        with subprocess.Popen([*self._command, "-o", output], stdout=quiet, stderr=quiet) as process:
            try:
                process.wait(share * self._seconds)
            except subprocess.TimeoutExpired:
                process.kill()
        return process.returncode < 0

    def trial(self, chance: random.Random) -> dict[str, bool]:
        output = self._place / "output"
        while not self._killed(output, chance.random()):
            pass
        damaged = hashes(output) not in (hashes(self._old), hashes(self.result))
        resumed = re.search(r"resuming after (\S+)", self._finish(output, "--threads", str(chance.randint(1, 3))))
        return {
            "kills": True,
            "damaged": damaged,
            "inexact": hashes(output) != hashes(self.result),
            "littered": list(self._place.iterdir()) != [output],
            "resumed": bool(resumed),
            "mid-epoch": bool(resumed and float(resumed[1]) % 1),
        }


def hashes(path: Path) -> dict[str, str] | None:
    """The hash of each file, or None unless the folder holds exactly what its manifest says."""
    try:
        folder = Folder(path)
        folder.verify(*folder.manifest.files)
    except EmbedtoolError:
        return None
    whole = sum(entry.is_file() for entry in path.rglob("*")) == len(folder.manifest.files) + 1
    return {name: about["xxh3_128"] for name, about in folder.manifest.files.items()} if whole else None


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="text on which each trainer takes a few seconds")
    parser.add_argument("--kills", type=int, default=50, help="shared evenly among the commands (default: 50)")
    parser.add_argument("--commands", nargs="+", choices=KINDS, default=KINDS, help="default: all")
    parser.add_argument("--iterations", type=int, help="for GloVe, pLSA and LDA (default: their own)")
    parser.add_argument("--checkpoint-every", type=float, default=0.1, metavar="SECONDS", help="default: 0.1")
    parser.add_argument("--seed", type=int, default=0, help="for the moments of the kills")
    return parser.parse_args()


def main() -> int:
    options, faults = parse_options(), 0
    chance, (each, extra) = random.Random(options.seed), divmod(options.kills, len(options.commands))
    print("command", *COLUMNS, sep="\t")
    with tempfile.TemporaryDirectory() as directory:
        folder = Path(directory)
        count, new_text = Subject("count", [options.corpus], folder, options), folder / f"new-{options.corpus.name}"
        shutil.copy(options.corpus, new_text)  # under another name, its documents have other ids
        subprocess.run([*PROGRAM, "train-lsa", count.result, "-o", folder / "model"], capture_output=True, check=True)
        for at, kind in enumerate(options.commands):
            sources = [folder / "model", new_text] if kind in WITH_A_MODEL else [count.result]
            subject = count if kind == "count" else Subject(kind, sources, folder, options)
            tally: Counter[str] = Counter(dict.fromkeys(COLUMNS, 0))
            for _ in range(each + (at < extra)):
                tally.update(subject.trial(chance))
            print(kind, *(tally[column] for column in COLUMNS), sep="\t", flush=True)
            faults += sum(tally[column] for column in FAULTS)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
