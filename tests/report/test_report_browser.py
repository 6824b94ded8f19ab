import os
import shutil
from pathlib import Path

import pytest

import embedtool
from tests.support import planted_text, write

pytestmark = pytest.mark.browser
MARKUP = "</script><img/src=x><b>bold</b>&amp;"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "install Chromium, or name it in $CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which(program))


@pytest.fixture
def show(browser, cli):
    """Opens a model's report. Afterwards, checks that it logged nothing and asked for nothing but itself."""
    context, faults = browser.new_context(offline=True), []
    context.set_default_timeout(10_000)

    def open_report(*arguments, width=1280):
        address = Path(cli("report", *arguments).out.strip()).resolve().as_uri()
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        return page

    yield open_report
    context.close()
    assert not faults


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
        assert page.locator(".document [dir]").count() == 5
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
