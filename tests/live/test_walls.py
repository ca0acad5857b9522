"""Outputs in real windows, photographed from outside; displays that come and go; and calibration."""

import ctypes
import struct
import subprocess
import tomllib

import numpy as np
import pytest
from PIL import ImageGrab
from projectors import on_display, projected
from running import PELLUCID, until
from stage import key

from pellucid.engine import Scene
from pellucid.engine.live import sdl
from pellucid.engine.live.calibration.saving import outputs_of, save_outputs
from pellucid.engine.live.calibration.window import Calibration
from pellucid.engine.live.devices import InputDevices, pygame
from pellucid.engine.live.displays import DisplayNumbers
from pellucid.engine.live.spread import SpreadScreen
from pellucid.engine.venue.exhibition import read_exhibition

SKETCH = """
from pellucid.engine import Ellipses, Scene, Sketch, Text
scene = Scene(Ellipses(rx=0.7, blur=0.2, color="#ff8040"), Text("Across the seam", size=0.4), background="#0b1a2a")
sketch = Sketch(lambda *_: scene, duration=60)
"""
WALL = """controls = false
[[pieces]]
piece = "art.py"

# The left wall.
[[outputs]]
region = [0, 0, 0.6, 1]  # A fifth overlaps.

[[outputs]]
region = [0.4, 0, 1, 1]
corners = [[0, 0], [1, 0], [1, 1], [0, 1]]  # By the door.
"""


@pytest.fixture
def wall(tmp_path):
    (tmp_path / "art.py").write_text(SKETCH)
    (tmp_path / "wall.toml").write_text(WALL)
    return tmp_path / "wall.toml"


@pytest.fixture
def spread(offscreen, wall):
    exhibition = read_exhibition(wall)
    with SpreadScreen("test", (200, 100), settings=exhibition.screen, outputs=exhibition.outputs) as screen:
        yield screen


def click(window, *positions):
    kinds = (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
    for kind, position in zip(kinds, positions, strict=True):
        pygame.event.post(pygame.Event(kind, pos=position, button=1, window=window))


def test_real_windows_add_up_to_the_single_picture_also_after_one_was_put_away(desktop, wall, renderer):
    def windows():
        def xdotool(*words):
            return subprocess.run(["xdotool", *words], env=desktop, capture_output=True, text=True).stdout.split()

        assert show.poll() is None
        named = {tuple(xdotool("getwindowname", window)): window for window in xdotool("search", "--class", ".")}
        found = [named.get(("Pellucid:", "display", number)) for number in "01"]
        return all(found) and found

    def difference():
        photograph = np.asarray(ImageGrab.grab(xdisplay=desktop["DISPLAY"]))
        ground = abs(photograph.astype(int) - (11, 26, 42)).max(axis=2) <= 1
        rows, columns = np.nonzero(ground)
        if len(rows) < 5000:
            return np.inf
        top, left, right = rows.min(), columns.min(), columns.max() + 1
        pictures = [photograph[top : top + 120, x : x + 180] for x in (left, right - 180)]
        return abs(projected(read_exhibition(wall).outputs, pictures, (300, 120)) - single).max()

    exec(SKETCH, sketch := {})
    single = renderer.render(sketch["scene"], (300, 120))
    with subprocess.Popen([*PELLUCID, "show", wall, "--size", "160x100"], env=desktop) as show:
        try:
            for window, x in zip(until(windows, 60), ("10", "260"), strict=True):
                subprocess.run(
                    ["xdotool", "windowmove", window, x, "60", "windowsize", window, "180", "120"],
                    env=desktop,
                    check=True,
                )
            until(lambda: difference() <= 2, 60)
            for command, whole in (("windowminimize", False), ("windowactivate", True)):
                subprocess.run(["xdotool", command, window], env=desktop, check=True)
                until(lambda whole=whole: (difference() <= 2) == whole, 60)
        finally:
            show.terminate()
    assert show.returncode == 0


def test_a_click_or_a_finger_in_a_pinned_window_lands_where_it_looks(spread):
    corners = ((0.1, 0.2), (0.9, 0.05), (0.95, 0.9), (0.05, 0.8))
    spread.outputs = (spread.outputs[0], pinned := spread.outputs[1].model_copy(update={"corners": corners}))
    position = np.multiply(on_display(pinned, 0.75, 0.25), (200, 100))
    click(spread._panes[1].window, position, position)
    # SDL's own event, since pygame must find the window in it.
    finger = (pygame.FINGERDOWN, 0, 1, 1, *on_display(pinned, 0.75, 0.25), 0, 0, 1, spread._panes[1].window.id)
    presses = InputDevices(spread).poll(0)[:1]
    sdl.library().SDL_PushEvent(ctypes.create_string_buffer(struct.pack("IIqq5fI8x", *finger)))
    presses += InputDevices(spread).poll(0)[:1]
    assert len(presses) == 2
    for press in presses:
        assert (press.x, press.y) == pytest.approx((0.5 * spread.aspect, 0.5), abs=0.01)


def test_displays_keep_their_numbers_when_one_goes_and_returns():
    a, b, c = (sdl.Display(b"Projector", (x, 0)) for x in (0, 1920, 3840))
    numbers = DisplayNumbers()
    assert [numbers.of(listed) for listed in ([a, b, c], [b, c], [b, c, a])] == [[0, 1, 2], [1, 2], [1, 2, 0]]
    a, b = sdl.Display(b"Left", (0, 0)), sdl.Display(b"Right", (1920, 0))
    moved, numbers = b._replace(position=(0, 0)), DisplayNumbers()
    assert [numbers.of(listed) for listed in ([a, b], [moved], [b, a, c])] == [[0, 1], [1], [1, 0, 2]]


def test_an_output_that_vanishes_stops_no_other_and_comes_back(offscreen, wall, monkeypatch):
    both = [sdl.Display(b"Left", (0, 0)), sdl.Display(b"Right", (1024, 0))]
    listed, places, drawn, said = list(both), {}, [], []
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [(64, 64)] * 2)
    monkeypatch.setattr(sdl, "displays", lambda: listed)
    monkeypatch.setattr(sdl, "is_fullscreen", lambda window: True)
    monkeypatch.setattr(sdl, "window_display", lambda window: listed.index(places.get(window.id, listed[0])))
    monkeypatch.setattr("pellucid.engine.live.spread._CHECK_SECONDS", 0)
    monkeypatch.setattr("pellucid.engine.live.spread.fill", lambda window, to: places.update({window.id: listed[to]}))
    monkeypatch.setattr("pellucid.engine.render.renderer.warp_to_screen", lambda *given: drawn.append(given[-1].number))

    def frame():
        for _ in range(3):
            drawn.clear()
            screen.draw([(Scene(), 1.0)])
        return drawn, screen.state, screen.pixels

    exhibition = read_exhibition(wall)
    with SpreadScreen("test", locked=True, settings=exhibition.screen, outputs=exhibition.outputs) as screen:
        assert frame()[:2] == ([0, 1], "ok")
        size = screen.pixels
        screen.report_to(lambda level, text: said.append(text))
        listed.remove(both[0])
        assert frame() == ([1], "display 0 is missing", size)
        listed.append(both[0])
        assert frame() == ([0, 1], "ok", size) and len(said) == 2


def test_corners_are_dragged_nudged_and_saved_among_the_comments(spread, wall):
    wall.write_bytes(b"\xef\xbb\xbf" + WALL.replace("\n", "\r\n").encode())
    calibration = Calibration(spread, wall, lambda text: None)
    click(spread._panes[1].window, (180, 90), (160, 80))
    for name, held in (
        ("left", 0),
        ("up", pygame.KMOD_LSHIFT),
        ("down", 0),
        ("z", 0),
        ("1", 0),
        ("h", 0),
        ("escape", 0),
    ):
        key(name, held)
    click(spread._panes[0].window, (0, 0), (200, 100))  # It would fold the picture.
    assert calibration.step() and calibration.unsaved
    key("s")
    key("escape")
    assert not calibration.step()
    text = wall.read_bytes().decode()
    first, second = tomllib.loads(text)["outputs"]
    assert second["corners"] == [[0, 0], [1, 0], [0.895, 0.8], [0, 1]] and first.keys() == {"region", "gamma"}
    assert all(f"{comment}\r\n" in text for comment in ("# The left wall.", "# A fifth overlaps.", "# By the door."))


def test_an_exhibition_without_outputs_gains_one_for_its_screen(tmp_path):
    (file := tmp_path / "one.toml").write_text("[screen]\ndisplay = 1  # The projector.")
    pinned = outputs_of(read_exhibition(file))[0].model_copy(update={"corners": ((0.1, 0), (1, 0), (1, 1), (0, 1))})
    save_outputs(file, [pinned], outputs_of(read_exhibition(file)))
    assert read_exhibition(file).outputs == (pinned,) and "# The projector." in file.read_text()


def test_saving_keeps_a_gamma_and_corners_that_were_typed_meanwhile(wall):
    first, second = earlier = read_exhibition(wall).outputs
    wall.write_text(
        WALL.replace("[[0, 0], [1, 0]", "[[0.2, 0], [1, 0]").replace("# A fifth overlaps.", "\ngamma = 2.4")
    )
    save_outputs(wall, [first.model_copy(update={"corners": ((0.1, 0), (1, 0), (1, 1), (0, 1))}), second], earlier)
    first, second = read_exhibition(wall).outputs
    assert (first.corners[0], first.gamma, second.corners[0]) == ((0.1, 0), 2.4, (0.2, 0))
