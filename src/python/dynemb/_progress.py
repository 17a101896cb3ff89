"""Long calls: a progress bar, and Ctrl-C."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeAlias, TypeVar

from ._library import Callback

Report: TypeAlias = Callable[[str, int, int], object]
Progress: TypeAlias = bool | Report | None
Result = TypeVar("Result")

_BAR_WIDTH = 24
_REDRAW_SECONDS = 0.2


class _Bar:
    """One line on standard error, which quick work never shows and `clear` takes away."""

    def __init__(self) -> None:
        self._stage = ""
        self._stage_began = self._drawn = time.monotonic()
        self._length = 0

    def draw(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage != self._stage:
            self._stage, self._stage_began = stage, now
        if now - self._drawn < _REDRAW_SECONDS:
            return
        share = done / max(total, 1)
        line = f"{stage} [{'#' * round(share * _BAR_WIDTH):<{_BAR_WIDTH}}] {share:4.0%}"
        if share > 0 and now > self._stage_began:
            line += f", {(now - self._stage_began) * (1 - share) / share:.0f} s left"
        print(f"\r{line:<{self._length}}", end="", file=sys.stderr, flush=True)
        self._drawn, self._length = now, len(line)

    def clear(self) -> None:
        if self._length > 0:
            print(f"\r{'':<{self._length}}\r", end="", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def _reporter(progress: Progress) -> Iterator[Report]:
    if callable(progress):
        yield progress
    elif _is_watched() if progress is None else progress:
        bar = _Bar()
        try:
            yield bar.draw
        finally:
            bar.clear()
    else:
        yield lambda *_: None


def run(
    work: Callable[[Any], Result],
    progress: Progress,
    pause: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Result:
    """Calls `work` with a dynemb_progress, and cancels it at the first exception.

    Each report is made within a `pause()`.

    Python runs signal handlers on the main thread at any bytecode, even one before a callback's
    `try`, where ctypes would swallow the KeyboardInterrupt. So work asked for there has a thread of
    its own, which ends before this returns.
    """
    errors: list[BaseException] = []

    def on_progress(_: object, stage: bytes, done: int, total: int) -> bool:
        try:
            if not errors:
                with pause():
                    report(stage.decode(), done, total)
        except BaseException as error:
            errors.append(error)
        return bool(errors)

    callback = Callback(on_progress)
    with _reporter(progress) as report, ThreadPoolExecutor(1, "dynemb") as thread:
        try:
            if threading.current_thread() is threading.main_thread():
                # The pool joins only a thread whose start was not interrupted, so it starts idle.
                thread.submit(int)
                result = thread.submit(work, callback).result()
            else:
                result = work(callback)
        except BaseException as error:
            errors.append(error)
    if errors:
        raise errors[0]
    return result


def in_batches(
    work: Callable[[slice], Result], total: int, size: int, stage: str, progress: Progress
) -> list[Result]:
    """For calls that take no dynemb_progress: Ctrl-C and reports come between their batches."""
    results = [work(slice(size))]
    if total <= size:
        return results
    with _reporter(progress) as report:
        for done in range(size, total, size):
            report(stage, done, total)
            results.append(work(slice(done, done + size)))
    return results
