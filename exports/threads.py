"""Letting other cores encode while this thread, which holds the OpenGL context, goes on drawing."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Event, Semaphore
from typing import TypeVar

Given = TypeVar("Given")
Made = TypeVar("Made")
_POLL_SECONDS = 0.05


def threaded_map(
    work: Callable[[Given], Made], items: Iterable[Given], threads: int = 1
) -> Generator[Made, None, None]:
    """Like `map`, on other threads. Only a few items are under way at once, and results come in order.

    Once it has ended or been closed, no work is running and none will begin.
    """
    pool, turns, stopped = ThreadPoolExecutor(threads, "export"), Semaphore(threads), Event()

    def unless_stopped(item: Given) -> Made:
        with turns:
            if stopped.is_set():
                raise CancelledError
            return work(item)

    under_way: deque[Future[Made]] = deque()
    try:
        for item in items:
            under_way.append(pool.submit(unless_stopped, item))
            if len(under_way) > threads:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        # A signal inside `submit` can leave a thread that the pool does not know of, and would not wait for.
        stopped.set()
        pool.shutdown(cancel_futures=True)
        for _ in range(threads):
            turns.acquire()
        turns.release(threads)


def fan_out(rows: Iterable[Sequence[Given]], consumers: Sequence[Callable[[Iterator[Given]], None]]) -> None:
    """Give each consumer its column of the rows, which this thread makes. If anything fails, all are stopped."""
    if len(consumers) == 1:
        consumers[0](item for (item,) in rows)
        return
    queues, stopped = [Queue[list[Given]](2) for _ in consumers], Event()

    def column(queue: Queue[list[Given]]) -> Iterator[Given]:
        while not stopped.is_set():
            with suppress(Empty):
                if not (items := queue.get(timeout=_POLL_SECONDS)):
                    return
                yield from items
        raise CancelledError

    def give(queue: Queue[list[Given]], consumer: Future[None], items: list[Given]) -> None:
        while not consumer.done():
            with suppress(Full):
                return queue.put(items, timeout=_POLL_SECONDS)
        consumer.result()

    with ThreadPoolExecutor(len(consumers), "export") as pool:
        lanes = [(queue, pool.submit(one, column(queue))) for queue, one in zip(queues, consumers, strict=True)]
        try:
            for row in rows:
                for lane, item in zip(lanes, row, strict=True):
                    give(*lane, [item])
            for lane in lanes:
                give(*lane, [])
            for _, consumer in lanes:
                consumer.result()
        finally:
            stopped.set()
