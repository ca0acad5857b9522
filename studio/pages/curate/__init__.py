"""Curating a study, one class at a time: its concepts, and its photos."""

import asyncio
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import Any

from pellucid.explainers import editing
from pellucid.explainers.editing.concept_edits import KINDS as EDITABLE_KINDS
from pellucid.explainers.editing.concept_edits import concept_groups
from pellucid.explainers.study import role_of
from pellucid.studio.controls import Control
from pellucid.studio.files.study import StudyFile
from pellucid.studio.pages.curate.concepts import concept_cards, name_field
from pellucid.studio.pages.curate.photos import PhotoSheet
from pellucid.studio.pages.shell import Page
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.pager import paged
from pellucid.studio.widgets.tags import address, box, button, heading, link, text

_NAMES_AT_ONCE = 60
_concepts, _photos = lru_cache(maxsize=1)(editing.concepts), lru_cache(maxsize=1)(editing.photos)


async def build(page: Page) -> None:
    """The study that the address names. Only one class is built, so that a large study opens as soon as a small one."""
    name = page.query.get("file", "")
    file = page.watch(await asyncio.to_thread(StudyFile, page.session.history, page.session.folder.path(name)))
    study = file.study
    unfinished = "It is unfinished, so some names and pictures are still missing. " * (
        "unfinished" in study.provenance.settings
    )
    with heading(
        Path(name).stem,
        f"{unfinished}Suggested names are a model's first draft. Visitors read what you settle on."
        if study.kind in EDITABLE_KINDS
        else "These are the names that visitors read.",
    ):
        link("Preview", address("piece", piece=name), "button main")
    if study.kind not in EDITABLE_KINDS:
        keys = list(study.names)
        keys = list(paged(keys, page.number("page", len(keys)), _NAMES_AT_ONCE, lambda part: page.turn_to(page=part)))
        with box("wall small"):
            for key in keys:
                name_field(page, file, key, key.replace("-", " ").capitalize(), bare=False)
        return
    classes = [key for key in study.names if role_of(key) == "class"]
    index, of_photos = page.number("class", len(classes)), page.query.get("part") == "photos"
    by_class = of_photos or study.kind == "lens"
    with box("toolbar"):
        with box("segments", role="group", aria_label="Part of the study"):
            button("Concepts", partial(page.turn_to, part=None), aria_pressed=not of_photos, data_key="concepts")
            button("Photos", partial(page.turn_to, part="photos"), aria_pressed=of_photos, data_key="photos")
        if by_class:
            _class_choice(page, [study.names[key].text for key in classes], index)
            name_field(page, file, classes[index], "Visitors read this class as", bare=False)
    if of_photos:
        photos = await asyncio.to_thread(_photos, study)
        shown = study.names[classes[index]].text
        PhotoSheet(page, file, [one for one in photos if one.group == shown or not (one.group or index)])
        return
    concepts = await asyncio.to_thread(_concepts, study)
    if by_class:
        groups = [[one.key for one in group] for _, group in groupby(concepts, lambda one: one.group)]
        # Neighbouring classes may have been given one name, and only reading the study again tells them apart.
        keys = (groups if len(groups) == len(classes) else await asyncio.to_thread(concept_groups, study))[index]
        concept_cards(page, file, [one for one in concepts if one.key in keys])
        return
    concept_cards(page, file, [one for one in concepts if one.in_use])
    if unused := [one for one in concepts if not one.in_use]:
        if "unused" in page.query:
            text("Concepts that the tree never asks about", tag="h2")
            concept_cards(page, file, unused)
        else:
            with box("buttons"):
                button(f"Also show the {len(unused)} that the tree never asks about", partial(page.turn_to, unused=1))


def _class_choice(page: Page, names: list[str], index: int) -> None:
    if len(names) < 2:
        return
    titles = [f"{number}. {name}" for number, name in enumerate(names, 1)]

    def turn(to: int) -> Callable[[], Any]:
        return partial(page.turn_to, **{"class": to % len(names), "page": None})

    with box("with-button"):
        control = Control("class", "choice", default=titles[0], choices=tuple(titles))
        Field(control, titles[index], lambda title: turn(titles.index(title))())
        button("←", turn(index - 1), aria_label="Previous class", title="Previous class")
        button("→", turn(index + 1), aria_label="Next class", title="Next class")
