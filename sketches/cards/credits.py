"""A card of credits, which an exhibition fills from its studies. A long one turns pages."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from textwrap import wrap
from typing import Annotated

from numpy.random import Generator
from pydantic import BeforeValidator, Field

from pellucid.engine import Frame, Label, Line, LookParams, Scene, Sketch, Words, swell
from pellucid.sketches.cards.card import card, card_motif, layout_of, placed

WORDS = {
    "title": "Credits",
    "data": "Pictures and data",
    "photographers": "Photographs by",
    "networks": "Neural networks",
    "thanks": "With thanks to",
    "made_with": "Made with Pellucid",
}
_PAGE_SECONDS, _TURN_SECONDS = 16.0, 0.8
_PAGE_LETTERS, _LETTERS_PER_BREAK = 820, 35
"""What a page holds, and what the end of a paragraph or a heading counts as."""
_TITLE, _HEADING, _TEXT = 0.17, 0.056, 0.056
_SMALL_PRINT_LETTERS, _SMALL_PRINT = 2000, 0.04
"""What a page holds of a long list of photographers, and the size in which that is set."""

Lines = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
    Field(max_length=10_000),
]


class Params(LookParams):
    """What the card lists. An exhibition fills in the first three from its studies, unless they are set."""

    data: Lines = ()
    """The credits that the data's licences ask for."""
    photographers: Lines = ()
    """The photographers that the photos' captions name, and those of the installed photographs."""
    networks: Lines = ()
    """The published networks that are explained."""
    thanks: Lines = ()
    """Any lines of your own."""


@dataclass(frozen=True, eq=False)
class Model:
    """The card's pages, each of paragraphs with the keys of their headings."""

    params: Params
    pages: list[list[tuple[str, str]]]


def prepare(study: None, params: Params, rng: Generator) -> Model:
    """Deal the credits out to pages. A paragraph is divided only if no page could hold it."""
    names = "\u00a0· ".join(name.replace(" ", "\u00a0") for name in params.photographers)
    sections = {
        "data": params.data,
        "photographers": [names] * (len(names) <= _PAGE_LETTERS),
        "networks": [" · ".join(params.networks)],
        "thanks": params.thanks,
    }
    pages: list[list[tuple[str, str]]] = [[]]
    used = 0
    for key, paragraphs in sections.items():
        for part in (part for paragraph in paragraphs for part in wrap(paragraph, _PAGE_LETTERS)):
            letters = len(part) + _LETTERS_PER_BREAK * (1 if pages[-1] and pages[-1][-1][0] == key else 2)
            if pages[-1] and used + letters > _PAGE_LETTERS:
                pages.append([])
                used = 0
            pages[-1].append((key, part.strip(" \u00a0·")))
            used += letters
    many = wrap(names, _SMALL_PRINT_LETTERS) if len(names) > _PAGE_LETTERS else []
    pages += [[("photographers", part.strip(" \u00a0·"))] for part in many]
    return Model(params, [page for page in pages if page] or [[]])


def view(model: Model, state: None, frame: Frame) -> Scene:
    """The page that is on at this moment."""
    page = _page_at(model, frame)
    shown = swell(frame.playhead - page * _PAGE_SECONDS, 0, _PAGE_SECONDS, _TURN_SECONDS) if len(model.pages) > 1 else 1
    return card(model.params, frame, _label(model, page, frame.words, frame.aspect).faded(shown))


def sentence(model: Model, state: None, frame: Frame) -> str:
    """The words of the page that is on, a line for each heading and paragraph."""
    lines = [frame.words.sentences["title"]]
    for key, paragraphs in groupby(model.pages[_page_at(model, frame)], key=lambda paragraph: paragraph[0]):
        lines += frame.words(key), *(text for _, text in paragraphs)
    return "\n".join([*lines, frame.words("made_with")])


def _page_at(model: Model, frame: Frame) -> int:
    return min(int(frame.playhead / _PAGE_SECONDS), len(model.pages) - 1)


@lru_cache(maxsize=16)
def _label(model: Model, page: int, words: Words, aspect: float) -> Label:
    params, theme, frame, heading = model.params, model.params.colors, Frame(aspect=aspect), ""
    lines = [Line(words.sentences["title"], _TITLE, params.serif_font, theme.ink, rows=1)]
    for key, text in model.pages[page]:
        if key != heading:
            lines.append(Line(words(heading := key), _HEADING, params.italic_font, theme.muted, 0.07))
        lines.append(
            Line(text, _TEXT if len(text) <= _PAGE_LETTERS else _SMALL_PRINT, params.serif_font, theme.ink, 0.04, 100)
        )
    lines.append(Line(words("made_with"), _HEADING, params.italic_font, theme.muted, 0.09))
    room = layout_of(frame).words
    while (label := Label.of(lines, room.width)).height > room.height:
        lines = [line._replace(size=0.95 * line.size, gap=0.95 * line.gap) for line in lines]
    return placed(label, frame)


sketch: Sketch[Model, None] = Sketch(
    view,
    duration=lambda model: _PAGE_SECONDS * len(model.pages),
    best_moment=_PAGE_SECONDS / 2,
    params=Params,
    prepare=prepare,
    sentence=sentence,
    motif=lambda model, state, frame: card_motif(model.params, frame),
    words=WORDS,
)
