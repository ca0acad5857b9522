"""A program that writes one camera's frames to its standard output, as PPM images one after another.

It runs in a process of its own, for three reasons. A driver's call may never return, and only a process can then be
ended and the camera opened again. macOS asks for permission only on a process's main thread. And OpenCV's wheels may
bring a copy of SDL, which must not meet pygame's. It imports nothing of Pellucid, so that it starts quickly.

Arguments: the device's number or path, frames a second, the longest side in pixels, and seconds to warm up.
"""

import os
import signal
import sys
import threading
import time
from typing import Any

NOT_OPENED, NO_FRAMES, LOST = 10, 11, 12
"""Exit statuses: it could not be opened, it opened but gave nothing, and it stopped giving frames."""
_PATIENCE = 1.5
"""The seconds for which a camera may refuse frames before it is given up."""


def _open(cv2: Any, device: int | str) -> Any:
    # Naming the drivers keeps OpenCV from trying a path as a file or a pipeline. On Windows, DirectShow opens sooner.
    drivers = {"win32": (cv2.CAP_DSHOW, cv2.CAP_MSMF), "darwin": (cv2.CAP_AVFOUNDATION,)}
    for driver in drivers.get(sys.platform, (cv2.CAP_V4L2,)):
        if (capture := cv2.VideoCapture(device, driver)).isOpened():
            return capture
    return None


def _stream(cv2: Any, capture: Any, rate: float, longest: int, warm_up: float) -> int:
    """Every frame is taken, so that none grows old in the driver's queue, whose length not all drivers let one set."""
    output, due, last = sys.stdout.buffer, None, time.monotonic()
    while True:
        # Not `grab` alone for the frames that are dropped: with DirectShow that neither waits nor takes one.
        taken, frame = capture.read()
        now = time.monotonic()
        if not taken:
            if now > last + _PATIENCE:
                return NO_FRAMES if due is None else LOST
            time.sleep(0.05)
            continue
        last = now
        due = now + warm_up if due is None else due  # The exposure takes a moment to settle.
        if now < due:
            continue
        due = max(due + 1 / rate, now)
        if (scale := longest / max(frame.shape[:2])) < 1:
            frame = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        frame = cv2.cvtColor(frame, cv2.COLOR_GRAY2RGB if frame.ndim == 2 else cv2.COLOR_BGR2RGB)
        output.write(b"P6\n%d %d\n255\n" % (frame.shape[1], frame.shape[0]))
        output.write(frame.tobytes())
        output.flush()


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(0)


def main(device: str, rate: str, longest: str, warm_up: str) -> int:
    """Write frames until the camera fails, and give the exit status."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows, loading a library can wait for ever while standard input is being read, so a copy of it is read.
    parent = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    threading.Thread(target=_end_with_parent, args=(parent,), daemon=True).start()
    # With these, Media Foundation can take a minute to open a camera.
    os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
    import cv2

    cv2.setNumThreads(1)
    if (capture := _open(cv2, int(device) if device.isdigit() else os.path.realpath(device))) is None:
        return NOT_OPENED
    return _stream(cv2, capture, float(rate), int(longest), float(warm_up))


if __name__ == "__main__":
    os._exit(main(*sys.argv[1:]))
