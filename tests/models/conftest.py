import pytest

from embedtool.runtime.engine import Engine
from embedtool.runtime.workspace import Workspace


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with Engine(1, Workspace(tmp_path_factory.mktemp("scratch"), 2**33, 2)) as opened:
        yield opened
