import pytest

import embedtool
from tests.support import planted_text, write

pytestmark = pytest.mark.browser
MARKUP = "</script><img/src=x><b>bold</b>&amp;"


def neighbours(page):
    rows = page.locator("#answer > div:last-child .bar").all_inner_texts()
    return {word: float(score) for word, score in map(str.split, rows)}


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize("kind", ["glove", "lsa", "plsa", "lda"])
def test_a_word_is_looked_up(show, planted, kind, width):
    page, model = show(planted / f"planted.{kind}", width=width), embedtool.load(planted / f"planted.{kind}")
    page.fill("#word", " T3W2 ")
    found, exact = neighbours(page), dict(model.similar("t3w2", top=1000))
    assert found == pytest.approx({word: exact[word] for word in found}, abs=0.03)
    assert min(found.values()) > sorted(exact.values())[-len(found)] - 0.03
    page.fill("#word", "t3w2s")
    assert "not in this report" in page.inner_text("#answer")
    page.click(".chip")
    assert neighbours(page) == found
    assert page.locator("#curve polyline").count() == 1


@pytest.mark.parametrize("kind", ["lsa", "plsa", "lda"])
def test_a_topic_is_chosen(show, cli, planted, kind):
    model = planted / f"planted.{kind}"
    page, topics = show(model, "--corpus", planted / "planted.txt"), cli("topics", model, "--documents", 1).table
    for number, place in [(3, "tr"), (1, "tr" if kind == "lsa" else ".bubble")]:
        page.click(f'{place}[data-topic="{number}"]')
        assert page.locator("#topic .bar bdi").all_inner_texts()[:10] == topics[number]["words"].split()
        assert page.inner_text(".document bdi") == topics[number]["documents"]
        assert page.locator(".document [dir]").count() == (10 if kind == "lsa" else 5)
    page.click("#topic .bar")
    assert page.input_value("#word") == topics[1]["words"].split()[0]


def test_the_word_map_zooms_and_its_words_are_looked_up(show, planted):
    page = show(planted / "planted.glove")
    labels = page.locator("text.word")
    word, before = labels.last.text_content(), labels.count()
    labels.last.click()
    assert page.input_value("#word") == page.text_content("text.chosen") == word
    page.click("#zoom-in")
    assert labels.count() > before


@pytest.mark.parametrize("kind", ["lsa", "lda"])
def test_markup_shows_as_text(show, cli, kind):
    texts = planted_text(60, topics=3).replace("t0w0", MARKUP).splitlines()
    write("a.tsv", "id\ttext\n" + "".join(f"{MARKUP}{at}\t<i>x</i> {text}\n" for at, text in enumerate(texts)))
    options = "--id-field", "id", "--tokenizer", "whitespace", "--max-doc-share", 1, "-o", "<b>&amp;"
    cli(f"train-{kind}", "a.tsv", *options, "--dim" if kind == "lsa" else "--topics", 3)
    page = show("<b>&amp;", "--corpus", "a.tsv", width=360)
    page.fill("#word", MARKUP)
    assert neighbours(page)
    assert page.title() == page.inner_text("h1") == "<b>&amp;"
    assert MARKUP in page.text_content("#topic-list")
    assert page.inner_text(".document bdi").startswith(MARKUP)
    assert page.inner_text(".document [dir]").startswith("<i>x</i>")
    page.fill("#word", "<b>unknown</b>")
    assert page.locator("img, b, i").count() == 0


@pytest.mark.parametrize(
    "command",
    [
        "train-glove --dim 1 --iterations 1",
        "train-lsa --dim 1",
        "train-lsa --matrix cooccurrence",
        "train-plsa --matrix cooccurrence --topics 2",
        "train-lda --topics 1 --no-index",
        "train-lda --topics 200 --iterations 5",
    ],
)
def test_the_smallest_and_oddest_models_show(show, cli, command):
    cli(*command.split(), write("tiny.txt", "cats purr\ndogs bark\ncats bark\n"), "-o", "model")
    page = show("model")
    assert page.inner_text("#settings")
    assert page.locator("#curve circle").count()
    assert not any(junk in page.inner_text("body") for junk in ("NaN", "undefined", "Infinity", "null"))


def test_a_words_topics_are_right_even_if_most_of_them_are_tiny(show, cli):
    texts = [f"{text} {'shared ' * (20 if 't0w0' in text else 1)}" for text in planted_text(600, 60, 10).splitlines()]
    cli("train-plsa", write("a.txt", "\n".join(texts)), "--topics", 200, "--iterations", 3, "--max-doc-share", 1)
    page, model = show("a.plsa"), embedtool.load("a.plsa")
    for row in range(0, len(model.words), 60):
        page.fill("#word", model.words[row])
        for text in page.locator("#answer > div:first-child .bar").all_inner_texts():
            exact = 100 * model.word_vectors[row, int(text.split(":")[0])]
            assert float(text.split()[-1].removesuffix("%")) == pytest.approx(exact, abs=1.2)
    assert page.locator("#answer > div:first-child .bar").count()


def test_a_stemmed_model_knows_whole_words_and_says_why_others_are_missing(show, cli):
    text = planted_text(1000).replace("t0w1 ", "policies ").replace("t1w1 ", "hoping ").replace("t2w1 ", "running ")
    text = text.replace("t3w1 ", "governs ").replace("t4w1 ", "governmental ")
    write("a.txt", text.replace("\n", " because everywhere\n"))
    cli("train-lda", "a.txt", "--stem", "english", "--topics", 5, "--iterations", 5, "--stopwords", "en")
    page = show("a.lda")
    answers = {
        "Policy": "“polici”",
        "hoped": "“hope”",
        "running": "“run”",
        "because": "stop words",
        "everywhere": "more than 50% of the documents, and it is one of them",
        "zebra": "fewer than 5 times",
    }
    for typed, answer in answers.items():
        page.fill("#word", typed)
        assert answer in page.inner_text("#answer")
    page.fill("#word", "government")
    assert "“govern”" in page.inner_text("#answer") and next(iter(neighbours(page))).startswith("t3")
    page.click(".chip")
    assert page.input_value("#word") == '"government"' and next(iter(neighbours(page))).startswith("t4")


def test_a_word_that_is_off_the_map_is_placed_by_its_neighbours(show, cli):
    cli("train-lsa", write("a.txt", planted_text(words=200)), "--dim", 5)
    word = embedtool.load("a.lsa").words[-1]
    page = show("a.lsa", link=f"#word={word}")
    assert page.text_content("text.chosen") == word
    assert f"that are: {word[:2]}" in page.inner_text("#word-map-note")


def test_a_right_to_left_row_shows_its_beginning(show, cli):
    cli(
        "train-lda",
        write("a.txt", planted_text().translate(str.maketrans("tw0123456789", "תואבגדהזחטיכ"))),
        "--topics",
        5,
    )
    cell = show("a.lda", width=360).locator("#topic-list td.text").first
    first_letter = """cell => {
        const range = new Range(); range.setStart(cell.firstChild, 0); range.setEnd(cell.firstChild, 1);
        return [range.getBoundingClientRect().x - cell.getBoundingClientRect().x, cell.clientWidth, cell.scrollWidth];
    }"""
    x, shown, whole = cell.evaluate(first_letter)
    assert shown / 2 < x < shown < whole
