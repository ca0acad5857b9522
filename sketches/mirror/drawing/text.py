"""The answer, the stages' names, the title, the sentence and the hints."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from pellucid.engine import Batch, Box, Floats, Frame, Label, Line, Page, Words, ease
from pellucid.sketches.mirror.layout.samples import Samples
from pellucid.sketches.mirror.layout.sheets import SheetLayout
from pellucid.sketches.mirror.layout.spiral import TITLE_WIDTH
from pellucid.sketches.mirror.model import Model
from pellucid.sketches.mirror.sentences import hints, sentences_at, title_opacity
from pellucid.sketches.mirror.state import State
from pellucid.sketches.mirror.style import LETTERING


def draw_answer(model: Model, layout: SheetLayout, answers: Mapping[str, float], words: Words) -> list[Batch]:
    """Each answer by its share. One has gone before the next shows. An empty one says that there is no word."""
    return [
        text for label, share in _answers(model, layout, answers, words) for text in label.faded(ease(share, 0.5, 1))
    ]


def _answers(
    model: Model, layout: SheetLayout, answers: Mapping[str, float], words: Words
) -> Iterator[tuple[Label, float]]:
    page, width, centre = layout.page, round(min(layout.answer.width, 1.2), 1), layout.answer.centre
    for name, share in answers.items():
        label = _answer(page, words.names.get(model.assets.answer_keys.get(name, ""), name), words, width)
        yield label.at(complex(min(centre.real, page.stage.right - label.width / 2), centre.imag)), share


@lru_cache(maxsize=16)
def _answer(page: Page, name: str, words: Words, width: float) -> Label:
    if not name:
        return Label.of([Line(words("no_word"), 1.25 * LETTERING.lesser, page.italic, page.theme.ink)], width)
    lines = (
        Line(words("says"), LETTERING.lesser, page.italic, page.theme.ink, rows=1),
        Line(name, LETTERING.answer, page.serif, page.theme.ink, gap=0, rows=1),
    )
    return Label.of(lines, width)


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


def draw_sample_names(page: Page, layout: Samples, words: Words, shares: Floats) -> list[Batch]:
    """Beside each sample, or in a row under it."""
    batches = list[Batch]()
    for stage, (room, share) in enumerate(zip(layout.names, shares, strict=True)):
        label = _name(page, words(f"sheet_{stage + 1}"), room.width, rows=1.8)
        place = room.at(1j) - 0.5j * label.height if layout.in_row else room.at(-1) + label.width / 2
        batches += label.at(place, "center" if layout.in_row else "left").faded(ease(float(share), 0.5, 1))
    return batches


@lru_cache(maxsize=32)
def _name(page: Page, text: str, wrap: float, size: float = LETTERING.sheet, rows: float = 2) -> Label:
    return Label.of([Line(text, size, page.italic, page.theme.muted, rows=rows)], wrap)


def draw_captions(model: Model, state: State, frame: Frame) -> list[Batch]:
    """The title, the sentence, and under it a hint or the promise that nothing is kept."""
    page, presence = Page.of(model.params, frame.aspect), state.handling.pose(frame.time).presence
    batches: list[Batch] = [*page.title(frame.words, TITLE_WIDTH).faded(title_opacity(state, frame))]
    for text, opacity in sentences_at(model, state, frame):
        batches += page.sentence(text).faded(opacity)
    for keys, opacity in hints(model, state, frame):
        batches += (text.faded(opacity) for text in page.hint(keys, frame, presence))
    if frame.live and (rubbed := state.scripted_rubbing(model, frame)):
        batches += (text.faded(ease(rubbed, 0.5, 1)) for text in page.hint(["hint_rub"], frame, 1.0))
    if promised := _promised(state, frame):
        batches += _promise(page, frame.words).faded(ease(promised, 0.5, 1))
    return batches


def _promised(state: State, frame: Frame) -> float:
    """How far a device's picture shows on a screen. A still or a film does keep it, so it may not say otherwise."""
    return state.live_share(frame.time) if frame.live and state.live and state.live.from_camera else 0.0


def _promise(page: Page, words: Words) -> Label:
    label = _name(page, words("not_kept"), 0.7 * page.stage.width, LETTERING.promise)
    return label.at(page.box.at(-1 + 1j) + complex(0.06 + label.width / 2, -0.04 - label.height / 2))


def word_clearings(
    model: Model, state: State, frame: Frame, layout: SheetLayout, answers: Mapping[str, float]
) -> list[tuple[Box, float]]:
    """Where beads make way for the answers and the promise, and how far."""
    page, labels = layout.page, _answers(model, layout, answers, frame.words) if model.params.captions else ()
    found = [
        (label.box._replace(bottom=label.box.bottom - 0.1), ease(share, 0, 0.6)) for label, share in labels if share
    ]
    if model.params.captions and (promised := _promised(state, frame)):
        found.append((_promise(page, frame.words).box, ease(promised, 0, 0.6)))
    return found
