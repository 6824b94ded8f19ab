"""What a kind of model declares. Importing this loads no NumPy, so that `--help` stays quick."""

import pkgutil
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from embedtool.settings.base import Settings, setting
from embedtool.settings.limits import MAX_DIMENSIONS

if TYPE_CHECKING:
    from embedtool.models.fitted import FittedModel
    from embedtool.models.trainer import Trainer


@dataclass(frozen=True, kw_only=True)
class ModelSettings(Settings):
    """What every model's settings have. A model that can train on either matrix makes `matrix` an option."""

    size_option: ClassVar[str] = "dim"  # the setting that gives the vectors' length

    matrix: str = "documents"
    seed: int = setting(0, "Seeds every random choice.", int, min=0, max=2**63 - 1)

    @property
    def size(self) -> int:
        return getattr(self, self.size_option)

    def named_words(self) -> list[str]:
        """Words that the user wants in the model, as they were typed. The default word filters spare them."""
        return []


def matrix_setting() -> Any:
    return setting("documents", "The matrix to train on.", ("documents", "cooccurrence"))


def dimensions_setting() -> Any:
    return setting(100, "Dimensions of the vectors.", int, min=1, max=MAX_DIMENSIONS)


@dataclass(frozen=True)
class Training:
    """How a kind is trained. `groups` are the options that it takes beside its own, those for text and resources."""

    settings: type[ModelSettings]
    trainer: "type[Trainer[Any]] | str"
    groups: tuple[type[Settings], ...] = ()
    summary: str = ""  # the first line of its command's help
    example: str = "corpus.txt"

    @property
    def trainer_class(self) -> "type[Trainer[Any]]":
        return pkgutil.resolve_name(self.trainer) if isinstance(self.trainer, str) else self.trainer


@dataclass(frozen=True)
class Kind:
    """`name` is in manifests and commands, and `title` in reports. A class may be named as "module:Class"."""

    name: str
    title: str
    fitted: "type[FittedModel] | str"
    training: Training | None = None
    method: str = ""  # for a report's methods paragraph: running text, and the works that it cites
    references: tuple[str, ...] = ()

    @property
    def fitted_class(self) -> "type[FittedModel]":
        return pkgutil.resolve_name(self.fitted) if isinstance(self.fitted, str) else self.fitted
