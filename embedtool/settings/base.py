"""How a setting is declared, checked and recorded."""

import math
import numbers
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from embedtool.errors import SettingError, UnknownSettingError, suggestion

Record = dict[str, Any]  # JSON values by name, as a manifest holds them


@dataclass(frozen=True)
class Rule:
    """What a setting accepts. `kind` is a tuple of choices, or a type: Path for a file's name, and bytes for a size."""

    help: str
    kind: type | tuple[str, ...]
    min: float | None = None
    max: float | None = None
    min_open: bool = False  # whether `min` itself is refused
    multiple: bool = False  # the option can be repeated, and its value is a tuple
    metavar: str | None = None

    def checked(self, value: object) -> object:
        """The value in its one standard form. Raises ValueError with what it should have been."""
        if not self.multiple:
            return self._single(value)
        several = isinstance(value, Iterable) and not isinstance(value, str)
        return tuple(map(self._single, cast(Iterable[object], value) if several else [value]))

    def _single(self, value: object) -> object:
        if self.kind in (int, float):
            return self._number(value)
        if self.kind is bytes:
            return size_in_bytes(value)
        if self.kind is bool:
            if value not in (True, False):
                raise ValueError("True or False")
            return bool(value)
        if isinstance(self.kind, tuple):
            if not isinstance(value, str) or value.lower() not in self.kind:
                raise ValueError(f"one of {', '.join(self.kind)}")
            return value.lower()
        if self.kind is Path and isinstance(value, os.PathLike):
            return os.fspath(value)
        if self.multiple and self.kind is str and isinstance(value, int):  # a column's number
            return str(value)
        if not isinstance(value, str):
            raise ValueError("a string or a path" if self.kind is Path else "a string")
        return value

    def _number(self, value: object) -> float:
        wanted, noun = (numbers.Integral, "a whole number") if self.kind is int else (numbers.Real, "a number")
        low, high = -math.inf if self.min is None else self.min, math.inf if self.max is None else self.max
        if isinstance(value, wanted) and not isinstance(value, bool):
            number = int(value) if self.kind is int else float(value)  # type: ignore[call-overload]
            if low <= number <= high and abs(number) != math.inf and not (self.min_open and number == low):
                return number
        ends = [f"{'above' if self.min_open else 'at least'} {low:,}"] * (self.min is not None)
        ends += [f"at most {high:,}"] * (self.max is not None)
        raise ValueError(f"{noun}, {' and '.join(ends)}" if ends else noun)


def size_in_bytes(value: object) -> int:
    """A number of bytes, given as such or in the notation of --memory."""
    if isinstance(value, numbers.Integral) and int(value) > 0:
        return int(value)
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([KMGT])(?:I?B)?", str(value).strip().upper())
    if not match or not float(match[1]):
        raise ValueError("a size such as 500M or 2G")
    return math.ceil(float(match[1]) * 1024 ** ("KMGT".index(match[2]) + 1))


def setting(default: object, description: str, kind: type | tuple[str, ...], **details: Any) -> Any:
    """Declare a field of `Settings`. The details are those of `Rule`."""
    return field(default=default, metadata={"rule": Rule(description, kind, **details)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group of settings. `given` names those the user chose: they work or are refused, but are never relaxed."""

    given: frozenset[str] = field(default=frozenset(), compare=False)

    def __post_init__(self) -> None:
        for name, rule in self.rules().items():
            if (value := getattr(self, name)) is None and getattr(type(self), name) is None:
                continue
            try:
                object.__setattr__(self, name, rule.checked(value))
            except ValueError as wanted:
                raise SettingError(f"{name} must be {wanted}, not {value!r:.80}") from None

    @classmethod
    def rules(cls) -> dict[str, Rule]:
        return {entry.name: entry.metadata["rule"] for entry in fields(cls) if entry.metadata}

    @classmethod
    def of(cls, values: Mapping[str, object]) -> Self:
        """The group with those of `values` that belong to it. A value of None, or none at all, means the default."""
        chosen: Record = {name: values[name] for name in cls.rules() if values.get(name) is not None}
        return cls(given=frozenset(chosen), **chosen)

    def with_defaults(self, values: Mapping[str, object]) -> Self:
        """These settings, taking from `values` what the user did not choose."""
        taken = self.of({name: value for name, value in values.items() if name not in self.given})
        return replace(self, given=self.given | taken.given, **{name: getattr(taken, name) for name in taken.given})

    def recorded(self) -> Record:
        """The values for a manifest. It holds a file's name but not its place, and a list only of several."""

        def plain(value: object, rule: Rule) -> object:
            if isinstance(value, tuple):
                items = [plain(item, rule) for item in value]
                return items if len(items) > 1 else next(iter(items), None)
            return Path(str(value)).name if value and rule.kind is Path else value

        return {name: plain(getattr(self, name), rule) for name, rule in self.rules().items()}


Group = TypeVar("Group", bound=Settings)


class Options:
    """The checked settings of one command or call. `options[Reading]` is one group of them."""

    def __init__(self, groups: Iterable[type[Settings]] = (), values: Mapping[str, object] | None = None) -> None:
        self._groups = {group: group.of(values or {}) for group in groups}
        require_known(values or {}, [name for group in self._groups for name in group.rules()])

    def __getitem__(self, group: type[Group]) -> Group:
        """A group that this command does not offer has its defaults."""
        return cast(Group, self._groups.get(group) or group())

    def __iter__(self) -> Iterator[Settings]:
        return iter(self._groups.values())


def require_known(names: Iterable[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise UnknownSettingError(f"there is no option {name} here{suggestion(name, known)}")


def flag(name: str) -> str:
    """A setting's name as it is typed."""
    return "--" + name.replace("_", "-")
