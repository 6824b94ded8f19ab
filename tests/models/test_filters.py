import numpy as np
import pytest

import embedtool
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
        "numbers": 0,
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


def themed(glue, documents=60, themes=6):
    """Documents of 40 words on a theme, each with a few words of `glue` after it."""
    random = np.random.default_rng(0)
    words = [[f"theme{row % themes}word{word}" for word in random.integers(12, size=40)] for row in range(documents)]
    return "".join(" ".join(f"{word} {random.choice(glue)}" for word in row) + "\n" for row in words)


def others(model):
    return {word for word in lines(f"{model}/vocab.txt") if not word.startswith("theme")}


def test_the_corpus_chooses_the_language(cli):
    write("c.txt", themed(["der", "die", "und", "nicht", "auch", "dass", "menschen"]))
    assert "German (de)" in cli("train-lsa", "c.txt", "--max-doc-share", 1).err
    assert others("c.lsa") == {"menschen"}
    assert manifest("c.lsa")["summary"]["stopword_languages"] == ["de"]


def test_function_words_of_a_language_without_a_list_are_told_from_their_counts(cli):
    write("c.txt", themed(["ಮತ್ತು", "ಒಂದು", "ಎಂದು", "zzq", "unusuallylongword"]))
    assert "4 common words such as" in cli("train-lsa", "c.txt", "--max-doc-share", 1).err
    assert others("c.lsa") == {"unusuallylongword"}


@pytest.mark.parametrize("option", [["--keep-numbers"], ["--stopwords", "none"]])
def test_numbers_and_letters_are_searched_but_not_trained_on(cli, option):
    write("c.txt", themed([""]) + "theme1word1 1984 q 水\n" * 5)
    cli("train-lda", "c.txt", "--iterations", 2)
    assert others("c.lda") == {"水"}
    assert embedtool.load("c.lda").search("1984", top=1)[0][0] == "c.txt:61"
    cli("train-lda", "c.txt", "--iterations", 2, *option)
    assert others("c.lda") == {"1984", "q", "水"}


def test_a_corpus_of_numbers_keeps_them(cli):
    assert "numbers and lone letters does not suit" in cli("train-lsa", write("c.txt", "1 2\n3 4\n" * 5)).err


def test_a_long_log_relaxes_no_default(cli):
    write("c.txt", "".join(f"get ok user{n % 20} session{n} {f'burst{n} ' * 5}\n" for n in range(8000)))
    assert "does not suit" not in cli("train-lsa", "c.txt", "--dim", 2).err
    assert set(lines("c.lsa/vocab.txt")) == {f"user{n}" for n in range(20)}
    assert manifest("c.lsa")["settings"]["min_count"] == 5


def test_few_long_documents_are_told_the_cure(cli):
    write("c.txt", "".join(line.strip() * 40 + "\n" for line in themed([""], 12).splitlines()))
    assert "--split-every" in cli("train-lsa", "c.txt", "-q").err
    assert "too few" not in cli("train-lsa", "c.txt", "--split-every", 200).err


def test_an_explicit_min_count_is_never_silently_without_effect(cli):
    cli("count", write("c.txt", themed([""]) + "theme1word1 secret\n"))
    assert lines("c.counts/rare/vocab.txt") == ["secret"]
    cli("train-lsa", "c.counts", "--min-count", 5)
    assert not [name for name in manifest("c.lsa")["files"] if "rare" in name]
    assert "--min-docs 1" in cli("train-lsa", "c.txt", "--min-count", 1, "-q", "-o", "all").err
