"""Files that appear whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pellucid.common.errors import UserError


def check_destination(path: Path, *, force: bool) -> None:
    """Refuse, before any long work, a file that could not or should not be written."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give a file name.")
    if path.exists() and not force:
        raise UserError(f"{path} already exists. Choose another name, or add --force to replace it.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"Cannot write {path}: {folder} is not a folder that you may write to.")


@contextmanager
def whole_file(path: Path, *, force: bool) -> Iterator[Path]:
    """Yield a scratch path beside `path`, which takes its place only if the block succeeds."""
    check_destination(path, force=force)
    scratch = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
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
        raise UserError(f"Cannot write {path}: {error.strerror or error}.") from error
