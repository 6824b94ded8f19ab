import ast
import re
from collections import Counter

import pytest

from embedtool.cli.main import program
from scripts import command_reference
from tests.pages import DOCS, examples, run_example
from tests.support import lines, manifest, planted_text, write


def test_the_command_reference_is_in_step_with_help():
    assert (DOCS / "commands.md").read_text(encoding="utf-8") == command_reference.page(), "run `make docs`"


@pytest.mark.parametrize("name", program.commands)
def test_help_and_the_reference_name_every_option_that_has_an_effect(cli, name):
    shown, page = cli(name, "--help").out, command_reference.page()
    effective = [option for option in program.commands[name].params if not getattr(option, "hidden", False)]
    spellings = [spelling for option in effective for spelling in option.opts if "--" in spelling]
    assert [spelling for spelling in spellings if spelling not in shown or spelling not in page] == []


@pytest.mark.parametrize("kind", ["counts", "glove", "lsa", "plsa", "lda"])
def test_the_formats_page_names_every_file_and_key(planted, kind):
    page, about = (DOCS / "formats.md").read_text(encoding="utf-8"), manifest(planted / f"planted.{kind}")
    parts = {part for name in about["files"] for part in re.findall("[^/]+/?", name)}
    assert [name for name in [*parts, *about] if f"{name}`" not in page] == []


def test_the_numpy_example(planted, tmp_path):
    for kind in ("counts", "lda"):
        (tmp_path / f"news.{kind}").symlink_to(planted / f"planted.{kind}")
    ((language, code),) = examples("formats.md")
    top_words, counts = map(ast.literal_eval, run_example(language, code, tmp_path).splitlines())
    assert len(top_words) == 10 and len({word[:2] for word in top_words}) == 1
    kept = set(lines(planted / "planted.counts/vocab.txt"))
    assert counts == Counter(word for word in lines(planted / "planted.txt")[0].split() if word in kept)


def test_the_python_examples(tmp_path):
    texts = planted_text().replace("t0w0", "bank").splitlines()
    rows = (f"n{row},{text.count('t1') > 30},{text}\n" for row, text in enumerate(texts))
    write(tmp_path / "news.csv", "id,label,text\n" + "".join(rows))
    library, pipeline = (run_example(*example, tmp_path).splitlines() for example in examples("python.md"))
    assert all("bank" in texts[int(line.split()[0][1:])] for line in library[-4:-1])
    assert library[-1] == "(2, 5)"
    assert float(pipeline[0]) > 0.85
