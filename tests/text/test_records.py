import csv
import io
import json
import sys
from collections import Counter
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError
from embedtool.settings.reading import Reading
from embedtool.text import decoding, fields, reader
from embedtool.text.inputs import Source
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
    with patch.object(decoding, "_CHUNK", 9):
        assert read(write("a.csv", content.getvalue()), size=20, quotes="enclose", **FIELDS) == numbered(texts)


@given(TEXTS, st.booleans())
def test_whatever_json_writes_is_read_back(texts, escaped):
    objects = (json.dumps({"text": text, "id": f"d{at}"}, ensure_ascii=escaped) for at, text in enumerate(texts))
    with patch.object(decoding, "_CHUNK", 9):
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
        ("a.tsv", 'id\ttext\n1\t"a" b\n', FIELDS, "line 2: .*--quotes text"),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', {}, "a.json, line 2: record 3 is cut short"),
        ("a.json", '[{"text": "a"},\n{"text" "b"}]', {"on_error": "skip"}, "line 2: record 2 .*not JSON"),
        ("a.json", '[{"text": "a"}, 7]', {}, "record 2: this is not a JSON object"),
        ("a.jsonl", '{"doc": {"body": "a"}}', {"text_field": "doc.text"}, "no field named doc.text.*doc.body"),
        ("a.jsonl", '{"text": "a"}', {"no_header": True}, "--no-header cannot apply"),
        ("a.tsv", "a b\tc\n", {"text_field": 1}, "only with --no-header"),
        ("a.txt", '{"id": 1, "text": "a"}', {}, "--text-field: id, text"),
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
    monkeypatch.setattr(decoding, "MAX_RECORD_CHARACTERS", 50)
    monkeypatch.setattr(decoding, "_CHUNK", 9)
    with pytest.raises(EmbedtoolError, match=r"line 2: it is over the limit"):
        read(write("a.csv", "text\n" + "a " * 50))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", 'id,text\n0\n1,a\n2,"b\n3,c,d\n'), ("a.jsonl", '{"id": 0}\n{"id": 1, "text": "a"}\n7\n{"id"\n')],
)
def test_skipping_counts_malformed_records(name, content):
    skipped = Counter()
    assert read(write(name, content), on_error="skip", skipped=skipped, **FIELDS) == [("1", "a")]
    assert skipped == {"malformed records": 3}


@given(TEXTS, st.sampled_from([None, 0, 2]), st.integers(12, 60))
def test_an_array_is_read_however_it_is_laid_out(texts, indent, chunk):
    write(
        "a.json", json.dumps([{"doc": {"text": text}, "id": f"d{at}"} for at, text in enumerate(texts)], indent=indent)
    )
    with patch.object(decoding, "_CHUNK", chunk):
        assert read("a.json", text_field="doc.text", id_field="id") == numbered(texts)


def test_objects_spread_over_lines_go_by_their_numbers():
    assert read(write("a.json", '{\n "text": "a"\n}\n{\n "text": "b"\n}')) == [("a.json:1", "a"), ("a.json:2", "b")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "abstract,title\ncat dog,zebra\neel,\n"),
        ("a.jsonl", '{"abstract": "cat dog", "title": "zebra"}\n{"abstract": "eel"}'),
    ],
)
def test_several_text_fields_are_joined_in_the_order_given(name, content):
    assert [text for _, text in read(write(name, content), text_field=["title", "abstract"])] == [
        "zebra cat dog",
        "eel",
    ]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_table_without_a_header(delimiter):
    write("a.csv", "cat dog|x\neel|y\ncat dog|x\n".replace("|", delimiter))
    assert read("a.csv", no_header=True, text_field=1, id_field="2") == [
        ("x", "cat dog"),
        ("y", "eel"),
        ("x", "cat dog"),
    ]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "content",
    [
        'id|text\n1|"Hello he said\n2|second row\n3|the screen is 5"\n4|last\n',
        'text|id\n"Hello he said|d9\nsecond row|d10\nthe screen is 5"|d11\nlast|d12\n',
        'kind|text\nspam|"Hello he said\nspam|second row\nham|the screen is 5"\nham|last\n',
        'id|text|n\nab|"Hello he said|\ncd|second row|\nef|the screen is 5"|\ngh|last|\n',
    ],
)
def test_stray_quotes_swallow_no_rows(content, delimiter):
    write("a.csv", content.replace("|", delimiter))
    with pytest.raises(EmbedtoolError, match=r"line 2: a quote seems to swallow the rows up to line 4.*--quotes text"):
        read("a.csv", text_field="text")
    texts = ['"Hello he said', "second row", 'the screen is 5"', "last"]
    assert [text for _, text in read("a.csv", text_field="text", quotes="text")] == texts
    assert [text for _, text in read("a.csv", text_field="text", on_error="skip")] == texts[1:]
    assert len(read("a.csv", text_field="text", quotes="enclose")) == 2


@pytest.mark.parametrize("text", ["Hi\nWell, yes", "Hi\nok,bye", "It cost\n2,000 euros", "Hi\nThanks,", "a\nb\n2,c"])
def test_a_field_of_several_lines_is_no_stray_quote(text):
    assert read(write("a.csv", f'id,text\n1,"{text}"\n'), **FIELDS) == [("1", " ".join(text.split()))]


@pytest.mark.parametrize(
    "content",
    [
        'id;text\n1;"Hello, he said\n2;yes, it is 5"\n',
        'id,name,text\n1,"Doe, A","Hello\n2,100,it is 5"\n',
        'id\ttext\n1\t"Hello\n' + "2\ta\n" * 5 + 'ragged\n\t\n3\tit is 5"\n',
    ],
)
def test_stray_quotes_are_seen_among_other_oddities(content):
    with pytest.raises(EmbedtoolError, match="line 2: a quote seems to swallow"):
        read(write("a.csv", content), **FIELDS)


def test_a_writer_that_has_quoted_a_line_break_is_trusted_more():
    write("a.csv", 'text,id\n"so, then\nwell",0\n"a\nb",1\n"route,66\nwest",2\n')
    assert read("a.csv", **FIELDS) == [("0", "so, then well"), ("1", "a b"), ("2", "route,66 west")]
    with pytest.raises(EmbedtoolError, match="line 4: a quote seems to swallow"):
        read(write("a.csv", 'id,text\nd08,"a\nb"\nd09,"Hello\nd10,it is 5"\n'), **FIELDS)


def test_skipping_drops_only_the_record_with_the_unclosed_quote():
    skipped = Counter()
    write("a.csv", 'id,text\n1,"unclosed\n2,b\n\n3,"c\nd"\n4,"unclosed\n5,e\n6,f\n')
    found = read("a.csv", text_field="text", on_error="skip", skipped=skipped)
    assert found == [("a.csv:3", "b"), ("a.csv:5", "c d"), ("a.csv:8", "e"), ("a.csv:9", "f")]
    assert skipped == {"malformed records": 2}


def test_a_long_field_leaves_the_csv_module_as_it_was():
    limit = csv.field_size_limit()
    assert len(read(write("a.csv", "text\n" + "a " * 2**17))[0][1]) > limit == csv.field_size_limit()


def piped(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    return Source(None, "stdin")


@pytest.mark.parametrize("content", ['{"text": "caf\\u00e9\\nbar"}\n', '[\n {"text": "caf\\u00e9\\nbar"}\n]'])
def test_json_on_a_pipe_is_read_as_records(monkeypatch, content):
    assert read(piped(monkeypatch, content)) == [("stdin:1", "café bar")]
    assert "u00e9" in str(read(piped(monkeypatch, content), input_format="text"))


def test_a_table_on_a_pipe_is_not_read_as_text(monkeypatch):
    with pytest.raises(EmbedtoolError, match=r"columns id, text; .*--text-field"):
        read(piped(monkeypatch, "id,text\n1,a b\n2,c\n"))
    for text in ["Well, yes\nNo, not 3\n", "cat,dog\neel,fox\n", "{a brace} begins\nthis\n"]:
        assert len(read(piped(monkeypatch, text))) == 2


@pytest.mark.parametrize("content", ['{"id": 1, "text": "a b", "n": 2}\n', "id,text,n\n1,a b,2\n"])
def test_records_on_a_pipe_are_read_with_the_fields_of_training(monkeypatch, content):
    sources = [piped(monkeypatch, content)]
    reading = fields.as_in_training(Reading(), sources, FIELDS)
    assert list(reader.documents(sources, reading)) == [("1", b"a b")]
    assert list(reader.documents([piped(monkeypatch, "a b\n")], reading)) == [("stdin:1", b"a b")]
