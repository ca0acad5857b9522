"""Which face draws a grapheme cluster that the chosen font lacks."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import fontpkg
import uharfbuzz as hb
from fontTools.unicodedata import ot_tags_from_script, script_name

from pellucid.common.typesetting.faces import Face, code_points, installed_faces, is_preferred, open_face
from pellucid.common.typesetting.fonts import SANS, SERIF, Font, main_face
from pellucid.common.typesetting.graphemes import needing_glyphs
from pellucid.common.typesetting.languages import CJK_SCRIPTS, han_distance

# Fonts seldom fill in the tables that classify them, so their names are the best guide.
_SANS = re.compile(r"Sans|Gothic|Hei|Grotes|Inter\b|Segoe|Arial|Helvetica|Tahoma|Verdana|Roboto|Meiryo|Nirmala|Leelaw")
_SERIF = re.compile(r"Serif|Naskh|Mincho|Ming|Song|Sun\b|Myung|Batang|Times")
_SPECIAL = re.compile(r"Mono|Display|Kufi|Nastaliq|Rashi|Math|Unifont|Fallback|Ext[A-Z]")
"""Styles that are a last choice for captions."""
_EMOJI_STYLE, _TEXT_STYLE = "\ufe0f", "\ufe0e"


@lru_cache(maxsize=2**16)
def covers(face: Face, cluster: str) -> bool:
    """Whether the face has every character, as they are or composed or decomposed, which HarfBuzz does as needed."""
    needed, held = needing_glyphs(cluster), code_points(face)
    forms = (needed, unicodedata.normalize("NFC", needed), unicodedata.normalize("NFD", needed))
    has_all = any(all(ord(letter) in held for letter in form) for form in forms)
    return has_all and (not is_emoji(cluster) or _leaves_ink(face, cluster))


@lru_cache(maxsize=2**16)
def is_emoji(cluster: str) -> bool:
    """Whether it is shown in colour (UTS 51): when a selector asks for that, and for flags and wide pictographs."""
    base = cluster[0]
    if _TEXT_STYLE in cluster or _EMOJI_STYLE in cluster:
        return _EMOJI_STYLE in cluster
    wide = unicodedata.east_asian_width(base) == "W"
    skin_tone = any("\U0001f3fb" <= letter <= "\U0001f3ff" for letter in cluster)
    flag = "\U0001f1e6" <= base <= "\U0001f1ff"
    return flag or skin_tone or (wide and ("\u231a" <= base <= "\u2b55" or "\U0001f000" <= base <= "\U0001faff"))


@lru_cache(maxsize=2**16)
def face_for(font: Font, cluster: str, script: str, along_with: str = "") -> Face | None:
    """The font's own face if it has the cluster, else the best for the script and `font.language`, or else None.

    Another face must also have the letters `along_with`. An emoji takes a colour face before any other.
    """
    own = main_face(font)
    if is_emoji(cluster):
        for face in _candidates(font, script):
            if face.color and covers(face, cluster):
                return face
    if covers(own, cluster):
        return own
    return next((face for face in _candidates(font, script) if covers(face, along_with + cluster)), None)


def _leaves_ink(face: Face, cluster: str) -> bool:
    """An emoji font may keep its pictures in a form that cannot be drawn here, such as SVG, beside empty outlines."""
    buffer, opened = hb.Buffer(), open_face(face, SERIF.weight, False)
    buffer.add_str(cluster)
    buffer.guess_segment_properties()
    hb.shape(opened, buffer)
    extents = (opened.get_glyph_extents(info.codepoint) for info in buffer.glyph_infos)
    return any(extent and extent.width for extent in extents)


def _candidates(font: Font, script: str) -> Iterator[Face]:
    """Pellucid's own fonts come first, so that text within their scripts never opens the computer's."""
    yield main_face(font)
    yield from (main_face(replace(font, family=ours.family)) for ours in (SERIF, SANS))
    yield from _ranked(font, script)
    if font.fallback:
        yield main_face(replace(font, family=font.fallback))


@lru_cache(maxsize=256)
def _ranked(font: Font, script: str) -> list[Face]:
    packaged = [main_face(replace(font, family=family)) for family in sorted(fontpkg.families())]
    style = _SANS if _SANS.search(main_face(font).family) else _SERIF
    language = font.language if script in CJK_SCRIPTS else ""
    name, tags = script_name(script, script), ot_tags_from_script(script)

    def distance(face: Face) -> tuple[object, ...]:
        return (
            face.color,
            han_distance(face.languages, language),
            face not in packaged,  # Packaged fonts are the same on every computer.
            not is_preferred(face),
            bool(_SPECIAL.search(face.family)),
            name not in face.family,
            face.scripts.isdisjoint(tags),
            not style.search(face.family),
            len(face.family),  # A family's plain cut has the shortest name.
            face.family,
            face.style_distance(font.weight, font.italic),
        )

    return sorted([*packaged, *installed_faces()], key=distance)
