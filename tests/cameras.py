"""Made-up rooms, clips of them, a stand-in for OpenCV, and sketches that keep what they see."""

import os
import subprocess

import imageio_ffmpeg
import numpy as np
from exhibits import witness

from pellucid.engine import CameraUse

WIDTH, HEIGHT = 96, 72
SEEING = """
from pellucid.engine import CameraUse, Images, Picture, Scene, Sketch

def reader(study, options):
    smooth = 0.0
    def read(picture, request):
        nonlocal smooth
        smooth += (picture / 255 - smooth) / 2
        return {"secret-reading": smooth}
    return read

def receive(model, shown, sight):
    if sight.reading is not None:
        return Picture.of(sight.reading["secret-reading"])
    return shown if sight.present else None

def view(model, shown, frame):
    return Scene([Images(shown, size=2 * max(shown.aspect, 1))] if shown else [], background="#0000ff")

sketch = Sketch(view, duration=2, receive=receive, camera=CameraUse(reader, continuous=True, best_moment=1))
"""
OPENCV = '''
"""A camera that does what the file "mode" beside this one says."""
import time
from pathlib import Path
import numpy as np

CAP_V4L2, CAP_AVFOUNDATION, CAP_DSHOW, CAP_MSMF, COLOR_BGR2RGB, COLOR_GRAY2RGB = 200, 1200, 700, 1400, 4, 8
setNumThreads = lambda count: None
cvtColor = lambda frame, code: frame[..., ::-1]
mode = Path(__file__).with_name("mode").read_text

class VideoCapture:
    def __init__(self, device, driver):
        self.opened, self.rng = device == 0 and mode() != "missing", np.random.default_rng()
        while mode() == "stuck opening":
            time.sleep(60)

    def isOpened(self):
        return self.opened

    def read(self):
        time.sleep(60 if mode() == "stuck" else 1 / 30)
        frame = np.full((72, 96, 3), 140, np.uint8)
        if mode() == "visitor":
            frame[10:60, 30:60] = (20, 20, 220)
        if mode() != "frozen":
            frame += self.rng.integers(0, 4, frame.shape, np.uint8)
        return (False, None) if mode() in ("missing", "busy") else (True, frame * (mode() != "dark"))
'''


def room(left=None, color=(220, 20, 20), gain=1.0, rng=None):
    """A wall and a floor, with a box from column `left` if that is given."""
    frame = np.empty((HEIGHT, WIDTH, 3))
    frame[:48], frame[48:] = (170, 170, 160), (110, 80, 50)
    if left is not None:
        frame[16:56, left : left + 24] = color
    noise = rng.normal(0, 4, frame.shape) if rng else 0
    return (frame * gain + noise).clip(0, 255).astype(np.uint8)


def write_clip(path, frames, rate=10):
    """Without loss, if the path ends in .mkv."""
    height, width, _ = frames[0].shape
    raw = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{width}x{height}", "-r", str(rate), "-i", "-"]
    codec = ["-c:v", "ffv1"] if path.suffix == ".mkv" else []
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *raw, *codec, f"file:{path}"]
    subprocess.run(command, input=np.array(frames).tobytes(), check=True)
    return path


def stand_in(folder, monkeypatch, mode):
    """Put the stand-in in OpenCV's place, for this process's children too. The result sets its mode."""
    (folder := folder / "opencv").mkdir()
    (folder / "cv2.py").write_text(OPENCV)
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)

    def set_mode(mode):
        (folder / "next").write_text(mode)
        (folder / "next").replace(folder / "mode")

    set_mode(mode)
    return set_mode


def looking(name="looking", read=lambda picture, request: (picture, request), duration=10, use=(), **changes):
    """A piece whose state lists the sights and gestures that it got."""
    camera = CameraUse(**{"reader": lambda study, options: read, **dict(use)})
    return witness(name, duration, camera=camera, receive=lambda model, state, sight: (*state, sight), **changes)


def readings(state):
    return [sight for sight in state if getattr(sight, "reading", None) is not None]
