"""The wall text, before a ghost of the artwork."""

import unicodedata
from functools import lru_cache

from pellucid.engine.frame import Frame
from pellucid.engine.params import BaseParams
from pellucid.engine.playing.controls.lettering import fonts_of, ink_on, sides_of
from pellucid.engine.shapes.color import luminance
from pellucid.engine.shapes.scene import Mix, Scene
from pellucid.engine.text import Font, Text, fit_text, measure_text
from pellucid.engine.text.batch import Align

_TITLE_SIZE, _TEXT_SIZE = 0.15, 0.068
_LONGEST_LINE = 2.1
_MARGIN = 0.2
# Light is mixed linearly, where a little of it goes a long way on a dark ground.
_GHOST_ON_DARK, _GHOST_ON_PAPER = 0.012, 0.05


def with_wall_text(scene: Scene, shown: float, setting: Frame, params: BaseParams) -> Mix:
    if shown < 1e-3:
        return [(scene, 1.0)]
    ground = min((color for _, color in sides_of(scene.background)), key=lambda color: float(luminance(color)))
    title, text = (setting.words.sentences.get(key, "") for key in ("title", "wall_text"))
    cover = shown * (1 - (_GHOST_ON_PAPER if luminance(ground) > 0.4 else _GHOST_ON_DARK))
    return [(scene, 1 - cover), (_wall(title, text, ground, setting.aspect, fonts_of(params)[0]), cover)]


@lru_cache(maxsize=16)
def _wall(title: str, text: str, ground: tuple[float, ...], aspect: float, font: Font) -> Scene:
    frame = Frame(aspect=aspect)
    wrap = min(2 * (frame.half_width - _MARGIN), _LONGEST_LINE)
    title_size = fit_text(title, _TITLE_SIZE, wrap, 2.3 * _TITLE_SIZE, font)
    heading = measure_text(title, title_size, font, wrap)
    above = heading.height + 0.09 * bool(title)
    size = fit_text(text, _TEXT_SIZE, wrap, 2 * (frame.half_height - _MARGIN) - above, font)
    body = measure_text(text, size, font, wrap)

    directions = (unicodedata.bidirectional(letter) for letter in text)
    backward = next((direction for direction in directions if direction in ("L", "R", "AL")), "L") != "L"
    align: Align = "right" if backward else "left"
    x, top = max(heading.width, body.width) / (2 if backward else -2), (above + body.height) / 2 + 0.04
    return Scene(
        [
            Text(words, x, y, size=em, font=font, align=align, anchor="top", wrap=wrap, color=ink_on(ground, False))
            for words, y, em in ((title, top, title_size), (text, top - above, size))
            if words
        ],
        background=ground,
    )
