"""A card for each concept: its picture, patches, share and name."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pellucid.explainers import editing
from pellucid.explainers.naming.suggestions import SUGGESTED
from pellucid.studio.controls import Control
from pellucid.studio.files.study import StudyFile
from pellucid.studio.pages.curate.pictures import PictureDialog
from pellucid.studio.pages.shell import Page
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.study_image import study_image
from pellucid.studio.widgets.tags import box, button, text

_MOST_PATCHES, _MOST_SUGGESTIONS = 6, 4


def name_field(page: Page, file: StudyFile, key: str, label: str, *, bare: bool = True) -> Field:
    """A field that renames something in the study."""

    async def rename(name: str | None) -> None:
        before = file.study.names[key].text
        await page.save(partial(file.edit, f"Rename “{before}”", lambda study: editing.name(study, key, name or "")))

    return Field(Control("name", title=label), file.study.names[key].text, rename, bare=bare)


def concept_cards(page: Page, file: StudyFile, concepts: Sequence[editing.Concept]) -> None:
    """The cards, in a grid."""
    with box("wall concepts"):
        for concept in concepts:
            with box("work concept-card" + " is-hidden" * concept.hidden, "section", aria_label=concept.key):
                _card(page, file, concept)


def _card(page: Page, file: StudyFile, concept: editing.Concept) -> None:
    key = concept.key
    with box("portrait", "button", type="button", tabindex=-1, aria_hidden=True) as portrait:
        if concept.picture:
            study_image(file, concept.picture, "concept")
        else:
            text("No picture yet", "hint")
    portrait.on("click", lambda: PictureDialog(page, file, key), args=[])
    with box("patches"):
        for patch in concept.patches[:_MOST_PATCHES]:
            study_image(file, patch)
    field = name_field(page, file, key, f"Name of {key}")
    facts = text(_facts(concept), "help")
    field.input.on("change", lambda: facts.set_text(_facts(replace(concept, source="user"))), args=[])
    with box("chips"):
        for suggestion in concept.suggestions[:_MOST_SUGGESTIONS]:
            rename = partial(file.edit, f"Rename “{concept.name}”", partial(editing.name, key=key, text=suggestion))
            button(suggestion, partial(page.act, rename), "chip", title="Use this name", dir="auto")
    with box("buttons tight last"):
        button(
            "Picture and patches…",
            lambda: PictureDialog(page, file, key),
            "quiet",
            aria_label=f"Picture and patches of {key}",
        )
        word, edit = ("Show", editing.show) if concept.hidden else ("Hide", editing.hide)

        def change() -> None:
            file.edit(f"{word} “{file.study.names[key].text}”", lambda study: edit(study, key))

        button(word, partial(page.act, change), "quiet", aria_label=f"{word} {key}", data_key=f"hide {key}")


def _facts(concept: editing.Concept) -> str:
    share = None if concept.share is None else f"Share {concept.share:z.0%}".replace("-", "−")
    suggested = "suggested name" * (concept.source == SUGGESTED)
    return " · ".join(filter(None, ["Hidden" * concept.hidden, share, suggested]))
