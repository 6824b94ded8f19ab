"""A report as a reader uses it: by links, the keyboard and a phone, and on paper or in saved files."""

import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import write

pytestmark = pytest.mark.browser
NAME, GROUP = '=<b>1</b>, "so" & more', "@<img/src=x>"


@pytest.fixture
def study(show, speeches):
    """Opens the report of the speeches, in which a topic and a party have names that could be taken for code."""
    write("names.txt", f"1\t{NAME}\n")
    write("m.csv", (speeches / "speeches.csv").read_text().replace("right", GROUP))
    options = "--labels", "names.txt", "--metadata", "m.csv", "--by", "party", "--by", "year"
    return lambda **view: show(speeches / "speeches.lda", *options, **view)


def choices(page, topic, word):
    """Waits until the page shows them."""
    page.locator("#topic-title").filter(has_text=f"Topic {topic}:").wait_for()
    page.wait_for_function("word => document.getElementById('word').value === word", arg=word)
    return page.locator("#answer .bar").count()


def test_back_undoes_each_choice_and_a_spell_of_typing_as_one(study):
    page = study()
    page.click('.bubble[data-topic="2"]')
    page.locator("#word").press_sequentially("t1w12")
    page.select_option("select", "1")
    assert page.url.endswith("#word=t1w12&topic=1")
    page.go_back()
    assert choices(page, 2, "t1w12")
    page.go_back()
    assert not choices(page, 2, "")
    page.go_back()
    assert not choices(page, 0, "")


def test_a_link_opens_on_its_choice_and_a_bad_one_does_no_harm(study):
    page = study(link="#word=t2w3&topic=2", width=360)
    assert choices(page, 2, "t2w3")
    assert 0 <= page.locator("#topic-title").bounding_box()["y"] < 900
    page = study(link="#topic=99&word=%3Cb%3E%&constructor")
    assert not choices(page, 0, "<b>%")


def test_every_figure_and_table_saves_and_names_stay_text(study, cli, speeches):
    page, saved = study(link="#topic=1&word=t0w0"), {}
    for button in page.locator(".save:visible").all():
        page.wait_for_timeout(200)  # Chromium drops a download after ten within a second
        with page.expect_download() as download:
            button.click()
        saved[download.value.suggested_filename] = Path(download.value.path()).read_text("utf-8")
    figures = [ElementTree.fromstring(text) for name, text in saved.items() if name.endswith(".svg")]
    assert len(figures) == page.locator("svg").count() == 7
    assert all(text.get("fill") for figure in figures for text in figure[2].iterfind(".//{*}text"))
    assert any(GROUP in "".join(figure.itertext()) and NAME in "".join(figure.itertext()) for figure in figures)
    assert not page.locator(".card:visible:has(table, dl)").filter(has_not_text="CSV").count()

    rows = list(csv.DictReader(io.StringIO(saved["speeches-lda-Topics-by-party.csv"])))
    exact = cli("prevalence", speeches / "speeches.lda", "--metadata", "m.csv", "--by", "party").table
    assert list(rows[0]) == list(exact[0]) and (rows[2]["label"], rows[2]["group"]) == ("'" + NAME, "'" + GROUP)
    assert [float(row["difference"]) for row in rows] == pytest.approx(
        [float(row["difference"]) for row in exact], 1e-3
    )
    assert NAME in page.inner_text("#topic-list") and GROUP in page.inner_text(".groups")
    assert not page.locator("b, img").count()


def test_every_row_is_printed_after_a_scroll_and_a_filter(show, cli, planted):
    from pypdf import PdfReader

    cli("train-lda", planted / "planted.counts", "--topics", 40, "--iterations", 5, "-o", "m")
    page = show("m", "--labels", write("names.txt", "".join(f"{at} name{at}x\n" for at in range(40))))
    page.fill("#filter", "name1")
    page.evaluate("document.querySelector('.list').scrollTop = 60")
    page.emulate_media(media="print")
    header, *rows = (row.bounding_box() for row in page.locator("#topic-list :is(th:first-child, tbody tr)").all())
    assert len(rows) == 40 and rows[0]["y"] >= header["y"] + header["height"] - 1
    printed = " ".join(sheet.extract_text() for sheet in PdfReader(io.BytesIO(page.pdf())).pages)
    assert all(f"name{at}x t" in " ".join(printed.split()) for at in range(40))


def test_the_keyboard_reaches_everything_and_never_loses_its_place(study):
    page = study()

    def press(*keys):
        """Where the focus is afterwards: the nearest part of the page that has an id."""
        for key in keys:
            page.keyboard.press(key)
        return page.evaluate("document.activeElement.closest('[id]')?.id")

    assert press("Tab", "Tab") == "word"
    page.keyboard.type("t0w1")
    assert press("Tab", "Tab", "Tab", "ArrowDown", "Enter") == "answer"
    assert page.input_value("#word") != "t0w1"
    assert press("Tab", "Enter") == "topic"
    page.focus("#filter")
    assert press("Tab", "Tab", "Enter") == "topic-list"
    assert page.locator("#topic-list td:first-child").all_inner_texts() == ["2", "1", "0"]
    assert press("Tab", "Home", "ArrowDown", "Enter") == "topic-list"
    assert NAME in page.inner_text("#topic-title")
    assert press("Tab") == "topic-card"


def test_columns_sort_both_ways(study):
    page = study()
    for descending in True, False, True:
        page.click("#topic-list th:has-text('Share') button")
        shares = [float(text[:-1]) for text in page.locator("#topic-list td:nth-child(3)").all_inner_texts()]
        assert shares == sorted(shares, reverse=descending)


def test_on_a_phone_topics_are_filtered_and_a_document_is_chosen(study):
    page = study(width=320)
    page.fill("#filter", "MORE")
    assert page.locator("#topic-list tbody tr:visible").count() == 1
    page.click("#topic-list tbody tr:visible")
    assert NAME in page.inner_text(".shares .card:last-child h3")
    dot = page.locator(".dot").last
    first = page.inner_text("#document h3")
    dot.click(force=True)
    assert page.inner_text("#document h3") == page.text_content(".dot.picked") != first
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
