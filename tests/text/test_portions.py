from pathlib import Path
from types import SimpleNamespace

import pytest

from embedtool.errors import UsageError
from embedtool.settings.reading import Reading
from embedtool.text.inputs import find_sources
from embedtool.text.portions import portions
from tests.support import write

CLUSTER = SimpleNamespace(space=SimpleNamespace(shared=True), workers=2)


def test_workers_get_a_file_by_its_name_but_not_by_its_descriptor():
    sources = find_sources([str(write("c.txt", "a b\n"))])
    assert portions(CLUSTER, sources, Reading()) == [sources]
    with Path("c.txt").open() as file, pytest.raises(UsageError, match="--scheduler"):
        portions(CLUSTER, find_sources([f"/dev/fd/{file.fileno()}"]), Reading())
