"""Words that cross to or from another tool: how they are spelt for it, and which tokenizer finds them again."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from embedtool.errors import EmbedtoolError
from embedtool.formats.scanning import ENCODING_CURE, excerpt
from embedtool.formats.vectors import Vectors, check_size
from embedtool.runtime.workspace import Workspace
from embedtool.settings.tokens import Tokens
from embedtool.store.folder import Folder
from embedtool.text.decoding import Faults
from embedtool.text.tokenizer import PHRASE_JOINER, Tokenizer

log = logging.getLogger(__name__)

BYTES_PER_WORD = 200  # its string, its place in a set, and its line of vocab.txt
BAD_WORDS = "cut or empty words"
_SAMPLE = 2000
_CASED_SHARE = 0.02  # less than this is markers, such as UNK, in a lower-cased vocabulary
_BLANK = re.compile("[ \t]")
_NOT_A_WORD = re.compile("[\0\r\n\ud800-\udfff]")
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+(?:[eE][+-]?\d+)?")


def without_spaces(folder: Folder) -> Iterator[str]:
    """A folder's words, still distinct, for formats in which a space ends the word."""
    spaced = sum(1 for word in folder.stream_lines("vocab.txt") if _BLANK.search(word))
    if not spaced:
        yield from folder.stream_lines("vocab.txt")
        return
    log.warning("%s words hold spaces, which this format cannot; they are written with %s", spaced, PHRASE_JOINER)
    taken = {word for word in folder.stream_lines("vocab.txt") if PHRASE_JOINER in word}
    for word in folder.stream_lines("vocab.txt"):
        if (spelling := _BLANK.sub(PHRASE_JOINER, word)) != word:
            while spelling in taken:
                spelling += PHRASE_JOINER
            taken.add(spelling)
        yield spelling


def distinct(blocks: Iterable[Vectors], name: str, space: Workspace, faults: Faults) -> Iterator[Vectors]:
    """The vectors without those of words that came before, or that are empty or cut within a character."""
    seen: set[str] = set()
    rows = fractions = 0
    for words, values in blocks:
        check_size(name, rows + len(words), values.shape[1])
        space.reserve(BYTES_PER_WORD * len(words) + 3 * sum(map(len, words)), f"{name}, as far as it was read,")
        fresh = []
        for at, word in enumerate(words):
            if not word or _NOT_A_WORD.search(word):
                problem = "cannot be decoded" if "\udcff" in word else f"is not a word: {excerpt(word)}"
                faults.report(BAD_WORDS, f"{name}, word {rows + at + 1} {problem}; {ENCODING_CURE}")
            elif word not in seen:
                seen.add(word)
                fresh.append(at)
        fractions += sum(1 for word in words if _FRACTION.fullmatch(word))
        rows += len(words)
        yield Vectors([words[at] for at in fresh], values[fresh])
    if not seen:
        raise EmbedtoolError(f"{name} holds no vectors")
    if fractions > 0.9 * rows:
        raise EmbedtoolError(f"{name} has numbers where its words should be; for bare rows, use --format projector")
    if repeats := rows - len(seen) - faults.skipped[BAD_WORDS]:
        log.warning("%s rows repeat an earlier word; each word keeps its first vector", f"{repeats:,}")


def suitable_tokens(words: list[str], chosen: Tokens) -> Tokens:
    """The user's settings, completed so that queries are spelt as the vocabulary is. --tokenizer leaves no guess."""
    if "tokenizer" in chosen.given:
        return chosen
    sample = words[:: -(-len(words) // _SAMPLE)]
    # Not prose, which would change words that other tools keep, such as those with an elided article.
    tokens, guess = replace(chosen, tokenizer="words"), None
    if "keep_case" not in chosen.given and sum(word != word.lower() for word in sample) > _CASED_SHARE * len(sample):
        tokens, guess = replace(tokens, keep_case=True), "--keep-case"
    tokenizer = Tokenizer(tokens)
    if not chosen.given and sum(tokenizer.tokens(word) == [word] for word in sample) < len(sample) / 2:
        tokens, guess = replace(chosen, tokenizer="whitespace"), "--tokenizer whitespace"
    if guess:
        log.info("queries will be read with %s, to suit these words; --tokenizer overrides this", guess)
    return tokens
