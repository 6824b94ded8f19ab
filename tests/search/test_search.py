from pathlib import Path

import numpy as np
import pytest

import embedtool
from tests import twins
from tests.search import twins as search_twins
from tests.support import lines, planted_text, spawn, write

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


def test_a_latent_weight_of_0_gives_bm25_and_only_documents_with_a_word(planted):
    query = "t0w3 t0w3 t2w30"
    expected = search_twins.bm25(lines(planted / "planted.txt"), query)
    scores = all_scores(embedtool.load(planted / "planted.lsa"), query, latent_weight=0)
    assert scores == pytest.approx(np.where(expected > 0, expected / expected.max(), np.nan), abs=1e-5, nan_ok=True)


@KINDS
@pytest.mark.parametrize("weight", [None, 0.9, 1])
def test_a_score_follows_its_formula(planted, kind, weight):
    model, query = embedtool.load(planted / f"planted.{kind}"), "t0w3 t0w7 t2w30"
    directions = twins.unit_rows if kind == "lsa" else np.sqrt
    words = search_twins.bm25(lines(planted / "planted.txt"), query)
    expected = search_twins.mixed(
        words, directions(model.doc_vectors), directions(model.infer(query))[0], weight or 0.5
    )
    assert all_scores(model, query, latent_weight=weight) == pytest.approx(expected, abs=1e-4)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """A model with too many documents to score them all. Only the first three hold the word `automobile`."""
    texts = planted_text(4000, topics=20, length=20).splitlines()
    texts[:3] = [f"automobile automobile t7w{at} t7w3 t7w4 t7w5 t7w6" for at in range(3)]
    folder = tmp_path_factory.mktemp("large")
    assert spawn("train-lsa", write(folder / "c.txt", "\n".join(texts)), "--dim", 20, cwd=folder).status == 0
    return embedtool.load(folder / "c.lsa"), texts


def test_candidates_have_their_full_scores_and_include_the_best(large):
    model, texts = large
    recalled = []
    for query in ["automobile", "automobile t1w0", *(" ".join(text.split()[:3]) for text in texts[5:25])]:
        hits, everything = model.search(query), model.search(query, top=len(texts))
        assert dict(hits) == pytest.approx({name: dict(everything)[name] for name, _ in hits}, abs=1e-4)
        recalled.append(len(dict(hits).keys() & dict(everything[:10]).keys()))
    assert np.mean(recalled) > 9
    assert model.search(like="c.txt:9")[:5] == [
        (name, pytest.approx(score, abs=1e-5)) for name, score in model.search(like="c.txt:9", top=len(texts))[:5]
    ]


@pytest.mark.parametrize("query", ["automobile", "automobile t1w0"])
def test_a_large_corpus_yields_documents_in_other_words(large, query):
    model, texts = large
    found = [texts[int(hit.doc_id.split(":")[1]) - 1].split() for hit in model.search(query)]
    assert all("automobile" in words for words in found[:3])
    assert len(found) == 10 and np.mean([word.startswith("t7w") for words in found[3:] for word in words]) > 0.7


@pytest.mark.parametrize("weight", [0, None, 1])
def test_many_queries_give_the_hits_of_each_on_any_threads(large, weight):
    searcher, queries = large[0].searcher, ["unheard", "", "automobile", *(text[:20] for text in large[1][5:300])]
    many = searcher.search_many(queries, 5, weight, 1)
    assert many == searcher.search_many(queries, 5, weight, 3) and many[:2] == [[], []]
    for query, hits in list(zip(queries, many, strict=True))[2::20]:
        assert [hit.score for hit in hits] == pytest.approx(
            [hit.score for hit in searcher.search(query, 5, weight)], abs=1e-5
        )
    assert searcher.search_many([], 5, weight, None) == []


def test_a_file_of_queries_gives_the_same_table_on_any_threads(cli, large):
    queries = write("queries.txt", "automobile\n" * 200 + "t1w0\n")
    command = "search", large[0].fitted.folder.path, "--queries", queries, "--threads"
    assert cli(*command, 1).out == cli(*command, 7).out


def test_queries_keep_their_ids(cli, planted):
    queries = write("queries.jsonl", '{"_id": "q7", "text": "t0w1"}\n{"_id": "q2", "text": "t2w2"}\n')
    table = cli("search", planted / "planted.lsa", "--queries", queries, "--top", 1).table
    assert [row["query"] for row in table] == ["q7", "q2"]
    assert table[1]["doc_id"] == cli("search", planted / "planted.lsa", "t2w2").table[0]["doc_id"]


def test_search_keeps_to_memory_or_says_what_it_needs(cli, large):
    path = large[0].fitted.folder.path
    assert "needs" in cli("search", path, "t1w0", "--memory", "171M", status=1).err
    assert cli("search", path, "t1w0", "--memory", "200M").out == cli("search", path, "t1w0").out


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


def test_rare_words_cannot_be_read_and_their_salt_follows_the_corpus(cli, train):
    def contents():
        return {path: path.read_bytes() for path in Path("model").rglob("*") if path.is_file()}

    train()
    first, hashes = contents(), np.load("model/index/hashes.npy")
    assert not any(b"e4711" in content for content in first.values())
    train("lsa", "--threads", 3)
    assert contents() == first
    write("corpus.txt", Path("corpus.txt").read_text() + "t0w0\n")
    train()
    assert len(hashes) and not set(hashes) & set(np.load("model/index/hashes.npy"))


def test_like_counts_a_shared_rare_word(cli):
    write("corpus.txt", planted_text(60) + "t1w0 e4711\nt2w0 e4711\nt1w0 t2w0\n")
    cli("train-lsa", "corpus.txt", "--dim", 5)
    table = cli("search", "corpus.lsa", "--like", "corpus.txt:61", "--latent-weight", 0).table
    assert table[0]["doc_id"] == "corpus.txt:62"
