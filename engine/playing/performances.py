"""Preparing a piece's performances ahead of their turn."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import cache

from pellucid.engine.piece import Performance, Piece
from pellucid.engine.venue.programme import Exhibit, OnRunning


class PerformanceQueue:
    """One exhibit's performances, numbered from 0. They are prepared in the `executor`, or without one when needed."""

    def __init__(self, exhibit: Exhibit, executor: Executor | None, on_running: OnRunning) -> None:
        self.exhibit, self._executor, self._on_running = exhibit, executor, on_running
        self.piece = exhibit.piece
        """The exhibit's, with any changes of parameters since."""
        self.next_number = 0
        # Each of these two gives a performance, and may have to prepare it or wait for it. None for next means first.
        self._first: Callable[[], Performance] | None = None
        self._next: Callable[[], Performance] | None = None
        self._last: Performance | None = None
        self._job: Future[Performance] | None = None

    @property
    def preparing(self) -> bool:
        """Whether the executor is still at work on the next performance."""
        return self._job is not None and not self._job.done()

    def prepare_first(self) -> Callable[[], Performance]:
        """Begin to prepare performance 0, unless that has been done. The result waits for it and gives it."""
        if self._first is None:
            ready = self.exhibit.first_performance
            self._first = (lambda: ready) if ready and self.piece is self.exhibit.piece else self._prepare(0)
        return self._first

    def peek(self) -> Performance:
        """The next performance, which stays the next."""
        return (self._next or self.prepare_first())()

    def take(self, never_waits: bool) -> Performance:
        """The next performance, or with `never_waits` the last one again if the next is not ready."""
        if not (never_waits and self._last and self.preparing):
            self._last = self.peek()
            if self._last.generative:
                self.next_number = self._last.number + 1
                self._next = self._prepare(self.next_number)
        return self._last

    def rewind(self) -> None:
        """Go on with performance 0."""
        self._next, self.next_number = None, 0

    def skip_to(self, number: int) -> None:
        """Go on with this later performance, unless the piece is known to have only one."""
        if number > self.next_number and (self._last is None or self._last.generative):
            self.next_number, self._next = number, self._prepare(number)

    def reset(self, piece: Piece) -> None:
        """Forget what was prepared, and go on with performance 0 of this piece."""
        if self._job:
            self._job.cancel()
        self.piece, self._first, self._last, self._job = piece, None, None, None
        self.rewind()

    def change_to(self, performance: Performance) -> None:
        """Go on, at the same number, with the piece of this performance, which is the last or the next one."""
        number = self.next_number
        self.reset(performance.piece)
        self._last, self.next_number = performance, number
        self._next = (lambda: performance) if number == performance.number else self._prepare(number)

    def _prepare(self, number: int) -> Callable[[], Performance]:
        piece = self.piece

        def prepare() -> Performance:
            self._on_running(self.exhibit.name)
            try:
                return piece.perform(number)
            finally:
                self._on_running(None)

        if self._executor is None:
            return cache(prepare)
        self._job = self._executor.submit(prepare)
        return self._job.result
