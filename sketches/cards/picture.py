"""A picture file as a piece, with the `title` and `subtitle` of its entry in an exhibition as its caption."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from numpy.random import Generator

from pellucid.common.errors import UserError
from pellucid.engine import (
    STRIP,
    Batches,
    Frame,
    Images,
    Label,
    Line,
    LookParams,
    Picture,
    Rectangles,
    Scene,
    Sketch,
    Words,
    picture_from,
    title_of,
)

WORDS = {"title": "", "subtitle": "", "wall_text": ""}
_TITLE, _SUBTITLE = 0.08, 0.058
_MARGIN, _TOP_MARGIN, _GAP = 0.14, 0.18, 0.07
"""In picture units."""
_LONGEST_LINE = 2.6


class Params(LookParams):
    """Which picture, and how it meets the screen's edges."""

    file: Path | None = None
    """The picture. In an exhibition, give it as the `piece`."""
    fit: Literal["framed", "whole", "fill"] = "framed"
    """framed has margins, whole is as large as it can be without cutting it, and fill covers the screen."""


@dataclass(frozen=True, eq=False)
class Model:
    """The picture, decoded."""

    params: Params
    picture: Picture


def prepare(study: None, params: Params, rng: Generator) -> Model:
    """Read the file."""
    if params.file is None:
        raise UserError("The picture piece needs a file. Give it with --set file=FILE.")
    return Model(params, picture_from(params.file))


def view(model: Model, state: None, frame: Frame) -> Scene:
    """The picture and its caption, which do not move."""
    return Scene(_batches(model, frame.words, frame.aspect), background=model.params.colors.ground)


@lru_cache(maxsize=4)
def _batches(model: Model, words: Words, aspect: float) -> Batches:
    params, theme, frame, shape = model.params, model.params.colors, Frame(aspect=aspect), model.picture.aspect
    lines = [
        Line(words.sentences["title"], _TITLE, params.serif_font, theme.ink),
        Line(words.sentences["subtitle"], _SUBTITLE, params.italic_font, theme.muted, 0.025),
    ]
    caption = Label.of(lines if params.captions else [], min(2 * (frame.half_width - _MARGIN), _LONGEST_LINE))
    floor, under = STRIP + _GAP - frame.half_height, caption.height + _GAP if caption.lines else 0.0
    if params.fit == "framed":
        top = frame.half_height - _TOP_MARGIN
        height = min(top - floor - under, 2 * (frame.half_width - _MARGIN) / shape)
        y = (top + floor + under) / 2
        caption, plate = caption.at(1j * (y - height / 2 - _GAP - caption.height / 2)), None
    else:
        y, height = 0.0, 2 * (max if params.fit == "fill" else min)(frame.half_height, frame.half_width / shape)
        caption = caption.at(1j * (floor + caption.height / 2))
        w, h = caption.width + 2 * _GAP, caption.height + _GAP
        plate = Rectangles(0, caption.centre.imag, width=w, height=h, color=theme.ground) if caption.lines else None
    return [Images(model.picture, 0, y, size=height * max(shape, 1)), plate, caption]


sketch: Sketch[Model, None] = Sketch(
    view,
    duration=12.0,
    params=Params,
    prepare=prepare,
    sentence=lambda model, state, frame: title_of(frame.words),
    words=WORDS,
)
