"""Where a title, a sentence and a hint stand, so that visitors find them in one place in every piece."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from pellucid.common.typesetting.fonts import Font
from pellucid.engine.frame import Frame
from pellucid.engine.layout.label import Label, Line
from pellucid.engine.motion import ease, swell
from pellucid.engine.params import LookParams, style_of
from pellucid.engine.shapes.batch import Side
from pellucid.engine.shapes.box import Box
from pellucid.engine.shapes.strokes import Strokes
from pellucid.engine.text.batch import LEADING, Text
from pellucid.engine.text.language import localised
from pellucid.engine.theme import Theme
from pellucid.engine.words import Words

STRIP = 0.12
"""The height at the foot of the picture that an installation's controls take."""
TITLE_HEIGHT = 0.08
MARGIN = 0.08
"""Between the picture's edge and what is laid out. All lengths here are in units of the picture."""
_SENTENCE_SIZE, _ASIDE_SIZE, _HINT_SIZE = 0.074, 0.054, 0.066
_HINT_EDGES = STRIP + 0.01, STRIP + 0.075
"""The bottom and top of the hint's row, above the picture's foot."""
WORDS_HEIGHT = _HINT_EDGES[1] + 0.19
"""The height above the foot at which the tallest sentence ends."""
_MAX_LINE_WIDTH = 3.3
_TURN_SECONDS, _FIRST_TURN = 8.0, 5.0


def turn_at(time: float) -> tuple[int, float]:
    """Whose turn it is in the hint's row, so many seconds into a piece, and the opacity of that turn's words.

    Hints take the even turns, and an installation's invitation the odd ones.
    """
    turn, phase = divmod(time - _FIRST_TURN, _TURN_SECONDS)
    return int(turn), swell(phase, 0, _TURN_SECONDS, 1.2) * (turn >= 0)


@dataclass(frozen=True)
class Page:
    """The layout of one picture. From the foot up: room for the controls, a hint, a sentence, and the artwork."""

    aspect: float
    theme: Theme
    serif: Font
    italic: Font
    captions: bool
    between: tuple[float, float]
    side: Side | None = None
    logo_room: float = 0.0
    """The width at either end of the foot that a footnote leaves to a logo."""

    @staticmethod
    def of(
        params: LookParams,
        aspect: float,
        theme: Theme | None = None,
        between: tuple[float, float] = (-np.inf, np.inf),
        side: Side | None = None,
    ) -> "Page":
        """The page for a piece's parameters and a picture's aspect.

        For one side of a split background, give its `theme` and the two values of x that it lies `between`.
        Or give its `theme` and `side`, and the words are clipped to it wherever the split crosses them.
        """
        serif, italic = localised(params.serif_font), localised(params.italic_font)
        return _page(
            aspect,
            theme or params.colors,
            serif,
            italic,
            params.captions,
            between,
            side,
            style_of(params).taken_at_foot,
        )

    @cached_property
    def box(self) -> Box:
        """The whole page: the picture, or its part `between` two values of x."""
        frame = Frame(aspect=self.aspect)
        left, right = (min(max(edge, -frame.half_width), frame.half_width) for edge in self.between)
        return Box(left, -frame.half_height, right, frame.half_height)

    @cached_property
    def stage(self) -> Box:
        """The box that the words and margins leave for the artwork."""
        left, bottom, right, top = self.box
        floor = self._sentence_box.top + 0.03 * top if self.captions else bottom + MARGIN
        return Box(left + MARGIN, floor, right - MARGIN, top - MARGIN * (0.6 if top == 1 else 1.2))

    def title(self, words: Words, wrap: float = np.inf) -> Label:
        """The sentences `title` and `subtitle`, near the picture's middle."""
        lines = (
            Line(words.sentences["title"], 0.28, self.serif, self.theme.ink, rows=1),
            Line(words.sentences["subtitle"], 0.076, self.italic, self.theme.ink, gap=0.05),
        )
        return _label(self.side, lines, min(self._sentence_box.width, wrap), TITLE_HEIGHT * 1j)

    def sentence(self, text: str) -> Label:
        """The main caption, under the artwork."""
        rows = self._sentence_box.height / _SENTENCE_SIZE / LEADING
        line = Line(text, _SENTENCE_SIZE, self.serif, self.theme.ink, rows=rows)
        return _label(self.side, (line,), self._sentence_box.width, self._sentence_box.at(-1j) + 0.008j, -1j, True)

    def aside(self, text: str, share: float = 1.0, edge: int = 0) -> Label:
        """A lesser line under the sentence, in a `share` of the width: in the middle, or at the `edge` -1 or 1."""
        return self._under_sentence(Line(text, _ASIDE_SIZE, self.italic, self.theme.muted, rows=0.95), share, edge)

    def hint(self, keys: Sequence[str], frame: Frame, presence: float, share: float = 1.0) -> list[Text]:
        """These sentences in turn, while live. They pause every other turn, unless a visitor is present."""
        turn, shown = turn_at(frame.time)
        if not (frame.live and keys):
            return []
        text = frame.words(keys[(turn // 2 + turn % 2) % len(keys)])
        line = Line(text, _HINT_SIZE, self.italic, self.theme.ink, rows=1)
        return self._under_sentence(line, share).faded(shown * (presence if turn % 2 else 1))

    def footnote(self, text: str) -> Label:
        """Small print in the room of the hint and the controls, which stills and films leave free."""
        room = self._sentence_box._replace(bottom=self.box.bottom + 0.04, top=self._sentence_box.bottom - 0.01)
        line = Line(text, 0.048, self.italic, self.theme.muted, rows=room.height / 0.048 / LEADING)
        width = min(room.width, max(self.box.width - 2 * self.logo_room, room.width / 2))
        return _label(self.side, (line,), width, room.centre + 0.01j)

    @cached_property
    def veil(self) -> Strokes:
        """A gradient of the background colour that hides artwork where it strays toward the captions."""
        box, floor = self.box, self.stage.bottom
        y = np.linspace(box.bottom - 0.01, top := floor + 0.28 * box.top, 18)
        clear = ease(y, top - 0.38, top)
        # Even steps to the eye are far from even in linear light.
        opacity = 0.97 * (1 - clear**2.2) if self.theme.blend == "glow" else 0.95 * (1 - clear)
        return Strokes(
            box.centre.real, y, width=box.width + 0.1, color=self.theme.ground, opacity=opacity[None], space="screen"
        )

    def _under_sentence(self, line: Line, share: float, edge: int = 0) -> Label:
        middle = complex(self.box.centre.real, self.box.bottom + sum(_HINT_EDGES) / 2)
        return _label(self.side, (line,), share * self._sentence_box.width, middle + edge * self.stage.width / 2, edge)

    @cached_property
    def _sentence_box(self) -> Box:
        """The room for the sentence, which has two rows in a narrow picture."""
        width = min(max(min(self.box.width - 2 * MARGIN, 0.86 * self.box.width), MARGIN), _MAX_LINE_WIDTH)
        height = 0.1 if width > 3 else 0.18
        return Box.about(
            complex(self.box.centre.real, self.box.bottom + _HINT_EDGES[1] + 0.005 + height / 2), width, height
        )


def _positioned_label(
    side: Side | None, lines: tuple[Line, ...], wrap: float, position: complex, edge: complex = 0, said: bool = False
) -> Label:
    """A label whose point `edge`, as in `Box.at`, lies at `position`. One that is `said` is the piece's sentence."""
    label = replace(Label.of(lines, wrap), is_sentence=said)
    return label.at(position - label.box.at(edge), side=side)


_page = lru_cache(maxsize=32)(Page)
_label: Callable[..., Label] = lru_cache(maxsize=256)(_positioned_label)
