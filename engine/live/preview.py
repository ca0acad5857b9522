"""The artist's window: it can be closed, saves views, and follows a sketch as it is edited."""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path

from pellucid.common.errors import UserError
from pellucid.engine.camera.sources import is_private
from pellucid.engine.clocks import PlayerTime
from pellucid.engine.frame import Frame
from pellucid.engine.live.devices import CLOSE
from pellucid.engine.live.loop import Loop
from pellucid.engine.live.spread import SpreadScreen, open_screen
from pellucid.engine.live.tuio import listening
from pellucid.engine.live.watch import Watcher
from pellucid.engine.motion import ease
from pellucid.engine.playing.controls.lettering import ink_on, sides_of
from pellucid.engine.playing.recording import Recording
from pellucid.engine.shapes.batch import Side
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.text import SANS, Text
from pellucid.engine.venue.programme import Programme

SaveView = Callable[[Programme, Recording, PlayerTime, tuple[int, int]], Path]
"""Writes the picture of a recording at a time and a size."""
_NOTICE_SECONDS = 4.0
_LONGEST_NOTICE = 400
_CHECK_SECONDS = 0.2
_PORTRAIT = (360, 640)
_WITHOUT_CAMERA = ", without the camera's picture. To keep one, use 'pellucid still' with --camera."


class Preview:
    """A loop that records, takes the artist's keys, and shows notices both over the picture and to `report`."""

    def __init__(
        self, loop: Loop, programme: Programme, save: SaveView, report: Callable[[str], None], watcher: Watcher | None
    ) -> None:
        self._loop, self._save, self._report, self._watcher = loop, save, report, watcher
        self._notice, self._notice_ends = "", -math.inf
        self._checked = loop.time
        loop.report = self._tell_of_equipment
        if isinstance(loop.screen, SpreadScreen):
            loop.screen.report_to(loop.report)
        self._play(programme, None)

    @property
    def recorded(self) -> Recording:
        """The events since the window opened."""
        return self._loop.player.recorded

    def step(self) -> bool:
        """Draw one frame, and say whether to go on."""
        loop = self._loop
        if self._watcher and loop.time >= self._checked + _CHECK_SECONDS:
            self._checked = loop.time
            if self._watcher.changed():
                self._reload(self._watcher)
        keys = set(loop.advance(self._with_notice))
        loop.screen.pace()
        if keys & {"f", "f11"}:
            loop.screen.toggle_fullscreen()
        if keys & {"s", "ctrl+s"}:
            self._save_view()
        return not keys & {"escape", "q", CLOSE}

    def show_error(self, _: str, error: Exception) -> None:
        """The error stays in the picture until the next reload."""
        self._notify(str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}", math.inf)

    def _tell_of_equipment(self, level: int, text: str) -> None:
        if level > logging.INFO:
            self._notify(text, 2 * _NOTICE_SECONDS)
        else:
            self._report(text)

    def _play(self, programme: Programme, recording: Recording | None) -> None:
        on_failure = self.show_error if self._watcher else None
        on_rejected = partial(self._notify, seconds=_NOTICE_SECONDS)
        self._loop.play(programme, records=True, recording=recording, on_failure=on_failure, on_rejected=on_rejected)

    def _reload(self, watcher: Watcher) -> None:
        try:
            programme = watcher.load()
        except Exception as error:
            self.show_error("", error)
        else:
            self._notify("Reloaded", 1.0)
            # The recording is replayed, so that the new version is seen at the same moment and from the same angle.
            self._play(programme, self.recorded)

    def _save_view(self) -> None:
        loop, recording = self._loop, self.recorded
        try:
            if recording.duration < loop.time:
                raise UserError("This window has been open too long for its view to be remade. Start it again.")
            source = loop.camera.settings.source if loop.camera else None
            private = source is not None and is_private(source)
            path = self._save(loop.player.programme, recording, loop.time, loop.screen.pixels)
            self._notify(f"Wrote {path}{_WITHOUT_CAMERA if private else ''}", _NOTICE_SECONDS)
        except UserError as error:
            self._notify(str(error), _NOTICE_SECONDS)

    def _notify(self, message: str, seconds: float) -> None:
        if message != self._notice or self._notice_ends < math.inf:
            self._report(message)
        self._notice, self._notice_ends = message, self._loop.time + seconds

    def _with_notice(self, mix: Mix) -> Mix:
        shown = ease(min(self._notice_ends - self._loop.time, 1), 0, 0.5)
        if shown == 0:
            return mix
        message, aspect = self._notice[:_LONGEST_NOTICE], self._loop.player.aspect
        return [
            (
                scene.overlaid([_notice(message, aspect, *side).faded(shown) for side in sides_of(scene.background)]),
                share,
            )
            for scene, share in mix
        ]


@contextmanager
def preview(
    source: Programme | Watcher,
    save: SaveView,
    report: Callable[[str], None],
    size: tuple[int, int] | None = None,
    fullscreen: bool = False,
    display: int = 0,
) -> Iterator[Preview]:
    """A preview: it ignores an exhibition's hours, display and rotations, unless its outputs fill their displays."""
    watcher, broken = source if isinstance(source, Watcher) else None, None
    try:
        programme = source.load() if isinstance(source, Watcher) else source
    except UserError as error:
        if not (watcher and watcher.file.is_file()):
            raise
        programme, broken = Programme.of([]), error
    settings, outputs = programme.exhibition.screen, programme.exhibition.outputs
    if not (outputs and fullscreen):
        settings = settings.model_copy(update={"display": display, "rotation": 0, "touch_rotation": 0})
    if outputs and not fullscreen and programme.exhibition.screen.rotation % 180:
        size = size or _PORTRAIT
    with (
        listening(programme.exhibition.tuio) as tuio,
        open_screen(settings, outputs, size, fullscreen=fullscreen) as screen,
        Loop(screen, tuio) as loop,
    ):
        window = Preview(loop, programme, save, report, watcher)
        if broken:
            window.show_error("", broken)
        yield window


@lru_cache(maxsize=8)
def _notice(message: str, aspect: float, side: Side | None, background: tuple[float, ...]) -> Text:
    frame = Frame(aspect=aspect)
    return Text(
        message,
        0.06 - frame.half_width,
        frame.half_height - 0.05,
        size=0.045,
        font=SANS,
        align="left",
        anchor="top",
        wrap=2 * frame.half_width - 0.12,
        color=ink_on(background, quiet=False),
        side=side,
        space="screen",
    )
