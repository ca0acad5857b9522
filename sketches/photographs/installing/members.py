"""The files in a folder or an archive, and in the archives within those. Nothing is unpacked under its own name."""

import lzma
import os
import tarfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from pellucid.common.errors import UserError
from pellucid.common.progress import Progress

MOST_BYTES = 32 * 2**20
"""A larger file is no photo of these data sets, and is passed over."""
_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_DEEPEST = 2
"""Caltech 101 is a tar within a zip."""
_DAMAGE = (BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, RuntimeError, OSError, ValueError)

Wanted = Callable[[str], bool]
Members = Iterator[tuple[str, bytes]]


def members_of(source: Path, wanted: Wanted, progress: Progress) -> Members:
    """The name, in lower case and without folders, and the content of each file whose name is wanted."""
    if not source.is_dir():
        yield from _in_archive_file(source, wanted, progress)
        return
    files = [Path(folder, name) for folder, _, names in sorted(os.walk(source)) for name in sorted(names)]
    for done, file in enumerate(files, 1):
        try:
            if _is_archive(file.name) and file.is_file():
                yield from _in_archive_file(file, wanted, progress)
            elif wanted(name := file.name.lower()) and file.is_file() and file.stat().st_size <= MOST_BYTES:
                yield name, file.read_bytes()
        except OSError as error:
            progress.note(f"Cannot read {file}: {error.strerror}.")
        except UserError as error:
            progress.note(str(error))
        progress.update(f"Searching {source}", done, len(files))


def _in_archive_file(path: Path, wanted: Wanted, progress: Progress) -> Members:
    try:
        file = path.open("rb")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        size = max(path.stat().st_size, 1)
        try:
            for member in _in_archive(file, wanted, 1):
                yield member
                progress.update(f"Searching {path.name}", min(file.tell(), size - 1), size)
        except _DAMAGE as error:
            raise UserError(f"{path} is not a zip or tar archive, or it is damaged or cut short.") from error
        progress.update(f"Searching {path.name}", size, size)


def _in_archive(file: IO[bytes], wanted: Wanted, depth: int) -> Members:
    for path, size, opened in _entries(file):
        name = PureWindowsPath(path).name.lower()  # It takes both kinds of slash.
        if _is_archive(name) and depth < _DEEPEST:
            with opened() as inner:
                yield from _in_archive(inner, wanted, depth + 1)
        elif wanted(name) and size <= MOST_BYTES:
            with opened() as inner:
                yield name, inner.read(MOST_BYTES)


def _entries(file: IO[bytes]) -> Iterator[tuple[str, int, Callable[[], IO[bytes]]]]:
    """Each ordinary file's path and size, and what opens it. That must be called before the next is asked for."""
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    if is_zip:
        with ZipFile(file) as zipped:
            for entry in (entry for entry in zipped.infolist() if not entry.is_dir()):
                yield entry.filename, entry.file_size, partial(zipped.open, entry)
    else:
        with tarfile.open(fileobj=file) as tar:
            for member in (member for member in tar if member.isfile()):
                yield member.name, member.size, partial(tar.fileobject, tar, member)


def _is_archive(name: str) -> bool:
    # macOS puts a "._" file of metadata beside each file of a zip.
    return name.lower().endswith(_ARCHIVES) and not name.startswith(".")
