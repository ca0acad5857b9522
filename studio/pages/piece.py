"""One piece: its preview, beside controls made from its parameters. It need not be in the exhibition."""

import asyncio
import secrets
from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import ui

from pellucid.common.errors import UserError
from pellucid.engine.piece import DEFAULT_SEED
from pellucid.engine.venue.exhibition import Entry
from pellucid.studio.controls import Control, controls_of
from pellucid.studio.files.history import OpenFile
from pellucid.studio.files.references import is_sketch
from pellucid.studio.pages.add_piece import PICTURE_SUFFIXES, add, new_entry
from pellucid.studio.pages.shell import Page
from pellucid.studio.pages.titles import entry_title
from pellucid.studio.preview.messages import PieceFacts, Subject
from pellucid.studio.session import NotChosen
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.stage import Stage
from pellucid.studio.widgets.tags import address, box, button, heading, text

_PLACED_BY_HAND = ("piece", "name", "set", "seed", "study")
_RANDOM_SEEDS = 10_000
_EXPORT_SCALE = 1.5


async def build(page: Page) -> None:
    """The piece that the address names."""
    view = _PiecePage(page)
    try:
        view.build()
    except NotChosen as refusal:
        _ask_first(page, refusal.sketch)


def _ask_first(page: Page, sketch: str) -> None:
    with box("empty"):
        lead = "A sketch is a program, and can do all that you can on this computer. Run it only if you trust it."
        heading(f"Run {sketch}?", lead)
        button("Run this sketch", partial(page.act, partial(page.session.choose_sketch, sketch)), "main")


class _PiecePage:
    def __init__(self, page: Page) -> None:
        self._page, self._file = page, page.exhibition()
        self._saved = "piece" not in page.query
        self._name = page.query.get("name", "") if self._saved else "new"
        if self._saved and self._name not in self._file.entries:
            raise UserError("That piece is not in the exhibition now.")
        self._entry = self._file.entries[self._name] if self._saved else new_entry(page.query["piece"])
        self._changing = asyncio.Lock()

    def build(self) -> None:
        subject = self._subject(self._entry)
        with box("workbench"):
            with box("viewer"):
                upright = self._file.settings.screen.rotation in (90, 270)
                self._stage = Stage(self._page.session.stage_worker, subject, upright=upright)
            with box("panel stack"):
                self._title = text(entry_title(self._entry), tag="h1", dir="auto")
                with box("buttons"):
                    if self._saved:
                        button("Export this moment", self._export)
                    else:
                        button(
                            "Add to the exhibition",
                            lambda: add(self._page, self._file, self._entry["piece"], self._entry),
                            "main",
                        )
                with box("stack") as self._form:
                    text("Reading its settings…", "help")
        ui.timer(0, self._fill, once=True)
        if is_sketch(self._entry["piece"]):
            self._sketch = OpenFile(self._page.session.history, self._page.session.folder.path(self._entry["piece"]))
            self._page.on_tick(self._follow_sketch)

    async def _follow_sketch(self) -> None:
        """An artist saves the sketch in their editor, and sees it here at the same moment."""
        if self._sketch.is_stale:
            self._sketch = OpenFile(self._page.session.history, self._sketch.path)
            self._stage.show(self._subject(self._entry))
            await self._fill()

    async def _fill(self) -> None:
        try:
            facts, problem = await self._stage.facts(self._subject(self._entry)), ""
        except UserError as error:
            facts, problem = PieceFacts([], 0, {}, None), str(error)
        if self._form.is_deleted:
            return
        controls = {control.name: control for control in controls_of(Entry)}
        settings = self._entry.get("set", {})
        with self._form.clear():
            if problem:
                text(problem, "problem")
            self._seed(controls["seed"])
            if "study" in self._entry or (facts.study_kind and not self._entry["piece"].lower().endswith(".study")):
                self._field(controls["study"], suffixes=[".study"], placeholder="Its own")
            text("Words and time", tag="h2")
            for control in (control for name, control in controls.items() if name not in _PLACED_BY_HAND):
                usual = f"{facts.seconds:.0f}" if control.name == "duration" else facts.sentences.get(control.name, "")
                # A wall text is more often reworded than written anew.
                self._field(control, usual if control.kind == "prose" else None, placeholder=usual)
            # One that the piece does not know must still have a field, in which it can be cleared.
            unknown = [Control(name) for name in settings if all(name != one.name for one in facts.controls)]
            is_picture = self._entry["piece"].lower().endswith(PICTURE_SUFFIXES)  # Its file is the piece itself.
            declared = [control for control in facts.controls if not (is_picture and control.name == "file")]
            if parameters := [*declared, *unknown]:
                text("Look and behaviour", tag="h2")
            for control in parameters:
                place = ("set", control.name)
                commit, try_out = partial(self._change, place, control), partial(self._try_out, place)
                Field(control, settings.get(control.name), commit, folder=self._page.session.folder, try_out=try_out)

    def _field(self, control: Control, usual: str | None = None, **options: Any) -> Field:
        commit = partial(self._change, (control.name,), control)
        return Field(control, self._entry.get(control.name, usual), commit, folder=self._page.session.folder, **options)

    def _seed(self, control: Control) -> None:
        with box("seed"):
            field = self._field(replace(control, help=""))

            async def step(by: int) -> None:
                await field.enter(max(int(self._entry.get("seed", DEFAULT_SEED)) + by, 0))

            button("←", partial(step, -1), aria_label="Previous seed", title="Previous seed")
            button("→", partial(step, 1), aria_label="Next seed", title="Next seed")
            button("Any", lambda: field.enter(secrets.randbelow(_RANDOM_SEEDS)), aria_label="Any seed")

    def _subject(self, entry: dict[str, Any]) -> Subject:
        return self._page.session.subject(self._file, self._name, entry)

    def _with(self, place: tuple[str, ...], value: Any) -> dict[str, Any]:
        if len(place) == 2:
            value = {
                name: one for name, one in {**self._entry.get("set", {}), place[1]: value}.items() if one is not None
            }
        entry = {**self._entry, place[0]: None if value == {} else value}
        return {name: one for name, one in entry.items() if one is not None}

    def _try_out(self, place: tuple[str, ...], value: Any) -> None:
        self._stage.show(self._subject(self._with(place, value)))

    async def _change(self, place: tuple[str, ...], control: Control, value: Any) -> None:
        """The piece itself judges the value, since only it knows its classes, say. Then it is shown and saved."""
        async with self._changing:
            entry = self._with(place, value)
            try:
                subject = self._subject(entry)
                try:
                    await self._stage.facts(subject)
                except UserError:
                    if value is not None:  # Clearing a field may be one of several steps in mending a piece.
                        raise
                self._stage.show(subject)
                if self._saved:
                    index = list(self._file.entries).index(self._name)
                    label = f"Change {control.label.lower()} of {entry_title(self._entry)}"
                    await self._page.save(partial(self._file.set, label, ("pieces", index, *place), value))
            except UserError:
                self._stage.show(self._subject(self._entry))
                raise
            self._entry = entry
            self._title.set_text(entry_title(entry))

    def _export(self) -> None:
        width, height = (round(side * _EXPORT_SCALE / 2) * 2 for side in self._stage.size)
        time = None if self._stage.time is None else round(self._stage.time, 2)
        self._page.open(address("export", name=self._name, time=time, size=f"{width}x{height}"))
