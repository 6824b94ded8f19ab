"""Snowball's stemmers. Their releases stem some words differently, so a folder records the one that made it."""

import logging
from functools import cache

import snowballstemmer

from embedtool.errors import EmbedtoolError, UsageError, suggestion

log = logging.getLogger(__name__)


@cache
def installed_release() -> str:
    """Such as 3.1. PyStemmer, which snowballstemmer uses if it can, is numbered as Snowball is."""
    from importlib.metadata import version

    return ".".join(version(_package()).split(".")[:2])


def _package() -> str:
    return "PyStemmer" if snowballstemmer.stemmer.__module__ == "Stemmer" else "snowballstemmer"


@cache
def _note_unknown_release() -> None:
    log.info(
        f"the folder does not say which release of Snowball stemmed its words; if it was not {installed_release()}, "
        "a few words will not be found until it is made again"
    )


class Stemmer:
    """`release` is the one to insist on. If it is unknown, a cluster's workers must still match the one here."""

    def __init__(self, language: str, release: str | None) -> None:
        if language not in (languages := snowballstemmer.algorithms()):
            hint = suggestion(language, languages) or f"; it knows {', '.join(languages)}"
            raise UsageError(f"--stem has no stemmer for {language}{hint}")
        self._language, self._release = language, release or installed_release()
        if not release:
            _note_unknown_release()

    def stems(self, words: list[str]) -> list[str]:
        if self._release != installed_release():
            raise EmbedtoolError(
                f"these words are stemmed by Snowball {self._release}, and {_package()} {installed_release()} would "
                f"stem some differently; pip install '{_package()}=={self._release}.*' (on a cluster's workers too), "
                "or count the text again"
            )
        stemmer = snowballstemmer.stemmer(self._language)  # one cannot be shared between threads
        stemmer.maxCacheSize = 0  # each word comes once
        return [stem or word for stem, word in zip(stemmer.stemWords(words), words, strict=True)]
