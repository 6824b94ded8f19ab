from collections import Counter

import numpy as np
import pytest
import snowballstemmer

from embedtool.errors import EmbedtoolError
from embedtool.settings.tokens import Filters, Tokens
from embedtool.text import languages
from embedtool.text.stopwords import mark_numbers_and_letters, mark_stop_words, stop_list
from embedtool.text.tokenizer import Tokenizer
from tests.support import write

ENGLISH = "the war was over and a man had to die for it but they did not know what he would do with his hat"
GERMAN = "der Hund und die Katze sind nicht im Haus weil sie auf dem Dach sitzen und es ist auch sehr warm"


def stopped(vocabulary, choice, *, phrases=False, **options):
    marks = mark_stop_words(vocabulary.split(), stop_list(choice), Tokenizer(Tokens(**options)), phrases=phrases)
    return " ".join(np.array(vocabulary.split())[marks])


def listing(content):
    return str(write("stop.txt", content))


@pytest.mark.parametrize(
    ("choice", "function_words", "content_words"),
    [
        ("en", "the don't e.g", "computer world research system fire"),
        ("de", "der dass z.b", "menschen recht zeit jahr"),
        ("French", "les qu lorsqu", "état force valeur"),
        ("ru", "это который", "война россия мир"),
        ("ar", "في التي", "قوة عين"),
        ("zh", "的一 我们 在北", "北京 目的 和平 人"),
    ],
)
def test_a_language_stops_its_function_words_only(choice, function_words, content_words):
    assert stopped(f"{function_words} {content_words}", choice) == function_words


def test_every_language_of_the_stemmer_has_a_list():
    assert not [name for name in snowballstemmer.algorithms() if not languages.code_of(name) and "porter" not in name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [(ENGLISH, ["en"]), (GERMAN, ["de"]), (f"{GERMAN} " * 9 + ENGLISH, ["de", "en"]), ("war die man cat", [])],
)
def test_languages_are_told_from_the_counts(text, expected):
    counts = Counter(text.split())
    assert languages.detect(list(counts), np.array(list(counts.values()))) == expected


def test_stop_words_go_through_the_tokenizer():
    assert stopped("The Café cat", listing("the\ncafe\u0301"), keep_case=True) == "The Café"
    assert stopped("veri cat", listing("very"), stem="english") == "veri"
    assert stopped("of_the the_hague", "en", phrases=True) == "of_the"
    assert stopped("为什 什么 北京", listing("为什么")) == "为什 什么"


@pytest.mark.parametrize("content", ["the\nnew york\ne-mail\n", "the, new york; e-mail", "new york,\nthe,\n"])
def test_a_phrase_stops_none_of_its_words(content):
    assert stopped("the new york mail new_york", listing(content), phrases=True) == "the new_york"


@pytest.mark.parametrize("content", ["the new york", "the new\nyork of\n", "a b c d e f the\ng h i j new york\nk\n"])
def test_spaces_separate_words_in_a_file_that_is_laid_out_so(content):
    assert stopped("the new york cat", listing(content)) == "the new york"


def test_a_stop_file():
    name = listing("\ufeff# my list\r\n#more of it\r\n\r\nthe, a;an # articles\r\ni | a pronoun\r\n#ad #spam\r\n,")
    assert stop_list(name).entries == ("the", "a", "an", "i", "#ad", "#spam", ",")
    with pytest.raises(EmbedtoolError, match="did you mean english"):
        stop_list("englsh")


def test_stop_lists_can_be_joined_and_all_are_recorded():
    write("lists/mine.txt", "cat")
    write("lists/yours.txt", "eel")
    write("a,b.txt", "dog")
    assert stop_list(choice := "lists/mine.txt,de,lists/yours.txt,auto") == (("cat", "eel"), ("de",), True)
    assert Filters(stopwords=choice).recorded()["stopwords"] == "mine.txt,de,yours.txt,auto"
    assert stop_list("a,b.txt").entries == ("dog",)


def test_numbers_and_lone_letters():
    assert mark_numbers_and_letters(["7", "2024", "3.5", "1,000", "٣", "x", "я", "の"]).all()
    assert not mark_numbers_and_letters(["c++", "c#", "mp3", "3d", "u.s", "水", "물", "माँ", "", "😀"]).any()
