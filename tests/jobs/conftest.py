import pytest

from tests.jobs.processes import large_text
from tests.support import spawn, write


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """The counts, not to be changed, of large.txt, which lies beside them."""
    folder = tmp_path_factory.mktemp("large")
    finished = spawn("count", write(folder / "large.txt", large_text()), cwd=folder)
    assert finished.status == 0, finished.err
    return folder / "large.counts"
