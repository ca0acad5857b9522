"""From a paragraph's runs to lines of placed glyphs, by HarfBuzz. Lengths are in ems, and y points up."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

import uharfbuzz as hb

from pellucid.common.typesetting.direction import visual_order
from pellucid.common.typesetting.faces import UNITS_PER_EM, Face, open_face
from pellucid.common.typesetting.fallback import covers
from pellucid.common.typesetting.fonts import Font, main_face
from pellucid.common.typesetting.graphemes import cleaned, graphemes, needing_glyphs
from pellucid.common.typesetting.runs import TextRun, runs_of

SOFT_HYPHEN = "\xad"
_FEATURES = {"lnum": True}

Bounds = tuple[float, float, float, float]
"""Left, bottom, right and top."""


class Glyph(NamedTuple):
    """A glyph that leaves ink, with its origin at x, y."""

    face: Face
    font: hb.Font
    number: int
    x: float
    y: float
    ink: Bounds


class Cluster(NamedTuple):
    """Characters that are drawn as one, such as a ligature or a letter with its marks. It ends at the next `x`."""

    start: int
    """The index of its first character in the line's text."""
    x: float
    first_glyph: int
    backward: bool


@dataclass(frozen=True, eq=False)
class ShapedLine:
    """One line, measured from the left end of its baseline."""

    text: str
    glyphs: tuple[Glyph, ...]
    """From left to right."""
    width: float
    ink: Bounds
    missing: str
    """The characters that no font has."""
    has_color: bool
    clusters: tuple[Cluster, ...]
    """From left to right."""


class Paragraph:
    """Text with no line end in it, whose directions, scripts and faces are settled once for all of its lines."""

    def __init__(self, text: str, font: Font) -> None:
        self.text, self.font = text, font
        self.runs = runs_of(text, font)

    @cached_property
    def offsets(self) -> list[float]:
        """For each character and for the end, the width of all that comes before it on one long line."""
        advances = [0.0] * len(self.text)
        for run in self.runs:
            buffer = _shaped(self.text, run, self.font)
            for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                advances[info.cluster] += place.x_advance / UNITS_PER_EM
        return [0.0, *accumulate(advances)]


@lru_cache(maxsize=4096)
def paragraph_of(text: str, font: Font) -> Paragraph:
    """The same `Paragraph` for the same `cleaned` text, so that its lines are shaped and rasterised only once."""
    return Paragraph(text, font)


def shape(text: str, font: Font) -> ShapedLine:
    """The whole text as one line."""
    text = " ".join(cleaned(text).splitlines())
    return shape_line(paragraph_of(text, font), 0, len(text))


@lru_cache(maxsize=4096)
def shape_line(paragraph: Paragraph, start: int, end: int) -> ShapedLine:
    """The characters from `start` up to `end`. If the paragraph breaks there at a soft hyphen, that is drawn."""
    text, font = paragraph.text[start:end], paragraph.font
    first = bisect_right(paragraph.runs, start, key=lambda run: run.end)
    last = bisect_left(paragraph.runs, end, key=lambda run: run.start)
    runs = [
        run._replace(start=max(run.start, start) - start, end=min(run.end, end) - start)
        for run in paragraph.runs[first:last]
    ]
    if text.endswith(SOFT_HYPHEN) and end < len(paragraph.text):
        text, run = text[:-1] + "-", runs[-1]
        if not covers(run.face, "-"):
            runs[-1:] = run._replace(end=run.end - 1), run._replace(start=run.end - 1, face=main_face(font))
    glyphs, clusters, pen, missing = list[Glyph](), dict[int, Cluster](), 0.0, ""
    for run in (runs[index] for index in visual_order([run.level for run in runs])):
        buffer, opened = _shaped(text, run, font), open_face(run.face, font.weight, font.italic)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            if info.cluster not in clusters:
                clusters[info.cluster] = Cluster(info.cluster, pen, len(glyphs), run.level % 2 == 1)
            x, y = pen + place.x_offset / UNITS_PER_EM, place.y_offset / UNITS_PER_EM
            pen += place.x_advance / UNITS_PER_EM
            if (extents := opened.get_glyph_extents(info.codepoint)) and extents.width:
                left, top, width, rise = (value / UNITS_PER_EM for value in extents)
                ink = (x + left, y + top + rise, x + left + width, y + top)
                glyphs.append(Glyph(run.face, opened, info.codepoint, x, y, ink))
        missing += _lacking(text[run.start : run.end], run.face)
    lefts, bottoms, rights, tops = zip(*[glyph.ink for glyph in glyphs] or [(0, 0, 0, 0)], strict=True)
    ink = (min(lefts), min(bottoms), max(rights), max(tops))
    has_color = any(glyph.face.color for glyph in glyphs)
    return ShapedLine(text, tuple(glyphs), pen, ink, missing, has_color, tuple(clusters.values()))


def _lacking(text: str, face: Face) -> str:
    """The characters that keep clusters of the text from being drawn with this face."""
    clusters = (needing_glyphs(cluster) for cluster in graphemes(text) if not covers(face, cluster))
    return "".join("".join(one for one in cluster if not covers(face, one)) or cluster for cluster in clusters)


def _shaped(text: str, run: TextRun, font: Font) -> hb.Buffer:
    """The text on either side is given as context, so that letters join across a change of face."""
    buffer = hb.Buffer()
    buffer.add_str(text, run.start, run.end - run.start)
    buffer.direction = "rtl" if run.level % 2 else "ltr"
    buffer.script, buffer.language = run.script, run.language or "und"
    hb.shape(open_face(run.face, font.weight, font.italic), buffer, _FEATURES)
    return buffer
