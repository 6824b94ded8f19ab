import csv
import io
import json
from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError
from embedtool.text import records
from tests.support import write
from tests.text.reading import read

FIELDS = {"text_field": "text", "id_field": "id"}
TEXTS = st.lists(st.text('ab é,;\t\n"\\\u2028', max_size=12), max_size=30)


def numbered(texts):
    return [(f"d{number}", " ".join(text.split())) for number, text in enumerate(texts)]


@given(
    TEXTS, st.sampled_from(",;\t"), st.sampled_from(["\n", "\r\n"]), st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
)
def test_whatever_csv_writes_is_read_back(texts, delimiter, line_end, quoting):
    content = io.StringIO()
    writer = csv.writer(content, delimiter=delimiter, lineterminator=line_end, quoting=quoting)
    writer.writerows([("id", "text", "note"), *((f"d{number}", text, "") for number, text in enumerate(texts))])
    with patch.object(records, "_BLOCK", 9):
        assert read(write("a.csv", content.getvalue()), size=20, **FIELDS) == numbered(texts)


@given(TEXTS, st.booleans())
def test_whatever_json_writes_is_read_back(texts, escaped):
    objects = (json.dumps({"text": text, "id": f"d{at}"}, ensure_ascii=escaped) for at, text in enumerate(texts))
    with patch.object(records, "_BLOCK", 9):
        assert read(write("a.jsonl", "\n".join(objects)), size=20, **FIELDS) == numbered(texts)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.CSV", '\ufeffid,text\r\n1,"a, b"\r\n2,c'),
        ("a.csv", 'Text\nid,text\n1,"a, b"\n2,c\n'),
        ("a.csv", "sep=;\nid;text\n1;a, b\n2;c\n"),
        ("a.csv", 'Survey,,\n,,\nid,text,\n1,"a, b",\n,,\n\n2,c,\n'),
        ("a.csv", ' ID , Text \n1, "a, b"\n2, c\n'),
        ("a.csv", 'id,text\r1,"a,\rb"\rid,text\r2,c\r'),
        ("a.txt", "id\ttext\n1\ta, b\n2\tc\n"),
        ("a", '\n{"id": 1, "text": "a, b"}\r\n\n\ufeff{"text": "c", "id": "2", "more": [{}]}'),
    ],
)
def test_ordinary_spellings(name, content):
    assert read(write(name, content), **FIELDS) == [("1", "a, b"), ("2", "c")]


def test_without_an_id_field_an_id_is_the_first_line_of_the_record():
    assert read(write("a.csv", 'text\n"a\nb"\n""\ntext\n')) == [
        ("a.csv:2", "a b"),
        ("a.csv:4", ""),
        ("a.csv:5", "text"),
    ]
    assert read(write("a.jsonl", '\n{"text": null}\n{"text": 1.10}')) == [("a.jsonl:2", ""), ("a.jsonl:3", "1.10")]


def test_a_single_column_may_hold_bare_commas():
    assert read(write("a.csv", 'text\na, b\n"c; d"\n'), text_field="text") == [("a.csv:2", "a, b"), ("a.csv:3", "c; d")]


def test_quotes_are_text_in_plain_tsv():
    assert read(write("a.tsv", 'id\ttext\n1\t"a" b\n'), input_format="plain-tsv", **FIELDS) == [("1", '"a" b')]


def test_a_long_field():
    text = " ".join(["word"] * 300_000)
    assert read(write("a.csv", f"id,text\n1,a\n2,{text}\n3,b\n"), **FIELDS) == [("1", "a"), ("2", text), ("3", "b")]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "id,title,body\n1,a,b\n", {}, "--text-field: id, title, body"),
        ("a.jsonl", '{"id": 1, "body": "a"}', {}, "--text-field: id, body"),
        ("a.csv", "id,kind,body\n1,image,a\n2,text,b\n3,text,c\n", FIELDS, "no field named text.*id, kind, body"),
        ("a.csv", "id,text,text\n1,a,b\n", FIELDS, "2 fields named text"),
        ("a.csv", "there is no header here\nnor here\n", {}, "line 1 looks like text.*--input-format text"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,c,d\n', FIELDS, "a.csv, line 4: .*3 fields.*--on-error"),
        ("a.csv", 'id,text\n1,a\n2,"b\n3,c\n', FIELDS, "a.csv, line 3: a quoted field"),
        ("a.csv", b"id,text\n1,a\n2,caf\xe9\n", FIELDS, "a.csv, line 3 .*--encoding"),
        ("a.csv", "text\na\n", {"document": "file"}, "--document file cannot apply"),
        ("a.tsv", 'id\ttext\n1\t"a" b\n', FIELDS, "line 2: .*plain-tsv"),
        ("a.json", '[{"text": "a"}]', {}, "JSON array"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', {}, "a.jsonl, line 2: "),
        ("a.jsonl", '{"text": "a"}{"text": "b"}', {}, "line 1: .*not a single"),
        ("a.jsonl", '{"text": "a"}\n{"body": "b"}', {}, "line 2: .*no field text"),
        ("a.jsonl", '{"text": ["a"]}', {}, "line 1: .*not a string"),
        ("a.jsonl", '{"text": ' + "[" * 9999, {}, "line 1: .*too deep"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_unclear_is_refused_with_its_cause(name, content, options, message):
    with pytest.raises(EmbedtoolError, match=message):
        read(write(name, content), **options)


def test_a_record_over_the_limit(monkeypatch):
    monkeypatch.setattr(records, "MAX_RECORD_CHARACTERS", 50)
    with pytest.raises(EmbedtoolError, match=r"line 2: a record is over the limit"):
        read(write("a.csv", "text\n" + "a " * 50))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", 'id,text\n0\n1,a\n2,"b\n3,c\n'), ("a.jsonl", '{"id": 0}\n{"id": 1, "text": "a"}\n7\n{"id"\n')],
)
def test_skipping_counts_malformed_records(name, content):
    skipped = Counter()
    assert read(write(name, content), on_error="skip", skipped=skipped, **FIELDS) == [("1", "a")]
    assert skipped == {"malformed records": 3}
