"""The YAML files that users write: configurations and seed words."""

from collections.abc import Hashable
from pathlib import Path

from embedtool.errors import UsageError
from embedtool.text.wordlist import read_lines


def read_yaml(path: Path) -> object:
    """Dicts, lists and strings. Every value stays a string, so that `no` is a word and `1e-4` is as it was typed."""
    import yaml

    class Loader(yaml.BaseLoader):
        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, object]:
            mapping, seen = super().construct_mapping(node, deep), set()
            for key, _ in node.value:
                if key.value in seen:
                    raise UsageError(f"{path}, line {key.start_mark.line + 1}: {key.value} is given twice")
                seen.add(key.value)
            if not isinstance(merged := mapping.pop("<<", None) or {}, dict):
                raise UsageError(f"{path}, line {node.start_mark.line + 1}: << must map names to their values")
            return merged | mapping

    try:
        return yaml.load("\n".join(read_lines(path)), Loader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise UsageError(f"{place} is not YAML: {getattr(error, 'problem', None) or 'it cannot be read'}") from None
