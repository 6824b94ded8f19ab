"""Records of Parquet. Importing this needs pyarrow, which is an extra."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from embedtool.errors import EmbedtoolError, UsageError
from embedtool.text.fields import Records, Row, Wanted
from embedtool.text.inputs import Source
from embedtool.text.json_records import as_text
from embedtool.text.streams import open_file

_BLOCK_BYTES = 2**20
_MOST_ROWS = 2**12  # at a time; a column of repeated texts is far larger than it is stored


def read(source: Source, wanted: Wanted) -> Records:
    if source.size is None:
        raise UsageError(f"{source.name} is a pipe, and Parquet is read from its end first; give it as a file")
    with _opened(source) as file:
        types = dict(_columns(file.schema_arrow))
    names = list(types)
    chosen = [names[at] for at in wanted.choose(names, source.name)]
    if wanted.is_text and (nested := [name for name in chosen if pa.types.is_nested(types[name])]):
        raise EmbedtoolError(f"{source.name}: the field {nested[0]} holds {types[nested[0]]}; name one that holds text")
    return Records(chosen, _rows(source, chosen))


@contextmanager
def _opened(source: Source) -> Iterator[ParquetFile]:
    with open_file(source) as file:
        try:
            yield ParquetFile(file, buffer_size=_BLOCK_BYTES, pre_buffer=False, page_checksum_verification=True)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            reason = str(error).partition("\n")[0]
            raise EmbedtoolError(f"{source.name} cannot be read as Parquet ({reason}); get a whole copy") from None


def _columns(fields: Iterable[pa.Field]) -> Iterator[tuple[str, pa.DataType]]:
    """Each column's type, by its dotted name."""
    for field in fields:
        yield from _columns(field.flatten()) if pa.types.is_struct(field.type) else [(field.name, field.type)]


def _rows(source: Source, names: list[str]) -> Iterator[Row]:
    with _opened(source) as file:
        groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
        row_bytes = max([1, *(group.total_byte_size // group.num_rows for group in groups if group.num_rows)])
        number = 1
        for batch in file.iter_batches(
            min(_BLOCK_BYTES // row_bytes + 1, _MOST_ROWS), columns=names, use_threads=False
        ):
            table = pa.Table.from_batches([batch])
            while any(map(pa.types.is_struct, table.schema.types)):
                table = table.flatten()
            values = zip(*(_strings(table[name]) for name in names), strict=True) if names else [()] * len(batch)
            yield from enumerate(values, number)
            number += len(batch)


def _strings(column: pa.ChunkedArray) -> list[str]:
    if pa.types.is_nested(column.type):
        return list(map(as_text, column.to_pylist()))
    if column.type not in (pa.string(), pa.large_string()):
        column = column.cast(pa.large_string())
    return [value or "" for value in column.to_pylist()]
