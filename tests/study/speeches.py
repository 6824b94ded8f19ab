import csv

import pytest

from tests.support import planted_text, spawn


@pytest.fixture(scope="session")
def speeches(tmp_path_factory):
    """A folder, not to be changed, with speeches.csv and speeches.lda, in which speeches are split into three parts.

    The left speaks of topic t0 and the right of t1, in every speech's first part. The last speech is empty.
    """
    folder = tmp_path_factory.mktemp("speeches")
    rows = [("id", "party", "year", "balance", "text")]
    for at, text in enumerate(planted_text(120, topics=3, length=40).splitlines()):
        own = " ".join(f"t{at % 2}w{(at + word) % 20}" for word in range(20))
        rows.append((f"s{at}", ("left", "right")[at % 2], 1900 + at, -at / 2, f"{own} {text}"))
    with (folder / "speeches.csv").open("w", newline="") as file:
        csv.writer(file).writerows([*rows, ("blank", "left", 2020, "", "")])
    options = "--id-field", "id", "--text-field", "text", "--split-every", 20, "--topics", 3
    finished = spawn("train-lda", "speeches.csv", *options, cwd=folder)
    assert finished.status == 0, finished.err
    return folder
