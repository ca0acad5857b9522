"""The calibration screen's mouse, fingers and keys."""

from collections.abc import Callable, Hashable
from pathlib import Path

import pygame

from pellucid.common.errors import UserError
from pellucid.engine.live.calibration.editor import Editor
from pellucid.engine.live.calibration.pattern import pattern
from pellucid.engine.live.calibration.saving import outputs_of, save_outputs
from pellucid.engine.live.devices import contact_of
from pellucid.engine.live.screen import turned
from pellucid.engine.live.spread import SpreadScreen
from pellucid.engine.live.tuio import Contact
from pellucid.engine.venue.exhibition import read_exhibition

_ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
_FAR, _FINE = 10, 0.25
"""Pixels."""
_REPEAT_MILLISECONDS = (400, 40)
_UNSAVED = "Not saved. S saves, and Escape again ends without saving."


class Calibration:
    """Lets a technician change a screen's outputs, and saves them in `file`. `report` is told of each save."""

    def __init__(self, screen: SpreadScreen, file: Path, report: Callable[[str], None]) -> None:
        self._screen, self._file, self._report = screen, file, report
        self.editor, self._saved = Editor(screen.outputs), screen.outputs
        self._blended, self._message, self._ends = False, "", False
        self._held: tuple[Hashable, float, float] | None = None
        """The finger that drags, and the way from it to its corner."""

    @property
    def unsaved(self) -> bool:
        """Whether the file lacks a change."""
        return self.editor.outputs != self._saved

    def step(self) -> bool:
        """Answer the events, draw one frame, and say whether to go on."""
        screen, editor = self._screen, self.editor
        for event in pygame.event.get():
            window = getattr(event, "window", None)
            if contact := contact_of(event, screen.size_of(window)):
                self._touch(contact, window)
            elif event.type == pygame.KEYDOWN:
                self._press(event.key, event.mod)
            elif event.type == pygame.WINDOWCLOSE:
                self._press(pygame.K_ESCAPE, 0)
        # Without the blend, each projector's lines can be seen right up to its edge.
        unblended = tuple(one.model_copy(update={"blend": (0.0,) * 4}) for one in editor.outputs)
        screen.outputs = editor.outputs if self._blended else unblended
        screen.draw([(pattern(screen.layout, (editor.output, editor.corner), self._blended, self._message), 1.0)])
        screen.pace()
        return not self._ends

    def _touch(self, contact: Contact, window: pygame.Window | None) -> None:
        across, down = turned(contact.x, contact.y, self._screen.settings.touch_quarter_turns)
        display = self._screen.display_in(window)
        if contact.phase == "down" and display:
            self.editor.select_nearest((warp.output for warp in display.warps), across, down)
            self.editor.begin_step()
            x, y = self.editor.position
            self._held, self._message = (contact.finger, x - across, y - down), ""
        elif self._held and self._held[0] == contact.finger:
            self.editor.move_to(across + self._held[1], down + self._held[2])
            self._held = None if contact.phase == "up" else self._held

    def _press(self, key: int, modifiers: int) -> None:
        editor, warned, shift = self.editor, self._message == _UNSAVED, modifiers & pygame.KMOD_SHIFT
        self._message = ""
        editor.begin_step()
        if key in _ARROWS:
            self._nudge(*_ARROWS[key], _FAR if shift else _FINE if modifiers & pygame.KMOD_CTRL else 1)
        elif key == pygame.K_TAB:
            editor.select_next(-1 if shift else 1)
        elif 0 <= key - pygame.K_1 < len(editor.outputs):
            editor.output = key - pygame.K_1
        elif key in (pygame.K_g, pygame.K_h):
            editor.step_gamma(1 if key == pygame.K_h else -1)
        elif key == pygame.K_b:
            self._blended = not self._blended
        elif key == pygame.K_r:
            editor.reset()
        elif key == pygame.K_z:
            editor.undo()
        elif key == pygame.K_s:
            self._save()
        elif key in (pygame.K_ESCAPE, pygame.K_q):
            self._ends = warned or not self.unsaved
            self._message = "" if self._ends else _UNSAVED

    def _nudge(self, right: int, down: int, pixels: float) -> None:
        displays, (x, y) = self._screen.layout.displays, self.editor.position
        size = next(one.size for one in displays if any(warp.output == self.editor.output for warp in one.warps))
        width, height = size[:: -1 if self._screen.settings.rotation % 180 else 1]
        self.editor.move_to(x + right * pixels / width, y + down * pixels / height)

    def _save(self) -> None:
        try:
            save_outputs(self._file, self.editor.outputs, self._saved)
        except UserError as error:
            self._message = str(error)
        else:
            self._saved, self._message = self.editor.outputs, f"Saved {self._file.name}"
        self._report(self._message)


def calibrate(
    file: Path, size: tuple[int, int] | None, report: Callable[[str], None], stop: Callable[[], bool]
) -> None:
    """Calibrate an exhibition's outputs on their displays, or in windows of `size`, until the technician ends it."""
    exhibition = read_exhibition(file)
    settings, outputs = exhibition.screen.model_copy(update={"render_scale": 1.0}), outputs_of(exhibition)
    with SpreadScreen("Pellucid", size, fullscreen=not size, settings=settings, outputs=outputs) as screen:
        screen.report_to(lambda level, text: report(text))
        pygame.key.set_repeat(*_REPEAT_MILLISECONDS)
        calibration = Calibration(screen, file, report)
        while not stop() and calibration.step():
            pass
    if calibration.unsaved:
        report("The last changes were not saved.")
