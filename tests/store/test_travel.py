"""A loaded model in another process."""

import pickle
import shutil
import subprocess
import sys

import pytest

import embedtool
from embedtool.store.folder import Folder

FORK_DURING_FIRST_QUERY = """
import os, signal, sys, threading, time
import embedtool
model = embedtool.load(sys.argv[1])
first = threading.Thread(target=model.search, args=["t0w0"])
first.start()
while "numba" not in sys.modules and first.is_alive():
    time.sleep(0.001)
if not (child := os.fork()):
    signal.alarm(60)
    os._exit(not model.search("t0w0"))
assert os.waitpid(child, 0)[1] == 0
"""


def test_a_pickled_folder_outlives_its_files_and_stays_read_only(planted, tmp_path):
    folder = Folder(shutil.copytree(planted / "planted.lsa", tmp_path / "copy"))
    pickled = pickle.dumps(folder)
    shutil.rmtree(folder.path)
    vectors = pickle.loads(pickled).array("word_vectors.npy")
    assert (vectors == folder.array("word_vectors.npy")).all() and not vectors.flags.writeable


def test_a_used_model_survives_joblibs_memory_maps(planted):
    joblib = pytest.importorskip("joblib")
    model = embedtool.load(planted / "planted.lsa")
    hits = model.search("t0w0")
    assert joblib.Parallel(2, max_nbytes=100)([joblib.delayed(model.search)("t0w0")]) == [hits]


def test_a_child_forked_during_the_first_query_can_query(planted):
    subprocess.run([sys.executable, "-c", FORK_DURING_FIRST_QUERY, planted / "planted.lsa"], check=True, timeout=200)
