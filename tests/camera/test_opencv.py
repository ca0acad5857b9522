"""The device's program with the real OpenCV, whose capture of a file stands in for that of a camera."""

import numpy as np
import pytest
from cameras import room, write_clip

from pellucid.engine.camera import device

cv2 = pytest.importorskip("cv2")


def test_frames_come_out_as_reduced_rgb_until_the_capture_is_lost(tmp_path, capfdbinary, monkeypatch):
    monkeypatch.setattr(device, "_PATIENCE", 0.05)
    capture = cv2.VideoCapture(str(write_clip(tmp_path / "a.mkv", [room(10)] * 3)))
    assert device._stream(cv2, capture, rate=1e9, longest=48, warm_up=0) == device.LOST
    frames = capfdbinary.readouterr().out.split(b"P6\n48 36\n255\n")[1:]
    assert len(frames) == 3
    assert np.array_equal(np.frombuffer(frames[0], np.uint8).reshape(36, 48, 3), room(10)[::2, ::2])
    assert device._open(cv2, str(tmp_path / "a.mkv")) is None  # Only cameras' drivers are asked.
