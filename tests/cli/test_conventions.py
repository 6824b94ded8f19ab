import gzip
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from embedtool.cli.main import program
from tests.support import PROGRAM, arrays, planted_text, write


def test_help_loads_nothing_heavy():
    script = """if True:
        import sys
        from embedtool.cli import main
        assert not any(main.run([*command, "--help"]) for command in [[], *zip(main.program.commands)])
        print(*{name.partition(".")[0] for name in sys.modules}, file=sys.stderr)"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    assert "click" in loaded and not {"numpy", "numba", "scipy", "yaml", "tqdm", "regex"} & set(loaded)


@pytest.mark.parametrize("name", program.commands)
def test_every_command_has_an_example_and_the_shared_options(cli, name):
    shown = cli(name, "--help").out
    assert all(part in shown for part in (f"  embedtool {name} ", "--config", "--quiet"))
    assert "x<=" not in shown and "x>=" not in shown


def test_a_command_that_needs_no_resources_accepts_them_but_does_not_list_them(cli, planted):
    question = ["topics", planted / "planted.lda"]
    assert cli(*question, "--threads", 1, "--memory", "1G").out == cli(*question).out
    assert "--threads" not in cli("topics", "--help").out


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["cuont"], "cuont"),
        (["count"], "INPUT"),
        (["count", "c.txt", "--windw", 2], "--window"),
        (["count", "c.txt", "--window", 0], "--window"),
        (["count", "c.txt", "--memory", "lots"], "--memory"),
        (["count", "c.txt", "--encoding", "rot13"], "--encoding"),
        (["count", "c.txt", "--config", "none.yaml"], "none.yaml"),
        (["count", "-", "-"], "standard input"),
        (["train-glove", "c.txt", "--x-max", "nan"], "--x-max"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(cli, arguments, named):
    finished = cli(*arguments, status=2)
    assert finished.out == "" and finished.err.count("\n") == 1 and named in finished.err


def test_only_the_path_goes_to_standard_output(cli):
    write("in/news.2024-01.txt.gz", gzip.compress(b"a b a\n"))
    loud, quiet = cli("count", "in/news.2024-01.txt.gz"), cli("count", "in/news.2024-01.txt.gz", "--quiet")
    assert loud.out == quiet.out == "news.2024-01.counts\n"
    assert "3 tokens" in loud.err and "\r" not in loud.err and quiet.err == ""


def test_a_default_output_of_other_inputs_is_replaced_only_on_request(cli):
    cli("count", write("c.txt", "a b a\n"))
    assert "-o c.counts" in cli("count", write("c.csv", "text\nx y\n"), status=1).err
    cli("count", "c.csv", "-o", "c.counts")


def test_commands_chain(cli):
    counts = cli("count", "-", "-o", "my news.counts", stdin=planted_text(40).encode()).out
    model = cli("train-lsa", "-", "--dim", 3, stdin=counts.encode()).out
    assert model == "my news.lsa\n"
    assert [row["topic"] for row in cli("topics", "-", stdin=model.encode()).table] == ["0", "1", "2"]
    assert "did the command before" in cli("topics", "-", status=1).err


def test_a_text_option_must_agree_with_a_counts_folder(cli, planted):
    assert "--stem" in cli("train-lsa", planted / "planted.counts", "--stem", "english", status=2).err
    cli("train-lsa", planted / "planted.counts", "--tokenizer", "prose", "--dim", 2)


def test_a_pipe_and_json_hold_the_same_table(cli, planted):
    question = ["similar", planted / "planted.lsa", "t0w0"]
    piped, objects = cli(*question).table, json.loads(cli(*question, "--json").out)
    assert [row["word"] for row in piped] == [row["word"] for row in objects]
    assert [float(row["score"]) for row in piped] == pytest.approx([row["score"] for row in objects], abs=1e-5)


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def test_a_closed_pipe_ends_an_answer_quietly(planted, closed_pipe):
    done = subprocess.run([*PROGRAM, "info", planted / "planted.lsa"], stdout=closed_pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_run_outlives_its_log_and_needs_no_other_stream(tmp_path, closed_pipe):
    command = [*PROGRAM, "count", write(tmp_path / "c.txt", "a b a\n")]
    done = subprocess.run(command, cwd=tmp_path, stderr=closed_pipe, preexec_fn=lambda: os.closerange(0, 2))
    assert done.returncode == 0 and arrays(tmp_path / "c.counts")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_an_answer_that_cannot_be_written_is_a_failure(planted):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*PROGRAM, "info", planted / "planted.lsa"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"error: No space left on device\n")


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_while_reading_leaves_the_earlier_output_whole(cli, number, status):
    cli("count", write("c.txt", "a b a\n"))
    before = arrays("c.counts")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*PROGRAM, "count", "-", "-o", "c.counts"], **pipes) as process:
        process.stdin.write(b"more words\n" * 200_000)  # more than a pipe holds, so reading has begun
        process.send_signal(number)
        assert process.communicate(timeout=60) == (b"", f"error: stopped by {number.name}\n".encode())
    assert process.returncode == status and arrays("c.counts") == before
    assert sorted(path.name for path in Path().iterdir()) == ["c.counts", "c.txt"]
