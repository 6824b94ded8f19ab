"""manifest.json: what a folder is, how it was made, and every file that belongs to it."""

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath

from embedtool.errors import EmbedtoolError
from embedtool.settings import VERSION
from embedtool.settings.base import Record

NAME = "manifest.json"
FORMAT_VERSION = 2


@dataclass
class Manifest:
    """`files` gives each file's size in bytes and XXH3-128 hash, and an array's shape and dtype."""

    kind: str
    inputs: list[str] = field(default_factory=list)
    settings: Record = field(default_factory=dict)
    seed: int | None = None
    summary: Record = field(default_factory=dict)
    files: dict[str, Record] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION
    embedtool: str = VERSION

    def dumps(self) -> str:
        return json.dumps(asdict(self), indent=1, allow_nan=False) + "\n"


def parse(content: bytes, folder: Path) -> Manifest:
    try:
        values = json.loads(content)
        if (version := values["format_version"]) > FORMAT_VERSION:
            raise EmbedtoolError(
                f"{folder} has format version {version}, which is newer than this embedtool reads; upgrade embedtool"
            )
        manifest = Manifest(**values)
        if _well_formed(manifest) and "embedtool" in values:
            return manifest
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        pass
    raise EmbedtoolError(f"{folder / NAME} is damaged, or is not embedtool's")


def read(folder: Path) -> Manifest:
    return parse((folder / NAME).read_bytes(), folder)


def files_at(path: Path) -> list[Path]:
    """The files of an embedtool folder, or else the path itself."""
    return list(path.rglob("*")) if os.path.isfile(path / NAME) else [path]  # noqa: PTH113 (it takes overlong names)


def _well_formed(manifest: Manifest) -> bool:
    expected = [(manifest.kind, str), (manifest.inputs, list), (manifest.settings, dict), (manifest.summary, dict)]
    expected += [(name, str) for name in manifest.inputs]
    return all(isinstance(value, kind) for value, kind in expected) and all(
        isinstance(about["bytes"], int) and isinstance(about["xxh3_128"], str) and _stays_inside(name)
        for name, about in manifest.files.items()
    )


def _stays_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return not path.is_absolute() and ".." not in path.parts and "\0" not in name


def is_folder(path: Path) -> bool:
    """Whether this is meant to be one of embedtool's folders, sound or not, and not a folder of text."""
    if not (path / NAME).is_file():
        return (path / "vocab.txt").is_file() and any(path.glob("word_*.npy"))
    return b'"format_version"' in (path / NAME).read_bytes() or any(path.glob("*.npy"))
