"""From a model to one HTML file."""

import logging
import tempfile
from functools import partial
from pathlib import Path

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.jobs import run
from embedtool.jobs.inputs import Inputs
from embedtool.models.fitted import open_model
from embedtool.report import content, excerpts, page
from embedtool.settings.base import Options, flag
from embedtool.settings.reading import Reading
from embedtool.settings.running import Resources
from embedtool.store.destination import whole_file

log = logging.getLogger(__name__)


def report(model_path: Path, corpus: Inputs, output: Path | None, options: Options) -> Path:
    if not corpus and (unused := sorted(options[Reading].given)):
        raise UsageError(f"{flag(unused[0])} says how to read --corpus; give that too, or drop the option")
    with run.open_engine(options[Resources], Path(tempfile.gettempdir())) as engine:
        model = open_model(model_path, engine)
        output = output or _default_output(model_path)
        reading = options[Reading].with_defaults(model.folder.manifest.settings)
        sources = corpus.sources(reading) if corpus else []
        if sources and not model.has_documents:
            log.warning("%s has no documents, so the report shows nothing of --corpus", model_path)
        finder = partial(excerpts.find, model, sources, reading) if sources and model.has_documents else None
        with whole_file(output, [source.path for source in sources if source.path]) as path:
            path.write_bytes(page.render(content.gather(engine, model, finder)).encode())
    return output


def _default_output(model_path: Path) -> Path:
    output = Path(model_path.resolve().name + ".html")
    if output.is_file():
        with output.open("rb") as file:
            if page.MARK.encode() not in file.read(1024):
                raise EmbedtoolError(f"{output} exists and is not a report; to replace it, give -o {output}")
    return output
