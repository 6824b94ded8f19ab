"""Jobs from Python, on a list of strings.

FUNCTION TEXT THREADS FOLDER  prints the seconds that the first call of embedtool.FUNCTION takes, with its imports.
embedtool|scikit-learn TEXT THREADS  prints the median seconds of a warm LSA of 1,000 documents.
"""

import gc
import statistics
import sys
import timeit
from pathlib import Path

import embedtool

from ..folders import read_lines

SMALL_CORPUS = 1000


def warm_lsa(tool: str, texts: list[str], threads: int) -> float:
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer

    jobs = {
        "embedtool": lambda: embedtool.train_lsa(texts, threads=threads),
        "scikit-learn": lambda: TruncatedSVD(100).fit_transform(TfidfVectorizer().fit_transform(texts)),
    }
    return statistics.median(timeit.repeat(jobs[tool], number=1, repeat=8)[1:])


if __name__ == "__main__":
    job, text, threads, *folder = sys.argv[1:]
    texts = read_lines(Path(text))
    if folder:
        print(
            timeit.timeit(
                lambda: getattr(embedtool, job)(texts, threads=int(threads), output=folder[0]), gc.enable, number=1
            )
        )
    else:
        print(warm_lsa(job, texts[:: max(len(texts) // SMALL_CORPUS, 1)][:SMALL_CORPUS], int(threads)))
