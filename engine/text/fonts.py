"""Finding fonts, and a stand-in for each letter that a font lacks."""

import os
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import fontpkg
import uharfbuzz as hb

from pellucid.common.errors import UserError, suggest

UNITS_PER_EM = 4096
FONT_SUFFIXES = (".ttf", ".otf", ".ttc")


@dataclass(frozen=True)
class Font:
    family: str = "EB Garamond"
    """The name of an installed `fontpkg` family, or the path of a font file."""
    weight: int = 400
    italic: bool = False

    def check(self) -> None:
        """Raise a `UserError` unless the font can be used."""
        _file_of(self)


SERIF = Font()
ITALIC = Font(italic=True)
SANS = Font("Inter", weight=320)


@lru_cache(maxsize=2**16)
def font_for(font: Font, letter: str) -> hb.Font | None:
    """The font itself if it has the letter, else the first that has: ours, then the computer's."""

    def having(files: list[Path]) -> hb.Font | None:
        file = next((file for file in files if ord(letter) in _letters_in(file)), None)
        return _open(file, font.weight) if file else None

    packaged = (Font(family, font.weight, font.italic) for family in (SERIF.family, SANS.family))
    return having([_file_of(font)]) or having([*map(_file_of, packaged)]) or having(_other_font_files())


def main_font(font: Font) -> hb.Font:
    return _open(_file_of(font), font.weight)


@cache
def _file_of(font: Font) -> Path:
    if font.family.lower().endswith(FONT_SUFFIXES):
        if not _letters_in(Path(font.family)):
            raise UserError(f"{font.family} is missing, or is not a font.")
        return Path(font.family)
    try:
        return Path(fontpkg.path(font.family, font.weight, "italic" if font.italic else "normal", nearest=True))
    except fontpkg.StyleNotAvailable:
        return Path(fontpkg.path(font.family, font.weight, nearest=True))
    except fontpkg.FontpkgError as error:
        installed = suggest(font.family, (family.name for family in fontpkg.families().values()))
        raise UserError(f"The font '{font.family}' is not installed. Give a .ttf or .otf file. {installed}") from error


@cache
def _face(file: Path) -> hb.Face:
    try:
        return hb.Face(hb.Blob.from_file_path(str(file)))
    except hb.HarfBuzzError:
        return hb.Face(b"")


@cache
def _letters_in(file: Path) -> hb.Set:
    return _face(file).unicodes


@cache
def _open(file: Path, weight: int) -> hb.Font:
    opened = hb.Font(_face(file))
    opened.scale = (UNITS_PER_EM, UNITS_PER_EM)
    opened.set_variations({"wght": weight})
    return opened


@cache
def _other_font_files() -> list[Path]:
    """Packaged fonts first, because they are the same on every computer; then plain styles before bold ones."""
    home = Path.home()
    folders = [
        *map(Path, ("/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts")),
        *(home / folder for folder in (".fonts", ".local/share/fonts", "Library/Fonts")),
        home / "AppData/Local/Microsoft/Windows/Fonts",
        Path(os.environ.get("WINDIR", "/"), "Fonts"),
    ]
    found = (file for folder in folders for file in folder.rglob("*") if file.suffix.lower() in FONT_SUFFIXES)
    # Apple's LastResort font claims every letter and draws a box for each.
    usable = (file for file in found if "LastResort" not in file.name)
    packaged = [_file_of(Font(family)) for family in sorted(fontpkg.families())]
    return packaged + sorted(usable, key=lambda file: ("Regular" not in file.name, "Serif" not in file.name, file.name))
