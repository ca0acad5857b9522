"""Folders of photos: which classes there are, and which of their files can be used."""

import hashlib
import os
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from pellucid.common.errors import UserError, suggest
from pellucid.common.progress import Progress
from pellucid.common.text import counted
from pellucid.explainers.vision.cache import Cache, digest
from pellucid.explainers.vision.photos import SUFFIXES, Pixels, read_square

MAX_PHOTOS = 100_000
MAX_CLASSES = 1000
_CLUTTER = (".", "__MACOSX", "@eaDir", "$RECYCLE.BIN")
_RAW = {".arw", ".cr2", ".cr3", ".dng", ".jxl", ".nef", ".orf", ".psd", ".raf", ".rw2"}
_QUICK_TO_DECODE_BYTES = 200_000
_DECODERS = min(4, os.cpu_count() or 1)


@dataclass(frozen=True)
class Photo:
    path: Path
    name: str
    """The path within the photos' folder."""
    label: int
    """The number of its class."""
    digest: str
    """A fingerprint of the file's content."""

    @classmethod
    def at(cls, path: Path | str, name: str | None = None, label: int = -1) -> "Photo":
        """The photo in a file. One that is in no folder of classes has the label -1."""
        return cls(Path(path), _text(name or Path(path).name), label, file_digest(Path(path)))

    def pixels(self, size: int, cache: Cache) -> Pixels:
        """The centre square. Large files are slow to decode, so their squares are cached."""
        if self.path.is_file() and self.path.stat().st_size < _QUICK_TO_DECODE_BYTES:
            return read_square(self.path, size)
        key = digest("square", 1, self.digest, size)
        return cache.arrays(key, lambda: {"pixels": read_square(self.path, size)})["pixels"]


def file_digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error


def plain(name: str) -> str:
    """A name without the differences that people don't mean: case, separators, how accents are stored."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").replace("-", " ").split())


def find_class(wanted: str, names: Sequence[str]) -> int:
    """The number of the class that a user means."""
    matches = [i for i, name in enumerate(names) if name == wanted]
    matches = matches or [i for i, name in enumerate(names) if plain(name) == plain(wanted.rstrip("/\\"))]
    if len(matches) != 1:
        raise UserError(f"There is no class '{wanted}'. {suggest(wanted, names)}")
    return matches[0]


def list_classes(folder: Path, chosen: Sequence[str], limit: int, progress: Progress) -> dict[str, list[Path]]:
    """The photo files of each class, by its name. Nothing is opened yet."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Give a folder of photos, or one with a folder for each class.")
    entries = _entries(folder)
    subfolders = {_text(entry.name): entry for entry in entries if entry.is_dir()}
    if chosen:
        names = list(subfolders) or [_text(folder.resolve().name)]
        picked = sorted({find_class(wanted, names) for wanted in chosen})
        subfolders = {names[i]: subfolders[names[i]] for i in picked if subfolders}
    classes, count = {}, 0
    for name, subfolder in subfolders.items():
        files = []
        for path in _photo_files(subfolder, set()):
            files.append(path)
            _check_count(folder, count := count + 1, limit, "photos")
        if files or chosen:
            classes[name] = files
    loose = [entry for entry in entries if _is_photo(entry)]
    if not classes:
        if not loose:
            raise UserError(f"There are no photos in {folder}. Pellucid reads JPEG, PNG, HEIC, TIFF, WebP and AVIF.")
        _check_count(folder, len(loose), limit, "photos")
        return {_text(folder.resolve().name): loose}
    if len(loose) > count and not chosen:
        raise UserError(
            f"{folder} holds both photos and folders of photos, so its classes are unclear. "
            "Move the loose photos into a folder of their own, or name the class folders with --classes."
        )
    if loose and not chosen:
        progress.note(f"Left out {counted(len(loose), 'photo')} beside the class folders, such as {loose[0].name}.")
    _check_count(folder, len(classes), MAX_CLASSES, "classes")
    return classes


def check_photos(
    folder: Path, classes: dict[str, list[Path]], size: int, cache: Cache, progress: Progress
) -> list[Photo]:
    """Decode every file once. Name and skip the broken ones, and keep one of each set of identical files."""

    def check(labelled: tuple[int, Path]) -> Photo | str:
        label, path = labelled
        try:
            if path.suffix.lower() in _RAW:
                return f"{path} is in a camera's or editor's own format. Export it as JPEG or PNG."
            photo = Photo.at(path, path.relative_to(folder).as_posix(), label)
            photo.pixels(size, cache)
        except UserError as error:
            return str(error)
        return photo

    files = [(label, path) for label, paths in enumerate(classes.values()) for path in paths]
    kept: dict[str, Photo] = {}
    copies: Counter[int] = Counter()
    pool = ThreadPoolExecutor(_DECODERS)
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            for done, photo in enumerate(pool.map(check, files), 1):
                progress.update("Checking photos", done, len(files))
                if isinstance(photo, str):
                    progress.note(f"Skipped: {photo}")
                elif (first := kept.setdefault(photo.digest, photo)).label != photo.label:
                    progress.note(f"Skipped: {photo.name} is the same file as {first.name}, in another class.")
                elif first is not photo:
                    copies[photo.label] += 1
    finally:
        pool.shutdown(cancel_futures=True)
    for label, count in copies.items():
        progress.note(f"Skipped {counted(count, 'exact copy', 'exact copies')} in {list(classes)[label]}.")
    return list(kept.values())


def _text(name: str) -> str:
    """A file's name as text that any file can hold, the same on every system."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted((entry for entry in folder.iterdir() if not entry.name.startswith(_CLUTTER)), key=str)
    except OSError as error:
        raise UserError(f"Cannot read the folder {folder}: {error.strerror}.") from error


def _is_photo(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES | _RAW and (path.is_file() or not path.exists())


def _photo_files(folder: Path, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())  # Links may lead in a circle.
    for entry in _entries(folder):
        if _is_photo(entry):
            yield entry
        elif entry.is_dir() and entry.resolve() not in visited:
            yield from _photo_files(entry, visited)


def _check_count(folder: Path, count: int, limit: int, what: str) -> None:
    if count > limit:
        raise UserError(f"{folder} holds more than {limit:,} {what}, which is the limit. Choose some with --classes.")
