"""Print the GloVe paper's table of co-occurrence probabilities and their ratios, for your own counts.

python scripts/cooccurrence_ratios.py corpus.counts ice steam solid gas water
"""

import argparse

import numpy as np

from embedtool.store.folder import Folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("counts")
    parser.add_argument("pair", nargs=2, help="the two words to tell apart")
    parser.add_argument("probes", nargs="+", help="the words k")
    options = parser.parse_args()
    folder = Folder(options.counts)
    pair, probes = (list(map(folder.words.index, words)) for words in (options.pair, options.probes))
    rows = folder.matrix("cooccurrence", len(folder.words)).take(np.array(pair)).to_scipy().toarray()
    for word, (first, second) in zip(options.probes, rows[:, probes].T / rows.sum(1, float), strict=True):
        print(f"{word}\t{first:.1e}\t{second:.1e}\t{first / second:.2g}")


if __name__ == "__main__":
    main()
