import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from embedtool.errors import EmbedtoolError
from embedtool.runtime import compiler
from embedtool.runtime.engine import Engine
from embedtool.runtime.mapped import region_of
from embedtool.runtime.matrix import Matrix
from embedtool.runtime.workspace import Workspace
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder, digest
from embedtool.store.manifest import Manifest, parse
from tests.support import lines, manifest, sparse, write


@pytest.fixture
def counts(cli, planted):
    return Path(shutil.copytree(planted / "planted.counts", "c.counts"))


@pytest.fixture
def refusal(cli, counts, monkeypatch):
    """The one line with which a trainer refuses the counts, having run no kernel and written nothing."""
    monkeypatch.setattr(compiler._Kernel, "__call__", lambda *_: pytest.fail("a kernel ran"))

    def run(kind):
        (line,) = cli(f"train-{kind}", counts, status=1).err.splitlines()
        assert list(Path().iterdir()) == [counts]
        return line

    return run


def edit_manifest(folder, change):
    values = manifest(folder)
    change(values)
    write(folder / "manifest.json", json.dumps(values))


def flip(path):
    content = path.read_bytes()
    write(path, content[:-2] + bytes([content[-2] ^ 1]) + content[-1:])


DAMAGE = {
    "emptied": lambda path: write(path, b""),
    "halved": lambda path: write(path, path.read_bytes()[: path.stat().st_size // 2]),
    "missing": Path.unlink,
    "flipped": flip,
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("glove", "cooccurrence/data.npy"),
        ("glove", "word_counts.npy"),
        ("lsa", "documents/indptr.npy"),
        ("plsa", "documents/indices.npy"),
        ("lda", "doc_ids.txt"),
    ],
)
def test_a_damaged_file_is_refused_by_name(counts, refusal, kind, name, damage):
    damage(counts / name)
    assert f"{counts / name} is damaged" in refusal(kind)


def test_a_vocabulary_in_another_order_is_refused(counts, refusal):
    write(counts / "vocab.txt", "".join(word + "\n" for word in reversed(lines(counts / "vocab.txt"))))
    assert "vocab.txt is damaged" in refusal("lda")


@pytest.mark.parametrize(
    ("part", "value"), [("indices", 10**6), ("indices", -1), ("indptr", 2**40), ("data", np.nan), ("data", -1)]
)
def test_an_impossible_value_is_refused_even_with_a_matching_hash(counts, refusal, part, value):
    name = f"documents/{part}.npy"
    values = np.load(counts / name)
    values[5] = value
    np.save(counts / name, values)
    hashed = digest(np.fromfile(counts / name, np.uint8))
    edit_manifest(counts, lambda about: about["files"][name].update(xxh3_128=hashed))
    assert f"{name} is damaged" in refusal("plsa")


def test_a_newer_format_is_refused_saying_so(counts, refusal):
    edit_manifest(counts, lambda about: about.update(format_version=99, novelty=True))
    assert "format version 99, which is newer" in refusal("lsa")


@pytest.mark.parametrize("damage", ["emptied", "halved", "missing"])
def test_a_damaged_manifest_is_not_taken_for_text(counts, refusal, damage):
    DAMAGE[damage](counts / "manifest.json")
    assert "manifest.json" in refusal("glove")


_JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@given(st.sampled_from(["kind", "inputs", "settings", "summary", "files", "format_version"]), _JSON)
def test_any_manifest_is_usable_or_refused(key, value):
    content = json.dumps(json.loads(Manifest("counts").dumps()) | {key: value}).encode()
    try:
        parsed = parse(content, Path("folder"))
    except EmbedtoolError as error:
        assert "folder" in str(error)
    else:
        assert all(isinstance(text, str) for text in (parsed.kind, *parsed.inputs, *parsed.files))


@pytest.mark.parametrize("name", ["../outside", "/outside", "nul\0"])
def test_a_manifest_names_only_files_in_its_folder(name):
    with pytest.raises(EmbedtoolError, match="damaged"):
        parse(Manifest("counts", files={name: {"bytes": 0, "xxh3_128": ""}}).dumps().encode(), Path("folder"))


@given(st.lists(st.lists(st.lists(st.integers(0, 2), min_size=3, max_size=3), max_size=3), min_size=1, max_size=4))
def test_a_streamed_matrix_reads_back_here_and_with_numpy(tmp_path_factory, parts):
    from scipy.sparse import csr_array

    folder, blocks = tmp_path_factory.mktemp("draft"), [np.reshape(part, (-1, 3)) for part in parts]
    with Engine(2, Workspace(folder, 2**30, 4)) as engine:
        draft = Draft(folder / "draft", engine)
        draft.save_rows("rows", (Matrix.from_scipy(csr_array(block)) for block in blocks))
        draft.seal(Manifest("counts"), durable=False)
    whole = np.vstack(blocks).tolist()
    assert Folder(draft.path).matrix("rows", 3).to_scipy().toarray().tolist() == whole
    assert sparse(draft.path / "rows", 3).toarray().tolist() == whole


def test_offsets_above_two_billion_neither_wrap_nor_copy(tmp_path):
    from embedtool.linalg.selection import Selection
    from embedtool.runtime.mapped import Region

    first, arrays = 2**31 + 5, []
    for name, values in (("indices", np.array([1, 70_000], np.int32)), ("data", np.array([2**25, 3], np.float32))):
        with (tmp_path / name).open("wb") as file:  # mostly a hole, which takes no room
            file.seek(4 * first)
            file.write(values.data)
        arrays.append(Region(tmp_path / name, 0, (first + 2,), values.dtype).read())
    matrix = Matrix(np.array([first, first + 1, first + 2]), *arrays, 70_001)
    with Engine(1, Workspace(tmp_path, 2**30, 2)) as engine:
        chosen = Selection.of(engine, matrix)
    assert chosen.column_sums[[1, 70_000]].tolist() == chosen.row_sums.tolist() == [2**25, 3]
    assert region_of(matrix.compact().data).offset == 4 * first
    assert matrix.to_scipy()[1, 70_000] == 3
