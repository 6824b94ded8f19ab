"""What a run reads: the files, folders and pipe that arguments name, or what a Python caller holds."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from embedtool.errors import UsageError, printable
from embedtool.settings.base import Options
from embedtool.settings.reading import Reading
from embedtool.store import manifest
from embedtool.store.audience import Restriction, restrictions_on
from embedtool.store.folder import Folder
from embedtool.text import inputs
from embedtool.text.inputs import STANDARD_INPUT, Source


@dataclass(frozen=True)
class Inputs:
    """`head` is what was already read of standard input. `texts` or an open `folder` take the arguments' place."""

    arguments: Sequence[str] = ()
    head: bytes = b""
    texts: Source | None = None
    folder: Folder | None = None
    # What limits the readers of the files that `sources` has found in folders of text.
    found_restrictions: set[Restriction] = field(default_factory=set, init=False, compare=False)

    def __bool__(self) -> bool:
        return bool(self.arguments or self.texts or self.folder)

    @property
    def paths(self) -> list[Path]:
        return [Path(argument) for argument in self.arguments if argument != STANDARD_INPUT]

    @property
    def names(self) -> list[str]:
        """The inputs' names for a manifest. Counts go by the text that they came from."""
        if self.folder:
            return self.folder.manifest.inputs
        if self.texts:
            return [self.texts.name]
        return [name for argument in self.arguments for name in _names_behind(argument)]

    @property
    def is_folder(self) -> bool:
        """Whether this is one of embedtool's folders, and not text."""
        alone = len(self.arguments) == len(self.paths) == 1
        return bool(self.folder) or (alone and manifest.is_folder(self.paths[0]))

    def sources(self, reading: Reading) -> list[Source]:
        """The text to read."""
        if self.texts:
            return [self.texts]
        for path in [self.folder.path] if self.folder else filter(manifest.is_folder, self.paths):
            raise UsageError(f"{path} is one of embedtool's folders, and text is needed here")
        sources = inputs.find_sources(self.arguments, reading.include, self.head)
        self.found_restrictions.update(restrictions_on(source.path for source in sources if source.path))
        return sources

    @property
    def places(self) -> list[Path]:
        """Where the inputs came from, which tells them from others of the same names."""
        return self.folder.places if self.folder else [path.absolute() for path in self.paths]

    def restrictions(self) -> frozenset[Restriction]:
        """What limits the readers of the inputs themselves. Standard input may be a file that the shell opened."""
        if self.folder:
            return self.folder.restrictions
        piped = [Path("/dev/stdin")] if STANDARD_INPUT in self.arguments else []
        return restrictions_on(file for path in self.paths + piped for file in manifest.files_at(path))


def named_files(options: Options) -> list[Path]:
    """The files and folders that these options name as further inputs. A value may be a list, such as "a.txt,en"."""
    values = [
        getattr(group, name)
        for group in options
        for name, rule in group.rules().items()
        if rule.kind is Path and name in group.given - {"temp_dir"}
    ]
    names = [name for value in values for name in (value if isinstance(value, tuple) else [value])]
    return [Path(part) for name in names for part in {name, *name.split(",")} if os.path.exists(part)]  # noqa: PTH110


def _names_behind(argument: str) -> list[str]:
    path = Path(argument)
    if argument != STANDARD_INPUT and (path / manifest.NAME).is_file() and manifest.is_folder(path):
        return manifest.read(path).inputs
    return [printable(inputs.short_name(argument))]
