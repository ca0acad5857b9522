"""Saving a file only if it is as its editor last saw it, and undoing that.

What a change replaced is held in a temporary file that has no name. So a withdrawn photo can be brought back while the
studio runs, and no copy of it is left afterwards, even if the studio is killed.
"""

import hashlib
import shutil
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file, file_stamp, locked
from pellucid.engine.words import MAX_FILE_BYTES
from pellucid.studio.files.folder import Folder

MOST_STEPS, MOST_BYTES = 200, 2 * 2**30
"""Past either, the oldest changes can no longer be undone. The latest always can."""
_MOST_BYTES_IN_MEMORY = 2**20

Version = Hashable
"""Differs whenever a file's content does. None stands for no file."""
Write = Callable[[Callable[[], None]], object]
"""Replaces a file whole. Once it has locked the file, it calls its argument, which refuses if that has just changed."""


class Conflict(UserError):
    """A file has been changed by another program or in another tab."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.name} has been changed elsewhere, so this was not saved. Reload to see it as it is.")


def version_of(path: Path) -> Version:
    """A TOML file's digest. For other files, which may be large, their identity, size and time of change."""
    stamp = file_stamp(path)
    if stamp and path.suffix.lower() == ".toml" and stamp[1] <= MAX_FILE_BYTES and path.is_file():
        with suppress(OSError):
            return hashlib.sha256(path.read_bytes()).digest()
    # The last number also changes when a backup program only marks the file.
    return stamp and stamp[:3]


@dataclass(frozen=True)
class _Step:
    label: str
    path: Path
    content: IO[bytes] | None
    """What taking this step puts into the file. None removes it."""
    size: int


class History:
    """Every change that the studio makes to a file, from all its tabs, in order. Any thread may use it."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._lock = folder, threading.RLock()
        self._undoable: list[_Step] = []
        self._redoable: list[_Step] = []
        self._written: dict[Path, Version] = {}
        self._additions: dict[tuple[Path, Version], Version] = {}

    @property
    def next_undo(self) -> str | None:
        """What the change was that `undo` would take back."""
        return next((step.label for step in self._undoable[-1:]), None)

    @property
    def next_redo(self) -> str | None:
        """What the change was that `redo` would make again."""
        return next((step.label for step in self._redoable[-1:]), None)

    def save(self, label: str, path: Path, seen: Version, write: Write) -> Version:
        """Let `write` replace the file, if it is still the version `seen`. Returns the new version."""

        def check() -> None:
            if version_of(self._folder.path(path)) != seen:
                raise Conflict(path)

        with self._lock:
            seen = self.after_additions(path, seen)
            check()
            if self._written.get(path, seen) != seen:
                self._forget(path)  # To undo those would also undo what was done elsewhere since.
            step = self._snapshot(label, path)
            try:
                write(check)
            except BaseException:
                _discard([step])
                raise
            self._written[path] = version = version_of(path)
            if version == seen:
                _discard([step])
                return version
            _discard(self._redoable)
            self._undoable.append(step)
            while self._undoable[1:] and (
                len(self._undoable) > MOST_STEPS or sum(one.size for one in self._undoable) > MOST_BYTES
            ):
                _discard([self._undoable.pop(0)])
            return version

    def add_to(self, label: str, path: Path, write: Write) -> None:
        """Save a change that only adds to whatever the file holds, and so conflicts with no page's view of it."""
        with self._lock:
            before = version_of(path)
            if (after := self.save(label, path, before, write)) != before:
                self._additions[path, before] = after

    def after_additions(self, path: Path, version: Version) -> Version:
        """What `add_to` has since made of this version."""
        while (path, version) in self._additions:
            version = self._additions[path, version]
        return version

    def undo(self) -> str | None:
        """Take back the latest change, and say what it was."""
        return self._take(self._undoable, self._redoable)

    def redo(self) -> str | None:
        """Make the change again that was last undone, and say what it was."""
        return self._take(self._redoable, self._undoable)

    def close(self) -> None:
        """Let go of all earlier content."""
        with self._lock:
            _discard(self._undoable)
            _discard(self._redoable)

    def _take(self, steps: list[_Step], opposite: list[_Step]) -> str | None:
        with self._lock:
            if not steps:
                return None
            label, path, content = steps[-1].label, steps[-1].path, steps[-1].content
            with locked(self._folder.path(path)):
                if version_of(path) != self._written[path]:
                    self._forget(path)
                    raise UserError(f"{path.name} has been changed elsewhere since then, so it stays as it is.")
                reverse = self._snapshot(label, path)
                if content is None:
                    path.unlink()
                else:
                    content.seek(0)
                    with atomic_file(path, force=True, disposable=True) as scratch, scratch.open("wb") as file:
                        shutil.copyfileobj(content, file)
                self._written[path] = version_of(path)
            _discard([steps.pop()])
            opposite.append(reverse)
            return label

    def _snapshot(self, label: str, path: Path) -> _Step:
        if not path.exists():
            return _Step(label, path, None, 0)
        content = SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY, dir=str(self._folder.root))  # noqa: SIM115
        try:
            with path.open("rb") as file:
                shutil.copyfileobj(file, content)
        except OSError as error:
            content.close()
            raise UserError(f"Cannot keep a copy of {path.name} to undo this: {error.strerror}.") from error
        return _Step(label, path, content, content.tell())

    def _forget(self, path: Path) -> None:
        for steps in (self._undoable, self._redoable):
            stale = [step for step in steps if step.path == path]
            steps[:] = [step for step in steps if step.path != path]
            _discard(stale)


def _discard(steps: list[_Step]) -> None:
    while steps:
        if content := steps.pop().content:
            content.close()


class OpenFile:
    """A file as one page saw it. Its changes are refused once anything else has changed the file."""

    def __init__(self, history: History, path: Path) -> None:
        self.path, self.version, self._history = path, version_of(path), history
        self._saving = threading.Lock()

    @property
    def is_stale(self) -> bool:
        """Whether the file is no longer as this page shows it."""
        if not self._saving.acquire(blocking=False):
            return False
        try:
            return version_of(self.path) != self.version
        finally:
            self._saving.release()

    @property
    def is_in_conflict(self) -> bool:
        """Whether the next change would be refused."""
        return self.is_stale and version_of(self.path) != self._history.after_additions(self.path, self.version)

    def accept_additions(self) -> None:
        """Count what `History.add_to` has since put into the file as seen."""
        self.version = self._history.after_additions(self.path, self.version)

    def save(self, label: str, write: Write) -> None:
        """Replace the file as one step, which `label` names to the user."""
        with self._saving:
            self.version = self._history.save(label, self.path, self.version, write)
