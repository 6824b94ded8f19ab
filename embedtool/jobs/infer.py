"""From new text to a folder of document vectors."""

from dataclasses import replace

from embedtool.jobs import new_documents, run
from embedtool.jobs.inputs import Inputs
from embedtool.jobs.pipeline import Pipeline
from embedtool.models.fitted import FittedModel
from embedtool.search.index import open_words
from embedtool.search.updating import sealed
from embedtool.settings.base import Options
from embedtool.store.draft import Draft
from embedtool.store.folder import Folder
from embedtool.text import fields


def infer(model: FittedModel, inputs: Inputs, output: run.Destination, options: Options) -> Folder:
    about, pipeline = model.folder.manifest, Pipeline.of(options, model.folder)
    sources = inputs.sources(pipeline.reading)
    pipeline = replace(pipeline, reading=fields.as_in_training(pipeline.reading, sources, about.settings))
    with run.start("inferred", inputs, output, options, model.folder) as job:
        engine, draft = job.engine, job.draft()
        corpus = new_documents.read(engine, draft, model, sources, pipeline)
        numbers = open_words(model.folder, engine).find_census(corpus) if model.folder.has("index") else None
        counted = Draft(engine.space.directory / "counts", engine)
        unseen = new_documents.unseen_words(corpus, model)
        summary = new_documents.count_trained(counted, corpus, model, numbers, unseen)
        corpus.discard()

        counts = sealed(counted, engine).matrix(new_documents.TRAINED, len(model.word_vectors) + len(unseen))
        vectors = draft.create(FittedModel.doc_vectors.file, (counts.rows, model.dimensions))
        lengths = draft.create(FittedModel.doc_lengths.file, (counts.rows,))
        new_documents.embed(engine, model, counts, vectors, lengths, unseen)
        summary |= new_documents.count_empty(counts) | {"dimensions": model.dimensions}
        summary |= {name: value for name, value in about.summary.items() if name == "topic_names"}
        origin = {"model": model.folder.path.resolve().name, "model_kind": model.kind.name}
        folder = job.publish(draft, pipeline.reading.recorded() | origin, summary)
    new_documents.tell(summary)
    return folder
