"""Every setting with its default, range and help, and the stated limits. The command line is built from these."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

VERSION = "0.1.0"

MAX_UNBROKEN_CHARACTERS = 2**20  # without white space, which bounds a token's length
MAX_RECORD_CHARACTERS = 2**26  # a CSV record or JSON line; documents of plain text have no limit
MAX_VOCABULARY = 2**24  # kernels compare word ids as float32
MAX_DOCUMENTS = 2**28  # 4,096 blocks of 65,536 rows
MAX_DIMENSIONS = 10_000
MAX_TOPICS = 50_000  # a token's topic takes 16 bits

LATENT_WEIGHTS = {"lsa": 0.65, "plsa": 0.3, "lda": 0.3}  # in search, against the plain tf-idf cosine


def setting(default: Any, description: str, kind: type | tuple[str, ...], **details: Any) -> Any:
    """Declare a setting. `kind` is a type or the choices; `details` are a range's ends and a metavar."""
    return field(default=default, metadata={"help": description, "kind": kind, **details})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A group of settings. `given` names those the user chose: they work or are refused, but are never relaxed."""

    given: frozenset[str] = field(default=frozenset(), compare=False)

    @classmethod
    def names(cls) -> list[str]:
        return [entry.name for entry in fields(cls) if entry.metadata]

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """The group with those of `values` that belong to it, and defaults for the rest."""
        chosen = {name: values[name] for name in cls.names() if name in values}
        return cls(given=frozenset(chosen), **chosen)

    def recorded(self) -> dict[str, Any]:
        """The values for a manifest, which holds a file's name but not its place."""
        values = {entry.name: (getattr(self, entry.name), entry.metadata) for entry in fields(self) if entry.metadata}
        return {
            name: Path(value).name if value and about["kind"] is Path else value
            for name, (value, about) in values.items()
        }


@dataclass(frozen=True, kw_only=True)
class Reading(Settings):
    """How files become documents."""

    document: str | None = setting(
        None,
        "What makes a document in plain text.  [default: line; file for a folder]",
        ("line", "paragraph", "file"),
    )
    split_every: int | None = setting(None, "Cut longer documents into parts of this many words.", int, min=1)
    input_format: str | None = setting(
        None,
        "The inputs' format; plain-tsv has no quoting.  [default: by suffix]",
        ("text", "csv", "tsv", "plain-tsv", "jsonl"),
    )
    text_field: str | None = setting(None, "The column or JSON key that holds the text.", str, metavar="NAME")
    id_field: str | None = setting(None, "The column or JSON key that holds a document's id.", str, metavar="NAME")
    include: str | None = setting(None, "Read only the files in a folder that match this.", str, metavar="GLOB")
    encoding: str = setting("utf-8", "The inputs' encoding, such as cp1252 or utf-16.", str, metavar="NAME")
    on_error: str = setting(
        "stop", "Stop at an undecodable byte, bad record or binary file, or skip and count it.", ("stop", "skip")
    )


@dataclass(frozen=True, kw_only=True)
class Tokens(Settings):
    """How documents become tokens. A model applies these to queries too."""

    tokenizer: str = setting(
        "words", "words: Unicode words, lower-cased. whitespace: split and change nothing.", ("words", "whitespace")
    )
    token_pattern: str | None = setting(
        None, "Tokens are this pattern's matches, between white space.", str, metavar="REGEX"
    )
    keep_case: bool = setting(False, "Do not lower-case.", bool)
    stem: str | None = setting(None, "Apply a Snowball stemmer, such as english.", str, metavar="LANGUAGE")


@dataclass(frozen=True, kw_only=True)
class Words(Settings):
    """Which tokens make the vocabulary."""

    phrases: bool = setting(False, "Join collocations, such as new_york.", bool)
    phrase_threshold: float = setting(0.5, "The least NPMI of a phrase.", float, min=0, max=1)
    min_count: int = setting(5, "Drop words that occur less often.", int, min=1)
    max_vocab: int | None = setting(None, "Keep only this many of the most frequent words.", int, min=1)
    vocab: str | None = setting(None, "Count in the vocabulary of this file or folder.", Path, metavar="FILE|DIR")


@dataclass(frozen=True, kw_only=True)
class Window(Settings):
    """How tokens become co-occurrences."""

    window: int = setting(25, "Words each side that count as co-occurring.", int, min=1, max=1000)


@dataclass(frozen=True, kw_only=True)
class Filters(Settings):
    """Which words LSA, pLSA and LDA train on."""

    stopwords: str = setting(
        "en", "Words to leave out. FILE,en adds yours to the English list.", Path, metavar="en|none|FILE"
    )
    min_docs: int = setting(2, "Leave out words that are in fewer documents.", int, min=1)
    max_doc_share: float = setting(
        0.5, "Leave out words that are in a larger share of documents.", float, min=0, max=1, min_open=True
    )


@dataclass(frozen=True, kw_only=True)
class Seeded(Settings):
    """What every model has."""

    seed: int = setting(0, "Seeds every random choice.", int, min=0, max=2**63 - 1)


def _matrix() -> Any:
    return setting("documents", "The matrix to train on.", ("documents", "cooccurrence"))


def _dimensions() -> Any:
    return setting(100, "Dimensions of the vectors.", int, min=1, max=MAX_DIMENSIONS)


def _topics() -> Any:
    return setting(20, "Number of topics.", int, min=1, max=MAX_TOPICS)


@dataclass(frozen=True, kw_only=True)
class Glove(Seeded):
    dim: int = _dimensions()
    iterations: int | None = setting(
        None, "Passes over the co-occurrences.  [default: 15; up to 50 for a small corpus]", int, min=1
    )
    x_max: float = setting(10.0, "Counts from here up have full weight.", float, min=0, min_open=True)
    power: float = setting(0.75, "The exponent of the weighting function.", float, min=0, max=4)
    learning_rate: float = setting(0.25, "The largest step size; it falls to 0.", float, min=0, min_open=True)
    weight_decay: float = setting(0.02, "The penalty on the vectors' squared length.", float, min=0, max=1)


@dataclass(frozen=True, kw_only=True)
class Lsa(Seeded):
    dim: int = _dimensions()
    matrix: str = _matrix()
    weighting: str | None = setting(
        None,
        "How counts are weighted.  [default: log-entropy; ppmi for co-occurrences]",
        ("count", "tfidf", "log-entropy", "ppmi"),
    )
    singular_power: float | None = setting(
        None, "Word vectors are T S^power.  [default: 0.5; 0 for co-occurrences]", float, min=0, max=2
    )


@dataclass(frozen=True, kw_only=True)
class Plsa(Seeded):
    topics: int = _topics()
    matrix: str = _matrix()
    iterations: int = setting(200, "The most EM iterations.", int, min=1)
    tolerance: float = setting(
        1e-4, "Stop when an iteration gains less than this per token; 0 runs them all.", float, min=0
    )
    tempering: float | None = setting(
        None,
        "The exponent of tempered EM; 1 is plain EM.  [default: by the matrix's size]",
        float,
        min=0.5,
        max=1,
    )


@dataclass(frozen=True, kw_only=True)
class Lda(Seeded):
    topics: int = _topics()
    iterations: int = setting(400, "Gibbs sweeps over the tokens.", int, min=1)
    alpha: float | None = setting(
        None,
        "The prior on each topic in a document, to start with.  [default: by the documents' length]",
        float,
        min=1e-6,
        max=1e6,
    )
    beta: float = setting(0.01, "The prior on each word in a topic, to start with.", float, min=1e-6, max=1e6)
    optimize_every: int = setting(10, "Sweeps between updates of the priors; 0 fixes them.", int, min=0)


@dataclass(frozen=True, kw_only=True)
class Checkpoints(Settings):
    """How an iterative model starts and saves its progress."""

    resume: bool = setting(False, "Carry on from a checkpoint that matches, if there is one.", bool)
    checkpoint_every: float = setting(300.0, "Time between checkpoints.", float, min=0, metavar="SECONDS")
    init_from: str | None = setting(None, "Start from this earlier model.", Path, metavar="MODEL")


@dataclass(frozen=True, kw_only=True)
class Resources(Settings):
    """What a run may use. None of these changes a result."""

    threads: int | None = setting(None, "Threads to use.  [default: the usable CPUs]", int, min=1, max=1024)
    memory: int | None = setting(
        None,
        "The most memory to use, such as 2G, apart from mapped files.  [default: 3/4 of the machine's or container's]",
        bytes,
    )
    temp_dir: str | None = setting(
        None, "Place for scratch files.  [default: beside an output folder, or else $TMPDIR]", Path, metavar="DIR"
    )
    scheduler: str | None = setting(None, "Run on the Dask cluster at this address.", str, metavar="ADDRESS")


def flag(name: str) -> str:
    """A setting's name as it is typed."""
    return "--" + name.replace("_", "-")
