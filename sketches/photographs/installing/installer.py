"""Installing the linked photos. Each file appears whole or not at all, so this can be stopped and run again."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file, check_destination, locked
from pellucid.common.progress import SILENT, Progress
from pellucid.sketches.photographs.data_sets import DATA_SETS
from pellucid.sketches.photographs.installed import (
    CREDITS,
    credits_text,
    is_linked,
    photographer_of,
    photos_folder,
    read_credits,
    read_if_sound,
    read_installed,
)
from pellucid.sketches.photographs.installing.attributions import LISTS, attributions_in
from pellucid.sketches.photographs.installing.members import members_of
from pellucid.sketches.photographs.links import Link, link_table

_DOWNLOADS = ".pellucid-downloads"


@dataclass
class Installation:
    """What is installed after a run, and what that run did."""

    folder: Path
    pixels: dict[Link, int]
    """For each photo that is installed and sound, its number of pixels."""
    added: set[Link] = field(default_factory=set)
    """Those that are new, or took the place of a damaged file or a smaller copy."""
    uncredited: list[Link] = field(default_factory=list)
    """Those whose licence asks for a photographer's name, which is not known."""
    failures: list[str] = field(default_factory=list)
    """A sentence for each source that could not be used."""


def install(sources: Sequence[Path] = (), progress: Progress = SILENT) -> Installation:
    """Take the linked photos from these archives and folders, or else download the data sets of those that lack."""
    folder = photos_folder()
    if missing := [source for source in sources if not source.exists()]:
        raise UserError(f"There is no file or folder {missing[0]}.")
    check_destination(folder / CREDITS, force=True)
    with locked(folder), tempfile.TemporaryDirectory() as scratch:
        installer = _Installer(folder, Path(scratch), progress)
        for source in sources:
            installer.take(source)
        for name in () if sources else installer.lacking():
            installer.fetch(name)
        return installer.finished()


class _Installer:
    def __init__(self, folder: Path, scratch: Path, progress: Progress) -> None:
        self._scratch, self._progress, self._credits = scratch, progress, read_credits()
        images = ((link, read_installed(link)) for link in link_table().links)
        self._made = Installation(folder, {link: image.width * image.height for link, image in images if image})
        self._named: dict[str, list[Link]] = defaultdict(list)
        for link in link_table().links:
            self._named[link.file.lower()].append(link)

    def lacking(self) -> list[str]:
        """The data sets of which a photo is missing, or whose list of photographers was never read."""
        names = {link.data_set for link in link_table().links if link not in self._made.pixels}
        credited = {link.data_set for link in link_table().links if link.path in self._credits}
        return [
            name
            for name, one in DATA_SETS.items()
            if name in names or (one.names_photographers and name not in credited)
        ]

    def fetch(self, name: str) -> None:
        from pellucid.sketches.photographs.installing.downloading import download

        downloads = self._made.folder / _DOWNLOADS / name
        try:
            self.take(download(DATA_SETS[name], downloads, self._progress))
        except UserError as error:
            self._made.failures.append(str(error))
        # An interrupted run keeps its archive, and the next one goes on from that.
        shutil.rmtree(downloads, ignore_errors=True)

    def take(self, source: Path) -> None:
        useful = False
        try:
            for name, content in members_of(source, lambda name: name in self._named or name in LISTS, self._progress):
                (file := self._scratch / name).write_bytes(content)
                useful |= self._take_list(file, source) if name in LISTS else self._take_photo(file)
                file.unlink()
            if not useful:
                raise UserError(
                    f"{source} holds none of the shipped studies' photographs. They are in Caltech 101 and "
                    "flower_photos, and must be uncropped and have their original file names."
                )
        except UserError as error:
            self._made.failures.append(str(error))
        finally:
            self._write_credits()

    def finished(self) -> Installation:
        with suppress(OSError):
            (self._made.folder / _DOWNLOADS).rmdir()
        named = (link for link in self._made.pixels if DATA_SETS[link.data_set].names_photographers)
        self._made.uncredited = [link for link in named if not photographer_of(link, self._credits)]
        return self._made

    def _take_photo(self, file: Path) -> bool:
        """A name may be that of several photos, or of an unlinked one, so the picture decides."""
        image = read_if_sound(file)
        link = next((link for link in self._named[file.name] if image and is_linked(image, link)), None)
        if image and link and image.width * image.height > self._made.pixels.get(link, 0):
            with atomic_file(self._made.folder / link.path, force=True, disposable=True) as copy:
                shutil.copyfile(file, copy)
            self._made.pixels[link] = image.width * image.height
            self._made.added.add(link)
        return link is not None

    def _take_list(self, file: Path, source: Path) -> bool:
        try:
            listed = attributions_in(file)
        except UserError as error:
            reason = str(error).replace(str(file), file.name).partition(" Rename its columns")[0]
            self._progress.note(f"A list of photographers in {source} is passed over. {reason}")
            return False
        # Only a data set that names photographers has file names that are each one photo's.
        links = (link for name in listed for link in self._named.get(name, ()))
        found = {link.path: listed[link.file.lower()] for link in links if DATA_SETS[link.data_set].names_photographers}
        self._credits |= found
        return bool(found)

    def _write_credits(self) -> None:
        links = [link for link in link_table().links if link in self._made.pixels or link.path in self._credits]
        if links:
            with atomic_file(self._made.folder / CREDITS, force=True, disposable=True) as file:
                file.write_text(credits_text(links, self._credits), "utf-8", newline="")
