"""How documents become tokens, and which of those are counted and trained on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from embedtool.settings.base import Record, Settings, setting

SMALL_CORPUS_TOKENS = 50_000  # a short book. Defaults give way only below this, or where they cannot apply at all


@dataclass(frozen=True, kw_only=True)
class Tokens(Settings):
    """How documents become tokens. A model applies these to queries too."""

    tokenizer: str = setting(
        "prose",
        "prose: lower-cased words, without HTML and links. words: every run of letters and digits. "
        "whitespace: split and change nothing.",
        ("prose", "words", "whitespace"),
    )
    token_pattern: str | None = setting(
        None, "Tokens are this pattern's matches, between white space.", str, metavar="REGEX"
    )
    keep_case: bool = setting(False, "Do not lower-case.", bool)
    stem: str | None = setting(None, "Apply a Snowball stemmer, such as english.", str, metavar="LANGUAGE")
    stemmer_release: str | None = None  # no option: the release of Snowball that a folder's words were stemmed by

    @classmethod
    def of(cls, values: Mapping[str, object]) -> Self:
        release = values.get("stemmer_release")
        return replace(super().of(values), stemmer_release=str(release) if release else None)

    def recorded(self) -> Record:
        return super().recorded() | ({"stemmer_release": self.stemmer_release} if self.stemmer_release else {})


@dataclass(frozen=True, kw_only=True)
class Words(Settings):
    """Which tokens make the vocabulary."""

    phrases: bool = setting(False, "Join collocations, such as new_york.", bool)
    phrase_threshold: float = setting(0.5, "The least NPMI of a phrase.", float, min=0, max=1)
    min_count: int = setting(5, "Drop words that occur less often.", int, min=1)
    max_vocab: int | None = setting(None, "Keep only this many of the most frequent words.", int, min=1)
    vocab: str | None = setting(None, "Count in the vocabulary of this file or folder.", Path, metavar="FILE|DIR")

    @property
    def keeps_rare_words(self) -> bool:
        """Whether search may still find dropped words. Those that a user's own limit drops are gone altogether."""
        return not self.given & {"min_count", "max_vocab"}


@dataclass(frozen=True, kw_only=True)
class Window(Settings):
    """How tokens become co-occurrences."""

    window: int = setting(25, "Words each side that count as co-occurring.", int, min=1, max=1000)


def stop_list_names(choice: str) -> list[str]:
    """The lists that a value of --stopwords names. A file's own name may hold a comma."""
    return [choice] if Path(choice).exists() else choice.strip(",").split(",")


@dataclass(frozen=True, kw_only=True)
class Filters(Settings):
    """Which words LSA, pLSA and LDA train on."""

    stopwords: str = setting(
        "auto",
        "Words to leave out: auto for the corpus's languages, a code such as de, a file, or several, as in FILE,auto.",
        Path,
        metavar="auto|none|CODE|FILE",
    )
    keep_numbers: bool = setting(False, "Keep bare numbers and lone letters, as --stopwords none does too.", bool)
    min_docs: int = setting(2, "Leave out words that are in fewer documents.", int, min=1)
    max_doc_share: float = setting(
        0.5, "Leave out words that are in a larger share of documents.", float, min=0, max=1, min_open=True
    )

    @property
    def keeps_numbers(self) -> bool:
        return self.keep_numbers or self.stopwords == "none"

    def recorded(self) -> Record:
        return super().recorded() | {"stopwords": ",".join(Path(name).name for name in stop_list_names(self.stopwords))}
