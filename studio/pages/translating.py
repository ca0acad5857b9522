"""Translating one piece: each sentence beside the picture in which it appears."""

from contextlib import suppress
from functools import partial

from nicegui import background_tasks, ui

from pellucid.common.errors import UserError
from pellucid.engine.venue.moments import Moment
from pellucid.engine.venue.programme import CONTROLS
from pellucid.engine.venue.translations import shipped_translation
from pellucid.engine.words import NUMBER_WORDS, Words
from pellucid.studio.controls import Control
from pellucid.studio.files.exhibition import ExhibitionFile
from pellucid.studio.files.translation import TranslationFile
from pellucid.studio.pages.shell import Page
from pellucid.studio.preview.drawing import Drawer
from pellucid.studio.preview.messages import FrameRequest
from pellucid.studio.widgets.content import image
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.pager import paged
from pellucid.studio.widgets.tags import box, text

_AT_ONCE = 60
_LONGEST_LINE = 56
_SIZE = (1280, 720)
_STAGE = -1
"""The number under which the workers keep the piece that is being translated."""
_NUMBER_LABELS = {"decimal_mark": "The mark before decimals, as in 0.5", "thousands_mark": "The mark in 1,000"}


class Translating:
    """The rows for one `section` of the language at an index. The picture follows the row that has the focus."""

    def __init__(self, page: Page, file: ExhibitionFile, words: TranslationFile, language: int, section: str) -> None:
        self._page, self._file, self._words, self._language, self._section = page, file, words, language, section
        # The controls are seen over any piece.
        allowed = page.session.allowed_entries(file)
        self._name = next(iter(allowed or file.entries)) if section == CONTROLS else section
        self._moments: dict[str, Moment] = {}
        self._searching = section != CONTROLS
        self._key, self._drawing, self._outdated = "", False, False
        with box("workbench translating"):
            with box("viewer"):
                with box("poster"):
                    self._picture = image(None, "The picture in which the sentence appears")
                self._remark = text("", "help", role="status")
            with box("panel stack") as self._rows:
                text("Reading the piece's sentences…", "help")
        ui.timer(0, self._fill, once=True)

    async def _fill(self) -> None:
        session = self._page.session
        try:
            subject = session.subject(self._file, self._name, language=None)
            original, keys = (await session.stage_worker.ask(Drawer.readable_words, _STAGE, subject))[self._section]
            done = self._words.texts(self._section, original)
        except UserError as error:
            if not self._rows.is_deleted:
                with self._rows.clear():
                    text(str(error), "problem")
            return
        if self._rows.is_deleted:
            return
        with self._rows.clear():
            self._count = text("", "found", role="status")
            self._keys, self._done = [key for key in keys if key not in NUMBER_WORDS], set(done)
            self._show_count()
            listed = [*self._keys, *(key for key in keys if key in NUMBER_WORDS)]
            rows = box("stack")
            shown = paged(
                listed, self._page.number("page", len(listed)), _AT_ONCE, lambda part: self._page.turn_to(page=part)
            )
            with rows:
                for key in shown:
                    self._row(original, key, done.get(key))
        await self._look_at(next(iter(shown), ""))
        if self._searching:
            with suppress(UserError):
                self._moments = await session.background_worker.ask(Drawer.moments, _STAGE, subject)
            self._searching = False
            await self._look_at(self._key)

    def _row(self, original: Words, key: str, translated: str | None) -> None:
        source = original.names.get(key) or original.sentences[key]
        control = Control(
            key, "prose" if len(source) > _LONGEST_LINE else "text", title=_NUMBER_LABELS.get(key, source)
        )

        async def commit(value: str | None) -> None:
            await self._page.save(
                partial(self._words.set, f"Translate “{source[:40]}”", self._section, original, key, value)
            )
            (self._done.discard if value is None else self._done.add)(key)
            self._show_count()
            background_tasks.create(self._look_at(self._key))

        shipped = shipped_translation(self._file.settings.languages[self._language].language)
        # What visitors read while the field is empty, so that a machine translation can be read through here.
        usual = (shipped.numbers.get(key) or shipped.sentences.get(source)) if shipped else None
        field = Field(control, translated, commit, placeholder=usual or (source if key in NUMBER_WORDS else ""))
        field.input.props["spellcheck"] = True
        field.input.on("focus", partial(self._look_at, key), args=[])

    def _show_count(self) -> None:
        self._count.set_text(
            f"{len(self._done.intersection(self._keys))} of {len(self._keys)} translated. Keep any {{blank}} as it is."
        )

    async def _look_at(self, key: str) -> None:
        """Show where this key appears. Of those asked for while one is being drawn, only the last is drawn next."""
        self._key, self._outdated = key, True
        if self._drawing:
            return
        self._drawing = True
        try:
            while self._outdated and not self._rows.is_deleted:
                self._outdated = False
                await self._draw(self._key)
        except UserError as error:
            self._remark.set_text(str(error))
        finally:
            self._drawing = False

    async def _draw(self, key: str) -> None:
        session, moment = self._page.session, self._moments.get(key)
        entry = self._file.entries[self._name] | ({"seed": moment.seed} if moment else {})
        subject = session.subject(self._file, self._name, entry, self._language)
        request = FrameRequest(width=_SIZE[0], height=_SIZE[1], time=moment.time if moment else None)
        about, controls = bool(moment and moment.about), self._section == CONTROLS
        jpeg = await session.stage_worker.ask(Drawer.moment, _STAGE, subject, request, about, controls)
        self._picture.serve(jpeg.__bytes__)
        if moment or controls:
            self._remark.set_text("")
        elif self._searching:
            self._remark.set_text("Looking for the moment at which each sentence appears…")
        else:
            self._remark.set_text("This one appears only after a touch, or at another turn of the piece.")
