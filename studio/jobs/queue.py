"""A `pellucid` command in a child process with its progress, and a queue that runs such jobs one at a time."""

import json
import logging
import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import psutil

from pellucid.common.errors import UserError

State = Literal["waiting", "running", "done", "stopped", "failed"]
_GRACE_SECONDS = 5.0
_MOST_LINES = 200
_REFUSAL, _INTERRUPTED = "pellucid: ", 130


@dataclass(eq=False)
class Job:
    """One command. Its queue's thread fills in the fields after `afterwards`, and pages read them."""

    title: str
    arguments: Sequence[str]
    """What follows `pellucid`. No shell ever sees them."""
    output: Path | None = None
    afterwards: Callable[["Job", State], None] = lambda job, state: None
    """Called with how it ended, also if it was stopped before it began. A `UserError` makes the job a failure."""
    state: State = "waiting"
    task: str = ""
    fraction: float | None = None
    """How much of the task is done, from 0 to 1."""
    seconds_left: float | None = None
    notes: deque[str] = field(default_factory=lambda: deque(maxlen=_MOST_LINES))
    printed: deque[str] = field(default_factory=lambda: deque(maxlen=_MOST_LINES))
    error: str = ""
    stopping: bool = False

    @property
    def is_active(self) -> bool:
        """Whether it is waiting or running."""
        return self.state in ("waiting", "running")


class JobQueue:
    """Runs jobs in turn, in a folder. With `yielding` they get only the processor time that previews leave."""

    def __init__(self, folder: Path, *, yielding: bool) -> None:
        self.jobs: list[Job] = []
        self._folder, self._yielding = folder, yielding
        self._thread, self._lock = ThreadPoolExecutor(1, "jobs"), threading.Lock()
        self._running: dict[Job, subprocess.Popen[str]] = {}

    def add(self, job: Job) -> Job:
        """Run it when its turn comes."""
        self.jobs.append(job)
        self._thread.submit(self._run, job)
        return job

    def stop(self, job: Job) -> None:
        """Ask a job to end, and end it by force after a few seconds."""
        with self._lock:
            waiting, job.stopping = job.state == "waiting" and not job.stopping, True
            if process := self._running.get(job):
                threading.Thread(target=_end, args=(process,)).start()
        if waiting:
            _finish(job, "stopped")

    def close(self) -> None:
        """Stop every job, and wait until each has ended."""
        for job in reversed(self.jobs):
            self.stop(job)
        self._thread.shutdown()

    def _run(self, job: Job) -> None:
        try:
            with self._lock:
                if job.stopping:
                    return
                job.state = "running"
                process = self._running[job] = self._start(job)
        except (OSError, ValueError) as error:
            job.error = f"It could not be started: {error}."
            _finish(job, "failed")
            return
        with process:
            assert process.stdout
            for line in process.stdout:
                _read(job, line.rstrip())
        with self._lock:
            del self._running[job]
        job.stopping |= process.returncode == _INTERRUPTED  # On Windows, Ctrl-C reaches the children too.
        if process.returncode and not (job.stopping or job.error):
            last = f" Its last line was: {job.printed[-1]}" if job.printed else " The computer may be short of memory."
            job.error = f"It ended unexpectedly.{last}"
        _finish(job, "done" if process.returncode == 0 else "stopped" if job.stopping else "failed")

    def _start(self, job: Job) -> "subprocess.Popen[str]":
        script = Path(sys.argv[0])
        # -P keeps the folder, where a sketch may be called random.py, off Python's path.
        start = [str(script.absolute())] if script.name == "run.py" else ["-P", "-m", "pellucid.cli"]
        process = subprocess.Popen(
            [sys.executable, *start, *job.arguments],
            cwd=self._folder,
            env={**os.environ, "PELLUCID_PROGRESS": "json", "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # Ctrl-C in the terminal is for the studio, which then stops its jobs in order.
            process_group=None if os.name == "nt" else 0,
        )
        if self._yielding:
            lower_priority(process.pid, 10)
        return process


def lower_priority(pid: int, niceness: int) -> None:
    """Let other processes go first."""
    with suppress(psutil.Error):
        psutil.Process(pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", niceness))


def _read(job: Job, line: str) -> None:
    """Take in one line of the command's output."""
    try:
        report = json.loads(line)["pellucid"]
        if "note" in report:
            job.notes.append(str(report["note"]))
        else:
            job.task, job.fraction, job.seconds_left = str(report["task"]), float(report["done"]), report["left"]
    except (ValueError, LookupError, TypeError):
        if line.startswith(_REFUSAL):
            job.error = line.removeprefix(_REFUSAL)
        elif line.strip():
            job.printed.append(line)


def _finish(job: Job, state: State) -> None:
    try:
        job.afterwards(job, state)
    except Exception as error:
        if not isinstance(error, UserError):
            logging.getLogger(__name__).exception("After %s", job.title)
        job.error, state = str(error), "failed"
    job.state = state


def _end(process: "subprocess.Popen[str]") -> None:
    """Ask a command to end, and then leave neither it nor its own children running."""
    with suppress(psutil.Error):
        children = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE_SECONDS)
        process.kill()
        for child in children:
            with suppress(psutil.Error):
                child.kill()
