"""What a release stored opens whole, and gives the answers that it gave. record.py makes the archives."""

import json
import tarfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import embedtool
from tests.released.record import MODELS, QUESTIONS
from tests.support import arrays, lines


@pytest.fixture(scope="module", params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name)
def released(request, tmp_path_factory):
    place = tmp_path_factory.mktemp("released")
    with tarfile.open(request.param) as archive:
        archive.extractall(place, filter="data")
    return place / "released"


def same_rows(found, expected):
    assert len(found) == len(expected)
    for row, old in zip(found, expected, strict=True):
        for name, value in old.items():
            assert row[name] == (pytest.approx(value, abs=1e-5) if isinstance(value, float) else value)


def test_every_folder_is_whole(cli, released):
    kinds = {
        json.loads(cli("info", path.parent, "--verify", "--json").out)["kind"] for path in released.glob("*/*.json")
    }
    assert kinds == {"counts", "glove", "lsa", "plsa", "lda", "vectors", "inferred", "projector"}


@pytest.mark.parametrize("name", MODELS)
def test_a_model_gives_the_same_vectors_neighbours_and_topics(cli, released, name):
    folder, answers = released / name, json.loads((released / "answers.json").read_bytes())[name]
    model, expected = embedtool.load(folder), np.load(released / f"{name}.inferred/doc_vectors.npy")
    assert_array_equal(model.word_vectors, np.load(folder / "word_vectors.npy"))
    assert_allclose(model.infer(QUESTIONS), expected, atol=1e-5)
    cli("infer", folder, released / "questions.txt", "-o", "new")
    assert_allclose(np.load("new/doc_vectors.npy"), expected, atol=1e-5)
    same_rows(json.loads(cli("similar", folder, "bank", "--top", 4, "--json").out), answers["similar"])
    if "topics" in answers:
        same_rows(json.loads(cli("topics", folder, "--top", 4, "--json").out), answers["topics"])


@pytest.mark.parametrize("name", MODELS)
def test_a_model_is_exported_reported_and_saved(cli, released, name):
    cli("export", released / name, "--format", "glove", "-o", "words.txt")
    assert [line.split()[0] for line in lines("words.txt")] == lines(released / name / "vocab.txt")
    cli("export", released / f"{name}.inferred", "--format", "csv", "-o", "documents.csv")
    assert len(lines("documents.csv")) == 1 + len(QUESTIONS)
    cli("report", released / name, "-o", "report.html")
    embedtool.load(released / name).save("copy")
    assert arrays("copy") == arrays(released / name)


@pytest.mark.parametrize("name", ["lsa", "stemmed", "plsa", "lda"])
def test_search_finds_a_code_that_occurs_once(released, name):
    assert embedtool.load(released / name).search("zq9hunter2x")[0].doc_id == "text.txt:62"


@pytest.mark.parametrize("kind", ["glove", "lsa", "plsa", "lda"])
def test_counts_train_a_model_that_tokenizes_as_they_did(cli, released, kind):
    cli(f"train-{kind}", released / "text.counts", "-o", "new")
    model = embedtool.load("new")
    assert_array_equal(model.infer("https://pets.example/cats"), model.infer("https pets example cats"))


@pytest.mark.parametrize(
    ("kind", "earlier"), [("glove", "glove"), ("glove", "vectors"), ("lda", "lda"), ("plsa", "lda")]
)
def test_training_starts_from_a_model(cli, released, kind, earlier):
    cli(f"train-{kind}", released / "text.txt", "--init-from", released / earlier, "--iterations", 3, "-o", "new")
    assert embedtool.load("new").dimensions == embedtool.load(released / earlier).dimensions


@pytest.mark.parametrize("name", ["lsa", "stemmed", "plsa", "lda"])
def test_add_takes_a_model_and_hides_its_rare_words(cli, released, name):
    Path("more.txt").write_text("a bank and a zebra\n")
    cli("add", released / name, "more.txt", "-o", "new")
    old, new = embedtool.load(released / name), embedtool.load("new")
    assert_array_equal(new.doc_vectors[:-1], old.doc_vectors)
    assert [new.search(word)[0].doc_id for word in ("zq9hunter2x", "zebra")] == ["text.txt:62", "more.txt:1"]
    assert not any(b"zq9hunter2x" in path.read_bytes() for path in Path("new").rglob("*.*"))
