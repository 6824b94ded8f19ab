import os
import signal
import threading

import pytest

from embedtool.runtime.forks import Cached, cached_property


class Slow(Cached):
    begun = threading.Event()

    def __init__(self):
        self.kept = 1

    @cached_property
    def answer(self):
        self.begun.set()
        threading.Event().wait(0.1)
        return 42


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_during_a_first_use_can_use_the_value():
    slow = Slow()
    Slow.begun.clear()
    threading.Thread(target=lambda: slow.answer).start()
    Slow.begun.wait()
    if not (child := os.fork()):
        signal.alarm(20)
        os._exit(slow.answer + Slow().answer)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 84


def test_a_pickle_leaves_cached_properties_out():
    slow = Slow()
    assert slow.answer == 42
    assert slow.__getstate__() == {"kept": 1}
