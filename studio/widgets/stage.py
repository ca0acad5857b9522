"""The preview of a piece, with its timeline. stage.js asks for each frame, and passes on what is touched."""

from itertools import count
from weakref import WeakValueDictionary

from nicegui import ui

from pellucid.studio.preview.drawing import Drawer
from pellucid.studio.preview.messages import FrameRequest, Picture, PieceFacts, Subject
from pellucid.studio.preview.worker import Worker

_NUMBERS = count(1)


class Stage(ui.element, component="stage.js"):
    """Shows a subject, as a worker draws it. `upright` begins with a screen that stands on its side."""

    def __init__(self, worker: Worker, subject: Subject, *, upright: bool = False) -> None:
        super().__init__()
        self._worker, self._subject, self._number = worker, subject, next(_NUMBERS)
        self.props.update({"address": f"./stage/{self._number}", "upright": upright})
        self.time: float | None = None
        """The moment that is shown, in seconds, or None for the best."""
        self.size = (1280, 720)
        STAGES[self._number] = self

    def show(self, subject: Subject) -> None:
        """Show another piece, or the same with other settings, at the same moment."""
        self._subject = subject
        self.run_method("refresh")

    async def facts(self, subject: Subject) -> PieceFacts:
        """Load a piece, ready to be shown. Raises `UserError` if its settings are not valid."""
        return await self._worker.ask(Drawer.facts, self._number, subject)

    async def draw(self, request: FrameRequest) -> Picture:
        """One frame."""
        self.time, self.size = request.time, (request.width, request.height)
        return await self._worker.ask(Drawer.frame, self._number, self._subject, request)


STAGES: WeakValueDictionary[int, Stage] = WeakValueDictionary()
