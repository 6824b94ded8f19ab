import pytest

from tests.support import lines, manifest, write

CONTENT = "computer world research system fire"
OPEN = {"--stopwords": "none", "--min-docs": 1, "--max-doc-share": 1}


@pytest.fixture
def train(cli):
    """Trains with only the given filters, on ten documents."""
    write("corpus.txt", "".join(f"the everywhere own{n} pair{n // 2} {CONTENT * (n < 5)}\n" for n in range(10)))
    cli("count", "corpus.txt", "--min-count", 1)

    def run(filters, kind="lsa", status=0):
        options = [part for option in (OPEN | filters).items() for part in option]
        return cli(f"train-{kind}", "corpus.counts", *options, status=status)

    return run


@pytest.mark.parametrize("kind", ["lsa", "plsa", "lda"])
def test_each_filter_removes_its_words_and_says_how_many(train, kind):
    finished = train({"--stopwords": "en", "--min-docs": 3, "--max-doc-share": 0.5}, kind)
    assert lines(f"corpus.{kind}/vocab.txt") == sorted(CONTENT.split())
    assert manifest(f"corpus.{kind}")["summary"]["words_removed"] == {
        "stopwords": 1,
        "min_docs": 15,
        "max_doc_share": 1,
    }
    assert "15 by --min-docs" in finished.err


def test_open_filters_keep_every_word(train):
    train({})
    assert lines("corpus.lsa/vocab.txt") == lines("corpus.counts/vocab.txt")


def test_a_stop_list_of_ones_own_replaces_the_english_one(train):
    train({"--stopwords": write("stop.txt", "Fire\nabsent\n")})
    assert set(lines("corpus.counts/vocab.txt")) - set(lines("corpus.lsa/vocab.txt")) == {"fire"}


@pytest.mark.parametrize(
    "option", [("--min-docs", 11), ("--max-doc-share", 0.01), ("--stopwords", "corpus.counts/vocab.txt")]
)
def test_a_filter_that_removes_every_word_is_named(train, option):
    assert option[0] in train(dict([option]), status=1).err.splitlines()[-1]


def test_a_default_that_would_remove_every_word_is_relaxed_with_a_line(cli):
    assert "default --stopwords" in cli("train-lsa", write("corpus.txt", "the of\nof and\nand the\n" * 5)).err
    assert lines("corpus.lsa/vocab.txt") == ["and", "of", "the"]


def test_a_filter_is_refused_for_cooccurrences(cli, planted):
    options = "--matrix", "cooccurrence", "--min-docs", 3
    assert "--min-docs" in cli("train-lsa", planted / "planted.counts", *options, status=2).err
