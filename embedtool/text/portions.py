"""Reading in tasks: sharing the sources among workers, and taking their batches in order."""

import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TypeVar

from embedtool.errors import UsageError
from embedtool.runtime.engine import Engine, spans, tasks_under_way
from embedtool.settings.reading import Reading
from embedtool.text import json_records, layouts, reader
from embedtool.text.decoding import Faults, codec_name, count_lines
from embedtool.text.inputs import Source, Stamp
from embedtool.text.reader import Batch, Clean
from embedtool.text.streams import open_bytes, open_file

Result = TypeVar("Result")

_SMALLEST_BATCH, _LARGEST_BATCH = 2**20, 2**23  # smaller batches repeat more words; larger ones leave the cache
_UNKNOWN_BATCH = 2**22  # for a pipe
_BATCH_GROWTH = 8  # a task's buffers, as a multiple of its text
_PORTIONS_PER_WORKER = 4  # so that workers finish at about the same time
_SMALLEST_PORTION, _LARGEST_PORTION = 2**16, 2**26  # on a cluster, where each task costs a round trip
_OPEN_FILE_BYTES = 2**25  # of the tasks' memory for each file being read: xz takes 9 MB, and Parquet about twice that
_PYARROW_BYTES = 80 * 2**20  # its code and its pool of memory
_EXPANSION = 3  # of compressed text, roughly
_SMALL_FILE = 2**14  # reading smaller ones is mostly Python, so threads that shared them would fight over the GIL
_SCAN = 2**18
_OPEN_FILES = ("/dev/stdin", "/dev/fd/", "/proc/self/fd/")


def map_batches(
    engine: Engine,
    task: Callable[[Batch], Result],
    sources: Sequence[Source],
    reading: Reading,
    clean: Clean | None = None,
) -> Iterator[Result]:
    """`task` of each batch of the sources' documents, in order. Results wait for earlier ones: keep them small."""
    sizes = [_text_bytes(source) for source in sources]
    share = sum(filter(None, sizes)) // (_PORTIONS_PER_WORKER * engine.workers)
    size = _UNKNOWN_BATCH if None in sizes else min(max(share, _SMALLEST_BATCH), _LARGEST_BATCH)
    size = min(size, engine.space.task_bytes // _BATCH_GROWTH)
    read = partial(reader.read, reading, size, clean=clean)
    layouts.point_out_table(sources[0], reading)
    if engine.space.shared:
        _require_shared(sources)
        portion = min(max(share, _SMALLEST_PORTION), _LARGEST_PORTION)
        return engine.map_read(read, task, _portions(engine, sources, sizes, reading, portion))
    if any(layouts.named_layout(source, reading) == "parquet" for source in sources):
        engine.space.reserve(_PYARROW_BYTES, "reading Parquet")
    if None in sizes:  # a pipe can block a thread for ever, and an iterable may be tied to the caller's
        return engine.map(task, zip(read(sources)))
    return _side_by_side(engine, task, map(read, _portions(engine, sources, sizes, reading, size)))


def _text_bytes(source: Source) -> int | None:
    size = source.size
    return size * _EXPANSION if size and source.is_compressed else size


def _require_shared(sources: Sequence[Source]) -> None:
    """Refuse a pipe, and a name for an open file, which would be another file in another process."""
    for source in sources:
        if source.size is None or os.path.normpath(source.path or "").startswith(_OPEN_FILES):
            raise UsageError(
                f"workers cannot read the pipe or open file {source.name}; name a shared file, or drop --scheduler"
            )


def _side_by_side(
    engine: Engine, task: Callable[[Batch], Result], portions: Iterator[Iterator[Batch]]
) -> Iterator[Result]:
    """Reading a portion's next batch is a task too, so several files decompress while other threads take their text."""
    most_open = max(min(engine.workers, engine.workers * engine.space.task_bytes // _OPEN_FILE_BYTES), 1)
    reads: deque[tuple[Future[Batch | None], Iterator[Batch], deque[Future[Result] | None]]] = deque()
    queues: deque[deque[Future[Result] | None]] = deque()  # each portion's results, and None after the last
    running: deque[Future[Result]] = deque()
    while True:
        while len(reads) < most_open and len(queues) < 4 * tasks_under_way(engine.workers):
            if (batches := next(portions, None)) is None:
                break
            queues.append(deque())
            reads.append((engine.submit(next, (batches, None)), batches, queues[-1]))
        if reads:
            read, batches, queue = reads.popleft()
            if (batch := engine.wait(read)) is None:
                queue.append(None)
            else:
                reads.append((engine.submit(next, (batches, None)), batches, queue))
                running.append(engine.submit(task, (batch,)))
                queue.append(running[-1])
        elif not queues:
            return
        if running and (len(running) >= tasks_under_way(engine.workers) or not reads):
            engine.wait(running.popleft())
        while queues and queues[0] and queues[0][0] not in running:
            if future := queues[0].popleft():
                yield engine.wait(future)
            else:
                queues.popleft()


def _portions(
    engine: Engine, sources: Sequence[Source], sizes: Iterable[int | None], reading: Reading, size: int
) -> Iterator[list[Source]]:
    """Groups of small sources, and stretches of those large ones that can be read from the middle."""
    group: list[Source] = []
    held = 0
    for source, length in zip(sources, sizes, strict=True):
        if (length or 0) > size and can_be_cut(source, reading):
            yield from itertools.chain([group] * bool(group), ([part] for part in _stretches(engine, source, size)))
            group, held = [], 0
            continue
        group.append(source)
        if (length or 0) >= _SMALL_FILE or engine.space.shared:
            held += length or 0
        if held >= size:
            yield group
            group, held = [], 0
    if group:
        yield group


def can_be_cut(source: Source, reading: Reading) -> bool:
    """Whether a source can be read from the start of any line: uncompressed UTF-8, with a document or record a line."""
    if not source.size or codec_name(reading.encoding) != "utf-8":
        return False
    with open_bytes(source) as content, open_file(source) as stored:
        if content.read(64) != stored.read(64):
            return False
    _, layout, _, head = layouts.open_source(source, reading, Faults("skip"))
    if layout == "json":
        return bool(head and json_records.has_a_record_a_line(head.text))
    return bool(head) and layout == "text" and reader.unit(source, reading) == "line"


def _stretches(engine: Engine, source: Source, size: int) -> Iterator[Source]:
    """Ids need the number of each stretch's first line. Lines are counted just ahead, so the disk is read only once."""
    with open_file(source) as file:
        source = replace(source, stamp=source.stamp or Stamp.of(file))
    assert source.stamp
    start, first_line = 0, 1
    for stop, lines in engine.map(_line_ends, ((source, span) for span in spans(source.stamp.size, size))):
        if stop:
            yield replace(source, start=start, stop=stop, first_line=first_line)
            start, first_line = stop, first_line + lines
    if start < source.stamp.size:
        yield replace(source, start=start, stop=source.stamp.size, first_line=first_line)


def _line_ends(source: Source, span: slice) -> tuple[int, int]:
    """The position after the last line end in a span of a file, or 0 if it has none, and how many it has."""
    stop = lines = 0
    with open_file(source) as file:
        for start in range(span.start, span.stop, _SCAN):
            length = min(_SCAN, span.stop - start)
            text = os.pread(file.fileno(), length + 1, start)  # one more byte shows whether a CR is half of a CRLF
            if b"\r" in text:
                text = text.replace(b"\r\n", b" \n").replace(b"\r", b"\n")
            if end := text.rfind(b"\n", 0, length) + 1:
                stop, lines = start + end, lines + count_lines(text[:end])
    return stop, lines
