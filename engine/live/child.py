"""A process that runs pieces' code or a driver's, and may therefore crash or hang at any moment."""

import faulthandler
import multiprocessing
import os
import secrets
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import IO, Any, NamedTuple

from pellucid.common.signals import stop_requested
from pellucid.engine.live.windows import suppress_crash_dialogs

_STACK_PREFIX = ".pellucid-stack-"
_DYING_SECONDS = 3.0


class ParentLink(NamedTuple):
    """What the function in a child process is given."""

    send: Callable[[Any], None]
    """Sends the parent a message, from any thread."""
    receive: Callable[[], Any]
    """Gives the parent's next message, or None if there is none yet."""
    stop: Callable[[], bool]
    """Says whether Ctrl-C or SIGTERM has come."""
    stack: IO[str]
    """Where to write the threads' stacks after a crash or a hang."""


class ExitReport(NamedTuple):
    """What is known of a process that has ended."""

    status: int | None
    stack: str

    @property
    def hung(self) -> bool:
        """Whether it ended itself because a time limit ran out."""
        return self.stack.startswith("Timeout")

    @property
    def killed(self) -> bool:
        """Whether it ended as it does when killed from outside. On Windows the killer chooses the status."""
        return not self.stack and self.status in (None, -9, -15, *((1, 9, 15) if sys.platform == "win32" else ()))


class Child:
    """The parent's handle on a new process that calls `work(link)`. Any `folder` keeps its stacks while it lives."""

    def __init__(self, work: Callable[[ParentLink], None], folder: Path | None) -> None:
        # A fresh interpreter: nothing of SDL or OpenGL survives a fork.
        context = multiprocessing.get_context("spawn")
        (self._inbox, their_outbox), (their_inbox, self._outbox) = context.Pipe(False), context.Pipe(False)
        self._stack = folder and folder.absolute() / f"{_STACK_PREFIX}{secrets.token_hex(8)}"
        self.process = context.Process(target=_main, args=(work, their_inbox, their_outbox, self._stack))
        self.gone = False
        """Whether it has ended, and all its messages have been received."""
        with their_inbox, their_outbox, _safe_path():
            self.process.start()

    def receive(self, seconds: float = 0.0) -> Any:
        """Its next message, or None if there is none within this time."""
        # A program that a sketch started may hold the pipe open after the process has ended.
        alive = self.process.is_alive()
        try:
            if self._inbox.poll(seconds):
                return self._inbox.recv()
        except (EOFError, OSError):  # On Windows it is `poll` that raises.
            alive = False
        self.gone = not alive
        return None

    def send(self, message: object) -> None:
        """Send it a message, unless it has ended."""
        with suppress(OSError):
            self._outbox.send(message)

    def end(self, wait: bool = False) -> ExitReport:
        """Kill it, with `wait` only if it has not ended by itself after a few seconds."""
        self.process.join(_DYING_SECONDS * wait)
        self.process.kill()
        self.process.join(_DYING_SECONDS)
        self._inbox.close()
        self._outbox.close()
        stack = ""
        with suppress(OSError):
            if self._stack:
                stack = self._stack.read_text(errors="replace").strip()
                self._stack.unlink()
        return ExitReport(self.process.exitcode, stack)


def clear_stacks(folder: Path) -> None:
    """Remove the stack files that a power cut has left."""
    with suppress(OSError):
        for file in folder.glob(_STACK_PREFIX + "[0-9a-f]" * 16):
            file.unlink()


@contextmanager
def _safe_path() -> Iterator[None]:
    """Otherwise a new Python has the working folder first on its path, where a sketch may be called signal.py."""
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before


def _main(work: Callable[[ParentLink], None], inbox: Connection, outbox: Connection, stack_file: Path | None) -> None:
    lock, nowhere = threading.Lock(), open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115

    def send(message: object) -> None:
        with lock, suppress(OSError):
            outbox.send(message)

    def receive() -> Any:
        with suppress(EOFError, OSError):
            return inbox.recv() if inbox.poll() else None

    # pythonw has neither.
    sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    suppress_crash_dialogs()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        stack = stack_file.open("x") if stack_file else nowhere
    except OSError:  # A full disk must not stop the show.
        stack = nowhere
    faulthandler.enable(stack)
    with stop_requested() as stop:
        work(ParentLink(send, receive, stop, stack))
    # A thread that is stuck in a sketch would hold up the usual way out.
    os._exit(0)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
