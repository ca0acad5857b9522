"""Files that appear whole or not at all."""

import hashlib
import os
import secrets
from collections.abc import Iterator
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
    prefix = f".{hashlib.sha256(os.fsencode(path.name)).hexdigest()[:12]}"
    scratch = path.with_name(f"{prefix}.{os.getpid()}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _clear_abandoned(path.parent, prefix)
        scratch.touch(exist_ok=False)
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            # Another program may have taken the name during a long job.
            check_destination(path, force=force)
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise _cannot_write(path, error) from error


def _clear_abandoned(folder: Path, prefix: str) -> None:
    """A kill or a power cut leaves a scratch file behind, and a print's can be gigabytes."""
    for scratch in folder.glob(f"{prefix}.*.*.partial"):
        from psutil import pid_exists

        writer = scratch.name.split(".")[2]
        if writer.isdecimal() and not pid_exists(int(writer)):
            scratch.unlink(missing_ok=True)


def _cannot_write(path: Path, error: OSError) -> UserError:
    return UserError(f"Cannot write {path}: {error.strerror or error}.")
