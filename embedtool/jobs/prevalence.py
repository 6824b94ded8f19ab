"""From a topic model and metadata to a row for each topic and group."""

import math
import tempfile
from pathlib import Path

import numpy as np

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.jobs import documents, run
from embedtool.jobs.inputs import Inputs
from embedtool.models.fitted import FittedModel
from embedtool.settings.base import Options, Record
from embedtool.settings.reading import Reading
from embedtool.settings.running import Resources
from embedtool.settings.study import Grouping, Joining, Naming
from embedtool.store.folder import Folder
from embedtool.study.labels import Labels, labels_of
from embedtool.study.prevalence import Prevalence, prevalences


def prevalence(folder: Folder, options: Options) -> list[Record]:
    grouping, metadata = options[Grouping], Inputs(options[Joining].metadata)
    if not metadata or len(grouping.by) != 1:
        raise UsageError("give --metadata, and one --by; to hold another field constant, name it with --control")
    if not (documents.holds_topics(folder) and folder.has(FittedModel.doc_vectors.file)):
        raise EmbedtoolError(f"{folder.path} has no documents with topic shares; train pLSA or LDA on documents")
    with run.open_engine(options[Resources], Path(tempfile.gettempdir())) as engine:
        vectors = documents.vectors(folder)
        labels = labels_of(folder, vectors.shape[1], options[Naming].labels)
        joined = documents.metadata(engine, folder, metadata, options[Reading], grouping.by + grouping.control)
        (found,) = prevalences(engine, vectors, documents.lengths(folder), joined, grouping)
    return _rows(found, labels)


def _rows(found: Prevalence, labels: Labels) -> list[Record]:
    names, sizes, columns = found.groups.names, found.documents.tolist(), found.columns
    return [
        {"topic": topic, "label": labels.get(topic), "group": names[group], "documents": sizes[group]}
        | {name: None if math.isnan(value := values.item(group, topic)) else value for name, values in columns.items()}
        for topic, group in np.ndindex(found.shares.value.T.shape)
    ]
