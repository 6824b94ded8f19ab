"""Runs the examples of docs/words.md, as they stand there, on small corpora with planted topics."""

from tests.pages import examples, run_example
from tests.support import manifest, planted_text, write

TEXT = planted_text(600)


def follow(heading, folder):
    return [run_example(language, code, folder) for language, code in examples("words.md", heading)]


def test_from_text_to_vectors(tmp_path):
    write(tmp_path / "wiki.txt", TEXT.replace("t0w0", "king").replace("t1w0", "woman").replace("t0w1 ", "man "))
    write(tmp_path / "wordsim353.tsv", "king\tman\t9\nking\twoman\t1\nt2w0\tt2w1\t8\nt2w0\tt3w0\t2\n")
    write(tmp_path / "questions-words.txt", ": planted\nking man woman t1w1\n")
    printed, from_gensim = follow("From text to vectors", tmp_path)
    assert "wiki.glove\tglove" in printed and "wiki.lsa\tlsa" in printed
    nearest = printed.split("word\tscore\tcount\n")[1].split()[0]
    assert from_gensim.startswith(f"[('{nearest}',")


def test_words_that_changed_stand_above_the_control(tmp_path):
    lines, swaps = TEXT.splitlines(), {"t0w5": "t1w5", "t1w5": "t0w5"}
    write(tmp_path / "early.txt", "\n".join(lines[:300]))
    write(tmp_path / "late.txt", "\n".join(" ".join(swaps.get(w, w) for w in line.split()) for line in lines[300:]))
    (printed,) = follow("Words that changed", tmp_path)
    control, real = ([row.split("\t") for row in table.splitlines()[1:]] for table in printed.split("word\tchange")[1:])
    assert {row[0] for row in real[:2]} == set(swaps)
    assert float(real[1][1]) > float(control[0][1])


def test_stanfords_settings(tmp_path):
    write(tmp_path / "tokens.txt", TEXT)
    run_example(*examples("words.md", "GloVe")[-1], tmp_path)
    model = manifest(tmp_path / "tokens.glove")
    assert [model["settings"][name] for name in ("x_max", "power", "weight_decay", "empty_cells")] == [10, 0.75, 0, 0]
    assert "spelling_codes.npy" not in model["files"]
