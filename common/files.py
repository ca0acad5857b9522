"""Files and folders that appear whole or not at all."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pellucid.common.errors import UserError


def check_destination(path: Path, *, force: bool) -> None:
    """Refuse, before any long work, a file that could not or should not be written."""
    try:
        if path.is_dir():
            raise UserError(f"{path} is a folder. Give a file name.")
        if path.exists() and not force:
            raise UserError(f"{path} already exists. Choose another name, or add --force to replace it.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
    except OSError as error:
        raise _cannot_write(path, error) from error
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"Cannot write {path}: {folder} is not a folder that you may write to.")


@contextmanager
def whole_file(path: Path, *, force: bool) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place only if the block succeeds."""
    check_destination(path, force=force)
    with _scratch_beside(path) as scratch:
        scratch.touch(exist_ok=False)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        # Another program may have taken the name during a long job.
        check_destination(path, force=force)
        scratch.replace(path)


@contextmanager
def whole_folder(path: Path, check: Callable[[], None]) -> Iterator[Path]:
    """The same for a folder. `check` refuses, before and after the block, one that should not be replaced."""
    check()
    place = path.resolve() if path.is_symlink() or path.name == ".." else path
    with _scratch_beside(place) as scratch:
        new, earlier = scratch / "new", scratch / "earlier"
        new.mkdir(parents=True)
        yield new
        check()
        try:
            if place.exists():
                place.rename(earlier)
            new.rename(place)
        finally:
            if earlier.exists() and not place.exists():
                earlier.rename(place)


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """A free hidden name, whose file or folder is removed afterwards."""
    prefix = f".{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:12]}"
    scratch = path.with_name(f"{prefix}.{os.getpid()}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_abandoned(path.parent, prefix)
        try:
            yield scratch
        finally:
            _remove(scratch)
    except OSError as error:
        raise _cannot_write(path, error) from error


def _clear_abandoned(folder: Path, prefix: str) -> None:
    """A kill or a power cut leaves scratch behind, and a print's or a sequence's can be gigabytes."""
    for scratch in folder.glob(f"{prefix}.*.*.partial"):
        from psutil import pid_exists

        writer = scratch.name.split(".")[2]
        if writer.isdecimal() and not pid_exists(int(writer)):
            _remove(scratch)


def _remove(scratch: Path) -> None:
    if scratch.is_dir():
        shutil.rmtree(scratch, ignore_errors=True)
    else:
        scratch.unlink(missing_ok=True)


def _cannot_write(path: Path, error: OSError) -> UserError:
    return UserError(f"Cannot write {path}: {error.strerror or error}.")
