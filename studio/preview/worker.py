"""A process that draws previews. If a sketch crashes it or hangs, the next question starts a new one."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from pellucid.common.errors import UserError
from pellucid.studio.jobs.queue import lower_priority
from pellucid.studio.preview.drawing import Drawer

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
PATIENCE_SECONDS = 30.0
"""A piece that takes longer over one question is taken to hang."""


class Worker:
    """Runs methods of a `Drawer` in its own process, one at a time. With a `niceness` it yields to other work."""

    def __init__(self, folder: Path, niceness: int = 0, patience: float = PATIENCE_SECONDS) -> None:
        self._folder, self._niceness, self.patience = folder, niceness, patience
        self._turn, self._in_use = asyncio.Lock(), threading.Lock()
        self._running: tuple[BaseProcess, Connection] | None = None
        self._closed = False

    async def ask(
        self,
        method: Callable[Concatenate[Drawer, Arguments], Answer],
        /,
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> Answer:
        """The method's answer. Whatever goes wrong there is a `UserError` here."""
        async with self._turn:
            answer: Answer = await asyncio.to_thread(self._exchange, (method.__name__, arguments, keywords))
            return answer

    def close(self) -> None:
        """End the process, for good."""
        self._closed = True
        self._end()

    def _exchange(self, question: object) -> Any:
        with self._in_use:
            if self._closed:
                raise UserError("The studio is closing.")
            if self._running and not self._running[0].is_alive():
                self._end()
            _, pipe = self._running = self._running or self._start()
            try:
                pipe.send(question)
                if not pipe.poll(self.patience):
                    self._end()
                    raise UserError(f"The piece did not answer within {self.patience:g} seconds, and was stopped.")
                succeeded, answer = pipe.recv()
            except (EOFError, OSError):
                self._end()
                raise UserError("The piece crashed while it was being drawn.") from None
        if not succeeded:
            raise UserError(answer.replace(f"{self._folder}{os.sep}", ""))
        return answer

    def _start(self) -> tuple[BaseProcess, Any]:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._folder), daemon=True)
        process.start()
        theirs.close()
        if self._niceness and process.pid:
            lower_priority(process.pid, self._niceness)
        return process, ours

    def _end(self) -> None:
        running, self._running = self._running, None
        if running:
            running[0].kill()
            running[0].join()


def _serve(pipe: Connection, folder: Path) -> None:
    """The worker's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_the_studio, daemon=True).start()
    os.chdir(folder)
    # What a sketch prints must not come between a program and the studio's one line of output.
    sys.stdout, sys.dont_write_bytecode, drawer = sys.stderr, True, Drawer()
    while True:
        try:
            name, arguments, keywords = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send((True, getattr(drawer, name)(*arguments, **keywords)))
        except BaseException as error:
            pipe.send((False, str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"))


def _leave_with_the_studio() -> None:
    """Even a sketch that hangs must not outlive a studio that was killed."""
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os._exit(0)
