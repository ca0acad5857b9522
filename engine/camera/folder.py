"""A folder into which a scanner or a phone puts pictures. Nothing in it is ever changed or removed."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pellucid.engine.camera.pictures import read_picture
from pellucid.engine.camera.sources import PICTURE_SUFFIXES, SourceError
from pellucid.engine.shapes.images import Pixels

MOST_FILES = 20_000
_UNFINISHED = (".tmp", ".part", ".partial", ".crdownload", ".download", ".filepart", ".db", ".ini")
"""The suffixes of files on their way, and of those that Windows leaves in any folder of pictures."""
Stamp = tuple[int, int]
"""When a file was last written, in nanoseconds, and its size."""


class WatchedFolder:
    """Gives the newest picture that is there at first, and then each that arrives. `report` is told of bad files."""

    def __init__(self, folder: Path, report: Callable[[str], None]) -> None:
        self._folder, self._report = folder, report
        self._listing = _listing(folder)
        newest = _by_age(self._listing)[-1:]
        self._done = {name: stamp for name, stamp in self._listing.items() if name not in newest}

    def poll(self) -> Pixels | None:
        """The next new picture, if there is one. A file is read once it is the same as at the call before."""
        before, listing = self._listing, _listing(self._folder)
        self._listing, self._done = listing, {name: one for name, one in self._done.items() if listing.get(name) == one}
        for name in sorted(listing.keys() - self._done.keys(), key=lambda name: (listing[name], name)):
            if before.get(name) != listing[name]:
                continue
            self._done[name] = listing[name]  # If it is only half written, it will change and be tried again.
            if not _is_picture(name):
                self._report(f"{self._folder / name} is skipped. Have pictures saved as JPEG, PNG or TIFF.")
                continue
            try:
                return read_picture(self._folder / name)
            except SourceError as error:
                self._report(f"{error} It is skipped.")
        return None


def newest_picture(folder: Path) -> Path:
    """The picture file that was written last."""
    if not (names := _by_age(_listing(folder))):
        raise SourceError("missing", f"There is no picture in {folder}.")
    return folder / names[-1]


def _is_picture(name: str) -> bool:
    return Path(name).suffix.lower() in PICTURE_SUFFIXES


def _by_age(listing: dict[str, Stamp]) -> list[str]:
    """The names of the pictures, oldest first."""
    return sorted(filter(_is_picture, listing), key=lambda name: (listing[name][0], name))


def _listing(folder: Path) -> dict[str, Stamp]:
    """The files, without those that are hidden, empty or plainly unfinished."""
    listing = {}
    try:
        with os.scandir(folder) as entries:
            for count, entry in enumerate(entries):
                if count >= MOST_FILES:
                    raise SourceError("unreadable", f"{folder} holds over {MOST_FILES:,} files. Move the old ones out.")
                if not (entry.name.startswith((".", "~")) or entry.name.lower().endswith(_UNFINISHED)):
                    with suppress(OSError):
                        if entry.is_file() and (status := entry.stat()).st_size:
                            listing[entry.name] = status.st_mtime_ns, status.st_size
    except OSError as error:
        raise SourceError("missing", f"Cannot read the folder {folder}: {error.strerror}.") from error
    return listing
