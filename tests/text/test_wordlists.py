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
