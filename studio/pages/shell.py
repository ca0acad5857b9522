"""What every page has: the bar at the top, undoing, saving one change at a time, and noticing changes elsewhere."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import urlencode

from nicegui import ui

from pellucid.common.errors import UserError
from pellucid.studio.files.exhibition import ExhibitionFile, NoPieces
from pellucid.studio.files.history import OpenFile
from pellucid.studio.session import Session
from pellucid.studio.widgets.tags import Element, address, box, button, call_script, heading, link, set_attribute, text

Build = Callable[["Page"], Awaitable[None]]
"""Makes a page's content. It raises `UserError` if there is none to show."""
Result = TypeVar("Result")
File = TypeVar("File", bound=OpenFile)

_TABS = {
    "": "Exhibition",
    "studies": "Studies",
    "style": "Style",
    "languages": "Languages",
    "venue": "Venue",
    "export": "Export",
}
_TICK_SECONDS = 0.5


class Page:
    """One page in one tab. `query` holds what its address says, such as which study it shows."""

    def __init__(self, session: Session, tab: str, build: Build, query: Mapping[str, str]) -> None:
        self.session, self.query, self._build = session, dict(query), build
        self._files: list[OpenFile] = []
        self._tickers: list[Callable[[], Any]] = []
        self._saving, self._building = asyncio.Lock(), asyncio.Lock()
        self._header(tab)
        with box("banner", role="alert") as self._banner:
            text("This was changed in another tab or program. Nothing more is saved here until you reload.")
            button("Reload", self.rebuild)
        self._banner.set_visibility(False)
        self.main = box()
        ui.timer(_TICK_SECONDS, self._tick, immediate=False)

    def watch(self, file: File) -> File:
        """Build the page again whenever this file is changed elsewhere."""
        self._files.append(file)
        return file

    def exhibition(self, *, with_pieces: bool = False) -> ExhibitionFile:
        """Open and watch the exhibition. `with_pieces` refuses one that has none yet."""
        session = self.session
        watched = self.watch(OpenFile(session.history, session.folder.path(session.exhibition_name)))
        try:
            file = session.open_exhibition()
        except UserError as error:
            raise UserError(f"{session.exhibition_name} has a mistake. Mend it in a text editor. {error}") from None
        self._files.remove(watched)
        self.watch(file)
        if with_pieces and not file.entries:
            raise NoPieces
        return file

    def on_tick(self, ticker: Callable[[], Any]) -> None:
        """Call this twice a second, until the page is built again. It may be async."""
        self._tickers.append(ticker)

    async def save(self, change: Callable[[], Result]) -> Result:
        """Make a change after any earlier ones, without holding up other pages. It raises `UserError` if refused."""
        async with self._saving:
            try:
                return await asyncio.to_thread(change)
            finally:
                self._show_history()

    async def act(self, change: Callable[[], object], said: str = "") -> bool:
        """Make a button's change and build the page again, or else say why not. Returns whether it was made."""
        try:
            await self.save(change)
        except UserError as error:
            self.say(str(error), problem=True)
            return False
        await self.rebuild()
        if said:
            self.say(said)
        return True

    def say(self, message: str, *, problem: bool = False) -> None:
        """Show a short message for a few seconds."""
        with self.main:
            ui.notify(
                message, type="negative" if problem else None, timeout=8000 if problem else 3000, position="bottom-left"
            )

    def reveal(self, element: Element) -> None:
        """Scroll to something new, which in a narrow window may be far from its button."""
        call_script(element, "reveal", element.id)

    def open(self, href: str) -> None:
        """Go to another page."""
        with self.main:
            ui.navigate.to(href)

    async def turn_to(self, **query: object) -> None:
        """Show another part of this page, and keep that in its address. None removes an entry."""
        self.query = {name: str(value) for name, value in (self.query | query).items() if value is not None}
        call_script(self.main, "setQuery", f"?{urlencode(self.query)}")
        await self.rebuild()

    def number(self, name: str, count: int, default: int = 0) -> int:
        """An index below `count` from the address."""
        given = self.query.get(name, "")
        return min(
            int(given) if given.isascii() and given.isdecimal() and len(given) < 9 else default, max(count - 1, 0)
        )

    async def rebuild(self) -> None:
        """Build the content from the files as they are now. The old content stays until the new is ready."""
        async with self._saving:  # A field that has just been left may still be saving.
            pass
        async with self._building:
            self._files, self._tickers, earlier = [], [], list(self.main.default_slot.children)
            with self.main, box("content hidden") as content:
                try:
                    await self._build(self)
                except UserError as error:
                    with content.clear(), box("empty"):
                        if isinstance(error, NoPieces):
                            heading("Not yet", str(error))
                            link("Add a piece", address("add"), "button main")
                        else:
                            heading("This cannot be shown", str(error))
            for element in earlier:
                element.delete()
            content.classes(remove="hidden")
            self._banner.set_visibility(False)
            self._show_history()
            if earlier:
                call_script(self.main, "refocus")

    def _header(self, current: str) -> None:
        with box("bar", "header"):
            with box("brand", "a", href=address("")):
                text("Pellucid", "", "span")
                text(self.session.folder.root.name, "folder", "span", title=str(self.session.folder.root))
            with box("", "nav", aria_label="Parts of the studio"):
                for tab, title in _TABS.items():
                    link(title, address(tab), aria_current="page" if tab == current else None)
            with box("buttons"):
                history = self.session.history
                self._undo = button("Undo", lambda: self._step(history.undo, "Undone"), "quiet undo")
                self._redo = button("Redo", lambda: self._step(history.redo, "Redone"), "quiet redo")
                link("Start the show", address("show"), "button main")

    async def _step(self, take: Callable[[], str | None], said: str) -> None:
        try:
            label = await self.save(take)
        except UserError as error:
            self.say(str(error), problem=True)
            return
        if label:
            for dialog in self.main.client.content.default_slot.children:
                if isinstance(dialog, ui.dialog):
                    dialog.close()
            await self.rebuild()
            self.say(f"{said}: {label}")

    def _show_history(self) -> None:
        history = self.session.history
        for element, word, label in ((self._undo, "Undo", history.next_undo), (self._redo, "Redo", history.next_redo)):
            set_attribute(element, "disabled", label is None)
            set_attribute(element, "title", f"{word}: {label}" if label else f"There is nothing to {word.lower()}.")

    async def _tick(self) -> None:
        if self._saving.locked() or self._building.locked() or not self.main.client.has_socket_connection:
            return
        self._show_history()
        tickers = self._tickers
        for ticker in list(tickers):
            if tickers is self._tickers and isinstance(result := ticker(), Awaitable):
                await result
        if any(file.is_stale for file in self._files):
            with suppress(TimeoutError):
                # What the user is typing must not vanish under their hands.
                if await self.main.client.run_javascript("studio.isBusy()"):
                    self._banner.set_visibility(any(file.is_in_conflict for file in self._files))
                elif any(file.is_stale for file in self._files):
                    await self.rebuild()
