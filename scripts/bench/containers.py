"""The corpus in other containers. Each function writes one, and returns the arguments that `count` reads it with."""

import csv
import gzip
import html
import json
import shutil
from pathlib import Path

from .folders import write_lines
from .process import Command

FILES = 20_000


def as_gzip(documents: list[str], stem: Path) -> Command:
    path = stem.with_suffix(".txt.gz")
    path.write_bytes(gzip.compress("\n".join(documents).encode(), compresslevel=6))
    return (path,)


def as_csv(documents: list[str], stem: Path) -> Command:
    path = stem.with_suffix(".csv")
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(documents)])
    return (path, "--text-field", "text", "--id-field", "id")


def as_json_lines(documents: list[str], stem: Path) -> Command:
    path = stem.with_suffix(".jsonl")
    write_lines(path, (json.dumps({"id": number, "text": text}) for number, text in enumerate(documents)))
    return (path, "--text-field", "text", "--id-field", "id")


def as_json_array(documents: list[str], stem: Path) -> Command:
    path = stem.with_suffix(".json")
    path.write_text(json.dumps([{"id": number, "text": text} for number, text in enumerate(documents)]))
    return (path, "--text-field", "text", "--id-field", "id")


def as_parquet(documents: list[str], stem: Path) -> Command:
    import pyarrow
    from pyarrow.parquet import write_table

    write_table(pyarrow.table({"id": range(len(documents)), "text": documents}), path := stem.with_suffix(".parquet"))
    return (path, "--text-field", "text", "--id-field", "id")


def as_html(documents: list[str], stem: Path) -> Command:
    """A page a line, with a paragraph for each sentence and a link on its first word."""

    def page(text: str) -> str:
        sentences = (html.escape(sentence).partition(" ") for sentence in text.split(". "))
        body = "".join(f'<p><a href="/wiki/{first}">{first}</a> {rest}.</p>' for first, _, rest in sentences)
        return f'<html><head><style>p {{ margin: 0 }}</style></head><body class="page">{body}</body></html>'

    write_lines(path := stem.with_suffix(".txt"), map(page, documents))
    return (path,)


def as_files(documents: list[str], folder: Path) -> Command:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    files = min(FILES, len(documents))
    for number in range(files):
        start, stop = (len(documents) * edge // files for edge in (number, number + 1))
        write_lines(folder / f"{number:05}.txt", documents[start:stop])
    return (folder, "--document", "line")


CONTAINERS = {
    "gzip": as_gzip,
    "CSV": as_csv,
    "JSON Lines": as_json_lines,
    "a JSON array": as_json_array,
    "Parquet": as_parquet,
    "HTML": as_html,
    f"up to {FILES:,} files": as_files,
}
