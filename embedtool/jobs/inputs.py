"""What a run reads: the files, folders and pipe that arguments name, or what a Python caller holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from embedtool.errors import UsageError, printable
from embedtool.settings.reading import Reading
from embedtool.store import manifest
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
        return [self.texts.name] if self.texts else [name for argument in self.arguments for name in _origins(argument)]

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
        return inputs.find_sources(self.arguments, reading.include, self.head)


def _origins(argument: str) -> list[str]:
    path = Path(argument)
    if argument != STANDARD_INPUT and (path / manifest.NAME).is_file() and manifest.is_folder(path):
        return manifest.parse((path / manifest.NAME).read_bytes(), path).inputs
    return [printable(inputs.short_name(argument))]
