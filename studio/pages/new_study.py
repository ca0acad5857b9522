"""Starting a study of any registered kind, with a form made from that kind's command."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.common.text import counted
from pellucid.explainers.kinds import KINDS, kind_named
from pellucid.explainers.vision import require_explain_extra
from pellucid.studio.controls import Control, controls_of_command, summary_of
from pellucid.studio.files.folder import as_stem, checked_stem
from pellucid.studio.files.photo_folders import photo_counts
from pellucid.studio.files.tables import TABLE_SUFFIXES, classes_by_column
from pellucid.studio.pages.shell import Page
from pellucid.studio.pages.titles import title_of
from pellucid.studio.widgets.command_form import CommandForm
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.folder_field import folder_field
from pellucid.studio.widgets.study_progress import StudyProgress
from pellucid.studio.widgets.tags import address, box, button, heading, link, text

_CHIEF = ("label", "classes", "draft", "credit")
_MOST_CHIPS, _MOST_REPORT_LINES = 120, 8


async def build(page: Page) -> None:
    """The kinds to choose from, or the form for the one that the address names."""
    if page.query.get("kind") in KINDS.names():
        _StudyForm(page, page.query["kind"])
        return
    heading("Start a study", "What should visitors see a model do?")
    groups: dict[str, dict[str, str]] = {}
    for name in KINDS.names():
        with suppress(UserError):  # One broken package must not hide the others.
            command = kind_named(name).command
            source = controls_of_command(command)[0]
            group = f"From your {source.name}" if source and source.name in ("photos", "table") else "Others"
            groups.setdefault(group, {})[name] = summary_of(command)
    for group, kinds in sorted(groups.items()):
        text(group, tag="h2")
        with box("choices"):
            for name, summary in kinds.items():
                with box("choice", "a", href=address("new-study", kind=name)):
                    text(title_of(name), tag="h3")
                    text(summary, "lead")


class _StudyForm:
    def __init__(self, page: Page, kind: str) -> None:
        self._page, self._kind, self._folder = page, kind, page.session.folder
        command = kind_named(kind).command
        self._control = control = controls_of_command(command)[0]
        self._source: Path | None = None
        self._started: str | None = None
        self._reading = asyncio.Lock()
        if is_photos := bool(control and control.name == "photos"):
            require_explain_extra()
        heading(f"A new {title_of(kind)} study", summary_of(command))
        with box("columns"):
            with box("stack", "section"):
                if control and is_photos:
                    self._field = folder_field(control, self._folder, self._pick_photos)
                elif control:
                    suffixes = TABLE_SUFFIXES if control.name == "table" else ()
                    self._field = Field(
                        replace(control, kind="file"), None, self._pick_file, folder=self._folder, suffixes=suffixes
                    )
                self._found = text("", "found", role="status")
                self._stem = Field(Control("name"), None, self._check_stem, placeholder="Named after its source")
                self._form = CommandForm(command, self._folder, _CHIEF)
                with box("buttons ready"):
                    self._start_button = button("Start", self._start, "main")
            self._progress = box("stack", "section")
        page.on_tick(self._follow)

    async def _check_stem(self, stem: str | None) -> None:
        checked_stem(stem or "default")

    async def _pick_photos(self, folder: Path | None) -> None:
        async with self._reading:
            self._source = None
            self._found.set_text("")
            counts = await asyncio.to_thread(photo_counts, self._folder, folder) if folder else {}
            self._source = folder
        if counts:
            self._found.set_text(
                f"{counted(sum(counts.values()), 'photo')} in {counted(len(counts), 'class', 'classes')}."
            )
        self._offer_classes(list(counts) if len(counts) > 1 else [], None, "Pick some, or none to use them all.")

    async def _pick_file(self, name: str | None) -> None:
        self._source = self._folder.path(name) if name else None
        if "label" not in self._form.controls:
            return
        columns: Mapping[str, list[str]] = {}
        # The command will say what is wrong with a table, and its other options may mend that.
        async with self._reading:
            with suppress(UserError):
                columns = await asyncio.to_thread(classes_by_column, self._source) if self._source else {}

        def offer_classes(column: str | None) -> None:
            classes = columns.get(column or "", [])
            self._offer_classes(classes, classes[:2] or None, "Pick the two that it should learn to tell apart.", 2)

        label, first = self._form.controls["label"], next(iter(columns), None)
        listed = Control(
            "label", "choice", "The column that says which class each row is.", first, choices=tuple(columns)
        )
        self._form.offer(listed if columns else label, first, offer_classes)
        offer_classes(first)

    def _offer_classes(
        self, classes: list[str], picked: list[str] | None, advice: str, most: int | None = None
    ) -> None:
        if typed := self._form.controls.get("classes"):
            listed = Control("classes", "names", advice, high=most, choices=tuple(classes))
            fits = 0 < len(classes) <= _MOST_CHIPS
            self._form.offer(listed if fits else typed, picked if fits else None)

    async def _start(self) -> None:
        await asyncio.sleep(0)  # A field that was being typed in reports first.
        async with self._reading:
            options = self._form.options()
        if self._control and self._control.name == "photos" and not self._source and not self._field.refused:
            self._field.complain("Choose a folder of photos first.")
            return
        if options is None or self._stem.refused or self._started or (self._control and self._field.refused):
            return
        stem = self._stem.value or as_stem(self._source.stem if self._source else "", title_of(self._kind))
        jobs = self._page.session.studies
        try:
            self._started = jobs.start(stem, [self._kind, *([str(self._source)] if self._source else []), *options])
        except UserError as error:
            self._stem.complain(str(error))
            return
        self._stem.complain("")
        self._start_button.props["disabled"] = True
        with self._progress.clear(), box("sheet stack") as self._sheet:
            text(Path(self._started).stem, tag="h2", dir="auto")
            self._view = StudyProgress(jobs.queue, jobs.latest[self._started])
            self._advice = text(
                "You can go on working meanwhile. If you stop it, it can be resumed under Studies.", "help"
            )
        self._page.reveal(self._sheet)

    async def _follow(self) -> None:
        jobs, name = self._page.session.studies, self._started
        if name is None or (job := jobs.latest.get(name)) is None:
            return
        ended = not job.is_active
        await self._view.update()
        if not ended or self._sheet.is_deleted:
            return
        self._started, self._start_button.props["disabled"] = None, False
        self._advice.delete()
        if job.state == "failed":
            self._form.blame(job.error)
            jobs.latest.pop(name)
            return
        with self._sheet:
            # What follows "Wrote" is advice for the terminal, and a long report is a table that only fits there.
            report = list(takewhile(lambda line: not line.startswith("Wrote "), job.printed))
            text("\n".join(report) if job.state == "done" and len(report) <= _MOST_REPORT_LINES else "", "help lines")
        with self._sheet, box("buttons"):
            if job.state == "stopped":
                button("Resume", partial(self._resume, name), "main")
            if self._folder.path(name).exists():
                link("Curate", address("study", file=name), "button")
                link("Preview", address("piece", piece=name), "button" + " main" * (job.state == "done"))

    def _resume(self, name: str) -> None:
        self._page.session.studies.resume(name)
        self._page.open(address("studies"))
