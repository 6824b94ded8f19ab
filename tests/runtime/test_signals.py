import subprocess
import sys
import textwrap

_PRELUDE = """
import time, weakref
from signal import SIGINT, SIGTERM, raise_signal
from embedtool.errors import Interrupted
from embedtool.runtime import signals
signals.install()
try:
{}
except Interrupted as interruption:
    print("stopped by", *interruption.args)
"""


def printed(body):
    program = _PRELUDE.format(textwrap.indent(textwrap.dedent(body), "    "))
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert not done.stderr
    return done.stdout.splitlines()


def test_a_held_signal_arrives_when_the_outermost_block_ends():
    body = """
    with signals.held():
        with signals.held():
            raise_signal(SIGTERM)
            raise_signal(SIGINT)
        print("safe")
    print("too late")
    """
    assert printed(body) == ["safe", "stopped by 15"]


def test_a_second_signal_does_not_cut_the_clean_up_short():
    body = """
    try:
        raise_signal(SIGINT)
    finally:
        raise_signal(SIGTERM)
        print("clean")
    """
    assert printed(body) == ["clean", "stopped by 2"]


def test_a_signal_within_a_finalizer_is_not_lost():
    body = """
    weakref.finalize(set(), raise_signal, SIGTERM)
    time.sleep(20)
    """
    assert printed(body) == ["stopped by 15"]


def test_a_hang_up_stops_a_run_unless_it_is_ignored():
    body = """
    import signal
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signals.install()
    raise_signal(signal.SIGHUP)
    print("ignored")
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    signals.install()
    raise_signal(signal.SIGHUP)
    """
    assert printed(body) == ["ignored", "stopped by 1"]


def test_without_our_handlers_work_still_ends_at_a_safe_stop():
    body = """
    import os, signal
    signal.signal(SIGINT, signal.default_int_handler)
    def work(stop):
        os.kill(os.getpid(), SIGINT)
        print(stop.wait(20))
        os.kill(os.getpid(), SIGINT)
        time.sleep(0.05)
        print("saved")
    try:
        signals.run_to_a_safe_stop(work)
    except KeyboardInterrupt:
        print("interrupted")
    """
    assert printed(body) == ["True", "saved", "interrupted"]
