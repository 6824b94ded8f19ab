"""How a setting is declared, checked and recorded."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self


def setting(default: Any, description: str, kind: type | tuple[str, ...], **details: Any) -> Any:
    """Declare a setting. `kind` is a type or the choices; `details` are a range's ends and a metavar."""
    return field(default=default, metadata={"help": description, "kind": kind, **details})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group of settings. `given` names those the user chose: they work or are refused, but are never relaxed."""

    given: frozenset[str] = field(default=frozenset(), compare=False)

    @classmethod
    def names(cls) -> list[str]:
        return [entry.name for entry in fields(cls) if entry.metadata]

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """The group with those of `values` that belong to it, and defaults for the rest."""
        chosen = {name: values[name] for name in cls.names() if name in values}
        return cls(given=frozenset(chosen), **chosen)

    def recorded(self) -> dict[str, Any]:
        """The values for a manifest, which holds a file's name but not its place."""
        values = {entry.name: (getattr(self, entry.name), entry.metadata) for entry in fields(self) if entry.metadata}
        return {
            name: Path(value).name if value and about["kind"] is Path else value
            for name, (value, about) in values.items()
        }


def flag(name: str) -> str:
    """A setting's name as it is typed."""
    return "--" + name.replace("_", "-")
