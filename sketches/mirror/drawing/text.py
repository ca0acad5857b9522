"""The answer, the sheets' names, the sentence, the hints and the buttons."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Box, Ellipses, Frame, Label, Line, Page, Words, ease
from pellucid.sketches.mirror.layout.buttons import ButtonName, button_centres
from pellucid.sketches.mirror.layout.sheets import SheetLayout
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.sentences import hints, sentences_at, title_opacity
from pellucid.sketches.mirror.state import State
from pellucid.sketches.mirror.style import LETTERING

_ANSWER_WIDTH = 0.95


def draw_answer(model: Model, layout: SheetLayout, answers: Mapping[str, float], words: Words) -> list[Batch]:
    """Each answer by its share. One has gone before the next shows. An empty one says that there is no word."""
    page, batches = layout.page, list[Batch]()
    for name, share in answers.items():
        label = _answer(page, words.names.get(model.assets.answer_keys.get(name, ""), name), words)
        x = min(layout.answer.real, page.stage.right - label.width / 2)
        batches += label.at(complex(x, layout.answer.imag)).faded(ease(share, 0.5, 1))
    return batches


@lru_cache(maxsize=16)
def _answer(page: Page, name: str, words: Words) -> Label:
    if not name:
        return Label.of([Line(words("no_word"), 1.25 * LETTERING.lesser, page.italic, page.theme.ink)], _ANSWER_WIDTH)
    lines = (
        Line(words("says"), LETTERING.lesser, page.italic, page.theme.muted, rows=1),
        Line(name, LETTERING.answer, page.serif, page.theme.ink, gap=0, rows=1),
    )
    return Label.of(lines, _ANSWER_WIDTH)


def draw_sheet_names(layout: SheetLayout, keys: list[str], words: Words, opacity: float) -> list[Batch]:
    """Above each sheet, or in an upright picture beside it, on the side where there is more room."""
    page, batches = layout.page, list[Batch]()
    first, last = layout.sheets[0].centre, layout.sheets[-1].centre
    upright = abs((last - first).imag) > abs((last - first).real)
    for key, sheet in zip(keys, layout.sheets, strict=True):
        half = sheet.glass_reach
        side = -1 if sheet.centre.real > page.box.centre.real else 1
        room = page.stage.right - side * sheet.centre.real - half.real - 0.04 if upright else 1.5 * half.real
        label = _name(page, words(key), round(max(room, 0.25), 1))
        beside = side * (half.real + 0.04 + label.width / 2) if upright else 1j * (half.imag + 0.03 + label.height / 2)
        beside -= 0.3 * half.real * (not upright)
        batches += label.at(sheet.centre + beside).faded(opacity)
    return batches


@lru_cache(maxsize=32)
def _name(page: Page, text: str, wrap: float, size: float = LETTERING.sheet) -> Label:
    return Label.of([Line(text, size, page.italic, page.theme.muted)], wrap)


def draw_captions(model: Model, state: State, frame: Frame) -> list[Batch]:
    """The title, the sentence, and under it a hint or the promise that nothing is kept."""
    page, presence = Page.of(model.params, frame.aspect), state.handling.pose(frame.time).presence
    coming = title_opacity(state, replace(frame, playhead=0.0)) * ease(frame.duration - frame.playhead, 1, 0)
    batches: list[Batch] = [*page.title(frame.words).faded(max(title_opacity(state, frame), coming))]
    for text, opacity in sentences_at(model, state, frame):
        batches += page.sentence(text).faded(opacity)
    for keys, opacity in hints(state, frame):
        batches += (text.faded(opacity) for text in page.hint(keys, frame, presence))
    if promised := _promised(state, frame):
        batches += _promise(page, frame.words).faded(ease(promised, 0.5, 1))
    return batches


def _promised(state: State, frame: Frame) -> float:
    """How far a device's picture shows on a screen. A still or a film does keep it, so it may not say otherwise."""
    return state.live_share(frame.time) if frame.live and state.live and state.live.from_camera else 0.0


def _promise(page: Page, words: Words) -> Label:
    label = _name(page, words("not_kept"), 0.7 * page.stage.width, LETTERING.button)
    return label.at(page.box.at(-1 + 1j) + complex(0.06 + label.width / 2, -0.04 - label.height / 2))


def word_clearings(model: Model, state: State, frame: Frame, answered: float) -> list[tuple[Box, float]]:
    """Where beads make way for words and buttons, and how far. `answered` is how much an answer shows."""
    page, buttons = Page.of(model.params, frame.aspect), button_centres(frame.aspect).values()
    found = [(Box.about(centre, 0.2, 0.12), 1.0) for centre in buttons if frame.live]
    if model.params.captions and answered:
        found.append((Box.about(page.stage.at(-1j) + 0.06j, 0.62, 0.32), ease(answered, 0, 0.6)))
    if model.params.captions and (promised := _promised(state, frame)):
        found.append((_promise(page, frame.words).box, ease(promised, 0, 0.6)))
    return found


def draw_buttons(model: Model, frame: Frame, opened: float, rubs: float) -> list[Batch]:
    """A broken ring rubs out, and three rings that stand apart open the sheets."""
    page, centres = Page.of(model.params, frame.aspect), button_centres(frame.aspect)
    batches = _button_marks(page)[:]
    worded: dict[str, tuple[ButtonName, float]] = {
        "rub": ("rub", 1 - rubs),
        "restore": ("rub", rubs),
        "inside": ("inside", 1 - opened),
        "close": ("inside", opened),
    }
    for key, (button, share) in worded.items() if model.params.captions else ():
        label = _name(page, frame.words(key), 0.3, LETTERING.button)
        batches += label.at(centres[button] - 0.05j).faded(ease(share, 0.5, 1))
    return batches


@lru_cache(maxsize=4)
def _button_marks(page: Page) -> list[Batch]:
    centres, theme = button_centres(page.aspect), page.theme
    rings = centres["inside"] + np.array([-0.032, 0, 0.032]) + 0.035j
    dots = centres["rub"] + 0.035j + 0.036 * np.exp(1j * np.linspace(1.6, 6.3, 9))
    return [
        Ellipses(rings.real, rings.imag, rx=0.024, ry=0.04, width=0.004, color=theme.ink),
        Ellipses(dots.real, dots.imag, rx=np.linspace(0.009, 0.003, 9), color=theme.ink),
    ]
