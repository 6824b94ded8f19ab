"""Project a command's time on more cores than this machine has.

    python -m scripts.bench.projection THREADS COMMAND ARGUMENT...

Every task runs alone and is timed. A timetable then gives it to the first free one of THREADS imagined cores, and makes
the caller wait where it asks for a result. The tasks of a pass over the tiles also wait for each other, which is played
through from the tiles' sizes. Loading a kernel holds up every thread, so it counts as time outside tasks. Memory
bandwidth, caches and the GIL are not seen, so real machines do somewhat worse.

The last line of output is JSON: the seconds projected, those outside tasks, and those within them.
"""

import gc
import heapq
import json
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # loading these is part of the time that is measured
    import numpy as np

    from embedtool.kernels.visits import Visitor
    from embedtool.runtime.schedule import Stage

HAND_OVER_SECONDS = 50e-6  # of the caller's time, to wake a thread and to be woken by it


class Timetable:
    """Takes the place of `Engine.submit` and `Engine.wait`."""

    def __init__(self, threads: int) -> None:
        self.started = time.perf_counter()
        self.in_tasks = self.not_the_commands = self.waited = self.loading = 0.0
        self.free_at = [0.0] * threads
        self.stretch = 1.0  # of the tasks of the current stage of a pass

    @property
    def serial(self) -> float:
        return time.perf_counter() - self.started - self.in_tasks - self.not_the_commands

    @property
    def now(self) -> float:
        return self.serial + self.waited

    def submit(self, work: Callable[[], object], *, on_tiles: bool) -> Future[tuple[object, float]]:
        self.waited += HAND_OVER_SECONDS
        before = time.perf_counter() - self.loading
        result, seconds = work(), time.perf_counter() - self.loading - before
        self.in_tasks += seconds
        begins = max(self.now, heapq.heappop(self.free_at))
        heapq.heappush(self.free_at, ends := begins + seconds * (self.stretch if on_tiles else 1))
        future = Future[tuple[object, float]]()
        future.set_result((result, ends))
        return future

    def load(self, load: Callable[..., object], *arguments: object) -> object:
        before = time.perf_counter()
        try:
            return load(*arguments)
        finally:
            self.loading += time.perf_counter() - before

    def wait(self, future: Future[tuple[object, float]]) -> object:
        result, ends = future.result()
        self.waited += max(ends - self.now, 0)
        return result


def stretch(visitors: Sequence["Visitor"]) -> float:
    """How many times longer a stage takes than its tasks' even share, as they claim squares in `kernels/visits.py`."""
    import numpy as np

    from embedtool.kernels.visits import SQUARES_LEFT

    offsets, _, counters, _, span, shift, stop, *_ = visitors[0]
    groups = np.arange(len(offsets) // span)
    loads = np.diff(offsets).reshape(len(groups), span, len(groups), span).sum((1, 3))
    row_done, column_done = np.full((2, len(groups)), counters[0])
    row_free, column_free = np.zeros((2, len(groups)))
    tasks = [(0.0, task, int(visitor.cursor[SQUARES_LEFT])) for task, visitor in enumerate(visitors)]
    work = 0
    while tasks:
        now, task, left = heapq.heappop(tasks)
        if not left:
            continue
        columns = (groups ^ (row_done ^ shift) // span) % len(groups)
        next_in_turn = (row_done < stop) & (column_done[columns] == row_done)
        ready_at = np.where(next_in_turn, np.maximum(row_free, column_free[columns]), np.inf)
        if ready_at.min() > now:
            heapq.heappush(tasks, (ready_at.min(), task, left))
            continue
        away = (groups < visitors[task].home_start) | (groups >= visitors[task].home_stop)
        row = np.lexsort([row_done, away, ready_at > now])[0]
        work += (load := loads[row, columns[row]])
        row_free[row] = column_free[columns[row]] = now + load
        row_done[row] = column_done[columns[row]] = row_done[row] + span
        heapq.heappush(tasks, (now + load, task, left - 1))
    return float(row_free.max() * len(visitors) / max(work, 1))


def main() -> int:
    threads, *command = sys.argv[1:]
    timetable = Timetable(int(threads))
    gc.set_threshold(100_000)  # as the command does before these imports

    from embedtool.cli.main import main as embedtool
    from embedtool.kernels.visits import Visitor, share_out
    from embedtool.models import tiling
    from embedtool.runtime import compiler
    from embedtool.runtime.engine import Engine, execute

    known: dict[tuple[int, ...], float] = {}

    def share_out_and_play(offsets: "np.ndarray", stage: "Stage", tasks: int = 1) -> list[Visitor]:
        visitors, before = share_out(offsets, stage, tasks), time.perf_counter()
        if (kind := (id(offsets), stage.span, stage.stop - stage.start, tasks)) not in known:
            known[kind] = stretch(visitors)
        timetable.stretch = known[kind]
        timetable.not_the_commands += time.perf_counter() - before
        return visitors

    compiler._compile = partial(timetable.load, compiler._compile)
    tiling.share_out = share_out_and_play
    Engine.submit = lambda _, task, arguments: timetable.submit(
        lambda: execute(task, arguments), on_tiles=any(isinstance(argument, Visitor) for argument in arguments)
    )
    Engine.wait = lambda _, future: timetable.wait(future)
    sys.argv = ["embedtool", *command, "--threads", threads]
    try:
        embedtool()
    except SystemExit as ending:
        print(json.dumps({"projected": timetable.now, "serial": timetable.serial, "in tasks": timetable.in_tasks}))
        return int(ending.code or 0)


if __name__ == "__main__":
    sys.exit(main())
