"""What the row offers. Between them its pages do, by taps alone, whatever a drag, a pinch or a hold does."""

from functools import lru_cache
from typing import Literal, NamedTuple

from pellucid.engine.events import Drag, Gesture, Pinch, Step, Toggle
from pellucid.engine.playing.commands import About, SetLanguage, SwitchPiece
from pellucid.engine.text.language import language_of
from pellucid.engine.venue.programme import Exhibit, Programme
from pellucid.engine.words import Words

ButtonPage = Literal["home", "explore", "tilt", "zoom", "hold"]
_ARROWS = {"←": (-1, 0), "↑": (0, 1), "↓": (0, -1), "→": (1, 0)}
_DRAG, _PAN, _ZOOM = 0.2, 0.4, 1.4
_LONGEST_TITLE = 28


class Button(NamedTuple):
    """A label, and the gesture that a tap on it stands for or the page of buttons that it opens."""

    label: str
    action: Gesture | ButtonPage
    symbol: bool = False
    """Whether the label is a symbol, not a word."""
    edge: int = 0
    """-1 or 1 for a button that keeps to one end of the row, and points that way."""
    language: str = ""
    """The tag of the label's language, where it is not that of the rest of the row."""


@lru_cache(maxsize=64)
def buttons_of(
    page: ButtonPage, programme: Programme, index: int, neighbours: tuple[int | None, int | None], language: int
) -> tuple[Button, ...]:
    """A page's buttons over the piece at `index`. `neighbours` are the indices of the previous and next pieces."""
    words = programme.control_words[language]
    back = Button(words("back"), "home" if page == "explore" else "explore")
    match page:
        case "explore":
            return (
                Button("‹", Step(by=-1), symbol=True),
                Button(words("open"), Toggle()),
                Button("›", Step(by=1), symbol=True),
                Button(words("tilt"), "tilt"),
                Button(words("zoom"), "zoom"),
                Button(words("hold"), "hold"),
                back,
            )
        case "tilt":
            return *(Button(symbol, Drag(dx=x * _DRAG, dy=y * _DRAG), True) for symbol, (x, y) in _ARROWS.items()), back
        case "zoom":
            pans = (Button(symbol, Pinch(dx=-x * _PAN, dy=-y * _PAN), True) for symbol, (x, y) in _ARROWS.items())
            return Button("−", Pinch(scale=1 / _ZOOM), True), Button("+", Pinch(scale=_ZOOM), True), *pans, back
        case "hold":
            return Button(words("hold_where"), "hold"), back

    exhibit, middle = programme.exhibits[index], []
    if exhibit.words[language].about:
        middle.append(Button(words("about"), About()))
    if exhibit.piece.sketch.react:
        middle.append(Button(words("explore"), "explore"))
    for other, offered in enumerate(programme.exhibition.languages):
        if other != language:
            middle.append(Button(offered.name, SetLanguage(language=other), language=language_in(programme, other)))
    before, after = (
        [] if other is None or other == index else [_switch_button(programme.exhibits[other], by, words, language)]
        for other, by in zip(neighbours, (-1, 1), strict=True)
    )
    return *before, *middle, *after


def language_in(programme: Programme, language: int) -> str:
    """The tag of one of the exhibition's languages: that of its controls, or else of a piece."""
    return next(filter(None, map(language_of, programme.words_by_section(language).values())), "")


def _switch_button(exhibit: Exhibit, by: int, words: Words, language: int) -> Button:
    title = exhibit.words[language].sentences.get("title", "")
    fits = 0 < len(title) <= _LONGEST_TITLE and "{" not in title
    return Button(title if fits else words("next" if by > 0 else "previous"), SwitchPiece(by=by), edge=by)
