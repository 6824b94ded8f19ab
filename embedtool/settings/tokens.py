"""How documents become tokens, and which of those are counted and trained on."""

from dataclasses import dataclass
from pathlib import Path

from embedtool.settings.base import Settings, setting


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
