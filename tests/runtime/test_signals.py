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
