"""The hashes by which a manifest knows its files."""

import mmap
from collections.abc import Sequence

import numpy as np
import xxhash

from embedtool.runtime.engine import Engine, spans

_TASK_BYTES = 2**23


def digest(content: np.ndarray) -> str:
    hasher = xxhash.xxh3_128()
    hasher.update(content.data)  # unlike the one-call form, this lets other threads run
    return hasher.hexdigest()


def digests(engine: Engine, contents: Sequence[np.ndarray]) -> list[str]:
    """The hashes of mapped files. One thread has to hash each, but most of its time would go on faulting pages in."""
    if not engine.space.shared and sum(map(len, contents)) < engine.space.memory:  # or the pages might not stay
        large = [content for content in contents if len(content) > _TASK_BYTES]
        engine.run(_touch, [(content[part],) for content in large for part in spans(len(content), _TASK_BYTES)])
    return engine.run(digest, zip(contents))


def _touch(content: np.ndarray) -> None:
    content[:: mmap.PAGESIZE].max()
