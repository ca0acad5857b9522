"""Checks of a computer and an exhibition, each of which says what to put right."""

import math
import re
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from pygame._sdl2 import touch

from pellucid.common.errors import UserError
from pellucid.common.signals import stop_requested
from pellucid.common.text import counted
from pellucid.engine.live.camera_check import check_camera, show_camera_card
from pellucid.engine.live.kiosk.trials import SLOW_SECONDS, try_sketches
from pellucid.engine.live.room_check import check_osc, check_outputs, check_sound
from pellucid.engine.live.screen import NoDisplay, Screen, displays
from pellucid.engine.live.spread import open_screen
from pellucid.engine.live.testcard import show_card
from pellucid.engine.live.tuio import listening
from pellucid.engine.live.windows import touch_points
from pellucid.engine.playing.player import Player
from pellucid.engine.playing.timing import frame_rates
from pellucid.engine.render import Renderer
from pellucid.engine.shapes.scene import Mix
from pellucid.engine.venue.exhibition import ASSUMED_INCHES, REACH_MM, Exhibition, ScreenSettings
from pellucid.engine.venue.findings import Finding
from pellucid.engine.venue.programme import Loader, Programme, ProgrammeLoader
from pellucid.engine.venue.proofreading import proofread

SMOOTH_FPS = 30
_USUAL_SIZE = (1920, 1080)
_ROW_MM = 40


def examine(
    exhibition: Exhibition,
    load: Loader,
    size: tuple[int, int] | None = None,
    check_studies: Callable[[Programme], Iterable[Finding]] = lambda programme: (),
) -> Iterator[Finding]:
    """Check everything in turn. With a `size` in pixels, or no display, frame rates are measured without a window.

    `check_studies` adds what the engine cannot know.
    """
    faults: list[Finding] = []
    verdicts = try_sketches(exhibition, load)
    for name, result, seconds, reason in verdicts.values():
        if result == "left out":
            faults.append(Finding("fix", name, f"{reason} The kiosk would play the other pieces."))
        elif seconds > SLOW_SECONDS:
            yield Finding("note", name, f"It takes {seconds:.0f} s to load, so the kiosk begins with the other pieces.")
    loader = ProgrammeLoader(exhibition, load, lambda name, error: faults.append(Finding("fix", name, str(error))))
    safe = (name for name in loader.entries if name not in verdicts or verdicts[name].result == "passed")
    programme = loader.programme(map(loader.exhibit, safe))
    yield from faults
    if not faults:
        yield Finding("ok", "Files", "Every piece loads.")
    yield from check_studies(programme)
    yield from proofread(programme)
    yield from _tuio(exhibition)
    yield from check_osc(exhibition.osc)
    yield from check_sound(exhibition.sound)
    yield from check_camera(programme)
    yield from _mounting(exhibition.screen)
    settings, screen = exhibition.screen, None
    with ExitStack() as stack:
        try:
            try:
                yield from _displays(exhibition)
                screen = None if size else stack.enter_context(_fullscreen(exhibition))
            except NoDisplay:
                yield Finding("note", "Display", "There is none. Run this again on the exhibition's own desktop.")
            renderer = screen.renderer if screen else stack.enter_context(Renderer())
        except UserError as error:
            yield Finding("fix", "OpenGL", str(error))
            return
        slow = " It draws without a graphics card. If there is one, install its driver." * renderer.in_software
        yield Finding("note" if slow else "ok", "OpenGL", f"{renderer.device}.{slow}")
        if screen and not screen.synchronised:
            yield Finding("note", "Display", "Frames may tear. Turn on vertical sync in the graphics driver.")
        width, height = screen.pixels if screen else size or _USUAL_SIZE
        scaled = (max(round(width * settings.render_scale), 1), max(round(height * settings.render_scale), 1))
        draw = screen.draw if screen else partial(renderer.render, size=scaled)
        for exhibit in programme.exhibits:
            alone = replace(programme, exhibits=(exhibit._replace(stay=None),))
            try:
                yield _frame_rate(alone, draw, (width, height), renderer.in_software)
            except Exception as error:
                yield Finding("fix", exhibit.name, str(error))


def align_touch(exhibition: Exhibition) -> Iterator[Finding]:
    """Show the test card, and say whether the touches on it landed where they should."""
    with (
        listening(exhibition.tuio) as tuio,
        _fullscreen(exhibition) as screen,
        stop_requested() as stop,
    ):
        aligned, text = show_card(screen, tuio, stop)
    yield Finding("ok" if aligned else "fix", "Touch", text)


def align_camera(exhibition: Exhibition) -> Iterator[Finding]:
    """Show the camera's picture with its crop, on the exhibition's screen."""
    if exhibition.camera.source is None:
        raise UserError("--camera-card needs a camera. Give --camera 0, or set source under [camera].")
    with _fullscreen(exhibition) as screen, stop_requested() as stop:
        finding = show_camera_card(screen, exhibition.camera, stop)
    yield finding


def _fullscreen(exhibition: Exhibition) -> Screen:
    return open_screen(exhibition.screen, exhibition.outputs, locked=True)


def _touch(tuio_enabled: bool) -> Iterator[Finding]:
    check = "Check the alignment with --test-card."
    if sys.platform == "darwin":
        # What SDL lists as touch devices there are trackpads.
        advice = "With its maker's driver it works as a mouse, for one finger. For more, use a driver that sends TUIO."
        if not tuio_enabled:
            yield Finding("note", "Touch", f"macOS gives programs no fingers from a touch screen. {advice} {check}")
    elif sys.platform == "win32":
        # SDL learns of a touch screen there only at the first touch.
        if points := touch_points():
            yield Finding("ok", "Touch", f"Windows has a touch screen for {counted(points, 'finger')}. {check}")
        elif not tuio_enabled:
            advice = (
                "Check its USB cable and Device Manager. One that works as a mouse is not counted: try --test-card."
            )
            yield Finding("note", "Touch", f"Windows knows of no touch screen. {advice}")
    elif count := touch.get_num_devices():
        yield Finding("ok", "Touch", f"Touch devices: {count}. {check}")
    elif not tuio_enabled:
        advice = "Some show up only once touched, or as a mouse. Check its USB cable, and try --test-card."
        yield Finding("note", "Touch", f"No touch screen was found. {advice}")


def _displays(exhibition: Exhibition) -> Iterator[Finding]:
    sizes, wanted = displays(), exhibition.screen.display
    listed = "; ".join(f"{number} is {width}x{height}" for number, (width, height) in enumerate(sizes))
    if wanted < len(sizes) or exhibition.outputs:
        yield Finding("ok", "Display", f"{listed}.")
    else:
        yield Finding("fix", "Display", f"There is no display {wanted}: {listed}. Connect it, or change [screen].")
    yield from check_outputs(exhibition, sizes) if exhibition.outputs else ()
    yield from _touch(exhibition.tuio.enabled)
    if xset := shutil.which("xset"):
        settings = subprocess.run([xset, "q"], capture_output=True, text=True, check=False).stdout
        if re.search(r"timeout:\s+[1-9]|DPMS is Enabled", settings):
            yield Finding("note", "Display", "The desktop blanks the screen. Turn that off: xset s off -dpms")


def _tuio(exhibition: Exhibition) -> Iterator[Finding]:
    settings = exhibition.tuio
    try:
        with listening(settings) as receiver:
            if receiver and settings.address.is_loopback:
                yield Finding("ok", "TUIO", f"Port {settings.port} is free, for a tracker on this computer.")
            elif receiver:
                yield Finding("note", "TUIO", f"Anyone who can reach port {settings.port} can touch the screen.")
    except UserError as error:
        yield Finding("fix", "TUIO", str(error))


def _mounting(settings: ScreenSettings) -> Iterator[Finding]:
    if settings.diagonal_inches is None:
        advice = "Set diagonal_inches under [screen], so that the controls are at least 20 mm wide."
        yield Finding("note", "Screen", f"Its size is taken to be {ASSUMED_INCHES:g} inches at 16:9. {advice}")
    highest = REACH_MM[1] - _ROW_MM
    if settings.bottom_edge_mm is not None and settings.bottom_edge_mm > highest:
        advice = f"Hang it with its bottom edge at {highest:.0f} mm or lower."
        yield Finding("fix", "Screen", f"Children and wheelchair users cannot reach the controls. {advice}")


def _frame_rate(alone: Programme, draw: Callable[[Mix], object], size: tuple[int, int], thrifty: bool) -> Finding:
    name, exhibition = alone.exhibits[0].name, alone.exhibition
    player = Player(alone, size[0] / size[1], live=True, thrifty=thrifty)
    rates = frame_rates(player, draw)
    usual, scale = statistics.median(rates), exhibition.screen.render_scale
    text = f"{usual:.0f} frames a second at {size[0]}x{size[1]}, and {min(rates):.0f} at its slowest."
    if usual >= SMOOTH_FPS * 0.95:
        return Finding("ok", name, text)
    smaller = max(math.floor(20 * scale * math.sqrt(usual / SMOOTH_FPS)) / 20, 0.25)
    advice = f"Try render_scale = {smaller:g} under [screen], or use" if smaller < scale else "Use"
    return Finding("note", name, f"{text} {advice} a faster graphics card.")
