import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError
from embedtool.evaluation.judgements import read_collection, read_queries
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
        ",similarity,word1,word2\n0,1.5,old,new\n1,9,nan,null\n2,7.25,sun,Moon\n3,,,\n",
        "relation,word2,word1,score\nx,new,old,1.5\ny,null,nan,9\nz,Moon,sun,7.25\n",
        '"word1" "word2" "sim"\n"1" "old" "new" 1.5\n"2" "nan" "null" 9\n"3" "sun" "Moon" 7.25\n',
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
        "relevance;doc_id;query_id\n1;12;1\n0;13;1\n2;7;3\n1;7;3\n",
        '{"query-id": 1, "corpus-id": "12", "score": 1}\n{"query-id": 3, "corpus-id": "7", "score": 1}\n',
    ],
)
def test_qrels_are_read_in_each_form(tmp_path, text):
    found = read_collection(write(tmp_path / "q", "one\n\nthree\n"), write(tmp_path / "r", text), "utf-8")
    assert found.queries == {"1": "one", "3": "three"}
    assert [judgement[1:3] for judgement in found.relevant] == [("1", "12"), ("3", "7")]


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


def test_analogies_go_by_their_header(tmp_path):
    questions = read_questions(write(tmp_path / "q", "row,target,type,word1,word2,word3\n0,d,verbs,a,b,c\n"), "utf-8")
    assert questions[1:] == ([list("abcd")], ["verbs"])


def test_grades_are_kept(tmp_path):
    found = read_collection(write(tmp_path / "q", "one\n"), write(tmp_path / "r", "1 a 1\n1 b 3\n1 a 2\n"), "utf-8")
    assert [judgement[2:] for judgement in found.relevant] == [("a", 2), ("b", 3)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.jsonl", '{"_id": "2", "text": "dog, wolf", "metadata": {}}\n{"_id": "1", "text": "cat"}\n'),
        ("q.txt", '[{"id": 2, "query": "dog, wolf"},\n {"id": 1, "query": "cat"}]'),
        ("q.csv", 'Pets,\ntext,id\n"dog, wolf",2\n,\ncat,1\n'),
        ("q.txt", "qid;query\n2;dog, wolf\n1;cat\n"),
        ("q.csv", "2,dog, wolf\n1,cat\n"),
        ("q.txt", "# pets\n#more\n002\tdog, wolf\n\n1\tcat\n"),
        ("q.txt", "id\ttext\n2\tdog, wolf\n1\tcat\n"),
        ("q.txt", "2. dog, wolf\n1. cat\n"),
    ],
)
def test_queries_keep_their_ids_in_each_form(tmp_path, name, text):
    assert list(read_queries(write(tmp_path / name, text), "utf-8").items()) == [("2", "dog, wolf"), ("1", "cat")]


def test_queries_without_ids_go_by_their_lines(tmp_path):
    found = read_queries(write(tmp_path / "q", "2008 election\n\n#cats\n1984 novel\n"), "utf-8")
    assert found == {"1": "2008 election", "3": "#cats", "4": "1984 novel"}


@pytest.mark.parametrize(
    ("queries", "qrels", "message"),
    [
        ("# pets\ncat\ndog\n", "2 d 1\n", "q, line 1 is a comment"),
        ("1\tcat\n2\tdog\neel\n", "1 d 1\n", "q, line 3 is not an id and a query"),
        ("1\tcat\n1\tdog\n", "1 d 1\n", "q, line 2: an earlier query"),
        ('{"key": 1, "text": "cat"}', "1 d 1\n", "has the fields key, text"),
        ("<top>\n<num> 1\n", "1 d 1\n", "tagged topics"),
        ("cat\n", "1\td\t1\n#N/A\te\t1\n", "r, line 2: #N/A is a spreadsheet's error"),
        ("cat\n", "1;d;1\n1;#BEZUG!;1\n", "r, line 2: #BEZUG!"),
        ("cat\n", "1 d #DIV/0!\n1 e 1\n", "r, line 1: #DIV/0!"),
    ],
)
def test_unclear_queries_and_qrels_are_refused(tmp_path, queries, qrels, message):
    with pytest.raises(EmbedtoolError, match=message):
        read_collection(write(tmp_path / "q", queries), write(tmp_path / "r", qrels), "utf-8")
