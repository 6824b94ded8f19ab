"""How text becomes word ids, as the options and an earlier folder settle it between them."""

import logging
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from embedtool.errors import UsageError
from embedtool.settings.base import Options, Settings, flag
from embedtool.settings.reading import Reading
from embedtool.settings.tokens import Tokens, Window, Words
from embedtool.store.folder import Folder
from embedtool.text.decoding import codec_name
from embedtool.text.stemming import installed_release
from embedtool.text.tokenizer import Tokenizer
from embedtool.text.wordlist import read_vocabulary

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pipeline:
    """Everything that decides how text becomes word ids. `frozen` and `phrases` are given, not learnt."""

    reading: Reading
    tokens: Tokens
    words: Words
    window: Window
    frozen: list[str] | None
    phrases: list[list[str]] | None

    @classmethod
    def of(cls, options: Options, folder: Folder | None = None) -> Self:
        """The pipeline that the options give, within the vocabulary and tokenizer of `folder` or of --vocab."""
        reading, tokens, words = options[Reading], options[Tokens], options[Words]
        frozen = pairs = None
        if words.vocab and (clash := sorted(words.given & {"min_count", "max_vocab"})):
            raise UsageError(f"--vocab fixes the vocabulary, so {flag(clash[0])} cannot apply; drop one of them")
        if "phrase_threshold" in words.given and not words.phrases:
            raise UsageError("--phrase-threshold does nothing without --phrases; add that, or drop it")
        if words.vocab and Path(words.vocab).is_dir():
            folder = Folder(words.vocab)
        if folder:
            require_same(folder, tokens)
            tokens, frozen, pairs = Tokens.of(folder.manifest.settings), folder.words, folder.phrases
            if words.phrases and not folder.manifest.settings.get("phrases"):
                raise UsageError(f"{folder.path} was made without --phrases; drop the option")
        elif words.vocab:
            frozen = _frozen_words(Path(words.vocab), tokens)
        if tokens.stem and not folder:
            tokens = replace(tokens, stemmer_release=installed_release())
        Tokenizer(tokens).tokens(""), codec_name(reading.encoding)  # these refuse bad values before any work
        return cls(reading, tokens, words, options[Window], frozen, pairs)


def _frozen_words(path: Path, tokens: Tokens) -> list[str]:
    words, _ = read_vocabulary(path)
    if tokens.tokenizer == "whitespace":
        return words
    if not tokens.keep_case and (capitals := [word for word in words if word != word.lower()]):
        message = "%s has %s words with capitals, such as %s, which match nothing without --keep-case"
        log.warning(message, path, f"{len(capitals):,}", capitals[0])
    composed = [unicodedata.normalize("NFC", word) for word in words]  # as tokens are
    return composed if len(set(composed)) == len(words) else words


def require_same(folder: Folder, *groups: Settings) -> None:
    """Refuse a text option that differs from how the folder was made."""
    for group in groups:
        for name, value in group.recorded().items():
            if name in group.given and value != (stored := folder.manifest.settings.get(name)):
                shown = flag(name) if stored is True else f"{flag(name)} {stored}"
                made = f"without {flag(name)}" if stored is None or stored is False else f"with {shown}"
                raise UsageError(f"{folder.path} was made {made}; drop the option, or count the text again with it")
