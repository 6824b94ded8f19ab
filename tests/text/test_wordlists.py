import pytest

from embedtool.errors import EmbedtoolError
from embedtool.settings.tokens import Tokens
from embedtool.text.stopwords import mark_stop_words, stop_list
from embedtool.text.tokenizer import Tokenizer
from embedtool.text.wordlist import read_lines, read_vocabulary
from tests.support import write


def stopped(vocabulary, listed, *, phrases=False, **options):
    marks = mark_stop_words(vocabulary, listed, Tokenizer(Tokens(**options)), phrases=phrases)
    return [word for word, mark in zip(vocabulary, marks, strict=True) if mark]


def test_the_english_list_keeps_content_words():
    vocabulary = ["computer", "the", "world", "research", "don't", "system", "fire"]
    assert stopped(vocabulary, stop_list("en")) == ["the", "don't"]


def test_stop_words_go_through_the_tokenizer():
    assert stopped(["The", "Café", "cat"], ["the", "cafe\u0301"], keep_case=True) == ["The", "Café"]
    assert stopped(["veri", "cat"], ["very"], stem="english") == ["veri"]
    assert stopped(["of_the", "the_hague"], ["of", "the"], phrases=True) == ["of_the"]


def test_a_stop_file():
    write("stop.txt", "\ufeff# my list\r\n#more of it\r\n\r\nthe, a;an # articles\r\ni | a pronoun\r\n#ad #spam\r\n,")
    assert stop_list("stop.txt") == ["the", "a", "an", "i", "#ad", "#spam", ","]
    with pytest.raises(EmbedtoolError, match="takes en, none or a file"):
        stop_list("english")


def test_stop_lists_can_be_joined():
    write("mine.txt", "cat")
    write("a,b.txt", "dog")
    assert stop_list("mine.txt,en") == ["cat", *stop_list("en")]
    assert stop_list("a,b.txt") == ["dog"]


def test_lines_keep_their_numbers():
    assert read_lines(write("q.txt", "\ufeffa\r\n\rb\u2028c")) == ["a", "", "b\u2028c"]
    assert read_lines(write("q.txt", "")) == []
    with pytest.raises(EmbedtoolError, match=r"q.txt, line 2 .*--encoding"):
        read_lines(write("q.txt", b"a\n\xe9"), "utf-8")


def test_vocabularies():
    assert read_vocabulary(write("v.txt", "\ufeffb \r\na\r\n\r\n")) == (["b", "a"], None)
    assert read_vocabulary(write("v.txt", "b 7\na 2\n")) == (["b", "a"], [7, 2])


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "0 words"), ("a\nb\na\n", "line 3: a is on line 1"), ("a\n\nb", "line 2: it is blank")],
)
def test_bad_vocabularies(content, message):
    with pytest.raises(EmbedtoolError, match=message):
        read_vocabulary(write("v.txt", content))
