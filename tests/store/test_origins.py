import os
import shutil
from pathlib import Path

import pytest

from tests.support import manifest, planted_text, write

TRAIN = "train-lsa", "--dim", 3


@pytest.fixture(params=["attributes", "hidden files"])
def years(request, cli, monkeypatch):
    if request.param == "hidden files":
        monkeypatch.delattr(os, "setxattr", raising=False)
    for year in (2023, 2024):
        write(f"{year}/news.txt", planted_text(20, seed=year))
    cli(*TRAIN, "2023/news.txt")


def test_a_model_is_replaced_from_its_own_file_only(cli, years):
    write("2023/news.txt", planted_text(25))
    cli(*TRAIN, Path("2023/news.txt").absolute())
    before = manifest("news.lsa")
    assert "another input of the same name" in cli(*TRAIN, "2024/news.txt", status=1).err
    assert manifest("news.lsa") == before
    cli(*TRAIN, "2024/news.txt", "-o", "news.lsa")
    cli(*TRAIN, "2024/news.txt")
    cli(*TRAIN, "2023/news.txt", status=1)


def test_counts_stand_for_their_text(cli, years):
    for year in (2023, 2024):
        cli("count", f"{year}/news.txt", "-o", f"{year}/news.counts")
    cli(*TRAIN, "2023/news.counts")
    cli(*TRAIN, "2024/news.counts", status=1)


def test_the_bytes_do_not_depend_on_the_place(cli, years):
    shutil.copy("2023/news.txt", "2024/news.txt")
    cli(*TRAIN, "2024/news.txt", "-o", "other")
    assert manifest("other") == manifest("news.lsa")


def test_a_moved_project_and_a_repointed_link_are_the_same_input(cli, years, monkeypatch, tmp_path):
    Path("latest.txt").symlink_to("2023/news.txt")
    cli(*TRAIN, "latest.txt")
    Path("latest.txt").unlink()
    Path("latest.txt").symlink_to("2024/news.txt")
    cli(*TRAIN, "latest.txt")
    monkeypatch.chdir(tmp_path.rename(tmp_path.with_name(tmp_path.name + "-moved")))
    cli(*TRAIN, "2023/news.txt")
    cli(*TRAIN, "2024/news.txt", status=1)


@pytest.mark.parametrize("corpus", ["2023/news.txt", "2023", "link.txt"])
def test_an_export_spares_the_corpus_but_replaces_an_export(cli, years, corpus):
    Path("link.txt").symlink_to("2023/news.txt")
    cli(*TRAIN, corpus, "--document", "line", "-o", "model")
    export = "export", "model", "--format", "word2vec", "-o"
    assert "seems to be made from" in cli(*export, "2023/news.txt", status=1).err
    assert Path("2023/news.txt").read_text() == planted_text(20, seed=2023)
    for _ in range(2):
        cli(*export, "2023/vectors.txt")
