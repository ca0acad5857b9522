"""A class's photos: featuring, captioning and withdrawing them."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.text import counted, listed
from pellucid.common.validation import validated
from pellucid.explainers import editing
from pellucid.explainers.edits import read_edits
from pellucid.explainers.study import Study
from pellucid.studio.controls import Control, controls_of
from pellucid.studio.files.photo_folders import check_links
from pellucid.studio.files.study import StudyFile
from pellucid.studio.files.tables import TABLE_SUFFIXES
from pellucid.studio.pages.shell import Page
from pellucid.studio.widgets.command_form import without_dashes
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.folder_field import folder_field
from pellucid.studio.widgets.job_view import JobView
from pellucid.studio.widgets.pager import paged
from pellucid.studio.widgets.study_image import study_image
from pellucid.studio.widgets.tags import Element, box, button, dialog, set_attribute, text

_AT_ONCE = 60
_WITHDRAWAL = (
    "A photo's pixels, patches, file name and caption leave the study, and the numbers stay true. You can undo this "
    "until you close the studio, and not afterwards. Earlier exports and your own photos are not touched."
)
_CACHE = (
    "This computer's cache may hold a reduced copy. If you empty it, unfinished and later studies take longer. "
    "Take the photo out of its own folder too, or a new study will have it again."
)


class PhotoSheet:
    """The photos as a grid in which some are picked, under buttons that act on those."""

    def __init__(self, page: Page, file: StudyFile, photos: Sequence[editing.StudyPhoto]) -> None:
        self._page, self._file = page, file
        self._picked: dict[str, editing.StudyPhoto] = {}
        present = [photo for photo in photos if not photo.withdrawn]
        with box("toolbar sticky"):
            gone = f", and {len(photos) - len(present)} withdrawn" * (len(present) < len(photos))
            self._usual = f"{counted(len(present), 'photo')}{gone}. Pick some to feature, caption or withdraw them."
            self._count = text(self._usual, "grow", role="status")
            self._feature = button(
                "Feature", self._toggle_featured, disabled=True, title="The pieces prefer featured photos."
            )
            self._caption = button("Caption…", self._edit_caption, disabled=True)
            self._withdraw = button("Withdraw…", self._confirm_withdrawal, disabled=True)
            button("Captions from a spreadsheet…", self._attach_captions, "quiet")
        if not any(photo.file for photo in present):
            text("This study holds no pixel of its photos.", "help")
            return
        with box("photos") as grid:
            pass
        shown = paged(present, page.number("page", len(present)), _AT_ONCE, lambda number: page.turn_to(page=number))
        with grid:
            for photo in shown:
                with box("pick", "button", type="button", aria_pressed=False, aria_label=photo.label) as tile:
                    study_image(file, photo.file or "")
                    title = photo.caption and photo.caption.title or photo.name or photo.label
                    text("★ " * photo.featured + title, "help", "span", dir="auto")
                tile.on("click", partial(self._pick, photo, tile), args=[])

    def _pick(self, photo: editing.StudyPhoto, tile: Element) -> None:
        if not self._picked.pop(photo.key, None):
            self._picked[photo.key] = photo
        tile.props["aria-pressed"] = photo.key in self._picked
        self._count.set_text(f"{counted(len(self._picked), 'photo')} picked." if self._picked else self._usual)
        self._feature.set_text("Stop featuring" if self._all_featured else "Feature")
        for element in (self._feature, self._withdraw):
            set_attribute(element, "disabled", not self._picked)
        set_attribute(self._caption, "disabled", len(self._picked) != 1)

    @property
    def _all_featured(self) -> bool:
        return bool(self._picked) and all(photo.featured for photo in self._picked.values())

    async def _toggle_featured(self) -> None:
        word, edit = ("Stop featuring", editing.unfeature) if self._all_featured else ("Feature", editing.feature)
        label = f"{word} {counted(len(self._picked), 'photo')}"
        await self._page.act(partial(self._file.edit, label, lambda study: edit(study, *self._picked)))

    def _edit_caption(self) -> None:
        (photo,) = self._picked.values()
        shown, body = dialog(photo.label)
        shown.on_value_change(lambda: self._page.rebuild())

        async def commit(part: str, value: str | None) -> None:
            def edit(study: Study) -> Study:
                parts = read_edits(study).captions.get(photo.key, editing.Caption()).model_dump() | {part: value or ""}
                return editing.caption(study, photo.key, validated(editing.Caption, parts))

            await self._page.save(partial(self._file.edit, f"Caption {photo.label}", edit))

        with body:
            study_image(self._file, photo.file or "", "large")
            for control in controls_of(editing.Caption):
                Field(control, getattr(photo.caption, control.name, None), partial(commit, control.name))

    def _confirm_withdrawal(self) -> None:
        keys, what = list(self._picked), counted(len(self._picked), "photo")
        shown, body = dialog(f"Withdraw {what}?")

        async def withdraw() -> None:
            shown.close()
            change = partial(self._file.edit, f"Withdraw {what}", lambda study: editing.withdraw(study, *keys))
            if await self._page.act(change):
                await self._say_what_remains()

        with body:
            with box("strip small"):
                for photo in list(self._picked.values())[:12]:
                    study_image(self._file, photo.file or "", description=photo.label)
            text(_WITHDRAWAL, tag="p")
            with box("buttons"):
                button("Withdraw", withdraw, "main")
                button("Cancel", shown.close, "quiet")

    async def _say_what_remains(self) -> None:
        page, studies = self._page, self._page.session.studies
        others = await asyncio.to_thread(self._file.other_holders, page.session.folder)

        def clear_cache() -> None:
            with buttons.clear():
                job = studies.clear_cache(self._file.path)
                page.on_tick(JobView(studies.queue, job, "Emptying the cache…", bar=False).update)

        with page.main:
            _, body = dialog("Withdrawn from this study")
        with body:
            if others:
                text(f"It is still in {listed(others, 10)}. Withdraw it there too, or delete the file.", "problem", "p")
            text(_CACHE, tag="p")
            with box("buttons") as buttons:
                button("Empty the cache", clear_cache)

    def _attach_captions(self) -> None:
        shown, body = dialog("Captions from a spreadsheet")
        shown.on_value_change(lambda: self._page.rebuild())
        folder, originals, reports = self._page.session.folder, list[Path](), list[editing.CaptionReport]()

        async def pick_table(name: str | None) -> None:
            outcome.set_text("")

        async def pick_originals(picked: Path | None) -> None:
            originals.clear()
            if picked:
                await asyncio.to_thread(check_links, folder, picked)
                originals.append(picked)

        def edit(study: Study) -> Study:
            reports.append(
                editing.attach_captions(study, folder.path(table.value), originals=next(iter(originals), None))
            )
            return reports[-1].study

        async def attach() -> None:
            try:
                if not table.value:
                    raise UserError("Choose a spreadsheet first.")
                await self._page.save(partial(self._file.edit, f"Attach the captions in {table.value}", edit))
            except UserError as error:
                table.complain(
                    without_dashes(str(error).replace(str(folder.path(table.value or "")), str(table.value)))
                )
                return
            table.complain("")
            outcome.set_text(
                "\n".join([f"{counted(reports[-1].attached, 'photo')} got a caption.", *reports[-1].notes])
            )

        with body:
            columns = "It needs a column of file names, and any of title, accession number and photographer."
            table = Field(
                Control("spreadsheet", "file", columns), None, pick_table, folder=folder, suffixes=TABLE_SUFFIXES
            )
            if not editing.PhotoFinder(self._file.study).knows_names:
                why = "The study keeps no file names, so its photos are recognised in the folder that it was made from."
                folder_field(Control("originals", help=why), folder, pick_originals)
            with box("buttons"):
                button("Attach", attach, "main")
            outcome = text("", "lines", role="status")
