"""From a model to a row for each topic."""

import numpy as np

from embedtool.models.components import ComponentModel
from embedtool.settings.base import Record


def describe(model: ComponentModel, top: int, documents: int, *, distinctive: bool) -> list[Record]:
    def named(names: list[str], rankings: list[np.ndarray]) -> list[list[str]]:
        return [[names[row] for row in rows] for rows in rankings]

    columns: Record = {
        "topic": range(model.dimensions),
        "share": model.shares().tolist(),
        "words": named(model.words, model.top_words(top, distinctive=distinctive)),
    }
    if model.two_sided:
        columns["opposite_words"] = named(model.words, model.top_words(top, sign=-1))
    if documents:
        columns["documents"] = named(model.doc_ids, model.top_documents(documents))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
