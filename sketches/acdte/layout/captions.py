"""The words that stand still: the title, one sentence at a time, and above that the classes or the written rule."""

from collections.abc import Iterator, Sequence

from pellucid.engine import Box, Font, Label, Line, Words, measure_text, reads_backward
from pellucid.explainers.acdte import Test
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.model import Assets
from pellucid.sketches.acdte.photo_tree import THRIFTY_THREADS, Journey
from pellucid.sketches.acdte.script import Shot, Topic
from pellucid.sketches.acdte.sentences import class_name, question, sentence
from pellucid.sketches.acdte.style import TextStyle
from pellucid.sketches.shots import caption_lines

Phrase = tuple[str, str | tuple[float, ...]]
"""A text and its colour."""
_FOOTNOTE_TOPICS: tuple[Topic, ...] = ("threads", "choice", "fidelity")
"""What a still has no time to say in turn."""
_VISITOR_FOOTNOTE_TOPICS: tuple[Topic, ...] = ("visitor_few", "fidelity")


def lay_out_captions(
    assets: Assets, layout: TreeLayout, shot: Shot, words: Words, live: bool, thrifty: bool
) -> Iterator[Label]:
    """A shot's captions, each in its position on the screen."""
    tree, page, style = assets.tree, layout.page, assets.style.text
    if shot.topic == "title":
        yield page.title(words, 0.9 if layout.upright else 1.5)
        return
    if shot.topic:
        yield page.sentence(sentence(tree, words, shot.topic, shot.journey, thrifty and len(tree) > THRIFTY_THREADS))
    bottom = page.stage.bottom - 0.01 * page.box.top
    room = page.stage._replace(bottom=bottom, top=bottom + max(0.5 / page.stage.width, 0.16))
    if shot.topic in ("colours", "choice"):
        names = [(class_name(tree, words, index), color) for index, color in enumerate(assets.text_colors)]
        yield from (name for name in _in_rows(names, room, page.italic, style) if name.height >= style.least_class_size)
    elif shot.journey:
        # The whole rule is set at once, so that no clause moves as the next appears.
        journey = shot.journey if shot.shows_counterfactual else shot.journey.without_flips
        clauses = [_clause(assets, words, journey, test) for test in journey.tests]
        yield from _in_rows(clauses, room, assets.params.italic_font, style)[: len(shot.written_answers)]
    if shot.journey and not shot.visitor and tree.explanation.thumbnail(shot.journey.photo):
        yield from _photo_caption(assets, layout, words, shot.journey.photo)
    if shot.shows_footnote and not live:
        topics = _VISITOR_FOOTNOTE_TOPICS if shot.visitor else _FOOTNOTE_TOPICS
        yield page.footnote(" ".join(sentence(tree, words, topic) for topic in topics))


def _photo_caption(assets: Assets, layout: TreeLayout, words: Words, photo: int) -> Iterator[Label]:
    """The followed photo's title and credit, above it, if it has any."""
    page, box, (large, small) = layout.page, layout.photo_box, assets.style.text.caption_sizes
    heading, credit = caption_lines(words, assets.tree.explanation.caption(photo))
    lines = Line(heading, large, page.serif, page.theme.ink, rows=3), Line(credit, small, page.italic, page.theme.muted)
    if (label := Label.of(lines, 1.3 * box.width)).lines:
        yield label.at(box.at(-1 + 1j) + complex(label.width / 2, label.height / 2 + 0.04), "left")


def _clause(assets: Assets, words: Words, journey: Journey, test: Test) -> Phrase:
    """A question with its answer. A no is muted, and a flipped answer has the colour of the class that it leads to."""
    text, theme = question(assets.tree, words, test.concept, test.present), assets.params.colors
    if journey.counterfactual and test in journey.flips:
        return text, assets.text_colors[journey.counterfactual.answer]
    return text, theme.ink if test.present else theme.muted


def _in_rows(phrases: Sequence[Phrase], room: Box, font: Font, style: TextStyle) -> list[Label]:
    """Phrases side by side in centred rows at the bottom of the room, as large as will fit."""
    widths = [measure_text(text, 1, font).width for text, _ in phrases]
    size, gap, leading = style.clause_size, style.clause_gap_in_sizes, style.row_height_in_sizes
    while True:
        rows: list[list[int]] = [[]]
        # Rows of even length look better than a full one and a stub.
        total = (sum(widths) + gap * len(widths)) * size
        longest_row = min(total / (total // room.width + 1) * 1.2, room.width)
        for index, width in enumerate(widths):
            if rows[-1] and (sum(widths[each] + gap for each in rows[-1]) + width) * size > longest_row:
                rows.append([])
            rows[-1].append(index)
        if len(rows) * leading * size <= room.height and max(widths, default=0) * size <= room.width:
            break
        size *= 0.94
    direction = -1 if reads_backward("".join(text for text, _ in phrases)) else 1
    labels = []
    for row_index, row in enumerate(rows):
        x = -(sum(widths[each] + gap for each in row) - gap) * size / 2
        y = room.bottom + (len(rows) - 1 - row_index) * leading * size
        for each in row:
            (text, color), centre = phrases[each], complex(direction * (x + widths[each] * size / 2), y + size / 2)
            labels.append(Label.of([Line(text, size, font, color)], 2 * room.width).at(centre))
            x += (widths[each] + gap) * size
    return labels
