import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.settings.reading import Reading
from embedtool.text import fields, parts
from embedtool.text.in_memory import from_texts
from tests.support import write
from tests.text.reading import read


def cut(text, **options):
    return [text for _, text in read(from_texts([text]), **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a bb cc dd. ee ff gg hh", ["a bb cc dd.", "ee ff gg hh"]),
        ('a bb "cc?" dd ee ff gg', ['a bb "cc?"', "dd ee ff gg"]),
        ("aa. bb cc dd ee ff gg", ["aa. bb cc dd ee ff", "gg"]),
        ("a b Mr. U.S. e f g", ["a b Mr. U.S. e f", "g"]),
        ("a b heading\n\nd e f g", ["a b heading", "d e f g"]),
        ("一，二，三。四，五，六，七", ["一，二，三。", "四，五，六，七"]),
    ],
)
def test_a_part_ends_at_a_sentence_if_that_leaves_half_of_it(text, expected):
    assert cut(text, split_every=6) == expected


@given(
    st.lists(st.sampled_from(["word", "end.", "why?", "Mr.", "\n", "\n\n", "\u3000"])), st.integers(1, 9), st.booleans()
)
def test_parts_keep_every_word_and_stay_within_their_length(words, length, at_paragraphs):
    found = cut(" ".join(words), split_every=length, document="paragraph" if at_paragraphs else None)
    sizes = [len(part.split()) for part in found]
    assert " ".join(found).split() == " ".join(words).split() and max(sizes) <= length
    assert at_paragraphs or all(2 * size >= length for size in sizes[:-1])


def test_paragraphs_inside_records():
    long = "word " * 40
    texts = ["\n\na\r\nb\r\n \r\nc d e\n\n", "one\nparagraph", f"{long}\nshort", ""]
    write("a.jsonl", "\n".join(json.dumps({"id": f"r{at}", "text": text}) for at, text in enumerate(texts)))
    assert read("a.jsonl", id_field="id", document="paragraph") == [
        ("r0#1", "a b"),
        ("r0#2", "c d e"),
        ("r1", "one paragraph"),
        ("r2#1", long.strip()),
        ("r2#2", "short"),
        ("r3", ""),
    ]
    both = read("a.jsonl", id_field="id", document="paragraph", split_every=2)
    assert both[:3] == [("r0#1", "a b"), ("r0#2", "c d"), ("r0#3", "e")]
    assert {parts.source_id(name) for name, _ in both} == {"r0", "r1", "r2", "r3"}


def test_a_page_is_cleaned_before_it_is_cut():
    write("a.html", "one<p>two\nthree")
    found = read("a.html", document="paragraph", clean=lambda text: text.replace(b"<p>", b"\r\r"))
    assert found == [("a.html#1", "one"), ("a.html#2", "two three")]


def test_text_is_split_as_the_model_records():
    assert fields.split_as_in_training(Reading(), {"split_every": 6}) == Reading(split_every=6, split_at="word")
    trained = {"split_every": 6, "split_at": "sentence", "document": "paragraph"}
    assert fields.split_as_in_training(Reading.of({"split_every": 9}), trained) == Reading(
        split_every=9, document="paragraph"
    )
    assert cut("aa bb. cc dd", split_every=3, split_at="word") == ["aa bb. cc", "dd"]
