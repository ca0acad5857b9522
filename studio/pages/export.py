"""Stills, films and prints: a form made from each command's options, beside the queue."""

import asyncio
import io
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image
from rich.filesize import decimal

from pellucid.common.errors import UserError
from pellucid.exports.presets import PRESETS
from pellucid.studio.controls import Control
from pellucid.studio.files.folder import EXPORTS, Folder, as_stem, checked_stem
from pellucid.studio.jobs.queue import Job
from pellucid.studio.pages.shell import Page
from pellucid.studio.pages.titles import distinct_titles, entry_title
from pellucid.studio.widgets.command_form import CommandForm
from pellucid.studio.widgets.content import download, image
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.job_view import JobView
from pellucid.studio.widgets.tags import box, button, heading, text

_KINDS = {"still": "Still", "video": "Film", "print": "Print"}
_FORMATS: dict[str, dict[str, tuple[str, list[str]]]] = {
    "still": {name: (suffix, []) for name, suffix in {"PNG": ".png", "JPEG": ".jpg", "TIFF": ".tif"}.items()},
    "video": {f"{one.codec} ({name})": (one.suffixes[0], [f"--preset={name}"]) for name, one in PRESETS.items()},
    "print": {
        name: (suffix, []) for name, suffix in {"PDF": ".pdf", "TIFF": ".tif", "PNG": ".png", "JPEG": ".jpg"}.items()
    },
}
"""For each command, its formats' suffixes and the options that choose them."""
_CHIEF = {
    "still": ("size", "time"),
    "video": ("size", "duration", "sound"),
    "print": ("page", "landscape", "caption", "time"),
}
_LEFT_OUT = ("seed", "study", "set", "relayout", "each", "preset", "subtitles", "outputs")
_WHOLE = "The whole exhibition"
_SUBTITLES = Control("subtitles", "switch", "Also write its sentences to a .vtt file.", False)
_MOST_LISTED = 40
_THUMBNAIL, _MOST_THUMBNAIL_PIXELS = (320, 320), 40_000_000


async def build(page: Page) -> None:
    """The form for the kind of export that the address names, and the queue."""
    heading("Export", f"Files are made one after another, in the folder “{EXPORTS}”, while you go on working.")
    with box("columns"):
        with box("stack", "section"):
            form = _ExportForm(page)
        with box("stack", "section"):
            text("Queue and finished files", tag="h2")
            queue = _Queue(page)
    page.on_tick(form.follow)
    page.on_tick(queue.update)


async def _accept(value: object) -> None:
    """For a field whose value is only read when the form is sent."""


class _ExportForm:
    def __init__(self, page: Page) -> None:
        self._page, self._file = page, page.exhibition(with_pieces=True)
        self._job: Job | None = None
        self._kind = kind = page.query["kind"] if page.query.get("kind") in _KINDS else "still"
        with box("segments", role="group", aria_label="What to make"):
            for command, title in _KINDS.items():
                button(title, partial(page.turn_to, kind=command), aria_pressed=command == kind, data_key=command)
        self._names: dict[str, str | None] = dict(distinct_titles(self._file.entries))
        self._names |= {_WHOLE: None} if kind == "video" else {}
        self._languages = [language.name for language in self._file.settings.languages]
        first = next((title for title, name in self._names.items() if name == page.query.get("name", "")), None)
        self._piece = self._choice("piece", list(self._names), first)
        self._language = self._choice("language", self._languages) if self._languages[1:] else None
        self._format = self._choice("format", list(_FORMATS[kind]))

        async def check(stem: str | None) -> None:
            checked_stem(stem or "default")

        self._stem = Field(Control("file name"), None, check, placeholder="The piece's title")
        self._subtitles = Field(_SUBTITLES, False, _accept) if kind == "video" else None
        given: dict[str, Any] = {name: page.query.get(name) for name in ("size", "time")}
        self._form = CommandForm(page.session.commands[kind], page.session.folder, _CHIEF[kind], _LEFT_OUT, given)
        with box("buttons ready"):
            button("Add to the queue", self._start, "main")
        self._problem = text("", "problem", role="alert")

    def follow(self) -> None:
        """Show the last job's refusal beside the field that caused it."""
        if self._job and not self._job.is_active:
            job, self._job = self._job, None
            if job.state == "failed":
                self._form.blame(job.error)

    def _choice(self, name: str, choices: list[str], first: str | None = None) -> Field:
        async def keep(value: str) -> None:
            if name == "piece":
                self._page.query["name"] = self._names[value] or ""

        return Field(Control(name, "choice", default=choices[0], choices=tuple(choices)), first or choices[0], keep)

    async def _start(self) -> None:
        await asyncio.sleep(0)  # A field that was being typed in reports first.
        if (options := self._form.options()) is None or self._stem.refused:
            return
        session, name = self._page.session, self._names[self._piece.value]
        suffix, preset = _FORMATS[self._kind][self._format.value]
        stem = self._stem.value or as_stem(
            entry_title(self._file.entries[name]) if name else self._file.path.stem, "export"
        )
        language = self._languages.index(self._language.value) if self._language else 0
        try:
            output = session.export_path(stem, suffix)
            if self._subtitles and self._subtitles.value:
                options.append(f"--subtitles={session.export_path(output.stem, '.vtt')}")
            self._job = session.export(self._file, name, language, self._kind, output, [*preset, *options])
            self._problem.set_text("")
            self._page.say(f"{output.name} is in the queue.")
        except UserError as error:
            self._problem.set_text(str(error))


class _Queue:
    """The jobs that are not finished or that failed, and then the files that are there."""

    def __init__(self, page: Page) -> None:
        self._queue, self._folder = page.session.exports, page.session.folder
        self._list = box("stack tight")
        self._states: list[object] | None = None
        self._views: list[JobView] = []
        self.update()

    def update(self) -> None:
        jobs = list(self._queue.jobs)
        if (states := [*(job.state for job in jobs)]) != self._states:
            self._states, self._views = list(states), []
            with self._list.clear():
                self._fill(jobs)
        for view in self._views:
            view.update()

    def _fill(self, jobs: list[Job]) -> None:
        shown = [job for job in jobs if job.is_active or job.state == "failed"]
        for job in shown:
            with box("sheet"):
                with box("spread"):
                    text(job.title, "name", dir="auto")
                    if not job.is_active:
                        button(
                            "Dismiss", partial(self._queue.jobs.remove, job), "quiet", aria_label=f"Dismiss {job.title}"
                        )
                self._views.append(JobView(self._queue, job))
        notes = {job.output: "\n".join(job.notes) for job in jobs if job.state == "done"}
        files = _finished(self._folder)
        for file in files:
            with box("sheet spread"):
                if _has_thumbnail(file):
                    image(partial(_thumbnail, self._folder, file), "", "thumbnail")
                with box("grow"):
                    text(file.name, "name", dir="auto")
                    text(
                        "A folder of frames" if file.is_dir() else decimal(file.stat().st_size),
                        "help",
                    )
                    text(notes.get(file, ""), "help lines")
                if file.is_file():
                    download("Download", file.name, partial(self._folder.path, file))
        if not (shown or files):
            text("Nothing has been exported yet.", "help")


def _finished(folder: Folder) -> list[Path]:
    with suppress(OSError, UserError):
        visible = (file for file in folder.path(EXPORTS).iterdir() if file.name[0] != "." and file.name.isprintable())
        files = [file for file in visible if folder.holds(file) and file.exists()]
        return sorted(files, key=lambda file: -file.stat().st_mtime)[:_MOST_LISTED]
    return []


def _has_thumbnail(file: Path) -> bool:
    with (
        suppress(OSError, ValueError, Image.DecompressionBombError),
        Image.open(file, formats=["PNG", "JPEG", "GIF", "WEBP"]) as picture,
    ):
        return picture.width * picture.height <= _MOST_THUMBNAIL_PIXELS
    return False


def _thumbnail(folder: Folder, file: Path) -> bytes:
    with Image.open(folder.path(file)) as picture:
        picture.thumbnail(_THUMBNAIL)
        picture.convert("RGB").save(content := io.BytesIO(), "JPEG", quality=88)
    return content.getvalue()
