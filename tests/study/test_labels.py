import pytest

from embedtool.errors import EmbedtoolError
from embedtool.study.labels import read_labels
from tests.support import write


@pytest.mark.parametrize(
    "text",
    [
        "0 war, peace\n2\t9/11\n",
        "# mine\n0: war, peace\n\n1\n2. 9/11",
        '\ufefftopic,label\r\n0,"war, peace"\r\n1,\r\n2,9/11\r\n,\r\n',
        '"topic";"name"\n"0";"war, peace"\n"2";"9/11"\n',
        "topic_0,war, peace\nTopic 2 = 9/11\n",
        "topic\tshare\twords\tlabel\n0\t.5\ta b\twar, peace\n1\t.3\tc d\t\n2\t.2\te f\t9/11\n",
    ],
)
def test_labels_are_read_as_people_save_them(tmp_path, text):
    assert read_labels(write(tmp_path / "labels", text), 3) == {0: "war, peace", 2: "9/11"}


@pytest.mark.parametrize(
    "text, message",
    [
        ("0 a\n3 b\n", "line 2: there is no topic 3"),
        ("0 a\n\n0 b\n", "line 3: topic 0 already"),
        ("war\npeace\n", "line 2: it is not"),
        ("topic\tshare\twords\n0\t.5\ta b\n", "line 1: no column"),
        ("", "names no topic"),
    ],
)
def test_bad_labels_are_refused(tmp_path, text, message):
    with pytest.raises(EmbedtoolError, match=message):
        read_labels(write(tmp_path / "labels", text), 3)
