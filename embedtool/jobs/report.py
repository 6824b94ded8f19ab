"""From a model to one HTML file."""

import logging
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.jobs import documents, run
from embedtool.jobs.inputs import Inputs, named_files
from embedtool.models.components import ComponentModel
from embedtool.models.fitted import FittedModel, open_as, open_model
from embedtool.models.topics.fitted import TopicModel
from embedtool.report import content, page
from embedtool.runtime.engine import Engine
from embedtool.search.searcher import Searcher
from embedtool.search.texts import find_texts
from embedtool.settings.base import Options, flag
from embedtool.settings.reading import Reading
from embedtool.settings.running import Resources
from embedtool.settings.study import Grouping, Joining, Naming
from embedtool.store.destination import whole_file
from embedtool.study.labels import labels_of
from embedtool.study.prevalence import Prevalence, prevalences, suitable_fields
from embedtool.text.fields import split_as_in_training

log = logging.getLogger(__name__)


def report(model_path: Path, corpus: Inputs, output: Path | None, options: Options) -> Path:
    metadata, grouping, labels_file = Inputs(options[Joining].metadata), options[Grouping], options[Naming].labels
    if not (corpus or metadata) and (unused := sorted(options[Reading].given)):
        raise UsageError(f"{flag(unused[0])} says how to read --corpus; give that too, or drop the option")
    if grouping.given and not metadata and not (metadata := Inputs(list(map(str, corpus.paths)))):
        raise UsageError(f"{flag(min(grouping.given))} needs the documents' fields; name their file with --metadata")
    for_corpus, for_metadata = _readings(options[Reading], corpus, metadata)
    with run.open_engine(options[Resources], Path(tempfile.gettempdir()), patient=True) as engine:
        model = (
            open_as(ComponentModel, model_path, "--labels", engine) if labels_file else open_model(model_path, engine)
        )
        place = output or _default_output(model_path)
        labels = labels_of(model.folder, model.dimensions, labels_file)
        trained = model.folder.manifest.settings
        reading = split_as_in_training(for_corpus, trained).with_defaults(trained)
        sources = corpus.sources(reading) if corpus else []
        if sources and not model.has_documents:
            log.warning("%s has no documents, so the report shows nothing of --corpus", model_path)
        inputs = [model_path, *(source.path or Path("/dev/stdin") for source in sources), *named_files(options)]
        with whole_file(place, inputs, named=output is not None) as path:
            engine.space.reserve(content.working_memory(model), "the report")
            searcher = Searcher(model, engine) if sources and model.has_documents else None
            finder = partial(find_texts, searcher, sources, reading) if searcher else None
            found = _prevalences(engine, model, metadata, for_metadata, grouping) if metadata else []
            engine.space.refuse_shortfall()
            with path.open("wb") as file:
                file.writelines(page.render(content.gather(engine, model, labels, found, finder)))
    return place


def _readings(given: Reading, corpus: Inputs, metadata: Inputs) -> tuple[Reading, Reading]:
    """The options for each. Beside a corpus, a side table takes --id-field and leaves the corpus the others."""
    if not (corpus and metadata) or corpus.paths == metadata.paths:
        return given, given
    return replace(given, id_field=None, given=given.given - {"id_field"}), Reading.of({"id_field": given.id_field})


def _prevalences(
    engine: Engine, model: FittedModel, metadata: Inputs, reading: Reading, grouping: Grouping
) -> list[Prevalence]:
    open_as(TopicModel, model.folder, "--metadata").require_documents()
    if not grouping.by and grouping.given:
        raise UsageError(f"{flag(min(grouping.given))} needs --by")
    fields = grouping.by + grouping.control or None
    joined = documents.metadata(engine, model.folder, metadata, reading, fields)
    grouping = replace(grouping, by=grouping.by or suitable_fields(joined))
    return prevalences(engine, model.doc_vectors, model.doc_lengths, joined, grouping)


def _default_output(model_path: Path) -> Path:
    output = Path(model_path.resolve().name + ".html")
    if output.is_file():
        with output.open("rb") as file:
            if page.MARK.encode() not in file.read(1024):
                raise EmbedtoolError(f"{output} exists and is not a report; to replace it, give -o {output}")
    return output
