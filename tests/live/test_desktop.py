"""Real windows on a real X server, worked by xdotool and photographed from outside."""

import json
import subprocess

import numpy as np
import pytest
from exhibits import SWITCH
from PIL import Image, ImageGrab
from running import PELLUCID, kiosk, until

DISC = """
from pellucid.engine import Ellipses, Scene, Sketch
sketch = Sketch(lambda *_: Scene(Ellipses(rx=0.8, color="#ff0000"), background="#00ff00"), duration=60)
"""
BLUE, WHITE = (0, 0, 255), (255, 255, 255)


def run(desktop, *command):
    return subprocess.run(
        [*map(str, command)], env=desktop, check=True, capture_output=True, text=True, timeout=60
    ).stdout


def photograph(desktop):
    return np.asarray(ImageGrab.grab(xdisplay=desktop["DISPLAY"]))


def shows(desktop, color):
    return until(lambda: tuple(photograph(desktop)[100, 240]) == color)


def test_the_kiosk_fills_the_screen_takes_clicks_and_ends_only_for_staff(desktop, tmp_path):
    (tmp_path / "switch.py").write_text(SWITCH)
    with kiosk(tmp_path, '[[pieces]]\npiece = "switch.py"', desktop) as running:
        running.reaches()
        until(lambda: (photograph(desktop)[:240] == BLUE).all())
        run(desktop, "xdotool", "key", "Escape", "q", "f", "alt+F4", "ctrl+q", "alt+Tab", "super+d")
        run(desktop, "xdotool", "mousemove", 200, 100, "click", 1)
        until(lambda: (photograph(desktop)[:60] == WHITE).all())
        run(desktop, "xdotool", "key", "ctrl+alt+q")
        assert running.process.wait(20) == 0
    assert running.status["restarts"] == 0 and "from the keyboard" in running.log


def test_the_kiosk_follows_a_resized_display_and_comes_back_when_put_away(desktop, tmp_path):
    def round_disc(width, height):
        picture = photograph(desktop)[:height, :width]
        red = picture[..., 0] > 186
        sides = red.any(axis=0).sum(), red.any(axis=1).sum()
        corners_green = (picture[[0, -1], [0, -1]] == (0, 255, 0)).all()
        return corners_green and sides == pytest.approx([0.8 * min(width, height)] * 2, abs=3)

    (tmp_path / "disc.py").write_text(DISC)
    with kiosk(tmp_path, '[[pieces]]\npiece = "disc.py"', desktop) as running:
        until(lambda: round_disc(480, 270))
        run(desktop, "xrandr", "--newmode", "small", 10, 200, 210, 220, 230, 260, 270, 280, 290)
        run(desktop, "xrandr", "--addmode", "screen", "small")
        run(desktop, "xrandr", "--output", "screen", "--mode", "small")
        until(lambda: round_disc(200, 260) and "200x260" in running.log)
        run(desktop, "xdotool", "getactivewindow", "windowminimize")
        until(lambda: "Putting it back" in running.log and round_disc(200, 260))
        assert running.status["restarts"] == 0


def test_show_records_a_visit_and_saves_a_view_that_still_makes_again(desktop, tmp_path, pellucid):
    (tmp_path / "switch.py").write_text(SWITCH)
    command = [*PELLUCID, "show", "switch.py", "--size", "320x180", "--record", "visit.json"]
    with subprocess.Popen(command, cwd=tmp_path, env=desktop) as show:
        try:
            shows(desktop, BLUE)
            run(desktop, "xdotool", "mousemove", 200, 120, "click", 1)
            shows(desktop, WHITE)
            run(desktop, "xdotool", "key", "s")
            saved = until(lambda: next(tmp_path.glob("switch*.png"), None))
            run(desktop, "xdotool", "mousemove", 260, 120, "click", 1)
            shows(desktop, BLUE)
            run(desktop, "xdotool", "key", "Escape")
            assert show.wait(20) == 0
        finally:
            show.kill()
    assert Image.open(saved).size == (320, 180) and (np.asarray(Image.open(saved)) == WHITE).all()
    taps = [act["time"] for act in json.loads((tmp_path / "visit.json").read_text())["acts"] if act["kind"] == "tap"]
    replay = ("still", "switch.py", "--touches", "visit.json", "--size", "32x18")
    assert pellucid(*replay, "--time", np.mean(taps), "-o", "between.png").status == 0
    assert pellucid(*replay, "-o", "end.png").status == 0
    assert [Image.open(tmp_path / name).getpixel((5, 5)) for name in ("between.png", "end.png")] == [WHITE, BLUE]
