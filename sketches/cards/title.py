"""A card of words: the `title`, `subtitle` and `wall_text` that its entry in an exhibition gives it."""

from functools import lru_cache

from pellucid.engine import Frame, Label, Line, LookParams, Scene, Sketch, Words
from pellucid.sketches.cards.card import card, card_motif, layout_of, placed

WORDS = {"title": "Pellucid", "subtitle": "", "wall_text": ""}
_TITLE, _SUBTITLE, _TEXT = 0.26, 0.095, 0.066
_GAP, _LEADING = 0.1, 1.25


def view(params: LookParams, state: None, frame: Frame) -> Scene:
    """The card at this moment."""
    return card(params, frame, _label(params, frame.words, frame.aspect))


def sentence(params: LookParams, state: None, frame: Frame) -> str:
    """All its words."""
    return "\n".join(filter(None, map(frame.words.sentences.get, WORDS)))


@lru_cache(maxsize=16)
def _label(params: LookParams, words: Words, aspect: float) -> Label:
    frame, theme = Frame(aspect=aspect), params.colors
    room, text = layout_of(frame).words, words.sentences["wall_text"]
    title_height = room.height * (0.3 if text else 0.7)
    heading = [
        Line(words.sentences["title"], _TITLE, params.serif_font, theme.ink, rows=title_height / _TITLE / _LEADING),
        Line(words.sentences["subtitle"], _SUBTITLE, params.italic_font, theme.muted, 0.05, 1.9),
    ]
    rows = (room.height - Label.of(heading, room.width).height - _GAP) / _TEXT / _LEADING
    return placed(Label.of([*heading, Line(text, _TEXT, params.serif_font, theme.ink, _GAP, rows)], room.width), frame)


sketch: Sketch[LookParams, None] = Sketch(
    view,
    duration=20.0,
    params=LookParams,
    sentence=sentence,
    motif=lambda params, state, frame: card_motif(params, frame),
    words=WORDS,
)
