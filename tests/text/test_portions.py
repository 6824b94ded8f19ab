import gzip
import json
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.runtime.engine import Engine
from embedtool.settings.reading import Reading
from embedtool.text import decoding, portions
from embedtool.text.inputs import find_sources
from tests.support import write
from tests.text.reading import documents, read

TEXTS = st.lists(st.sampled_from(["a", "é b", "long " * 9, "\n", "\r", "\r\n", "\n\n"]), max_size=30).map("".join)


def in_tasks(*paths, workers=3, size=16, shared=False, **options):
    """The documents, from batches of about `size` bytes."""
    with Engine(workers, SimpleNamespace(shared=shared, task_bytes=2**26)) as engine:
        sources = find_sources(list(map(str, paths)))
        with patch.multiple(portions, _SMALLEST_BATCH=size, _LARGEST_BATCH=size, _SCAN=5):
            return documents(portions.map_batches(engine, lambda batch: batch, sources, Reading.of(options)))


@given(st.lists(st.tuples(TEXTS, st.booleans()), min_size=1, max_size=5), st.integers(1, 7), st.integers(1, 40))
def test_tasks_read_what_one_reader_would(files, workers, size):
    names = [f"{at}.txt{'.gz' * packed}" for at, (_, packed) in enumerate(files)]
    for name, (text, packed) in zip(names, files, strict=True):
        write(name, gzip.compress(text.encode()) if packed else text.encode())
    with patch.object(decoding, "_CHUNK", 7):
        assert in_tasks(*names, workers=workers, size=size) == read(*names)


@pytest.mark.parametrize("name", ["a.jsonl", "a"])
def test_json_lines_are_read_in_stretches(name):
    write(name, "".join(json.dumps({"text": f"word {at}"}) + "\n" for at in range(30)) + '{"body": "a"}\n')
    assert portions.can_be_cut(find_sources([name])[0], Reading())
    assert in_tasks(name, on_error="skip") == [(f"{name}:{at + 1}", f"word {at}") for at in range(30)]
    with pytest.raises(EmbedtoolError, match="line 31: the record has no field text"):
        in_tasks(name)


def test_a_file_replaced_between_two_stretches_is_refused():
    def replace_file(batch):
        write("new.txt", "other\n").replace("a.txt")

    sources = find_sources([str(write("a.txt", "words\n" * 1000))])
    with Engine(1, SimpleNamespace(shared=False, task_bytes=800)) as engine, pytest.raises(EmbedtoolError, match="cut"):
        list(portions.map_batches(engine, replace_file, sources, Reading()))


def test_workers_cannot_read_a_file_by_its_descriptor():
    with Path(write("c.txt", "a b\n")).open() as file, pytest.raises(UsageError, match="--scheduler"):
        in_tasks(f"/dev/fd/{file.fileno()}", shared=True)


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("PT\tTI\tUT\r\nJ\tCats purr, they say.\tWOS:1\r\n", "with the columns PT, TI, UT; say which"),
        ("ham\tGo until the point\nspam\tFree entry\nham\tSee you\n", "--no-header"),
        ("Well, yes\nNo, not 3\n\tindented\n", None),
    ],
)
def test_a_table_named_txt_is_pointed_out(content, warning):
    with patch("embedtool.text.layouts.log") as log:
        in_tasks(write("a.txt", content))
        in_tasks("a.txt", input_format="text")
    said = [call.args[0] % call.args[1:] for call in log.warning.call_args_list]
    assert [warning in line for line in said] == [True] * bool(warning)
