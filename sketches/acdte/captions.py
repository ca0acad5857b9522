"""The words that stand still: the title, one sentence at a time, and the rule as it is written."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from pellucid.engine import Font, Text, Words, fit_text, measure_text
from pellucid.explainers.acdte import Test
from pellucid.sketches.acdte.flock import Flock
from pellucid.sketches.acdte.journeys import Journey
from pellucid.sketches.acdte.model import Material
from pellucid.sketches.acdte.script import Beat
from pellucid.sketches.acdte.skeleton import Box, Skeleton

Ink = str | tuple[float, ...]
CONTROLS = 0.13
"""The strip at the foot of the picture that an installation may use."""
_SENTENCE_SIZE = 0.072
_CLAUSE_SIZE = 0.06
_LEAST_LIST_SIZE = 0.03
_LONGEST_NAME = 64


class Line(NamedTuple):
    text: str
    box: Box
    size: float
    font: Font
    ink: Ink
    wrap: float


@lru_cache(maxsize=256)
def lettered(line: Line) -> Text:
    centre = line.box.centre
    return Text(
        line.text,
        centre.real,
        centre.imag,
        size=line.size,
        font=line.font,
        wrap=line.wrap,
        color=line.ink,
        space="screen",
    )


def class_name(flock: Flock, words: Words, number: int) -> str:
    return _shortened(words.name(flock.explanation.class_keys[number]))


def concept_name(flock: Flock, words: Words, number: int) -> str:
    return _shortened(words.name(flock.explanation.concepts[number].key))


def _shortened(name: str) -> str:
    name = " ".join(name.split())
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1].rstrip() + "…"


def lines_of(material: Material, skeleton: Skeleton, beat: Beat, words: Words, live: bool) -> Iterator[Line]:
    params, flock, stage, picture = material.params, material.flock, skeleton.stage, skeleton.picture
    theme, serif, italic = params.colors, params.serif_font, params.italic_font
    if beat.line == "title":
        middle, eye = stage.centre.imag, Box.about(0j, 1.0 if skeleton.upright else 1.5, 0)
        yield _fitted(words("title"), eye._replace(bottom=middle - 0.08, top=middle + 0.24), 0.3, serif, theme.ink)
        yield _fitted(words("subtitle"), eye._replace(bottom=middle - 0.28, top=middle - 0.11), 0.07, italic, theme.ink)
        return

    floor = picture.bottom + CONTROLS + 0.03 * skeleton.upright
    slot = Box(stage.left, floor, stage.right, floor + (0.09 if stage.width > 3 else 0.18))
    if beat.line:
        yield _fitted(_sentence(material, beat, words), slot, _SENTENCE_SIZE, serif, theme.ink)
    above = Box(stage.left, slot.top + 0.025, stage.right, slot.top + 0.025 + max(0.5 / stage.width, 0.16))
    if beat.line in ("colours", "choice"):
        names = [(class_name(flock, words, number), ink) for number, ink in enumerate(material.inks)]
        yield from (line for line in _flowed(names, above, italic) if line.size >= _LEAST_LIST_SIZE)
    elif beat.journey:
        yield from _rule(material, beat, beat.journey, above, words)

    if skeleton.upright:
        corner = Box(0.3, skeleton.foot.imag + 0.02, stage.right, skeleton.foot.imag + 0.16)
    else:
        corner = Box(stage.left, stage.top - 0.14, stage.left + min(0.3 * stage.width, 1.0), stage.top)
    hint = beat.hint.replace("credentials", "hint_fork" if flock.forks else "hint_thread")
    if live and hint:
        yield _fitted(words(hint), corner, 0.052, italic, theme.muted)
    elif beat.hint == "credentials":
        # A still has no time in which to say these.
        note = " ".join(
            _sentence(material, replace(beat, line=topic), words) for topic in ("threads", "choice", "fidelity")
        )
        yield _fitted(
            note, slot._replace(bottom=picture.bottom + 0.055, top=floor - 0.008), 0.033, params.sans_font, theme.muted
        )


def _sentence(material: Material, beat: Beat, words: Words) -> str:
    flock, key = material.flock, beat.line
    explanation, fidelity = flock.explanation, flock.explanation.fidelity
    share, tested = fidelity.held_out, fidelity.held_out_count
    if share is None:
        share, tested = fidelity.training, fidelity.training_count
    numbers = {"count": len(flock), "classes": len(explanation.classes), "tested": tested, "matched": share * tested}
    blanks = {name: words.number(number) for name, number in numbers.items()}
    match key, beat.journey:
        case "choice", _:
            key += "_fitted" if explanation.fitted_head else "_restricted" * explanation.restricted
        case "combing", _ if not flock.forks:
            return words("no_questions", answer=class_name(flock, words, flock.tree.nodes[0].answer))
        case "fidelity", _:
            key += "_untested" if fidelity.held_out is None else "_near" * (explanation.neighbours is not None)
        case "verdict", Journey(row, rule):
            answer, network = (class_name(flock, words, int(each)) for each in (rule.answer, explanation.answers[row]))
            return words("agrees" if explanation.agrees[row] else "disagrees", answer=answer, network=network)
        case "doubt", Journey(flips=flips):
            return words("doubt" if len(flips) == 1 else "doubts", flips=words.number(len(flips)))
        case "outcome", Journey(_, rule, flips, ghost) if ghost:
            key = "changed" if len(flips) > 1 else "with" if flips[0].present else "without"
            return words(
                key + "_same" * (ghost.answer == rule.answer),
                concept=concept_name(flock, words, flips[0].concept),
                flips=words.number(len(flips)),
                other=class_name(flock, words, ghost.answer),
            )
    return words(key, **blanks)


def _rule(material: Material, beat: Beat, journey: Journey, room: Box, words: Words) -> list[Line]:
    """The whole rule is set at once, so that no clause moves as the next appears."""
    theme, flock = material.params.colors, material.flock

    def clause(test: Test) -> tuple[str, Ink]:
        text = words("clause_yes" if test.present else "clause_no", concept=concept_name(flock, words, test.concept))
        if beat.haunted and journey.ghost and test in journey.flips:
            return text, material.inks[journey.ghost.answer]
        return text, theme.ink if test.present else theme.muted

    tests = journey.asked if beat.haunted else journey.rule.tests
    lines = _flowed([clause(test) for test in tests], room, material.params.italic_font)
    return lines[: len(beat.told)]


def _flowed(items: Sequence[tuple[str, Ink]], room: Box, font: Font) -> list[Line]:
    """Phrases side by side in centred rows that stand on the floor of the room, as large as will fit."""
    widths = [measure_text(text, 1, font).width for text, _ in items]
    size, gap = _CLAUSE_SIZE, 1.1
    while True:
        rows: list[list[int]] = [[]]
        # Rows of even length look better than a full one and a stub.
        whole = (sum(widths) + gap * len(widths)) * size
        even = min(whole / (whole // room.width + 1) * 1.2, room.width)
        for number, width in enumerate(widths):
            if rows[-1] and (sum(widths[each] + gap for each in rows[-1]) + width) * size > even:
                rows.append([])
            rows[-1].append(number)
        if len(rows) * 1.25 * size <= room.height and max(widths, default=0) * size <= room.width:
            break
        size *= 0.94
    directions = [unicodedata.bidirectional(letter) for text, _ in items for letter in text]
    way = -1 if directions.count("R") + directions.count("AL") > directions.count("L") else 1
    lines = []
    for place, row in enumerate(rows):
        x, y = (
            -(sum(widths[each] + gap for each in row) - gap) * size / 2,
            room.bottom + (len(rows) - 1 - place) * 1.25 * size,
        )
        for each in row:
            left, right = sorted((way * x, way * (x + widths[each] * size)))
            lines.append(
                Line(items[each][0], Box(left, y, right, y + size), size, font, items[each][1], 2 * room.width)
            )
            x += (widths[each] + gap) * size
    return lines


def _fitted(text: str, room: Box, size: float, font: Font, ink: Ink) -> Line:
    size = fit_text(text, size, room.width, room.height, font)
    return Line(text, Box.about(room.centre, *measure_text(text, size, font, room.width)), size, font, ink, room.width)
