"""Finding the photo that a user means: by its file's name, its label, or the picture itself."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from pellucid.common.choices import folded
from pellucid.common.errors import UserError
from pellucid.common.photos.decoding import SUFFIXES
from pellucid.common.text import listed
from pellucid.explainers.editing.fingerprints import Fingerprints, fingerprint_of_file
from pellucid.explainers.editing.study_photos import StudyPhoto, photos
from pellucid.explainers.study import Study
from pellucid.explainers.vision.name_digests import NameDigests, rows_named

_USUAL_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".heic", ".avif", ".bmp", ".gif", ".jp2")
_THOROUGH_MISSES = 500
"""After so many names that fit no digest, only suffixes that have fitted are tried, since each try is slow."""
NO_NAMES = "This study does not know its photos' file names."


class PhotoFinder:
    """Finds a study's photos. `originals` is the folder that they came from, for a study that knows no names."""

    def __init__(self, study: Study, originals: Path | None = None) -> None:
        if originals and not originals.is_dir():
            raise UserError(f"{originals} is not a folder. Give the one that the study was made from.")
        self.photos = photos(study)
        self._by_key = {photo.key: photo for photo in self.photos}
        self._originals, self._fingerprints = originals, Fingerprints(study)
        self._fitting_suffixes: list[str] = []
        self._misses = 0
        stored = study.facts[study.kind].get("name_digests")
        self._digests = NameDigests.model_validate(stored) if stored else None
        self.knows_names = bool(originals or stored or any(photo.name for photo in self.photos))
        """Whether `named` can find anything."""

    def one(self, wanted: str) -> str:
        """The key of the photo with this key, file name or label, or of the one that this picture file shows."""
        if wanted in self._by_key:
            return wanted
        found = list({photo.key: photo for photo in (*self.named(wanted), *self.labelled(wanted))}.values())
        if len(found) != 1 and Path(wanted).suffix.lower() in SUFFIXES and Path(wanted).is_file():
            found = self._showing(Path(wanted))[:1] or found
        if len(found) > 1:
            keys = listed((f"{photo.key} ({photo.label})" for photo in found), 6)
            raise UserError(f"Several photos are called '{wanted}'. Add the class's folder, or give one of: {keys}.")
        if not found:
            why = "It may have been withdrawn already." if self.knows_names else NO_NAMES
            example = self.photos[0].label
            raise UserError(
                f"The study has no photo '{wanted}'. {why} Give the picture's own file, or a label such as '{example}'."
            )
        return found[0].key

    def labelled(self, label: str) -> list[StudyPhoto]:
        """The photos with a label such as "cats 12", in any letter case."""
        return self._by_label.get(label.strip().casefold(), [])

    def named(self, name: str) -> list[StudyPhoto]:
        """The photos that a file's name may mean: in any letter case, and with or without its folders and suffix."""
        stem, dot, suffix = (name := name.strip()).rpartition(".")
        has_suffix = bool(dot) and f".{suffix.lower()}" in {*SUFFIXES, *_USUAL_SUFFIXES}
        stem, own = (stem, [f".{suffix.lower()}"]) if has_suffix else (name, [])
        thorough = not (self._digests and self._fitting_suffixes and self._misses >= _THOROUGH_MISSES)
        # A table often names the master, 17.tif, where the study had 17.jpg.
        for tried in dict.fromkeys([*own, *self._fitting_suffixes, *(_USUAL_SUFFIXES if thorough else ())]):
            if found := self._exactly(stem + tried):
                self._fitting_suffixes = list(dict.fromkeys([tried, *self._fitting_suffixes]))
                return found
        self._misses += 1
        return []

    def _exactly(self, name: str) -> list[StudyPhoto]:
        if self._originals:
            return [photo for row in self._original_rows(name) for photo in self._showing(self._files[row])[:1]]
        return [self.photos[row] for row in self._own_rows(name)]

    def _showing(self, file: Path) -> list[StudyPhoto]:
        return [self._by_key[key] for key in self._fingerprints.find(fingerprint_of_file(file))]

    @cached_property
    def _by_label(self) -> dict[str, list[StudyPhoto]]:
        found = defaultdict(list)
        for photo in self.photos:
            found[photo.label.casefold()].append(photo)
        return found

    @cached_property
    def _files(self) -> list[Path]:
        every = self._originals.absolute().rglob("*") if self._originals else ()
        return sorted(file for file in every if file.suffix.lower() in SUFFIXES and not file.name.startswith("."))

    @cached_property
    def _own_rows(self) -> Callable[[str], list[int]]:
        return _digest_index(self._digests) if self._digests else _index([photo.name for photo in self.photos])

    @cached_property
    def _original_rows(self) -> Callable[[str], list[int]]:
        folder = (self._originals or Path()).absolute()
        return _index([file.relative_to(folder).as_posix() for file in self._files])


def _index(names: list[str]) -> Callable[[str], list[int]]:
    """`rows_named` for these names, quick enough for a table of thousands: only namesakes are compared."""
    namesakes = defaultdict(list)
    for row, name in enumerate(names):
        namesakes[_file_name(name)].append(row)

    def rows(name: str) -> list[int]:
        candidates = namesakes.get(_file_name(name), [])
        return [candidates[index] for index in rows_named(name, [names[row] for row in candidates])]

    return rows


def _digest_index(digests: NameDigests) -> Callable[[str], list[int]]:
    """The same for `NameDigests.rows`. A name without namesakes costs one digest, however long its path."""
    namesakes = defaultdict(list)
    for row, tails in enumerate(digests.photos):
        namesakes[tails[:1]].append(row)

    def rows(name: str) -> list[int]:
        candidates = namesakes.get(NameDigests.of([_file_name(name)], digests.salt).photos[0], [])
        among = NameDigests(salt=digests.salt, photos=tuple(digests.photos[row] for row in candidates))
        return [candidates[index] for index in among.rows(name)] if candidates else []

    return rows


def _file_name(path: str) -> str:
    return folded(path.replace("\\", "/").rpartition("/")[2])
