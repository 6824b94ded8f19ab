"""The `embedtool` program: its commands, and how each kind of failure ends it."""

import gc
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

import click

from embedtool.cli import (
    add,
    compare,
    count,
    evaluate,
    export,
    import_,
    infer,
    info,
    prevalence,
    report,
    sample,
    search,
    similar,
    terminal,
    topics,
    train,
)
from embedtool.cli.help import Program
from embedtool.errors import EmbedtoolError, Interrupted
from embedtool.models import KINDS
from embedtool.runtime import machine, signals
from embedtool.settings import VERSION


def _sections() -> dict[str, list[click.Command]]:
    return {
        "Counting": [count.count, sample.sample],
        "Training": [train.command(kind) for kind in KINDS.values() if kind.training],
        "Using a model": [
            topics.topics,
            similar.similar,
            search.search,
            infer.infer,
            add.add,
        ],
        "Studying it": [evaluate.evaluate, compare.compare, prevalence.prevalence, report.report],
        "Exchanging": [export.export, import_.import_, info.info],
    }


@click.group(
    cls=Program, sections=_sections, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(VERSION, prog_name="embedtool")
def program() -> None:
    """Turn text into word and document embeddings with LSA, pLSA, LDA and GloVe.

    A command prints the path that it wrote, and - reads such a path, so commands chain:

    \b
    embedtool train-glove corpus.txt | embedtool similar - king
    embedtool count corpus.txt | embedtool train-lda - | embedtool topics -
    """


def run(arguments: list[str]) -> int:
    """Run a command line, and return its exit status."""
    terminal.configure(quiet=False)
    try:
        machine.require_supported_system()
        _invoke(arguments)
    except click.exceptions.Exit as finished:
        return finished.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except BrokenPipeError:
        pass
    except Interrupted as interruption:
        return _fail(f"stopped by {signal.Signals(interruption.args[0]).name}", 128 + interruption.args[0])
    except click.ClickException as error:
        return _fail(" ".join(error.format_message().split()), error.exit_code)
    except EmbedtoolError as error:
        return _fail(str(error), error.exit_status)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error), 1)
    except MemoryError:
        return _fail("out of memory; set --memory to what this machine really has free", 1)
    return 0


def _invoke(arguments: list[str]) -> None:
    try:
        with program.make_context("embedtool", arguments) as context:
            program.invoke(context)
    finally:
        sys.stdout.flush()


def _fail(message: str, status: int) -> int:
    terminal.log.error("%s", message)
    return status


def main() -> NoReturn:
    signals.install()
    machine.is_command = True
    for blas_threads in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[blas_threads] = "1"  # our own threads call BLAS; left alone, it starts one for every CPU
    gc.set_threshold(100_000)  # importing Numba makes many objects and little garbage
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name) or Path(os.devnull).open(mode)  # noqa: SIM115 (it stands in for a closed one)
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
        setattr(sys, name, stream)
    status = run(sys.argv[1:])
    _prepare_exit()
    sys.exit(status)


def _prepare_exit() -> None:
    """Leave Python nothing to complain of, or to spend time on, as it shuts down."""
    for number in signals.STOPPING:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()
