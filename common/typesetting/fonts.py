"""A font as a sketch or a user names it, and the face that the name selects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import fontpkg

from pellucid.common.errors import UserError, suggest
from pellucid.common.typesetting.faces import FONT_SUFFIXES, Face, faces_in, installed_faces, is_preferred, name_key
from pellucid.common.typesetting.languages import han_distance


@dataclass(frozen=True)
class Font:
    """A typeface in one style. Letters that it lacks come from other fonts."""

    family: str = "EB Garamond"
    """The name of an installed family, or the path of a font file."""
    weight: int = 400
    """From 1 to 1000: 400 is regular and 700 bold. The nearest that the family has is used."""
    italic: bool = False
    language: str = ""
    """A BCP 47 tag, such as "zh-Hant", that selects letter forms. Unset, it is that of the words being shown."""
    fallback: str = ""
    """A family or file for the letters that no installed font has."""

    def check(self) -> None:
        """Raise a `UserError` unless the font can be used."""
        main_face(self)


SERIF = Font()
ITALIC = Font(italic=True)
SANS = Font("Inter", weight=320)


@lru_cache(maxsize=1024)
def main_face(font: Font) -> Face:
    """The face nearest in language and style: of a file, else of a packaged family, else of an installed one."""
    if font.family.lower().endswith(FONT_SUFFIXES):
        return _face_of_file(font)
    try:
        return _packaged_face(font)
    except fontpkg.FontpkgError:
        wanted = name_key(font.family)
    if faces := [face for face in installed_faces() if wanted in face.names]:
        return _nearest([*filter(is_preferred, faces)] or faces, font)
    packaged = (family.name for family in fontpkg.families().values())
    known = dict.fromkeys([*packaged, *(face.family for face in installed_faces())])
    raise UserError(
        f"The font '{font.family}' is not installed. Install it, or give its file. {suggest(font.family, known)}"
    )


def _packaged_face(font: Font) -> Face:
    try:
        file = fontpkg.path(font.family, font.weight, "italic" if font.italic else "normal", nearest=True)
    except fontpkg.StyleNotAvailable:
        file = fontpkg.path(font.family, font.weight, nearest=True)
    return faces_in(Path(file))[0]


def _face_of_file(font: Font) -> Face:
    """A file's italic may be in a file beside it: one of the same family and kind, whose name begins alike."""
    file = Path(font.family)
    if not faces_in(file):
        raise UserError(f"{font.family} is missing, or is not a font.")
    own = _nearest(faces_in(file), font)
    if own.italic or not font.italic:
        return own
    start = re.split(r"[-_ .\[]|regular|roman|book", file.stem.lower())[0]
    beside = (other for other in sorted(file.parent.glob(f"*{file.suffix}")) if other.name.lower().startswith(start))
    italics = [face for other in beside for face in faces_in(other) if face.italic and face.family == own.family]
    weight = min(max(font.weight, own.weights[0]), own.weights[1])
    return min(italics, key=lambda face: (face.width != own.width, face.style_distance(weight, True)), default=own)


def _nearest(faces: Sequence[Face], font: Font) -> Face:
    def distance(face: Face) -> tuple[float, ...]:
        return han_distance(face.languages, font.language), *face.style_distance(font.weight, font.italic)

    return min(faces, key=distance)
