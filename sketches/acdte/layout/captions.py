"""The words that stand still: the title, one sentence at a time, and who gave which answer."""

from collections.abc import Iterator
from typing import Literal

from pellucid.engine import Box, Label, Line, Page, Words
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.layout.cards import guess_boxes, stray_rows, verdict_rows
from pellucid.sketches.acdte.layout.opening import concept_boxes, machine_boxes
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.photo_tree import Journey
from pellucid.sketches.acdte.sentences import answers_of, class_name, question, sentence
from pellucid.sketches.acdte.shot import OpeningStep, Shot, Topic
from pellucid.sketches.shots import caption_lines

Who = Literal["you", "big_machine", "small_machine"]
MACHINES: tuple[Who, Who] = ("big_machine", "small_machine")
_FOOTNOTE_TOPICS: tuple[Topic, ...] = ("visitor_few", "fidelity")
"""What a still of a visitor's picture has no time to say in turn."""


def verdict_answers(assets: Assets, shot: Shot) -> dict[Who, int]:
    """The classes that stand beside the tree: a visitor's guess, and both machines' once the photo has arrived."""
    answers = answers_of(assets.tree, shot.journey) if shot.journey and shot.has_arrived and shot.shows_tree else None
    machines = dict(zip(MACHINES, answers, strict=True)) if answers else {}
    guess: dict[Who, int] = {} if shot.guess is None else {"you": shot.guess}
    return machines | guess


def lay_out_captions(
    assets: Assets, layout: TreeLayout, shot: Shot, words: Words, live: bool, gallery: dict[int, Box]
) -> Iterator[Label]:
    """A shot's captions, each in its position on the screen. `gallery` has the box of each stray that is shown."""
    page, style, journey = layout.page, assets.style.text, shot.journey
    if shot.topic == "title":
        yield page.title(words, 1.1 if page.stage.upright else 1.5)
        return
    if shot.topic:
        yield page.sentence(sentence(assets, words, shot.topic, journey))
    if shot.shows_footnote and not live:
        yield page.footnote(" ".join(sentence(assets, words, topic) for topic in _FOOTNOTE_TOPICS))
    for photo, box in gallery.items():
        yield from _stray_answers(assets, page, words, photo, box)
    if journey is None:
        return
    if shot.opening is not None:
        yield from _opening_labels(assets, page, words, journey, shot.opening) if shot.names_concepts else ()
        return
    _, boxes = guess_boxes(page, len(shot.choices))
    if boxes and live:
        hint = Line(words("hint_guess"), style.answer_sizes[0] * 1.2, page.italic, page.theme.muted, rows=1)
        yield Label.of([hint], boxes[0].width).at(boxes[0].at(1j) + 0.035j)
    for choice, box in zip(shot.choices, boxes, strict=True):
        line = Line(class_name(assets.tree, words, choice), style.choice_size, page.serif, page.theme.ink, rows=1)
        yield Label.of([line], 0.8 * box.width).at(box.centre)
    answers = verdict_answers(assets, shot)
    for (who, answer), row in zip(answers.items(), verdict_rows(layout, len(answers)), strict=True):
        label = _answer(assets, page, words, who, answer, style.answer_sizes, row.words.width)
        yield label.at(row.words.at(-1) + label.width / 2, "left")
    if not shot.visitor:
        box = guess_boxes(page, len(shot.choices))[0] if shot.choices else layout.photo_box
        yield from _above_photo(assets, page, words, shot, box, live)


def _answer(
    assets: Assets, page: Page, words: Words, who: Who, answer: int, sizes: tuple[float, float], width: float
) -> Label:
    """Who says it, over the name of a class in its colour."""
    name = Line(class_name(assets.tree, words, answer), sizes[1], page.serif, assets.text_colors[answer], 0.0, 1)
    return Label.of([Line(words(who), sizes[0], page.italic, page.theme.ink, rows=1), name], width)


def _opening_labels(assets: Assets, page: Page, words: Words, journey: Journey, step: OpeningStep) -> Iterator[Label]:
    style, answers = assets.style.text, answers_of(assets.tree, journey)
    assert answers is not None
    if assets.pictures.in_beads(journey.photo) and step == OpeningStep.BIG_MACHINE:
        note = Line(words("in_beads"), style.answer_sizes[0], page.italic, page.theme.ink, rows=1)
        yield Label.of([note], 0.8).at(machine_boxes(page).photo_beside_big.at(-1j) - 0.05j)
    if step == OpeningStep.PHOTO:
        name = class_name(assets.tree, words, answers[0])
        label = Label.of([Line(name, style.name_size, page.serif, page.theme.ink, rows=1)], page.stage.width)
        yield label.at(page.stage.at(-1j) + 0.5j * label.height)
    elif step <= OpeningStep.BOTH_MACHINES:
        boxes = machine_boxes(page)
        for who, answer, box in [*zip(MACHINES, answers, (boxes.big, boxes.small), strict=True)][:step]:
            width = min(box.width + 0.2, 2 * (page.box.right - 0.03 - abs(box.centre.real)))
            label = _answer(assets, page, words, who, answer, style.machine_sizes, width)
            yield label.at(box.at(-1j) - 1j * (0.04 + label.height / 2))
        for key, side in (("no", -1), ("yes", 1)) if step == OpeningStep.BOTH_MACHINES else ():
            line = Line(words(key), style.answer_sizes[0] * 1.2, page.italic, page.theme.ink, rows=1)
            yield Label.of([line], 0.35 * boxes.small.width).at(boxes.small.at(0.56 * side - 0.5j))
    elif step == OpeningStep.CONCEPTS:
        tests = assets.pictures.torn_out(journey.photo, journey.rule)
        boxes_shown = concept_boxes(page, len(tests) + (not tests[0].present))[-len(tests) :]
        for test, box in zip(tests, boxes_shown, strict=True):
            text = question(assets.tree, words, test.concept, test.present)
            label = Label.of([Line(text, style.concept_size, page.italic, page.theme.ink, rows=1)], box.width - 0.04)
            yield label.at(box.at(-1j) - 0.06j)


def _stray_answers(assets: Assets, page: Page, words: Words, photo: int, box: Box) -> Iterator[Label]:
    """Both machines' answers, above a stray's photo. Their emblems say whose they are."""
    explanation = assets.tree.explanation
    answers = int(explanation.answers[photo]), int(explanation.predictions[photo])
    for answer, row in zip(answers, stray_rows(box), strict=True):
        name, size = class_name(assets.tree, words, answer), assets.style.text.stray_size
        label = Label.of([Line(name, size, page.serif, assets.text_colors[answer], rows=1)], row.words.width)
        yield label.at(row.words.at(-1) + label.width / 2, "left")


def _above_photo(assets: Assets, page: Page, words: Words, shot: Shot, box: Box, live: bool) -> Iterator[Label]:
    """The followed photo's title and credit, or that it is made of beads. Over those, from close by, its answers."""
    assert shot.journey is not None
    style, photo, corner = assets.style.text, shot.journey.photo, box.at(-1 + 1j) + 0.02j
    if assets.pictures.has(photo):
        heading, credit = caption_lines(words, None if shot.choices else assets.tree.explanation.caption(photo))
        # Beads are explained where the photo is new: to a guesser, after a touch, or in what may be a still.
        is_new = shot.choices or shot.labels == "all" or (shot.topic == "fidelity" and not live)
        note = words("in_beads") if assets.pictures.in_beads(photo) and is_new else credit
        large, small = style.caption_sizes
        lines = (
            Line(heading, large, page.serif, page.theme.ink, rows=3),
            Line(note, small, page.italic, page.theme.muted),
        )
        if (label := Label.of(lines, 1.1 * box.width)).lines:
            yield label.at(corner + complex(label.width, label.height) / 2, "left")
            corner += 1j * (label.height + 0.02)
    # The first answer is lowest, as in the tree, so that none moves when the next comes.
    for test in shot.own_answers[: style.most_rule_rows] if shot.close_up else ():
        text, color = (
            question(assets.tree, words, test.concept, test.present),
            page.theme.ink if test.present else page.theme.muted,
        )
        label = Label.of([Line(text, style.rule_size, page.italic, color, rows=1)], 1.4 * box.width)
        yield label.at(corner + complex(label.width, label.height) / 2, "left")
        corner += 1.45j * style.rule_size
