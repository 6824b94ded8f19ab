"""Parquet, texts from Python, and the fields beside the text."""

import datetime
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.settings.reading import Reading
from embedtool.text.in_memory import from_texts
from embedtool.text.inputs import find_sources
from embedtool.text.metadata import read_fields
from tests.support import write
from tests.text.reading import read

RECORDS = [
    {"id": 7, "doc": {"text": "café\nbar", "year": 1999}, "new": True},
    {"id": None, "doc": {"text": None, "year": None}, "new": False},
]


def as_parquet(records):
    parquet.write_table(pa.Table.from_pylist(records), "a.parquet", row_group_size=1)
    return "a.parquet"


def as_json(records):
    return str(write("a.jsonl", "\n".join(map(json.dumps, records))))


@pytest.mark.parametrize("save", [as_parquet, as_json])
def test_text_and_metadata_have_the_same_ids(save):
    name, options = save(RECORDS), {"text_field": "doc.text", "id_field": "id"}
    assert read(name, **options) == [("7", "café bar"), (f"{name}:2", "")]
    found = read_fields(find_sources([name]), Reading.of(options), None)
    assert found == (["7", f"{name}:2"], {"doc.year": ["1999", ""], "new": ["true", "false"]})
    with pytest.raises(EmbedtoolError, match=r"no field named party; name one of: id, doc.text, doc.year, new"):
        read_fields(find_sources([name]), Reading(), ["party"])


def test_metadata_from_files_that_differ():
    write("a.txt", 'Year;party\n"19\n99";x\n2000;y\n')
    write("b.jsonl", '{"Year": 1.10}\n{"Year": 3, "tags": ["p", "q"]}\n')
    ids, columns = read_fields(find_sources(["a.txt", "b.jsonl"]), Reading(), None)
    assert ids == ["a.txt:2", "a.txt:4", "b.jsonl:1", "b.jsonl:2"]
    assert columns == {
        "Year": ["19\n99", "2000", "1.10", "3"],
        "party": ["x", "y", "", ""],
        "tags": ["", "", "", "p, q"],
    }
    assert read_fields(find_sources(["a.txt"]), Reading(), ["year"]).columns == {"year": ["19\n99", "2000"]}


def test_parquet_columns_of_other_types():
    pd.DataFrame({"text": pd.Categorical(["a b", "c"]), "day": [datetime.date(2024, 1, 2)] * 2}).to_parquet("a.parquet")
    assert read("a.parquet", text_field="text", id_field="day") == [("2024-01-02", "a b"), ("2024-01-02", "c")]
    with pytest.raises(EmbedtoolError, match="the field text holds list"):
        read(as_parquet([{"text": ["a"]}]))


def test_parquet_that_is_cut_or_misnamed(tmp_path):
    content = (tmp_path / as_parquet(RECORDS)).read_bytes()
    with pytest.raises(EmbedtoolError, match="--input-format parquet"):
        read(write("a.dat", content))
    assert len(read("a.dat", input_format="parquet", text_field="doc.text")) == 2
    with pytest.raises(EmbedtoolError, match=r"a.parquet cannot be read as Parquet"):
        read(write("a.parquet", content[:-9]))


def test_texts_from_python():
    texts = iter(["a\nb", None, np.nan, pd.NA, np.str_("nan")])
    assert read(from_texts(texts)) == [(f"texts:{at}", text) for at, text in enumerate(["a b", "", "", "", "nan"], 1)]
    assert read(from_texts(pd.Series(["a b c"]), np.array([7])), split_every=2) == [("7#1", "a b"), ("7#2", "c")]


@pytest.mark.parametrize(
    ("texts", "ids", "message"),
    [
        (pd.DataFrame({"text": ["a"]}), None, "DataFrame"),
        (pa.table({"text": ["a"]}), None, "one column"),
        ([["a", "b"]], None, "text 1 is a list"),
        (["a", "b"], [1], "only 1 ids"),
        (["a"], [1, 2], "only 1 texts"),
    ],
)
def test_what_is_not_a_text_for_each_id_is_refused(texts, ids, message):
    with pytest.raises(UsageError, match=message):
        read(from_texts(texts, ids))
