"""The About panel: the wall text and the data's credits, in front of the dimmed artwork."""

from dataclasses import replace
from functools import lru_cache

from pellucid.engine.frame import Frame
from pellucid.engine.house_style import HouseStyle
from pellucid.engine.layout.label import Label, Line
from pellucid.engine.params import BaseParams, fonts_of, style_of
from pellucid.engine.playing.controls.lettering import ink_on, sides_of
from pellucid.engine.shapes.color import is_pale, luminance
from pellucid.engine.shapes.scene import Mix, Scene
from pellucid.engine.text import Font
from pellucid.engine.text.batch import LEADING, MAX_LETTERS
from pellucid.engine.text.language import language_of

_TITLE_SIZE, _NOTE_SIZE, _TEXT_SIZE, _CREDIT_SIZE = 0.15, 0.056, 0.068, 0.046
_CREDIT_ROWS = 7
_LONGEST_LINE = 2.1
_MARGIN, _GAP = 0.2, 0.09
# Light is mixed linearly, where a little of it goes a long way on a dark ground.
_ARTWORK_ON_DARK, _ARTWORK_ON_PAPER = 0.012, 0.05


def with_wall_text(scene: Scene, shown: float, context: Frame, params: BaseParams, note: str = "") -> Mix:
    """The scene mixed with the About panel of `context.words`, as far as they are `shown`, from 0 to 1.

    `note` says how the words were translated.
    """
    if shown < 1e-3:
        return [(scene, 1.0)]
    background = min((color for _, color in sides_of(scene.background)), key=lambda color: float(luminance(color)))
    title, text = (context.words.sentences.get(key, "") for key in ("title", "wall_text"))
    cover = shown * (1 - (_ARTWORK_ON_PAPER if is_pale(background) else _ARTWORK_ON_DARK))
    font = replace(fonts_of(params)[0], language=language_of(context.words))
    credits = "\n".join(context.words.credits.data)[:MAX_LETTERS]
    panel = _wall(title, note, text, credits, background, context.aspect, font, style_of(params))
    return [(scene, 1 - cover), (panel, cover)]


@lru_cache(maxsize=16)
def _wall(
    title: str,
    note: str,
    text: str,
    credits: str,
    background: tuple[float, ...],
    aspect: float,
    font: Font,
    style: HouseStyle,
) -> Scene:
    frame, ink = Frame(aspect=aspect), ink_on(background, style, quiet=False)
    wrap = min(2 * (frame.half_width - _MARGIN), _LONGEST_LINE)
    heading = [Line(title, _TITLE_SIZE, font, ink), Line(note, _NOTE_SIZE, font, ink_on(background, style))]
    small_print = Line(credits, _CREDIT_SIZE, font, ink_on(background, style), _GAP, _CREDIT_ROWS)
    room = 2 * (frame.half_height - _MARGIN) - Label.of([*heading, small_print], wrap).height - _GAP
    label = Label.of(
        [*heading, Line(text, _TEXT_SIZE, font, ink, _GAP, room / (LEADING * _TEXT_SIZE)), small_print], wrap
    )
    return Scene(label.at(0.04j, "start"), background=background)
