"""Read embedtool's folders with NumPy alone, and write a peer's model in the same layout."""

import filecmp
from collections.abc import Iterable
from pathlib import Path

import numpy as np

Entries = tuple[np.ndarray, np.ndarray, np.ndarray]


def read_lines(path: Path) -> list[str]:
    """A file's lines; only a line feed ends one."""
    return path.read_bytes().decode().removesuffix("\n").split("\n")


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write a file that appears whole or not at all."""
    partial = path.with_name(path.name + ".partial")
    with partial.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)
    partial.replace(path)


def write_model(folder: Path, words: Iterable[str], **arrays: np.ndarray) -> None:
    """Write a vocabulary, and each array under its keyword."""
    folder.mkdir(exist_ok=True)
    write_lines(folder / "vocab.txt", words)
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)


def write_vectors(path: Path, words: list[str], vectors: np.ndarray) -> None:
    """Write word2vec's binary format."""
    records = (
        f"{word} ".encode() + row.tobytes() + b"\n" for word, row in zip(words, vectors.astype("<f4"), strict=True)
    )
    path.write_bytes(b"%d %d\n" % vectors.shape + b"".join(records))


def read_values(matrix: Path) -> np.ndarray:
    """A sparse matrix's values, mapped."""
    return np.asarray(np.load(matrix / "data.npy", mmap_mode="r"))


def read_entries(matrix: Path) -> Entries:
    """A sparse matrix's rows, columns and values."""
    lengths = np.diff(np.load(matrix / "indptr.npy"))
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    return rows, np.load(matrix / "indices.npy"), read_values(matrix)


def same_arrays(one: Path, other: Path) -> bool:
    """Whether two folders hold byte-identical `.npy` files."""
    names = {str(path.relative_to(folder)) for folder in (one, other) for path in folder.rglob("*.npy")}
    equal, _, _ = filecmp.cmpfiles(one, other, names, shallow=False)
    return len(equal) == len(names)
