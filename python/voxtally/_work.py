"""The threads and the progress bar of a call."""

import os
import sys
import time
from collections.abc import Callable
from typing import TypeAlias

from . import _core
from ._options import whole

Progress: TypeAlias = bool | Callable[[int, int], object] | None

MOST_THREADS = 256
# Starting a thread costs about as much as reading this many values.
VALUES_A_THREAD = 1 << 19
QUIET_SECONDS = 1.0
BAR_WIDTH = 30


def thread_count(threads: int | None, values: int | None = None) -> int:
    """Unless it is given, one for each processor that this process may use and can keep busy."""
    if threads is not None and whole("threads", threads, MOST_THREADS):
        return int(threads)
    most = MOST_THREADS if values is None else values // VALUES_A_THREAD
    if most <= 1:
        return 1
    return min(
        most, len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    )


class Bar:
    """By default it appears after a second, in a terminal or a notebook, and leaves no trace."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._started = time.monotonic()
        self._width = 0

    def __enter__(self) -> "Bar":
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)

    def __call__(self, done: int, total: int) -> None:
        if callable(self._progress):
            self._progress(done, total)
            return
        seconds = time.monotonic() - self._started
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        if not (watched and seconds >= QUIET_SECONDS if self._progress is None else self._progress):
            return
        line = f"voxtally: {seconds:.0f} s"
        if done < total:
            bar = ("#" * (BAR_WIDTH * done // total)).ljust(BAR_WIDTH, ".")
            line = f"[{bar}] {done} of {total} cases, {seconds:.0f} s"
        self._width = max(self._width, len(line))
        print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)

    def call(self, threads: int, folders: dict[str, _core.Folder]) -> _core.Call:
        return _core.Call(threads, self, folders)
