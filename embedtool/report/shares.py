"""What a report holds about topics' shares by one field of the metadata."""

import numpy as np

from embedtool.errors import printable
from embedtool.linalg.ranking import best
from embedtool.report.page import rounded
from embedtool.settings.base import Record
from embedtool.study.prevalence import Prevalence

_MOST_CATEGORIES = 60  # each has a row in a chart; steps along an axis need none


def describe(found: Prevalence, shown: list[int]) -> Record:
    """The groups, and for each topic that is `shown` a list over them of each estimate."""
    groups, names, columns = found.groups, found.groups.names, found.columns
    kept = np.arange(len(names))
    if not groups.positions:
        kept = np.union1d(best(found.documents, _MOST_CATEGORIES), [found.baseline])
    return {
        "name": groups.variable.name,
        "scale": groups.variable.scale,
        "step": groups.step,
        "controls": found.controls,
        "group_count": len(names),
        "names": [printable(names[group]) for group in kept],
        "positions": groups.positions,
        "documents": found.documents[kept].tolist(),
        "baseline": int(kept.searchsorted(found.baseline)),
        "topics": {topic: {name: rounded(values[kept, topic]) for name, values in columns.items()} for topic in shown},
    }
