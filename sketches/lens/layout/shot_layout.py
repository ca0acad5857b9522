"""What the layout of a shot is made from, and what it holds. Lengths are in picture units."""

from dataclasses import dataclass
from typing import NamedTuple

from pellucid.engine import Batch, Box, Floats, Label, Line, Page, Picture, Points, Strokes, Words
from pellucid.sketches.lens.assets import Assets, ConceptAssets


class PhotoPose(NamedTuple):
    """How a featured photograph stands. Between shots, each field is a weighted mean of theirs."""

    x: float
    y: float
    scale: float
    """Picture units to one photo unit."""
    opacity: float = 1.0
    torn: float = 0.0
    """From 0 to 1, as are the rest."""
    joined: float = 0.0
    """How far the patches of other photographs have come."""
    melted: float = 0.0


@dataclass(frozen=True, eq=False)
class ShotLayout:
    """Where everything stands while one shot is at rest. Every frame is a blend of a few of these."""

    concepts: dict[int, Floats]
    """By the index of each class on show, the table of its concepts (see `tables`)."""
    sparks: dict[int, Floats]
    labels: tuple[Batch, ...] = ()
    marks: tuple[Batch, ...] = ()
    """What lies under the pictures, and only fades in and out."""
    streams: tuple[Strokes, ...] = ()
    """Lines along which light travels."""
    sheets: Floats | None = None
    """A table of the steps of the concept in front, from the noise to the finished picture."""
    camera_angles: complex = 0j
    """The camera's turn plus i times its tilt, in radians."""
    featured: PhotoPose | None = None
    dust: Points | None = None
    """The places from which the closing dust rises."""
    fog: tuple[complex, float] | None = None
    """The centre and the radius of what is unexplained."""
    photo: Picture | None = None
    """The photo among its marks, so that it can be decoded ahead."""
    visitor_box: Box | None = None
    """Where a visitor's picture stands."""
    visitor_label: Label | None = None
    sentence: str = ""
    aside: str = ""
    """A lesser line under the sentence."""


class LayoutContext:
    """All that a layout depends on besides its shot, and the lines of text that several layouts set.

    Layouts are cached by its identity. A line's `size` is its em, and its `gap` the room above it.
    """

    def __init__(self, assets: Assets, page: Page, words: Words) -> None:
        self.assets, self.page, self.words = assets, page, words
        self.stage, self.theme, self.style = page.stage, page.theme, assets.style

    def serif(self, text: str, size: float, gap: float = 0.012, rows: float = 2) -> Line:
        """A line of the main text."""
        return Line(text, size, self.page.serif, self.theme.ink, gap, rows)

    def italic(self, text: str, size: float, gap: float = 0.012) -> Line:
        """A muted line that introduces or explains another."""
        return Line(text, size, self.page.italic, self.theme.muted, gap)

    def figure(self, text: str, size: float) -> Line:
        """A muted line that gives a number, clear of the descenders of the line above."""
        return Line(text, size, self.assets.params.sans_font, self.theme.muted, gap=0.45 * size)

    def name(self, concept: ConceptAssets, size: float, rows: float = 2) -> Line:
        """A concept's name, in its colour."""
        return Line(self.words.name(concept.key), size, self.page.italic, concept.text_color, rows=rows)

    def concept_label(self, concept: ConceptAssets, figure: str, size: float, wrap: float) -> Label:
        """A concept's name, and under it a smaller figure."""
        return Label.of([self.name(concept, size), self.figure(figure, 0.034 + 0.17 * size)], wrap)

    def fitted_note(self, size: float, gap: float = 0.025) -> list[Line]:
        """The line which says that the network's head was fitted, if it was."""
        line = Line(self.words("fitted"), size, self.page.serif, self.theme.muted, gap, rows=4)
        return [line] if self.assets.lens.fitted_head else []
