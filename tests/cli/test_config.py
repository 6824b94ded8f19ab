import pytest
from hypothesis import given

from tests.support import manifest, write
from tests.text.reading import damaged


def count(cli, config, *options, status=0):
    return cli("count", write("c.txt", "a B a\n"), "--config", write("my.yaml", config), *options, status=status)


def test_flags_override_the_file_which_overrides_defaults(cli):
    config = (
        "\ufeffcount:\r\n  window: 3\r\n  min_count: 1\r\n  keep-case: yes\r\n  stem:\r\ntrain-lda:\r\n  beta: 1e-2\r\n"
    )
    count(cli, config, "--window", 4)
    settings = manifest("c.counts")["settings"]
    assert [settings[name] for name in ("window", "min_count", "keep_case", "stem")] == [4, 1, True, None]


def test_a_flag_undoes_a_switch(cli):
    finished = count(cli, "count: {keep-case: true, quiet: true}", "--no-keep-case", "--no-quiet")
    assert manifest("c.counts")["settings"]["keep_case"] is False and "3 tokens" in finished.err


@pytest.mark.parametrize(("flags", "indexed"), [([], False), (["--index"], True)])
def test_a_flag_undoes_a_negative_switch(cli, planted, flags, indexed):
    cli("train-lsa", planted / "planted.counts", "--config", write("my.yaml", "train-lsa: {no-index: true}"), *flags)
    assert ("index/data.npy" in manifest("planted.lsa")["files"]) == indexed


def test_a_choice_in_capitals(cli):
    count(cli, "count: {tokenizer: Whitespace}")
    assert manifest("c.counts")["settings"]["tokenizer"] == "whitespace"


def test_output_quiet_and_shared_sections(cli):
    finished = count(cli, "train-glove: &shared {quiet: true, output: x}\ncount: {<<: *shared, output: here}\ninfo: ~")
    assert (finished.out, finished.err) == ("here\n", "")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("count: {windw: 3}", "did you mean window"),
        ("train-lda: {topic: 3}", "did you mean topics"),
        ("cont: {window: 3}", "did you mean count"),
        ("count: {window: many}", "count: window: 'many'"),
        ("count: {window: [1, 2]}", "takes one value"),
        ("count:\n  window: 1\ncount:\n  stem: english", "line 3: count is given twice"),
        ('count: {output: "C:\\new"}', "single quotes"),
        ("count:\n\twindow: 3", "line 2 is not YAML"),
        ("- count", "must map"),
        (b"# caf\xe9\ncount:", "UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(cli, config, message):
    error = count(cli, config, status=2).err
    assert message in error and "my.yaml" in error and error.count("\n") == 1


@given(damaged(b'count: &a\n  window: 3\n  stem: "english"\nsimilar: {minus: [a, b]}\ntrain-lda: {<<: *a}\n'))
def test_a_damaged_file_gives_no_traceback(cli, config):
    finished = cli("count", "missing.txt", "--config", write("my.yaml", config), status=None)
    assert finished.status in (1, 2) and finished.err.count("\n") == 1
