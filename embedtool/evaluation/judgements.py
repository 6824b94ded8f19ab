"""Queries, and the documents that people judged relevant to them (qrels)."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from embedtool.errors import EmbedtoolError
from embedtool.evaluation import queries as query_files
from embedtool.evaluation import tables
from embedtool.evaluation.queries import plain_id
from embedtool.evaluation.tables import RATING_NAME, Row, number

_JUDGEMENT = "a query, a document and a grade"
_QUERY_NAME = re.compile(r"(?:q|query|topic|question)[ _.-]?(?:id|no|num|number)?", re.IGNORECASE)
_DOCUMENT_NAME = re.compile(r"(?:d|doc|document|corpus|p|passage)[ _.-]?(?:id|no|num|number)?", re.IGNORECASE)


class Judgement(NamedTuple):
    line: int
    query: str
    document: str
    grade: float


class Collection(NamedTuple):
    """The text of each query that has a relevant document, by its id, and those documents, each once for a query."""

    qrels: Path
    queries: dict[str, str]
    relevant: list[Judgement]


def read_queries(path: Path, encoding: str) -> dict[str, str]:
    """Each query's text by its id, in the file's order. Queries without ids go by their line numbers."""
    return query_files.read(path, encoding).texts


def read_collection(queries: Path, qrels: Path, encoding: str) -> Collection:
    relevant, (texts, comment) = _read_relevant(qrels, encoding), query_files.read(queries, encoding)
    if comment:
        raise EmbedtoolError(
            f"{queries}, line {comment} is a comment, and these queries go by their line numbers; "
            "delete it, or put an id and a tab before each query"
        )
    for judgement in relevant:
        if not texts.get(judgement.query):
            raise EmbedtoolError(
                f"{qrels}, line {judgement.line}: {queries} has no query {judgement.query}; a query goes by its id, "
                "or without ids by its line number, from 1"
            )
    return Collection(qrels, {judgement.query: texts[judgement.query] for judgement in relevant}, relevant)


def _read_relevant(path: Path, encoding: str) -> list[Judgement]:
    relevant: dict[tuple[str, str], Judgement] = {}
    for line, (query, document, *grade) in _judgements(path, encoding):
        judgement = Judgement(line, plain_id(query), document, (number(grade[0]) or 0) if grade else 1)
        earlier = relevant.get((judgement.query, document))
        if judgement.grade > (earlier.grade if earlier else 0):
            relevant[judgement.query, document] = judgement
    if not relevant:
        raise EmbedtoolError(f"{path} marks no document as relevant: it has no grade above 0")
    return list(relevant.values())


def _judgements(path: Path, encoding: str) -> list[Row]:
    """Rows of (query, document) or (query, document, grade). Without names, four columns are TREC's, with a round."""
    rows = tables.read_rows(path, encoding, 2)
    if named := tables.named_columns(rows, [_QUERY_NAME, _DOCUMENT_NAME]):
        header, rows = named
        columns = [_id_column(header, _QUERY_NAME), _id_column(header, _DOCUMENT_NAME)]
        graded = [at for at, name in enumerate(header) if RATING_NAME.match(name)]
        columns += graded[:1] or range(max(columns) + 1, len(header))[-1:]
        for line, fields in rows:
            if len(fields) > len(header):
                raise EmbedtoolError(f"{path}, line {line} has more fields than the header; is that a decimal comma?")
        return tables.all_data(tables.select(rows, columns), _is_judgement, path, _JUDGEMENT)
    widths = Counter(len(row.fields) for row in reversed(rows)).most_common(1)
    width = min(max(widths[0][0], 2), 4) if widths else 3

    def is_data(fields: list[str]) -> bool:
        return len(fields) == width and _is_judgement(fields) and not _QUERY_NAME.fullmatch(fields[0])

    _, rows = tables.below_header(rows, is_data, path, _JUDGEMENT)
    return tables.select(rows, [0, 2, 3]) if width == 4 else rows


def _id_column(header: list[str], name: re.Pattern[str]) -> int:
    """Beside query_id, a column named query holds the text."""
    matching = [at for at, field in enumerate(header) if name.fullmatch(field)]
    return max(matching, key=lambda at: header[at].lower().endswith("id"))


def _is_judgement(fields: list[str]) -> bool:
    return all(fields) and (len(fields) == 2 or number(fields[-1]) is not None)
