"""Small pictures of pieces, drawn one after another in the background."""

from collections import OrderedDict
from collections.abc import Callable

from nicegui import ui

from pellucid.common.errors import UserError
from pellucid.studio.preview.drawing import Drawer
from pellucid.studio.preview.messages import FrameRequest, Subject
from pellucid.studio.preview.worker import Worker
from pellucid.studio.widgets.content import Served, image
from pellucid.studio.widgets.tags import Element, box, text

_REQUEST = FrameRequest(width=768, height=432)
_MOST_KEPT = 256
_DRAWN: OrderedDict[str, bytes] = OrderedDict()


class Posters:
    """The posters of one page. Each is drawn once for as long as its piece and files stay the same."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._waiting: list[tuple[Element, Served, Subject]] = []
        ui.timer(0, self._draw_all, once=True)

    def add(self, href: str, description: str, subject: Callable[[], Subject]) -> None:
        """A link with a piece's picture, or with the reason why it has none."""
        with box("poster", "a", href=href, aria_label=description) as frame:
            try:
                wanted = subject()
            except UserError as error:
                text(str(error), "hint")
                return
            if jpeg := _DRAWN.get(repr(wanted)):
                image(lambda: jpeg)
            else:
                self._waiting.append((frame, image(None), wanted))

    async def _draw_all(self) -> None:
        for frame, picture, subject in self._waiting:
            if frame.is_deleted or not frame.client.has_socket_connection:
                return
            try:
                jpeg = _DRAWN.get(repr(subject)) or (await self._worker.ask(Drawer.frame, 0, subject, _REQUEST)).jpeg
            except UserError as error:
                if not frame.is_deleted:
                    with frame.clear():
                        text(str(error), "hint")
                continue
            _DRAWN[repr(subject)] = jpeg
            while len(_DRAWN) > _MOST_KEPT:
                _DRAWN.popitem(last=False)
            picture.serve(jpeg.__bytes__)
