"""How much each group of documents uses each topic."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.runtime.engine import Engine
from embedtool.settings.study import Grouping
from embedtool.study import intervals, regression
from embedtool.study.groups import MOST_GROUPS, Groups, grouped
from embedtool.study.join import NO_RECORD, Joined
from embedtool.study.variables import Variable, is_telling, variable

log = logging.getLogger(__name__)

_MOST_FIELDS = 4


class Sample(NamedTuple):
    """The observations that have every field, with their groups and controls."""

    observations: regression.Observations
    groups: Groups
    controls: list[Variable]


class Prevalence(NamedTuple):
    groups: Groups
    baseline: int
    controls: list[str]
    documents: np.ndarray  # in each group; the parts of a split document count as one
    shares: intervals.Estimate
    differences: intervals.Estimate

    @property
    def columns(self) -> dict[str, np.ndarray]:
        names = "share", "low", "high", "difference", "difference_low", "difference_high"
        return dict(zip(names, (*self.shares, *self.differences), strict=True))


def suitable_fields(joined: Joined) -> tuple[str, ...]:
    """The first fields that hold dates, years or a few categories, for a report that is given no --by."""
    suitable = [name for name, values in joined.columns.items() if is_telling(name, values)][:_MOST_FIELDS]
    if not suitable:
        raise UsageError(f"give --by, with one of the metadata's fields: {', '.join(joined.columns):.200}")
    return tuple(suitable)


def prevalences(
    engine: Engine, doc_vectors: np.ndarray, doc_lengths: np.ndarray, joined: Joined, grouping: Grouping
) -> list[Prevalence]:
    """One for each field of `grouping.by`. The baseline and the step apply to those that can take them."""
    variables = {name: variable(name, joined.columns[name]) for name in (*grouping.by, *grouping.control)}
    samples = []
    for by in dict.fromkeys(grouping.by):
        controls = [variables[name] for name in dict.fromkeys(grouping.control) if name != by]
        samples.append(_sample(doc_vectors, doc_lengths, joined.records, variables[by], controls, grouping.step))
    if grouping.step and not any(sample.groups.step for sample in samples):
        raise UsageError(f"--step applies to numbers and dates, and {grouping.by[0]} holds categories")
    baselines = [sample.groups.find(grouping.baseline) if grouping.baseline else None for sample in samples]
    if grouping.baseline and all(baseline is None for baseline in baselines):
        raise EmbedtoolError(f"--baseline: {samples[0].groups.lacks(grouping.baseline)}")
    return [_estimate(engine, *each) for each in zip(samples, baselines, strict=True)]


def _sample(
    doc_vectors: np.ndarray,
    doc_lengths: np.ndarray,
    records: np.ndarray,
    by: Variable,
    controls: Sequence[Variable],
    step: str | None,
) -> Sample:
    """An observation is a record. Its shares are those of its parts, weighted by their tokens."""
    rows = np.flatnonzero((records != NO_RECORD) & (doc_lengths > 0))
    tokens = np.bincount(records[rows], doc_lengths[rows], len(by.codes))
    kept = tokens > 0
    if empty := np.count_nonzero(np.bincount(records[records != NO_RECORD])) - np.count_nonzero(kept):
        log.info("%s documents have no word that the model knows, and are left out", f"{empty:,}")
    for field in (by, *controls):
        if lacking := np.count_nonzero(kept & (field.codes < 0)):
            log.warning("%s documents have no %s, and are left out", f"{lacking:,}", field.name)
        kept &= field.codes >= 0
        if not kept.any():
            raise EmbedtoolError(f"no document that is left has words and a value of {field.name}; use another field")
    parts = (doc_lengths[rows] / tokens[records[rows]]).astype(doc_vectors.dtype)  # another type would copy the vectors
    chosen = np.flatnonzero(kept)
    weights = sparse.csr_array((parts, (records[rows], rows)), (len(kept), len(records)))[chosen]
    groups = grouped(by.take(chosen), step)
    return Sample(regression.Observations(weights, doc_vectors), groups, [field.take(chosen) for field in controls])


def _estimate(engine: Engine, sample: Sample, baseline: int | None) -> Prevalence:
    groups, design, controls = sample.groups, _design(sample), [control.name for control in sample.controls]
    baseline = groups.default_baseline() if baseline is None else baseline
    by = groups.variable.name
    steps = f" in steps of {groups.step}, each named by its start," if groups.step else ""
    log.info("%s%s has %s groups; the baseline is %s", by, steps, f"{len(groups.starts):,}", groups.names[baseline])
    with engine.space.reservations():
        needed = regression.working_memory(engine, design, sample.observations.vectors.shape[1])
        in_tasks_share = engine.workers * engine.space.task_bytes
        engine.space.reserve(max(needed - in_tasks_share, 0), f"estimating shares by {by}")
        try:
            fit = regression.fit(engine, sample.observations, design, baseline)
        except regression.ConfoundedError:
            raise EmbedtoolError(
                f"{' and '.join(controls)} cannot be held constant while {by} varies, since for some groups the one "
                "decides the other; drop that --control"
            ) from None
    documents = fit.sizes[:, 0].astype(int)
    return Prevalence(
        groups, baseline, controls, documents, intervals.shares(fit), intervals.differences(fit, baseline)
    )


def _design(sample: Sample) -> regression.Design:
    groups, count = sample.groups.codes, len(sample.groups.starts)
    cells = groups
    for control in sample.controls:
        cells = np.unique(cells * len(control.levels) + control.codes, return_inverse=True)[1]
    examples = np.zeros(cells.max() + 1, int)  # an observation of each cell
    examples[cells] = np.arange(len(cells))
    columns = [_columns(control)[control.codes[examples]] for control in sample.controls]
    rows = sparse.hstack([sparse.eye_array(count, format="csr")[groups[examples]], *columns], "csr")
    means = np.tile(np.bincount(cells) @ rows / len(cells), (count, 1))
    means[:, :count] = np.eye(count)
    return regression.Design(rows, means, groups[examples], cells)


def _columns(control: Variable) -> sparse.csr_array:
    """Each level's row of the design: an indicator for each category but the first, or a standardised number."""
    if control.scale != "category":
        values = control.levels.astype(float)
        return sparse.csr_array((values - values[control.codes].mean())[:, None] / (values[control.codes].std() or 1))
    if len(control.levels) > MOST_GROUPS:
        raise EmbedtoolError(
            f"--control {control.name} has {len(control.levels):,} categories, and the limit is {MOST_GROUPS:,}; "
            "merge the rare ones"
        )
    return sparse.eye_array(len(control.levels), format="csr")[:, 1:]
