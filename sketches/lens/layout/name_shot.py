"""The doubt about a concept's name: what we call it, and what it reminds the machine of."""

from functools import lru_cache

from pellucid.engine import Label, Text
from pellucid.sketches.lens.layout.constellation import approach
from pellucid.sketches.lens.layout.shot_layout import LayoutContext, ShotLayout
from pellucid.sketches.lens.layout.tables import Field
from pellucid.sketches.lens.script import Shot
from pellucid.sketches.lens.sentences import is_unnamed

_GAP = 0.1
"""Between the picture and the words, and twice that between the two names, in picture units."""


def lay_out_names(context: LayoutContext, shot: Shot) -> ShotLayout:
    """The concept with our name for it, to which a `reminder` shot adds the machine's association."""
    centre, size, ours, its = _composition(context, shot.class_index, shot.rank)
    concepts, sparks = approach(context, shot, centre, size)
    concepts[Field.SWAY, shot.rank] = context.style.concepts.close_up_sway
    labels = ours + its if shot.kind == "reminder" else ours
    return ShotLayout({shot.class_index: concepts}, {shot.class_index: sparks}, labels)


@lru_cache(maxsize=16)
def _composition(
    context: LayoutContext, index: int, rank: int
) -> tuple[complex, float, tuple[Text, ...], tuple[Text, ...]]:
    """The picture's centre and size, and the two labels, which stand beside it on a wide stage, and else under it."""
    group, stage, words = context.assets[index], context.stage, context.words
    concept, beside = group.concepts[rank], stage.width > 1.25 * stage.height
    wrap, scale = (min(0.34 * stage.width, 1.3), 1.0) if beside else (stage.width, min(stage.height / 3, 1))
    small, large = (size * scale for size in context.style.text.doubt)

    def label(key: str, name: str, own: bool) -> Label:
        line = context.serif(words("quoted", name=words.name(name)), large, rows=1)
        line = line._replace(color=concept.text_color, font=context.page.italic) if own else line
        return Label.of([context.italic(words(key, name=words.name(group.key)), small), line], wrap)

    ours = its = Label.of([], wrap)
    if not is_unnamed(words, group, rank):
        ours = label("we_call", concept.key, own=True)
    if concept.reminder:
        its = label(
            "leans" if concept.reminder is concept.aligned[0] else "leans_besides", concept.reminder.key, own=False
        )
    width, height = max(ours.width, its.width), ours.height + 2 * _GAP * scale + its.height
    if beside:
        diameter = min(1.03 * stage.height, stage.width - width - 3 * _GAP)
        centre, middle = stage.centre - (width + _GAP) / 2, stage.centre + (diameter + _GAP) / 2
    else:
        diameter = min(stage.width, stage.height - height - _GAP)
        centre, middle = stage.centre + 0.5j * (height + _GAP), stage.centre - 0.5j * (diameter + _GAP)
    side = (1 if ours.reads_backward else -1) * beside
    first, second = (
        tuple(
            each.at(
                middle + (side * (width - each.width) + up * (height - each.height)) / 2,
                "start" if beside else "center",
            )
        )
        for each, up in ((ours, 1j), (its, -1j))
    )
    return centre, diameter / (2 * max(concept.images.outline)), first, second
