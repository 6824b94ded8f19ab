"""The documents of a model or of an inferred folder: which of them are empty, and what metadata says of them."""

import logging
from collections.abc import Sequence

import numpy as np

from embedtool.jobs.inputs import Inputs
from embedtool.models import KINDS
from embedtool.models.fitted import FittedModel
from embedtool.runtime.engine import Engine
from embedtool.settings.reading import Reading
from embedtool.store.folder import Folder
from embedtool.study.join import Joined, join
from embedtool.text.metadata import read_fields

log = logging.getLogger(__name__)

_BYTES_PER_DOCUMENT = 280  # its id twice as a string, a place in a dictionary, and its entries in the arrays of a study
_BYTES_PER_VALUE = 80
_USUAL_FIELDS = 10  # for the estimate, when all of a table's are read


def holds_topics(folder: Folder) -> bool:
    """Whether the folder's vectors are mixes of topics. An inferred folder records the kind of its model."""
    kind = KINDS.get(folder.manifest.settings.get("model_kind", folder.kind))
    return kind is not None and kind.fitted_class.has_topics


def vectors(folder: Folder) -> np.ndarray:
    return folder.array(FittedModel.doc_vectors.file, np.float32, (folder.line_count("doc_ids.txt"), None))


def lengths(folder: Folder) -> np.ndarray:
    """Each document's known tokens. Folders that the first version of `infer` wrote do not record them."""
    shape = (folder.line_count("doc_ids.txt"),)
    if folder.has(FittedModel.doc_lengths.file):
        return folder.array(FittedModel.doc_lengths.file, np.float32, shape)
    if folder.manifest.summary.get("empty_documents"):
        log.warning("%s does not say which documents are empty, so they get shares; run infer again", folder.path)
    return np.ones(shape, np.float32)


def metadata(engine: Engine, folder: Folder, inputs: Inputs, given: Reading, fields: Sequence[str] | None) -> Joined:
    """The corpus itself is read as in training. Of a side table, only the fields' names are taken to be the same."""
    about = folder.manifest
    is_corpus = set(inputs.names) <= set(about.inputs)
    same = about.settings if is_corpus else {name: about.settings.get(name) for name in ("id_field", "text_field")}
    reading = given.with_defaults(same)
    if fields is None and is_corpus and not reading.text_field:
        fields = ()  # training needed no --text-field, so the only field beside the id is the text
    documents, columns = folder.line_count("doc_ids.txt"), _USUAL_FIELDS if fields is None else len(fields)
    size = documents * (_BYTES_PER_DOCUMENT + _BYTES_PER_VALUE * columns) + 2 * len(folder.content("doc_ids.txt"))
    engine.space.reserve(size, f"the metadata of {documents:,} documents")
    engine.space.refuse_shortfall()
    found = read_fields(inputs.sources(reading), reading, None if fields is None else list(dict.fromkeys(fields)))
    return join(folder.lines("doc_ids.txt"), found, ", ".join(inputs.names[:3]))
