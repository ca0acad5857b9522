"""Where the exhibition's own files go in a bundle, and the exhibition file that names them there."""

import os
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from pellucid.bundle.checksums import CHECKSUMS, files_in
from pellucid.bundle.manifest import MANIFEST
from pellucid.bundle.names import Names, portable
from pellucid.bundle.reads import Read
from pellucid.bundle.references import Place, Reference, absolute, with_values
from pellucid.bundle.startup import EXHIBITION, FONTS, PHOTOS, WEIGHTS
from pellucid.bundle.survey import Survey
from pellucid.common.errors import UserError
from pellucid.common.text import read_text
from pellucid.common.typesetting.faces import FONT_SUFFIXES, faces_in, installed_faces
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import names_of
from pellucid.engine.words import MAX_FILE_BYTES
from pellucid.sketches.photographs.installed import CREDITS, credits_text, photos_folder, read_credits, read_installed
from pellucid.sketches.photographs.links import Link

MOST_FILES = 50_000
_ELSEWHERE = "files"
"""The folder, beside the exhibition's file, for what lay outside that file's folder."""
_SMALL_FONT_BYTES = 2 * 2**20


@dataclass
class Contents:
    """What is copied from this computer, by its path in the bundle."""

    exhibition: PurePosixPath
    files: dict[PurePosixPath, Path] = field(default_factory=dict)
    texts: dict[PurePosixPath, str] = field(default_factory=dict)
    folders: list[PurePosixPath] = field(default_factory=list)
    """Those that must be there even if they are empty."""
    settings: dict[Place, str] = field(default_factory=dict)
    """What the settings that name files are in the bundle."""
    notes: list[str] = field(default_factory=list)

    @property
    def fonts(self) -> dict[PurePosixPath, Path]:
        """The files that are fonts."""
        return {path: file for path, file in self.files.items() if path.suffix.lower() in FONT_SUFFIXES}

    def copy_to(self, bundle: Path) -> None:
        """Write them all as ordinary files, whatever links they were."""
        for folder in (*self.folders, *(path.parent for path in (*self.files, *self.texts))):
            (bundle / folder).mkdir(parents=True, exist_ok=True)
        for path, source in self.files.items():
            try:
                shutil.copyfile(source, bundle / path)
            except OSError as error:
                raise UserError(f"Cannot copy {source}: {error.strerror or error}.") from error
        for path, text in self.texts.items():
            (bundle / path).write_text(text, "utf-8", newline="\n")


def contents_of(
    file: Path, exhibition: Exhibition, references: Sequence[Reference], survey: Survey, included: Sequence[Path]
) -> Contents:
    """Lay out the exhibition in this file. `included` are further files or folders, which nothing was seen to read."""
    layout = _Layout(file, references)
    contents = layout.contents
    sketches = {sketch: reads for sketch, reads in survey.reads.items() if sketch}
    for path in map(absolute, included):
        layout.include(path, sketches)
    # What keeps its place goes first, so that nothing else takes its name.
    for sketch, reads in sorted(sketches.items(), key=lambda item: not item[0].is_relative_to(file.parent)):
        layout.add_sketch(sketch, reads)
    for reference in sorted(references, key=lambda one: not one.path.is_relative_to(file.parent)):
        layout.add_reference(reference)
    layout.add_companions(read.path for read in survey.reads.get(None, ()))

    changed = {one.place: new for one in references if (new := contents.settings[one.place]) != one.text}
    contents.texts[contents.exhibition] = with_values(
        read_text(file, MAX_FILE_BYTES), changed | _names(exhibition, changed)
    )
    fonts = Names()
    contents.files |= {fonts.add_free(PurePosixPath(FONTS, font.name)): font for font in _with_styles(survey.fonts)}
    contents.folders.append(PurePosixPath(FONTS))
    for weights in sorted(survey.weights):
        # The hub's cache has REPOSITORY/snapshots/REVISION/FILE, and names the present revision in refs/main.
        at = len(weights.parts) - weights.parts[::-1].index("snapshots") - 2
        contents.files[PurePosixPath(WEIGHTS, *weights.parts[at:])] = weights
        contents.texts[PurePosixPath(WEIGHTS, weights.parts[at], "refs/main")] = weights.parts[at + 2]
    _add_photographs(contents, sorted(survey.photographs, key=lambda link: link.index))
    return contents


def _add_photographs(contents: Contents, links: Sequence[Link]) -> None:
    """Those that are installed and sound, with their credits."""
    if sound := [link for link in links if read_installed(link)]:
        contents.files |= {PurePosixPath(PHOTOS, link.path): photos_folder() / link.path for link in sound}
        contents.texts[PurePosixPath(PHOTOS, CREDITS)] = credits_text(sound, read_credits())
    if len(sound) < len(links):
        contents.notes.append(
            f"{len(links) - len(sound)} of the studies' {len(links)} photographs are not installed, so the bundle "
            "shows beads instead. To carry them, run 'pellucid photos' first."
        )


def _names(exhibition: Exhibition, changed: dict[Place, str]) -> dict[Place, str]:
    """A piece is named after its file, and words files use that name. If a file is renamed, the names are stated."""
    pieces = [
        entry.model_copy(update={"piece": changed.get(("pieces", index, "piece"), entry.piece)})
        for index, entry in enumerate(exhibition.pieces)
    ]
    if (names := names_of(exhibition)) == names_of(exhibition.model_copy(update={"pieces": tuple(pieces)})):
        return {}
    return {("pieces", index, "name"): name for index, name in enumerate(names)}


def _with_styles(fonts: set[Path]) -> list[Path]:
    """These files, and the small ones with their families' other weights, which a touch may bring up."""
    families = {face.family for font in fonts for face in faces_in(font)}
    others = (face for face in (installed_faces() if fonts else ()) if face.family in families and face.width == 100)
    return sorted(fonts | {face.file for face in others if face.file.stat().st_size < _SMALL_FONT_BYTES})


class _Layout:
    """Files in the exhibition's folder keep their places. Others are gathered, without the names of their folders."""

    def __init__(self, file: Path, references: Sequence[Reference]) -> None:
        self._home, self._top, self._names = file.parent, PurePosixPath(EXHIBITION), Names()
        self._named = [one.path for one in references]
        self.contents = Contents(self._names.add_free(self._top / portable(file.name)))
        self._places: dict[Path, PurePosixPath] = {file: self.contents.exhibition}
        self._gathered: dict[Path, PurePosixPath] = {}
        """For a folder elsewhere, the one that its files go to."""
        self._companions: list[Path] = []
        unread = (one.path for one in references if one.role != "read")
        self._private = [path for path in unread if not self._home.is_relative_to(path)]
        """Visitors' pictures and logs, which stay here even if they lie in a folder that is copied."""

    def include(self, path: Path, sketches: dict[Path, set[Read]]) -> None:
        """Add a file or a folder in the exhibition's folder or a sketch's, at the same place."""
        if not path.exists():
            raise UserError(f"--include {path}: there is no such file or folder.")
        owners = [reads for sketch, reads in sketches.items() if path.is_relative_to(sketch.parent)]
        if not (owners or path.is_relative_to(self._home)):
            raise UserError(
                f"--include {path}: it must lie in the folder of the exhibition, or of one of its sketches."
            )
        for file in _files(path):
            for reads in owners:
                reads.add(Read(file))
            if not owners:
                self._keep(file, self._top / file.relative_to(self._home).as_posix())

    def add_sketch(self, sketch: Path, reads: Iterable[Read]) -> None:
        """A sketch finds its files from its own place or from the working folder, so all keep their names."""
        beside, real = {sketch: sketch}, sketch.resolve().parent
        for path, from_working_folder in sorted(reads):
            if from_working_folder and path.is_relative_to(self._home):
                self._keep(path, self._top / path.relative_to(self._home).as_posix())
            elif path.is_relative_to(real) and not path.is_relative_to(sketch.parent):  # The sketch is a link.
                beside[sketch.parent / path.relative_to(real)] = path
            elif not path.is_relative_to(sketch.parent) and self._comes_by_a_setting(path):
                self._companions.append(path)
            else:
                beside[path] = path
        root = sketch.parent
        for path in beside:
            with suppress(ValueError):  # It is on another drive, which trying the copy will show.
                root = Path(os.path.commonpath([root, path]))
        root, folder = (self._home, self._top) if root.is_relative_to(self._home) else (root, self._new(sketch))
        for path, source in beside.items():
            if path.is_relative_to(root):
                self._keep(source, folder / path.relative_to(root).as_posix())

    def add_reference(self, reference: Reference) -> None:
        """Add what a setting names, and note what the setting becomes."""
        path, contents = reference.path, self.contents
        if (place := self._places.get(path)) is None:
            place = self._places[path] = self._place_for(path, reference.role == "read")
            if reference.role == "read":
                for file in _files(path):
                    self._keep(file, place / file.relative_to(path).as_posix())
            elif not path.is_relative_to(self._home):
                contents.notes.append(f"{reference.key} lay outside the exhibition's folder. It is now {place}.")
        if reference.role == "watched" or (reference.role == "read" and path.is_dir()):
            contents.folders.append(place)
        text = place.relative_to(self._top).as_posix()
        # Otherwise it would be taken for a home folder, or for a camera's number.
        contents.settings[reference.place] = f"./{text}" if text.isdigit() or text.startswith("~") else text

    def add_companions(self, paths: Iterable[Path]) -> None:
        """Add the files that were read for lying beside a named one, such as a font's italic."""
        for path in sorted({*self._companions, *paths}):
            if path not in self._places:
                self._keep(path, self._place_for(path, True))

    def _comes_by_a_setting(self, path: Path) -> bool:
        beside = path.suffix.lower() in FONT_SUFFIXES and any(path.parent == one.parent for one in self._named)
        return beside or any(map(path.is_relative_to, self._named))

    def _place_for(self, path: Path, beside_its_kin: bool) -> PurePosixPath:
        if path.is_relative_to(self._home):
            place = self._top / path.relative_to(self._home).as_posix()
            if not self._names.fault(place):
                self._names.add(place)
                return place
        if not beside_its_kin:
            return self._names.add_free(self._top / path.name)
        if path.parent not in self._gathered:
            self._gathered[path.parent] = self._new(path)
        return self._names.add_free(self._gathered[path.parent] / path.name)

    def _new(self, first: Path) -> PurePosixPath:
        """A new folder, named after the first file that goes into it."""
        if self._names.fault(folder := self._top / _ELSEWHERE) or folder in self.contents.files:
            folder = self._names.add_free(folder)
        return self._names.add_free(folder / (first.stem or _ELSEWHERE))

    def _keep(self, source: Path, place: PurePosixPath) -> None:
        private = source not in self._named and any(map(source.is_relative_to, self._private))
        if private or place == self.contents.exhibition:
            return
        if fault := self._names.fault(place):
            raise UserError(f"{source} cannot be carried to another computer, since {fault}. Rename it.")
        if len(self.contents.files) >= MOST_FILES:
            raise UserError(f"The exhibition has over {MOST_FILES:,} files, such as {source}. Give it fewer.")
        self._names.add(place)
        self._places.setdefault(source, place)
        self.contents.files[place] = source


def _files(path: Path) -> Iterable[Path]:
    """The file itself, or those in the folder that are neither hidden nor in an earlier bundle."""
    if not path.is_dir():
        return [path]
    files = [path / inner for inner in files_in(path) if "/." not in f"/{inner}"]
    bundles = [file.parent for file in files if file.name == MANIFEST and file.with_name(CHECKSUMS).exists()]
    return [file for file in files if file.is_file() and not any(map(file.is_relative_to, bundles))]
