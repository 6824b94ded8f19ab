"""Print the standard library's docstrings as JSON Lines. The sources are parsed, never imported."""

import ast
import json
import sysconfig
import tokenize
import warnings
from collections.abc import Iterator
from pathlib import Path

_LEFT_OUT = {"site-packages", "dist-packages", "test", "tests", "idle_test", "lib2to3", "encodings"}
_LEAST_WORDS = 5


def docstrings(
    node: ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef, name: str
) -> Iterator[tuple[str, str]]:
    yield name, ast.get_docstring(node) or ""
    for child in node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield from docstrings(child, f"{name}.{child.name}")


def modules(root: Path) -> Iterator[Path]:
    for entry in sorted(root.iterdir()):
        if entry.is_dir() and entry.name not in _LEFT_OUT:
            yield from modules(entry)
        elif entry.suffix == ".py":
            yield entry


def main() -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    root, found = Path(sysconfig.get_path("stdlib")), {}
    for path in modules(root):
        module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        with tokenize.open(path) as source:
            documented = docstrings(ast.parse(source.read()), module)
        found |= {name: text for name, text in documented if len(text.split()) >= _LEAST_WORDS}
    for name, text in found.items():
        print(json.dumps({"name": name, "text": text}))


if __name__ == "__main__":
    main()
