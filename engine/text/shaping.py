"""From letters to placed glyphs: direction, joining, kerning and line breaks."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb
from bidi import algorithm as bidi
from numpy.typing import NDArray

from pellucid.engine.text.fonts import UNITS_PER_EM, Font, font_for, main_font

_FEATURES = {"lnum": True}
# Chinese and Japanese break between letters, though never before their closing punctuation.
_IDEOGRAPH = "\u2e80-\u9fff\uf900-\ufaff"
_UNBREAKABLE = re.compile(rf"[{_IDEOGRAPH}][、。，！？：；）」』ー]* *|[^ {_IDEOGRAPH}]+ *| +")
_DIRECTION_ISOLATES = dict.fromkeys(range(0x2066, 0x206A))


class Glyph(NamedTuple):
    font: hb.Font
    number: int
    x: float
    y: float
    ink: tuple[float, float, float, float]


@dataclass(frozen=True, eq=False)
class Line:
    """One shaped line, in ems from the left end of its baseline."""

    glyphs: tuple[Glyph, ...]
    width: float
    ink: tuple[float, float, float, float]
    """Left, bottom, right and top of what it draws."""

    def coverage(self, texels_per_em: float, left: int, bottom: int, width: int, height: int) -> NDArray[np.uint8]:
        """How much ink covers each texel of a part of the line, bottom row first."""
        rasteriser = hb.RasterDraw()
        rasteriser.extents = hb.RasterExtents(left, bottom, width, height, width)
        scale = texels_per_em / UNITS_PER_EM
        for glyph in self.glyphs:
            if glyph.ink[2] * texels_per_em >= left and glyph.ink[0] * texels_per_em <= left + width:
                rasteriser.transform = (scale, 0, 0, scale, glyph.x * texels_per_em, glyph.y * texels_per_em)
                rasteriser.draw_glyph(glyph.font, glyph.number)
        return np.frombuffer(rasteriser.render().buffer, np.uint8).reshape(height, -1)[:, :width]


@lru_cache(maxsize=4096)
def shape(text: str, font: Font) -> Line:
    glyphs, pen = [], 0.0
    for letters, face, right_to_left in _runs(text, font):
        buffer = hb.Buffer()
        buffer.add_str(letters)
        buffer.direction = "rtl" if right_to_left else "ltr"
        buffer.guess_segment_properties()
        hb.shape(face, buffer, _FEATURES)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            x, y = pen + place.x_offset / UNITS_PER_EM, place.y_offset / UNITS_PER_EM
            pen += place.x_advance / UNITS_PER_EM
            if (extents := face.get_glyph_extents(info.codepoint)) and extents.width:
                left, top, width, rise = (value / UNITS_PER_EM for value in extents)
                glyphs.append(Glyph(face, info.codepoint, x, y, (x + left, y + top + rise, x + left + width, y + top)))
    lefts, bottoms, rights, tops = zip(*[glyph.ink for glyph in glyphs] or [(0, 0, 0, 0)], strict=True)
    return Line(tuple(glyphs), pen, (min(lefts), min(bottoms), max(rights), max(tops)))


@lru_cache(maxsize=4096)
def lines_of(text: str, font: Font, room: float) -> tuple[Line, ...]:
    """Break at newlines, and into lines of even length wherever a paragraph is wider than `room` ems."""
    lines = []
    for paragraph in unicodedata.normalize("NFC", text).replace("\t", " ").splitlines():
        words = _UNBREAKABLE.findall(paragraph)
        broken, narrower = _fill(words, font, room), room
        while len(broken) > 1 and narrower > room / 2:
            narrower *= 0.94
            if len(evener := _fill(words, font, narrower)) > len(broken):
                break
            broken = evener
        lines += broken
    return tuple(shape(line, font) for line in lines)


def _fill(words: list[str], font: Font, room: float) -> list[str]:
    lines, used = [""], 0.0
    for word in words:
        if used and used + shape(word.rstrip(" "), font).width > room:
            lines.append("")
            used = 0.0
        lines[-1] += word
        used += shape(word, font).width
    return [line.rstrip(" ") for line in lines]


def _runs(text: str, font: Font) -> list[tuple[str, hb.Font, bool]]:
    """Stretches of one font and direction, from left to right, each with its letters in reading order."""
    letters = bidi.get_empty_storage()
    text = text.translate(_DIRECTION_ISOLATES)
    letters["base_level"] = bidi.get_base_level(text)
    letters["base_dir"] = "LR"[letters["base_level"]]
    bidi.get_embedding_levels(text, letters)
    face = main_font(font)
    for letter in letters["chars"]:
        # Marks and joiners stay with the letter that they change.
        if unicodedata.category(letter["ch"]) not in ("Mn", "Mc", "Cf"):
            face = font_for(font, letter["ch"]) or main_font(font)
        letter["font"] = face
        if letter["type"] in ("", "BN"):  # The algorithm would drop joiners, and refuses letters newer than Python.
            letter["type"] = letter["orig"] = "NSM"
    for step in (
        bidi.explicit_embed_and_overrides,
        bidi.resolve_weak_types,
        bidi.resolve_neutral_types,
        bidi.resolve_implicit_levels,
        bidi.reorder_resolved_levels,
    ):
        step(letters, False)
    return [
        ("".join(letter["ch"] for letter in run)[:: -1 if backward else 1], face, backward)
        for (face, backward), run in groupby(
            letters["chars"], lambda letter: (letter["font"], letter["level"] % 2 == 1)
        )
    ]
