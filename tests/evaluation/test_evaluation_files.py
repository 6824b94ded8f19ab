import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError
from embedtool.evaluation.retrieval import read_collection
from embedtool.evaluation.testsets import read_pairs, read_questions
from tests.support import write

PAIRS = [["old", "new"], ["nan", "null"], ["sun", "Moon"]], [1.5, 9.0, 7.25]


@pytest.mark.parametrize(
    "text",
    [
        "old\tnew\t1.5\nnan\tnull\t9\nsun\tMoon\t7.25",
        "\ufeff# by people\r\n# Word 1\tWord 2\tMean\r\nold\tnew\t1.5\r\n\r\nnan\tnull\t9\r\nsun Moon 7.25\r\n",
        'Ratings\n,,\nWord 1,Word 2,Human (mean)\n"old", "new",1.5\nnan,null,9,\nsun,Moon,"7,25"\n,,\n',
        "Wort1;Wort2;Wert\nold;new;1,5\nnan;null;9\nsun;Moon;7,25\n",
        "old-j  new-j 1,5\nnan-n null-v 9\nsun-n Moon-n 7,25\n",
        "word1\tword2\tPOS\tSimLex999\tconc\nold\tnew\tA\t1.5\t2\nnan\tnull\tA\t9\t3\nsun\tMoon\tN\t7.25\t4\n",
        "t\told\tnew\t1.5\nt\tnan\tnull\t9\ns\tsun\tMoon\t7.25\n",
        ",word1,word2,count,similarity\n0,old,new,3,1.5\n1,nan,null,4,9\n2,sun,Moon,5,7.25\n",
        "old\tnew\t1.5\t1\t2\nnan\tnull\t9\t9\nsun\tMoon\t7.25\t7\t7\t8\n",
    ],
)
def test_pairs_are_read_in_each_published_form(tmp_path, text):
    assert read_pairs(write(tmp_path / "pairs", text), "utf-8")[1:] == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a b 1\nc d 2\ne f\n", "line 3 is not two words and a rating"),
        ("a\tb\t1\nc\td\tnan\n", "line 2"),
        ("sun\tmoon\tn/a\nc\td\t1\n", "line 1 .* put # before it"),
        ("Word 1,Word 2,Mean\nsun,moon,\nc,d,1\n", "line 2"),
        ("a,b,score\nc,d,7,25\ne,f,3\n", "line 2 has more fields than the header"),
        ("just some prose here\nand more of it\n", "line 1"),
        (b"caf\xe9 tea 1\n", "line 1"),
    ],
)
def test_bad_pairs_are_refused_by_line(tmp_path, text, message):
    with pytest.raises(EmbedtoolError, match=message):
        read_pairs(write(tmp_path / "pairs", text), "utf-8")


def test_analogies_keep_their_sections(tmp_path):
    text = "a b c d\r\n: capital cities of old\r\n\r\nE\tF\tG\tH\r\n:verbs\r\ni j k l"
    questions = read_questions(write(tmp_path / "questions", text), "utf-8")
    assert questions.words == [list("abcd"), list("EFGH"), list("ijkl")]
    assert questions.sections == ["", "capital cities of old", "verbs"]
    with pytest.raises(EmbedtoolError, match="line 2 is not an analogy"):
        read_questions(write(tmp_path / "questions", ": one\na b c\n"), "utf-8")


@pytest.mark.parametrize(
    "text",
    [
        "1\t12\t1\n1\t13\t0\n3\t7\t2\n3\t8\t-1\n",
        "1 0 12 1\n1 0 13 0\n003  Q0  7  2\n",
        "query-id,corpus-id,score\r\n1,12,1\r\n3,7,1\r\n",
        "query doc\n1 12\n3 7\n",
    ],
)
def test_qrels_are_read_in_each_form(tmp_path, text):
    found = read_collection(write(tmp_path / "q", "one\n\nthree\n"), write(tmp_path / "r", text), "utf-8")
    assert found.queries == {"1": "one", "3": "three"}
    assert [judgement[1:] for judgement in found.relevant] == [("1", "12"), ("3", "7")]


def test_queries_may_carry_their_own_ids(tmp_path):
    queries = write(tmp_path / "q", "2\tfirst one\n1\tsecond one\n")
    assert read_collection(queries, write(tmp_path / "r", "1 0 d 1\n"), "utf-8").queries == {"1": "second one"}
    with pytest.raises(EmbedtoolError, match=r"line 2: .* has no query 9"):
        read_collection(queries, write(tmp_path / "r", "1 0 d 1\n9 0 d 1\n"), "utf-8")


@given(st.lists(st.sampled_from([*'ab10.,;:#" \t\n\n|-', "1e9", "\u00a0", "\x0c"]), max_size=30).map("".join))
def test_any_text_is_read_or_refused_with_its_name(tmp_path, text):
    path = write(tmp_path / "file", text)
    readers = read_pairs, read_questions, lambda path, encoding: read_collection(path, path, encoding)
    for reader in readers:
        try:
            assert reader(path, "utf-8")[1]
        except EmbedtoolError as error:
            assert str(path) in str(error)
