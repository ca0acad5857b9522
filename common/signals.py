"""Ending cleanly when asked to."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Stopped(SystemExit):
    """The exit that a signal asked for. Unlike a sketch's own `sys.exit`, it is nobody's mistake."""


def leave(number: int) -> None:
    """An answer for `on_stop` that leaves as an error would, so that unfinished files are removed."""
    raise Stopped(128 + number)


@contextmanager
def on_stop(answer: Callable[[int], None]) -> Iterator[None]:
    """Give Ctrl-C and SIGTERM, by number, to `answer`. One that the process was started to ignore stays ignored."""
    heeded = [number for number in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(number) != signal.SIG_IGN]
    former = {number: signal.signal(number, lambda number, _: answer(number)) for number in heeded}
    try:
        yield
    finally:
        for number, handler in former.items():
            signal.signal(number, handler)


@contextmanager
def stop_requested() -> Iterator[Callable[[], bool]]:
    """Yield a function that tells whether Ctrl-C or SIGTERM has come, so that work can be finished and files closed."""
    received: list[int] = []
    with on_stop(received.append):
        yield lambda: bool(received)
