"""Font files: the faces in each, what they say of themselves, and which of them this computer has."""

import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import uharfbuzz as hb

from pellucid.common.inputs import note_input

UNITS_PER_EM = 4096
_FONTS_VARIABLE = "PELLUCID_FONTS"
_WEB_SUFFIXES = (".woff", ".woff2")
_INSTALLED_SUFFIXES = (".ttf", ".otf", ".ttc", ".otc")
FONT_SUFFIXES = _INSTALLED_SUFFIXES + _WEB_SUFFIXES
_FAMILY, _FULL_NAME, _TYPOGRAPHIC_FAMILY = 1, 4, 16
"""Entries of OpenType's `name` table."""
_COLOR_TABLES, _OUTLINE_TABLES = {"COLR", "CBDT", "sbix"}, {"glyf", "CFF ", "CFF2"}
_REGION = re.compile(r" (JP|KR|K|SC|CN|TC|TW|HK|HC)\b")
_LANGUAGE_OF_REGION = {
    **{"JP": "ja", "KR": "ko", "K": "ko", "SC": "zh-Hans", "CN": "zh-Hans"},
    **{"TC": "zh-Hant", "TW": "zh-Hant", "HK": "zh-HK", "HC": "zh-HK"},
}
_LANGUAGE_OF_CODE_PAGE = {17: "ja", 18: "zh-Hans", 19: "ko", 20: "zh-Hant", 21: "ko"}
"""By bit of `ulCodePageRange1` in OpenType's `OS/2` table."""


@dataclass(frozen=True)
class Face:
    """One font in a file. A collection (.ttc) holds several, which `index` counts from 0."""

    file: Path
    index: int
    family: str = field(compare=False)
    names: frozenset[str] = field(compare=False)
    """Every name that selects it, as `name_key` writes them."""
    weights: tuple[float, float] = field(compare=False)
    """The least and the greatest, from 1 to 1000. They differ in a variable font."""
    width: float = field(compare=False)
    """As a percentage of normal."""
    italic: bool = field(compare=False)
    color: bool = field(compare=False)
    scripts: frozenset[str] = field(compare=False)
    """The OpenType tags of the scripts that it has shaping rules for."""
    languages: frozenset[str] = field(compare=False)
    """Those whose forms of the Han characters it has: ja, ko, zh-Hans, zh-Hant or zh-HK."""

    def style_distance(self, weight: float, italic: bool) -> tuple[float, ...]:
        """A sort key that puts first the face of normal width that is nearest to this style."""
        least, greatest = self.weights
        return abs(self.width - 100), self.italic != italic, max(least - weight, weight - greatest, 0), least


def name_key(name: str) -> str:
    """A font's name without its case, spaces and hyphens."""
    return re.sub(r"[\s_-]", "", name).casefold()


@cache
def faces_in(file: Path) -> tuple[Face, ...]:
    """The faces that can be drawn. There are none if the file is missing or is not a font."""
    blob = _read(file)
    faces = (_described(file, index, hb.Face(blob, index)) for index in range(hb.Face(blob).count))
    return tuple(face for face in faces if face)


@cache
def installed_faces() -> tuple[Face, ...]:
    """Those in the system's and the user's font folders. This opens every file, so call it only when it is needed."""
    files = {file for folder in font_folders() for file in folder.rglob("*")}
    fonts = sorted(file for file in files if file.suffix.lower() in _INSTALLED_SUFFIXES)
    # Apple's LastResort font claims every letter and draws a box for each.
    return tuple(face for file in fonts if "LastResort" not in file.name for face in faces_in(file))


def font_folders() -> Iterator[Path]:
    """Where Linux, macOS and Windows keep fonts. Most of these folders do not exist on any one computer."""
    home, setting = Path.home(), os.environ.get
    if own := setting(_FONTS_VARIABLE):
        yield Path(own)
    shared = ["/usr/share", "/usr/local/share", *setting("XDG_DATA_DIRS", "").split(":"), setting("XDG_DATA_HOME", "")]
    yield from (Path(folder, "fonts") for folder in dict.fromkeys(shared) if Path(folder).is_absolute())
    yield from (home / ".local/share/fonts", home / ".fonts")
    yield from (home / "Library/Fonts", Path("/Library/Fonts"), Path("/System/Library/Fonts"))
    yield from Path("/System/Library/AssetsV2").glob("com_apple_MobileAsset_Font*")
    yield Path(setting("LOCALAPPDATA", home / "AppData/Local"), "Microsoft/Windows/Fonts")
    yield Path(setting("WINDIR", "/"), "Fonts")


def is_preferred(face: Face) -> bool:
    """Whether it is in the folder that PELLUCID_FONTS names, whose fonts come before the computer's."""
    return bool(folder := os.environ.get(_FONTS_VARIABLE, "")) and face.file.is_relative_to(folder)


@cache
def code_points(face: Face) -> hb.Set:
    """The characters that a face has."""
    return _loaded(face).unicodes


@lru_cache(maxsize=1024)
def open_face(face: Face, weight: int, italic: bool) -> hb.Font:
    """HarfBuzz's font, at `UNITS_PER_EM`. A variable font is set to the style."""
    note_input(face.file)
    opened = hb.Font(_loaded(face))
    opened.scale = (UNITS_PER_EM, UNITS_PER_EM)
    opened.set_variations({"wght": weight, **({"ital": 1, "slnt": -12} if italic and not face.italic else {})})
    return opened


@cache
def _loaded(face: Face) -> hb.Face:
    """HarfBuzz maps a file into memory, and Windows cannot move or replace it then. So a user's own is copied."""
    blob, installed = _read(face.file), any(map(face.file.is_relative_to, font_folders()))
    return hb.Face(blob if installed else hb.Blob(blob.data), face.index)


def _read(file: Path) -> hb.Blob:
    if not os.path.isfile(file):  # noqa: PTH113 (Path.is_file raises for a name that is too long.)
        return hb.Blob(b"")
    if file.suffix.lower() in _WEB_SUFFIXES:
        return _unpacked(file)
    try:
        return hb.Blob.from_file_path(str(file))
    except hb.HarfBuzzError:
        return hb.Blob(b"")


@cache
def _unpacked(file: Path) -> hb.Blob:
    """A web font as a plain one, which is all that HarfBuzz reads."""
    from fontTools.ttLib import TTFont

    plain = io.BytesIO()
    try:
        with file.open("rb") as packed:
            font = TTFont(packed, recalcBBoxes=False, recalcTimestamp=False)
            font.flavor = None
            font.save(plain, reorderTables=None)
    except Exception:  # A damaged file raises errors of zlib, brotli, struct and fontTools.
        return hb.Blob(b"")
    return hb.Blob(plain.getvalue())


def _described(file: Path, index: int, face: hb.Face) -> Face | None:
    tables = set(face.table_tags)
    if "cmap" not in tables or not tables & (_COLOR_TABLES | _OUTLINE_TABLES):
        return None
    family = face.get_name(_TYPOGRAPHIC_FAMILY) or face.get_name(_FAMILY) or file.stem
    entries = (entry for entry in face.list_names() if entry.name_id in (_FAMILY, _FULL_NAME, _TYPOGRAPHIC_FAMILY))
    names = {family, _REGION.sub("", family), *(face.get_name(entry.name_id, entry.language) for entry in entries)}
    style = hb.Font(face).get_style_value
    weight = style(hb.StyleTag.WEIGHT)
    return Face(
        file,
        index,
        family,
        frozenset(name_key(name) for name in names if name),
        next(((axis.min_value, axis.max_value) for axis in face.axis_infos if axis.tag == "wght"), (weight, weight)),
        style(hb.StyleTag.WIDTH),
        bool(style(hb.StyleTag.ITALIC) or style(hb.StyleTag.SLANT_ANGLE)),
        bool(tables & _COLOR_TABLES),
        frozenset(face.get_table_script_tags("GSUB")),
        _languages(face, family),
    )


def _languages(face: hb.Face, family: str) -> frozenset[str]:
    """The faces of a pan-CJK collection all claim every code page, so a region in the name counts first."""
    if region := _REGION.search(family):
        return frozenset([_LANGUAGE_OF_REGION[region[1]]])
    code_pages = int.from_bytes(face.reference_table("OS/2").data[78:82])
    return frozenset(language for bit, language in _LANGUAGE_OF_CODE_PAGE.items() if code_pages >> bit & 1)
