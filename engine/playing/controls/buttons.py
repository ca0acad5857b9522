"""What the row offers. Between them its pages do, by taps alone, whatever a drag, a pinch or a hold does."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from pellucid.engine.actions import MOST_ACTIONS
from pellucid.engine.events import Drag, Gesture, Pinch, Step, Toggle
from pellucid.engine.playing.commands import About, SetLanguage, SwitchPiece
from pellucid.engine.text.language import language_of
from pellucid.engine.venue.programme import Programme
from pellucid.engine.words import Words

ButtonPage = Literal["home", "explore", "tilt", "zoom", "hold", "languages"]
_ARROWS = {"←": (-1, 0), "↑": (0, 1), "↓": (0, -1), "→": (1, 0)}
_DRAG, _PAN, _ZOOM = 0.2, 0.4, 1.4
_LONGEST_TITLE = 28


class Button(NamedTuple):
    """A label, and the gesture that a tap on it stands for or the page of buttons that it opens."""

    label: str
    action: Gesture | ButtonPage | Literal["rest"]
    """ "rest" shows the buttons of this page for which there was no room."""
    symbol: bool = False
    """Whether the label is a symbol, not a word."""
    edge: int = 0
    """-1 or 1 for a button that keeps to the left or right end of the row."""
    chevron: int = 0
    """-1 or 1 for a button that points left or right."""
    language: str = ""
    """The tag of the label's language, where it is not that of the rest of the row."""
    strong: bool = False
    """Whether it stands out: one of the piece's own words, or the language that is on."""
    note: str = ""
    """Small print under the label."""


Buttons = tuple[Button, ...]


@dataclass(frozen=True)
class Offer:
    """All that decides which buttons there are. Its methods give alternatives for a row, the fullest first."""

    programme: Programme
    index: int
    """Of the piece that is on."""
    neighbours: tuple[int | None, int | None]
    """The indices of the previous and next pieces."""
    language: int
    actions: tuple[tuple[str, Gesture], ...] = ()
    """The piece's own words, with their gestures."""
    reading: bool = False
    """Whether the wall text is up."""

    def home(self) -> list[Buttons]:
        """The row of a visitor. Where room is short, titles go first, then languages' names, then the piece's words."""
        before, after = (self._switch(other, by) for other, by in zip(self.neighbours, (-1, 1), strict=True))
        bare = tuple(tuple(button._replace(label="") for button in end) for end in (before, after))
        own, named, one = self._own()[:MOST_ACTIONS], self._languages(), self._language_button()
        more = (self._button("explore", "explore"),) if self.programme.exhibits[self.index].piece.sketch.react else ()
        if self.reading:
            own, more = (), (self._button("back", About())._replace(strong=True),)
        choices = [((before, after), own, named), (bare, own, named)]
        choices += ((bare, own[:count], one) for count in range(len(own), -1, -1))
        return [(*ends[0], *words, *more, *languages, *self._about(), *ends[1]) for ends, words, languages in choices]

    def untouched(self, turn: int) -> list[Buttons]:
        """What shows while nobody touches. If not all languages fit, another `turn` names other ones."""
        named, one = self._languages(), self._language_button()
        others = [button for button in named if not button.strong]
        others = [others[(turn + place) % len(others)] for place in range(len(others))]
        fewer = ((*others[:count], *one) for count in range(len(others) - 1, -1, -1))
        return [(*languages, *self._about()) for languages in (named, *fewer)]

    def page(self, page: ButtonPage, home: Buttons) -> Buttons:
        """The buttons of any other page, which leaves out what `home` has."""
        back = self._button("back", "home" if page in ("explore", "languages") else "explore")
        match page:
            case "languages":
                return *(button._replace(edge=0) for button in self._languages(all_notes=True)), back
            case "tilt":
                drags = (Button(symbol, Drag(dx=x * _DRAG, dy=y * _DRAG), True) for symbol, (x, y) in _ARROWS.items())
                return *drags, back
            case "zoom":
                pans = (Button(symbol, Pinch(dx=-x * _PAN, dy=-y * _PAN), True) for symbol, (x, y) in _ARROWS.items())
                return Button("−", Pinch(scale=1 / _ZOOM), True), Button("+", Pinch(scale=_ZOOM), True), *pans, back
            case "hold":
                return self._button("hold_where", "hold")._replace(strong=True), back
        toggles = any(isinstance(gesture, Toggle) for _, gesture in self.actions)
        return (
            *(button for button in self._own() if button not in home),
            Button("", Step(by=-1), chevron=-1),
            self._button("choose", Step(by=1))._replace(chevron=1),
            *(() if toggles else (self._button("open", Toggle()),)),
            self._button("tilt", "tilt"),
            self._button("zoom", "zoom"),
            self._button("hold", "hold"),
            back,
        )

    @property
    def _words(self) -> Words:
        return self.programme.control_words[self.language]

    def _button(self, key: str, action: Gesture | ButtonPage, edge: int = 0) -> Button:
        return Button(self._words(key), action, edge=edge)

    def _own(self) -> Buttons:
        return tuple(Button(label, gesture, strong=True) for label, gesture in self.actions)

    def _about(self) -> Buttons:
        has_text = self.programme.exhibits[self.index].words[self.language].about
        return (self._button("about", About(), 1),) if has_text else ()

    def _languages(self, all_notes: bool = False) -> Buttons:
        """Each by its own name. The one that is on has its note, if it is machine-translated."""
        buttons = tuple(
            Button(
                offered.name,
                SetLanguage(language=index),
                edge=1,
                language=language_in(self.programme, index),
                strong=index == self.language,
                note=words("translation_note") if all_notes or index == self.language else "",
            )
            for index, (offered, words) in enumerate(
                zip(self.programme.exhibition.languages, self.programme.control_words, strict=False)
            )
        )
        return buttons if len(buttons) > 1 else tuple(button for button in buttons if button.note)

    def _language_button(self) -> Buttons:
        """One word that stands for all the languages."""
        if len(named := self._languages()) < 2:
            return named
        return (self._button("languages", "languages", 1)._replace(note=self._words("translation_note")),)

    def _switch(self, other: int | None, by: int) -> Buttons:
        if other is None or other == self.index:
            return ()
        title = self.programme.exhibits[other].words[self.language].sentences.get("title", "")
        fits = 0 < len(title) <= _LONGEST_TITLE and "{" not in title
        label = title if fits else self._words("next" if by > 0 else "previous")
        return (Button(label, SwitchPiece(by=by), edge=by, chevron=by),)


def language_in(programme: Programme, language: int) -> str:
    """The tag of one of the exhibition's languages: that of its controls, or else of a piece."""
    return next(filter(None, map(language_of, programme.words_by_section(language).values())), "")
