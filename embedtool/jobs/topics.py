"""From a model to a row for each topic."""

import numpy as np

from embedtool.models.components import ComponentModel
from embedtool.settings.base import Record
from embedtool.study.labels import labels_of


def describe(
    model: ComponentModel, top: int, documents: int, *, distinctive: bool, labels: str | None = None
) -> list[Record]:
    """`labels` is a file of names. They come last, and only if there are any."""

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
    if names := labels_of(model.folder, model.dimensions, labels):
        columns["label"] = [names.get(topic) for topic in range(model.dimensions)]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
