"""Cutting documents into parts, with ids such as book.txt#1 and book.txt#2: at paragraphs, and every so many words."""

import functools
import itertools
import re
from collections.abc import Iterable, Iterator

import numpy as np
import regex

from embedtool.settings.reading import Reading
from embedtool.text.fragments import CLAUSE_ENDS, Fragment

_PART_NUMBER = re.compile(r"#[1-9][0-9]*\Z")
_BLANK_LINE = re.compile(r"\r[^\S\r]*+\r")
_WIDEST_WRAPPED_LINE = 150  # characters; mail and print wrap lines well before this
_LAST_SENTENCE_END = regex.compile(
    r"""(?rx)
    (?= (?P<ending>
          (?<! \b (?: \p{L} | \p{Lu}\p{Ll}{1,2} | \d{1,2} | Prof | vs ) ) \. ["'”“’»«)\]]* (?=\s)  # not U.S. or Mrs.
        | [!?…！？।؟] ["'”“’»«)\]]* (?=\s)
        | 。
        | \r (?= [^\S\r]* \r )  # a blank line
    ) )
    [.!?…！？।؟。\r]  # searched for backwards, so the rest is tried only where one of these stands
    """
)
_CONTEXT = 8  # characters around a full stop that show whether it ends a sentence
_SPACE, _CLAUSE_END = 1, 2


def source_id(identifier: str) -> str:
    """The id of the document that a part was cut from. Look an id up whole first, since any id can end like this."""
    return _PART_NUMBER.sub("", identifier)


def split(fragments: Iterable[Fragment], reading: Reading, *, at_paragraphs: bool) -> Iterator[Fragment]:
    """Fragments of whole parts. A document that is not cut keeps its id."""
    rest, earlier = "", 0  # of a document that comes in stretches: the text not yet given out, and the parts that were
    for fragment in fragments:
        *texts, last = (rest + fragment.text.decode()).split("\n")
        names = fragment.ids.split(b"\n")[:-1]
        if fragment.open_id:
            texts, names = [last], [fragment.open_id]
        ids, pieces = [], []
        for name, parts in zip(names, _cut(texts, reading, at_paragraphs), strict=True):
            rest = parts.pop() if fragment.open_id else ""
            is_cut = earlier or fragment.open_id or len(parts) > 1
            ids += [b"%b#%d\n" % (name, earlier + at + 1) for at in range(len(parts))] if is_cut else [name + b"\n"]
            pieces += parts
            earlier = earlier + len(parts) if fragment.open_id else 0
        yield Fragment(b"".join(ids), "\n".join([*pieces, ""]).encode())


def _cut(texts: list[str], reading: Reading, at_paragraphs: bool) -> list[list[str]]:
    """The parts of each text."""
    groups = [_paragraphs(text) if at_paragraphs else [text] for text in texts]
    if not reading.split_every:
        return groups
    paragraphs = [paragraph for group in groups for paragraph in group]
    parts = _by_length(paragraphs, reading.split_every, at_sentences=reading.split_at == "sentence")
    return [[part for _ in group for part in next(parts)] for group in groups]


def _paragraphs(text: str) -> list[str]:
    """Blank lines separate paragraphs. A text with none, whose lines are not wrapped, has a paragraph a line."""
    paragraphs = [paragraph for paragraph in _BLANK_LINE.split(text) if paragraph.strip()]
    if len(paragraphs) == 1 and max(map(len, lines := text.split("\r"))) > _WIDEST_WRAPPED_LINE:
        paragraphs = [line for line in lines if line.strip()]
    return paragraphs or [""]


def _by_length(texts: list[str], length: int, *, at_sentences: bool) -> Iterator[list[str]]:
    """Each text in parts of at most `length` words. A part ends at its last sentence, if that leaves half as many."""
    joined = "\n".join([*texts, ""])
    word_ends = _word_ends(joined)
    edges = [0, *itertools.accumulate(len(text) + 1 for text in texts)]
    first_words = word_ends.searchsorted(edges).tolist()
    for (start, stop), (word, end_word) in zip(itertools.pairwise(edges), itertools.pairwise(first_words), strict=True):
        parts = []
        while end_word - word > length:
            cut = int(word_ends[word + length - 1])
            if at_sentences:
                cut = _last_sentence_end(joined, int(word_ends[word + (length - 1) // 2]), cut) or cut
            parts.append(joined[start:cut])
            start, word = cut, int(word_ends.searchsorted(cut, "right"))
        yield [*parts, joined[start : stop - 1]]


def _last_sentence_end(text: str, earliest: int, latest: int) -> int | None:
    start, stop = max(earliest - _CONTEXT, 0), latest + _CONTEXT
    ends = (match.end("ending") for match in _LAST_SENTENCE_END.finditer(text, start, stop, concurrent=False))
    return next((end for end in ends if earliest <= end <= latest), None)


def _word_ends(text: str) -> np.ndarray:
    """The position after each word of a text that ends in white space."""
    classes = _character_classes().take(np.frombuffer(text.encode("utf-32-le"), np.uint32), mode="clip")
    here, following = classes[:-1], classes[1:]
    return np.flatnonzero((here == _CLAUSE_END) | ((here != _SPACE) & (following == _SPACE))) + 1


@functools.cache
def _character_classes() -> np.ndarray:
    classes = np.zeros(2**16, np.uint8)
    classes[[code for code in range(ord("\N{IDEOGRAPHIC SPACE}") + 1) if chr(code).isspace()]] = _SPACE
    classes[list(map(ord, CLAUSE_ENDS))] = _CLAUSE_END
    return classes
