"""The record inside every export. Recipes written now must open in every later version."""

import hashlib
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, JsonValue

from pellucid.common.errors import UserError
from pellucid.engine.playing.recording import LONGEST_SECONDS, Recording
from pellucid.engine.venue.exhibition import IDLE_SECONDS, MOST_LANGUAGES, MOST_PIECES, Panel, Section

FORMAT_VERSION = 1


def _relative(path: str) -> str:
    # Windows' rules cover both kinds of root, and drives and network shares too.
    if PureWindowsPath(path).anchor or not path.isprintable():
        raise ValueError("a recipe holds only relative paths")
    return path


class Source(Section):
    """A file that the export was made from."""

    file: Annotated[str, Field(min_length=1, max_length=1000), AfterValidator(_relative)]
    """From the export's folder or the working folder, or only its name if that would tell of the computer's users."""
    sha256: str | None = Field(pattern=r"^[0-9a-f]{64}$")
    """None for a folder."""

    @classmethod
    def of(cls, file: Path, folder: Path) -> Self:
        file, folder, here = (Path(os.path.abspath(path)) for path in (file, folder, "."))  # noqa: PTH100
        shared = next((parent for parent in file.parents if folder.is_relative_to(parent)), None)
        if shared and not _above_homes(shared):
            path = Path(os.path.relpath(file, folder))
        else:
            path = file.relative_to(here if file.is_relative_to(here) and not _above_homes(here) else file.parent)
        name = "".join(letter if letter.isprintable() else "?" for letter in path.as_posix())
        return cls(file=f"./{name}" if PureWindowsPath(name).anchor else name, sha256=fingerprint(file))

    @property
    def name(self) -> str:
        return Path(self.file).name

    def matches(self, file: Path) -> bool:
        return fingerprint(file) == self.sha256

    def places(self, folder: Path) -> list[Path]:
        """Where it may be now, for an export in this folder."""
        paths = (base / path for base in (folder, Path()) for path in (self.file, self.name))
        return [path for path in dict.fromkeys(paths) if os.path.exists(path)]  # noqa: PTH110

    def among(self, files: Iterable[Path]) -> Path | None:
        return next((file for file in files if self.matches(file)), None)


class Start(Section):
    """What one generated performance was drawn from."""

    seed: int
    performance: int
    numbers: dict[str, JsonValue]


class Wording(Section):
    """In one language, what differs from the sketch's own sentences and the study's own names."""

    words: dict[str, str] = {}
    names: dict[str, str] = {}


class Part(Section):
    """One piece."""

    name: str
    sketch: str | Source
    """A built-in piece's name, or a user's file."""
    study: Source | None = None
    study_is_built_in: bool = False
    fit: str = ""
    seed: int = Field(ge=0, lt=2**63)
    settings: dict[str, JsonValue] = {}
    """Every parameter, so that a changed default changes nothing. A file among them stands as a `Source`."""
    wordings: tuple[Wording, ...] = Field(default=(), max_length=MOST_LANGUAGES)
    starts: tuple[Start, ...] = ()
    stay: float | None = Field(default=None, ge=0.1, le=LONGEST_SECONDS)
    duration: float | None = None


class Venue(Section):
    """The settings of an exhibition that decide what is seen, and what a recorded touch lands on."""

    idle: float = Field(default=IDLE_SECONDS, ge=1, le=3600)
    transition: float = Field(default=2.0, ge=0, le=30)
    controls: bool = True
    screen: Panel = Panel()
    languages: tuple[Annotated[str, Field(min_length=1, max_length=40)], ...] = Field(
        default=(), max_length=MOST_LANGUAGES
    )
    wordings: tuple[Wording, ...] = Field(default=(), max_length=MOST_LANGUAGES)


class Recipe(Section):
    pellucid_recipe: Literal[1]
    """The format's version. It comes first, and marks the recipe's place in a file."""
    made_with: str
    pieces: tuple[Part, ...] = Field(min_length=1, max_length=MOST_PIECES)
    aspect: float = Field(ge=1e-6, le=1e6)
    time: float | None = Field(default=None, ge=0, le=LONGEST_SECONDS)
    at_best_moment: bool = False
    visit: Recording | None = None
    venue: Venue = Venue()
    export: dict[str, Any] = {}
    """The command, the file's format and the command's options."""


def fingerprint(file: Path) -> str | None:
    try:
        if not file.is_file():
            return None
        status = file.stat()
        return _sha256(file.absolute(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from error


@lru_cache(maxsize=256)
def _sha256(file: Path, *_version: int) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _above_homes(folder: Path) -> bool:
    """Whether the next folder down may be named after a person."""
    return len(folder.parts) == 1 or folder in Path.home().parents or folder.name in ("home", "Users")
