"""From texts in memory to their vectors in memory."""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from embedtool.models.fitted import FittedModel
from embedtool.runtime.engine import in_memory

_BATCH_CHARACTERS = 2**21  # enough that most words repeat within a batch, and are tokenised once
_CHARACTERS_PER_TEXT = 64  # what a text's own row counts as


def embed(model: FittedModel, texts: Iterable[str]) -> np.ndarray:
    """A row for each text. Many texts are shared among the CPUs."""
    batches = _batches(texts)
    first, second = next(batches, []), next(batches, None)
    if second is None:
        return model.embed(first)
    with in_memory() as engine:
        calls = ((batch,) for batch in itertools.chain([first, second], batches))
        return np.concatenate(list(engine.map(model.embed, calls)))


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text) + _CHARACTERS_PER_TEXT) >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
