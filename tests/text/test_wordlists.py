import pytest

from embedtool.errors import EmbedtoolError
from embedtool.text.wordlist import read_lines, read_vocabulary
from tests.support import write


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


@pytest.mark.parametrize(
    ("content", "counts"),
    [
        ("9\n1\tapple\t4\n2\tnew york\t1\n0\tzebra\t2\n", None),
        ("apple\t1\nzebra\t0\nnew york\t2\n", None),
        ("2\tapple\n1\tzebra\n3\tnew york\n", None),
        ("word,count\nzebra,3\napple,2\nnew york,1\n", [3, 2, 1]),
        ("Words,,\ncount,word,note\n3.0,zebra,x\n,,\n2,apple,\n1,new york,\n", [3, 2, 1]),
        (",word,id\n0,apple,1\n1,zebra,0\n2,new york,2\n", None),
        ('"","x"\n"1","zebra"\n"2","apple"\n"3","new york"\n', None),
        ('"x"\n"1" "zebra"\n"2" "apple"\n"3" "new york"\n', None),
        ('"zebra"\n"apple"\n"new york"\n', None),
    ],
)
def test_a_vocabulary_goes_by_its_ids_and_loses_its_quotes(content, counts):
    assert read_vocabulary(write("v.txt", content)) == (["zebra", "apple", "new york"], counts)


def test_words_may_look_like_syntax():
    assert read_vocabulary(write("v.txt", '" 9\n, 8\n1,000 7\n3 2\n')) == (['"', ",", "1,000", "3"], [9, 8, 7, 2])
    assert read_vocabulary(write("v.txt", '"a"\nwindows 10\n')) == (['"a"', "windows 10"], None)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 3\nb n/a\nc 1\n", "line 2 does not fit"),
        ("3\n0\ta\t1\n5\tb\t1\n", "without a gap"),
        ("a\t0.5\nb\t0.2\n", "line 1 does not fit"),
        ('{"a": 0, "b": 1}', "is JSON"),
    ],
)
def test_columns_are_never_taken_for_words(content, message):
    with pytest.raises(EmbedtoolError, match=message):
        read_vocabulary(write("v.txt", content))
