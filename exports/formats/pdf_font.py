"""A font made for one PDF, with a glyph for each cluster of its shaped lines.

So the file shows exactly what was shaped, from whatever mixture of fonts, and each glyph stands for known characters.
"""

import hashlib
import io
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen

from pellucid.common.typesetting.faces import UNITS_PER_EM
from pellucid.common.typesetting.shaping import Glyph, ShapedLine

UNITS = 1000
"""In one em. Some readers take only whole thousandths for a glyph's width."""
_ENTRIES_PER_BLOCK = 100
_JOINERS = "\u200c\u200d"

_Outline = tuple[Glyph, ...]
"""Glyphs, whose x is measured from their cluster's origin."""


class ClusterFont:
    """Collects the glyphs of lines. A glyph's code is its number, and 0 is unused."""

    def __init__(self) -> None:
        self._codes: dict[tuple[str, int, _Outline], int] = {("", 0, ()): 0}

    @property
    def widths(self) -> list[int]:
        """By code, in `UNITS`."""
        return [width for _, width, _ in self._codes]

    @property
    def name(self) -> str:
        """It begins with six capitals that differ from file to file, as those of a part of a font must."""
        digest = hashlib.sha256(self.to_unicode() + str(self.widths).encode()).digest()
        return "".join(chr(ord("A") + byte % 26) for byte in digest[:6]) + "+PellucidCaption"

    def codes(self, line: ShapedLine) -> list[int]:
        """The codes that draw this line, from left to right."""
        return [self._codes.setdefault(entry, len(self._codes)) for entry in _entries(line)]

    def as_truetype(self) -> tuple[bytes, list[int]]:
        """The font's file, and the left, bottom, right and top of all its glyphs."""
        glyphs = {f"g{code}" if code else ".notdef": _drawn(outline) for (*_, outline), code in self._codes.items()}
        builder = FontBuilder(UNITS)
        builder.setupGlyphOrder(list(glyphs))
        builder.setupCharacterMap({})
        builder.setupGlyf(glyphs)
        bearings = (getattr(glyph, "xMin", 0) for glyph in glyphs.values())
        builder.setupHorizontalMetrics(dict(zip(glyphs, zip(self.widths, bearings, strict=True), strict=True)))
        builder.setupHorizontalHeader(ascent=UNITS * 4 // 5, descent=-UNITS // 5)
        builder.setupNameTable({"familyName": "PellucidCaption", "styleName": "Regular", "psName": self.name})
        builder.setupPost(keepGlyphNames=False)
        # With the date, every file would differ.
        builder.updateHead(created=0, modified=0)
        builder.font.recalcTimestamp = False
        builder.save(file := io.BytesIO())
        head = builder.font["head"]
        return file.getvalue(), [head.xMin, head.yMin, head.xMax, head.yMax]

    def to_unicode(self) -> bytes:
        """The table from codes to characters, by which a reader selects and searches."""
        pairs = [f"<{code:04x}> <{text.encode('utf-16-be').hex()}>" for (text, *_), code in self._codes.items() if text]
        blocks = (pairs[first : first + _ENTRIES_PER_BLOCK] for first in range(0, len(pairs), _ENTRIES_PER_BLOCK))
        lines = [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange <0000> <ffff> endcodespacerange",
            *(line for block in blocks for line in (f"{len(block)} beginbfchar", *block, "endbfchar")),
            "endcmap CMapName currentdict /CMap defineresource pop end end",
        ]
        return "\n".join(lines).encode()


def _entries(line: ShapedLine) -> Iterator[tuple[str, int, _Outline]]:
    """The characters, width and outline of each glyph that the line needs."""
    ends = dict(pairwise([*sorted(cluster.start for cluster in line.clusters), len(line.text)]))
    following = [*((cluster.x, cluster.first_glyph) for cluster in line.clusters[1:]), (line.width, len(line.glyphs))]
    pen = 0
    for (start, _, first, backward), (right, last) in zip(line.clusters, following, strict=False):
        text = "".join(one for one in line.text[start : ends[start]] if _is_text(one))
        outline = tuple(glyph._replace(x=glyph.x - pen / UNITS, ink=(0, 0, 0, 0)) for glyph in line.glyphs[first:last])
        width = max(round(right * UNITS) - pen, 0)
        if not (text or outline or width):
            continue
        pen += width
        # Readers turn such a line round character by character, so each needs a glyph. The first has all the ink.
        parts = list(reversed(text)) if backward and text else [text or " "]
        for index, part in enumerate(parts):
            share = width * (index + 1) // len(parts) - width * index // len(parts)
            yield part, share, () if index else _on_grid(outline)


def _is_text(letter: str) -> bool:
    """Marks of direction have done their work once a line is laid out."""
    return letter in _JOINERS or unicodedata.category(letter) not in ("Cf", "Cs")


def _on_grid(outline: _Outline) -> _Outline:
    """So that the same letter in another place is the same glyph."""
    return tuple(glyph._replace(x=round(glyph.x * UNITS) / UNITS) for glyph in outline)


def _drawn(outline: Sequence[Glyph]) -> Any:
    pen, scale = TTGlyphPen(None), UNITS / UNITS_PER_EM
    for glyph in outline:
        placed = TransformPen(Cu2QuPen(pen, max_err=0.5), (scale, 0, 0, scale, glyph.x * UNITS, glyph.y * UNITS))
        glyph.font.draw_glyph_with_pen(glyph.number, placed)
    return pen.glyph()
