"""The record inside every export. Recipes written now must open in every later version."""

import os
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Final, Literal, Self

from pydantic import AfterValidator, Field, JsonValue

from pellucid.common import locations
from pellucid.common.hashes import sha256_of
from pellucid.common.identity import Identity
from pellucid.common.inputs import note_input
from pellucid.engine.playing.recording import LONGEST_SECONDS, Recording
from pellucid.engine.venue.camera import Framing
from pellucid.engine.venue.exhibition import IDLE_SECONDS, MOST_LANGUAGES, MOST_PIECES, ScreenSettings
from pellucid.engine.venue.outputs import MOST_OUTPUTS, Output
from pellucid.engine.venue.sections import Section

FORMAT_VERSION: Final = 2


def _relative(path: str) -> str:
    # Windows' rules cover both kinds of root, and drives and network shares too.
    if PureWindowsPath(path).anchor or not path.isprintable():
        raise ValueError("a recipe holds only relative paths")
    return path


def _is_identity(text: str) -> str:
    Identity.parse(text)
    return text


class FileReference(Section):
    """A file that the export was made from."""

    file: Annotated[str, Field(min_length=1, max_length=1000), AfterValidator(_relative)]
    """Its name. A path from the export's folder is read too, but never written, since folders may be private."""
    sha256: str | None = Field(pattern=r"^[0-9a-f]{64}$")
    """Of its content. Format 1 gave a folder none, so None stands for any folder at that path."""

    @classmethod
    def of(cls, file: Path, sha256: str | None = None) -> Self:
        """Refer to a file, and note on this computer where it is. `sha256` stands in for the hash that it has now."""
        note_input(file)
        name = "".join(letter if letter.isprintable() else "?" for letter in Path(os.path.abspath(file)).name) or "."  # noqa: PTH100
        source = cls(file=f"./{name}" if PureWindowsPath(name).anchor else name, sha256=sha256 or sha256_of(file))
        if source.sha256:
            locations.remember(file, source.sha256)
        return source

    @property
    def name(self) -> str:
        """The file's name, without any folder."""
        return Path(self.file).name

    def matches(self, file: Path) -> bool:
        """Whether this file has the very same content."""
        return sha256_of(file) == self.sha256 if self.sha256 else file.is_dir()

    def expected(self, folder: Path) -> list[Path]:
        """The files that are where this one should be, for an export in this folder. They may have changed."""
        noted = locations.expected_places(self.name, self.sha256, folder) if self.sha256 else [folder / self.name]
        return [path for path in (folder / self.file, Path(self.file), *noted) if os.path.exists(path)]  # noqa: PTH110

    def candidates(self, folder: Path) -> Iterator[Path]:
        """The expected files, then those of that name in nearby folders, which count only if their hash is right."""
        yield from self.expected(folder)
        yield from filter(os.path.exists, locations.nearby_places(self.name, folder) if self.sha256 else ())

    def find(self, folder: Path) -> Path | None:
        """The file with the recorded content, for an export in this folder, or None."""
        return next(filter(self.matches, self.candidates(folder)), None)


class StartRecord(Section):
    """The numbers that one generated performance was drawn from, as its sketch's `start` gave them."""

    seed: int
    performance: int
    numbers: dict[str, JsonValue]


class WordsRecord(Section):
    """In one language, what differs from the sketch's own sentences and the study's own names."""

    words: dict[str, str] = {}
    names: dict[str, str] = {}
    language: str = ""


class PieceRecord(Section):
    """One piece in a recipe. `stay` is its seconds in an exhibition, and `duration` its retimed length."""

    name: str
    sketch: str | FileReference
    """An installed piece's name, or a user's file."""
    study: FileReference | None = None
    study_is_built_in: bool = False
    photographs: int = Field(default=0, ge=0)
    """How many of the photos that the study links were installed."""
    fit: str = ""
    identities: dict[str, Annotated[str, AfterValidator(_is_identity)]] = {}
    """What the study's keys in `settings`, `wordings` and `starts` stand for."""
    seed: int = Field(ge=0, lt=2**63)
    settings: dict[str, JsonValue] = {}
    """Every parameter, so that a changed default changes nothing. A file among them stands as a `FileReference`."""
    wordings: tuple[WordsRecord, ...] = Field(default=(), max_length=MOST_LANGUAGES)
    starts: tuple[StartRecord, ...] = ()
    stay: float | None = Field(default=None, ge=0.1, le=LONGEST_SECONDS)
    duration: float | None = None


class ExhibitionRecord(Section):
    """The settings of an exhibition that decide what is seen, and what a recorded touch lands on."""

    idle: float = Field(default=IDLE_SECONDS, ge=1, le=3600)
    transition: float = Field(default=2.0, ge=0, le=30)
    joined: bool = False
    controls: bool = True
    screen: ScreenSettings = ScreenSettings()
    outputs: tuple[Output, ...] = Field(default=(), max_length=MOST_OUTPUTS)
    languages: tuple[Annotated[str, Field(min_length=1, max_length=40)], ...] = Field(
        default=(), max_length=MOST_LANGUAGES
    )
    wordings: tuple[WordsRecord, ...] = Field(default=(), max_length=MOST_LANGUAGES)


class CameraRecord(Framing):
    """What stood before the camera, by name alone: it holds no pixel and no reading."""

    source: FileReference | None
    """A clip or a picture. None for a picture that a device took, which cannot be had again."""
    weights: FileReference | None = None


class Recipe(Section):
    """How an export was made. `aspect` is width over height, and `time` is the player's clock, in seconds."""

    pellucid_recipe: Literal[1, 2]
    """The format's version. It comes first, and marks the recipe's place in a file."""
    made_with: str
    pieces: tuple[PieceRecord, ...] = Field(min_length=1, max_length=MOST_PIECES)
    aspect: float = Field(ge=1e-6, le=1e6)
    time: float | None = Field(default=None, ge=0, le=LONGEST_SECONDS)
    at_best_moment: bool = False
    visit: Recording | None = None
    venue: ExhibitionRecord = ExhibitionRecord()
    camera: CameraRecord | None = None
    export: dict[str, Any] = {}
    """The command, the file's format and the command's options."""


def texts_in(value: object) -> Iterator[str]:
    """Every string among the values of nested lists and dictionaries."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from texts_in(inner)
