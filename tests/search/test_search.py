import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import embedtool
from tests import twins
from tests.support import lines, planted_text, write

KINDS = pytest.mark.parametrize("kind", ["lsa", "plsa", "lda"])
RARE, STOP, EMPTY = 60, 61, 62


@pytest.fixture
def train(cli):
    """Trains `model` on a corpus with a rare word, stop words and an empty document, and returns its ids."""
    write("corpus.txt", planted_text(60) + "t1w0 t1w1 e4711\n" + "to be or not to be " * 5 + "\n\n")

    def run(kind="lsa", *options):
        cli(f"train-{kind}", "corpus.txt", "--dim" if kind == "lsa" else "--topics", 5, *options, "-o", "model")
        return lines("model/doc_ids.txt")

    return run


def all_scores(model, query=None, **options):
    found = dict(model.search(query, top=10**6, **options))
    return np.array([found.get(name, np.nan) for name in model.doc_ids])


def test_a_latent_weight_of_0_gives_scikit_learns_tfidf_cosine(planted):
    tfidf, query = TfidfVectorizer(sublinear_tf=True), "t0w3 t0w3 t2w30"
    expected = tfidf.fit_transform(lines(planted / "planted.txt")) @ tfidf.transform([query]).toarray()[0]
    assert all_scores(embedtool.load(planted / "planted.lsa"), query, latent_weight=0) == pytest.approx(
        expected, abs=1e-5
    )


@KINDS
def test_a_score_mixes_the_plain_cosine_with_the_latent_one_after_feedback(planted, kind):
    model, query = embedtool.load(planted / f"planted.{kind}"), "t0w3 t0w7 t2w30"
    directions = twins.unit_rows if kind == "lsa" else np.sqrt
    documents, plain = directions(model.doc_vectors), all_scores(model, query, latent_weight=0)
    latent = documents @ directions(model.infer(query))[0]
    leaders = np.argsort(-(0.4 * latent + 0.6 * plain))[:3]
    latent = (latent + documents @ twins.unit_rows(documents[leaders].sum(0))) / 2
    assert all_scores(model, query, latent_weight=0.4) == pytest.approx(0.4 * latent + 0.6 * plain, abs=1e-5)


@KINDS
def test_documents_on_the_same_subject_are_found_without_the_querys_word(planted, kind):
    model = embedtool.load(planted / f"planted.{kind}")
    texts = dict(zip(model.doc_ids, lines(planted / "planted.txt"), strict=True))
    found = [texts[hit.doc_id].split() for hit in model.search("t3w35", top=40)]
    without = [words for words in found if "t3w35" not in words]
    assert without
    assert np.mean([word.startswith("t3") for words in without for word in words]) > 0.7


@KINDS
def test_rare_words_and_stop_words_are_found_though_not_trained_on(cli, train, kind):
    ids = train(kind)
    assert not {"e4711", "be"} & set(lines("model/vocab.txt"))
    for query, row in (("E4711", RARE), ("t1w0 e4711", RARE), ("not to be", STOP)):
        assert cli("search", "model", query).table[0]["doc_id"] == ids[row]


def test_stop_words_do_not_outweigh_a_content_word(cli, train):
    ids = train()
    assert cli("search", "model", "to be or not e4711").table[0]["doc_id"] == ids[RARE]


def test_an_untrained_word_alone_never_gives_arbitrary_documents(cli, train):
    ids = train()
    finished = cli("search", "model", "e4711", "--latent-weight", 1, status=None)
    assert finished.status or finished.table[0]["doc_id"] == ids[RARE]


def test_an_empty_document_ranks_after_all_others(cli, train):
    ids = train()
    assert cli("search", "model", "t1w0", "--top", 99).table[EMPTY]["doc_id"] == ids[EMPTY]


@KINDS
def test_like_finds_a_copy_first_and_never_the_document_itself(cli, kind):
    text = planted_text(60)
    write("corpus.txt", text + text.splitlines()[4] + "\n\n")
    cli(f"train-{kind}", "corpus.txt", "--dim" if kind == "lsa" else "--topics", 5, "-o", "model")
    ids = lines("model/doc_ids.txt")
    table = cli("search", "model", "--like", ids[4], "--top", 99).table
    assert (table[0]["doc_id"], float(table[0]["score"])) == (ids[60], pytest.approx(1, abs=0.01))
    assert ids[4] not in [row["doc_id"] for row in table]
    assert "no known word" in cli("search", "model", "--like", ids[61], status=1).err
    assert "no document has the id nobody" in cli("search", "model", "--like", "nobody", status=1).err


def test_unknown_words_are_named_and_a_query_of_nothing_else_fails(cli, planted):
    model = planted / "planted.lsa"
    finished = cli("search", model, "t0w1 zebra")
    assert "zebra" in finished.err
    assert finished.out == cli("search", model, "t0w1").out
    assert "no word that the model knows" in cli("search", model, "zebra", status=1).err


def test_a_file_of_queries_is_numbered_by_line(cli, planted):
    model = planted / "planted.lsa"
    finished = cli("search", model, "--queries", write("queries.txt", "t0w1\n\nzebra\nt2w2\n"), "--top", 2)
    assert [(row["query"], row["rank"]) for row in finished.table] == [("1", "1"), ("1", "2"), ("4", "1"), ("4", "2")]
    assert finished.table[2]["doc_id"] == cli("search", model, "t2w2").table[0]["doc_id"]
    assert "line 3" in finished.err


def test_without_an_index_search_is_latent_only(cli, train):
    train()
    latent = cli("search", "model", "t1w3", "--latent-weight", 1).out
    train("lsa", "--no-index")
    assert cli("search", "model", "t1w3").out == latent
    assert "e4711" in cli("search", "model", "e4711", status=1).err


def test_without_an_index_a_lower_latent_weight_is_refused(cli, train):
    train("lsa", "--no-index")
    finished = cli("search", "model", "t1w3", "--latent-weight", 0, status=None)
    assert finished.status
    assert "--no-index" in finished.err
