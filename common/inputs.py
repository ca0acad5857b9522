"""The files that the running command reads, so that it never writes over one of them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_inputs: ContextVar[set[Path] | None] = ContextVar("inputs", default=None)


@contextmanager
def guarding_inputs() -> Iterator[set[Path]]:
    """Within this block, `note_input` adds files to the yielded set. Outside one, nothing is marked."""
    marked: set[Path] = set()
    token = _inputs.set(marked)
    try:
        yield marked
    finally:
        _inputs.reset(token)


def note_input(path: Path | str) -> None:
    """Mark a file as read. Anything that is not an existing file is passed over."""
    if (inputs := _inputs.get()) is not None and os.path.isfile(path):  # noqa: PTH113 - Path's raises on long text.
        inputs.add(Path(path).absolute())


def forget_input(path: Path) -> None:
    """Allow a file to be replaced after all, for a command whose purpose is to change it."""
    if inputs := _inputs.get():
        inputs -= {marked for marked in inputs if _same(path, marked)}


def is_input(path: Path) -> bool:
    """Whether this is a marked file, under any spelling and through any link."""
    return any(_same(path, marked) for marked in _inputs.get() or ())


def _same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False
