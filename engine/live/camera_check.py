"""The doctor's checks of cameras and readers, and a card that shows the crop. Neither writes a picture anywhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from pellucid.common.errors import UserError
from pellucid.common.text import listed
from pellucid.engine import DARK, SANS, Frame, Images, Picture, Scene, Strokes, Text
from pellucid.engine.camera.feed import FROZEN_SECONDS, OPENING_SECONDS, Feed
from pellucid.engine.camera.footage import take_picture
from pellucid.engine.camera.frames import RATE
from pellucid.engine.camera.observation import NOTHING, FrameObserver, Observation, empty_room_of
from pellucid.engine.camera.presence import EmptyRoom
from pellucid.engine.camera.schedule import load_reader
from pellucid.engine.camera.sources import SourceError, check_source, is_device, kind_of
from pellucid.engine.live.devices import CLOSE, InputDevices
from pellucid.engine.live.screen import Screen
from pellucid.engine.playing.commands import Press
from pellucid.engine.venue.camera import CameraSettings
from pellucid.engine.venue.findings import Finding
from pellucid.engine.venue.programme import Exhibit, Programme

_TOPIC = "Camera"
_LINUX_DEVICES = Path("/sys/class/video4linux")
_MOST_TRIED, _SECONDS_A_TRY = 6, 10.0
_LIVELY_READINGS = 8
"""A second. With fewer, a continuous piece lags behind a visitor."""
_CARD_SECONDS = 300.0
_CARD_HEIGHT, _LIT = 1.5, "#58c8ff"


def check_camera(programme: Programme) -> Iterator[Finding]:
    """List the cameras, try the exhibition's source, and try each piece's reader. Without a source none is opened."""
    settings = programme.exhibition.camera
    users = [exhibit for exhibit in programme.exhibits if exhibit.piece.sketch.camera]
    if settings.source is None:
        if users:
            advice = "To use one, give --camera 0, or set source under [camera]."
            found = f" This computer has {listed(names, 9)}." if (names := _named_devices()) else ""
            yield Finding("ok", _TOPIC, f"None is asked for, so none is opened.{found} {advice}")
        return
    if not users:
        yield Finding("note", _TOPIC, "No piece here uses a camera, so the exhibition will not open it.")
    if is_device(settings.source):
        with suppress(SourceError):
            check_source(settings.source)
            names = _named_devices() if sys.platform == "linux" else _tried_devices()
            yield Finding("ok" if names else "note", _TOPIC, f"This computer has {listed(names, 9) or 'none'}.")
    yield _source(settings)
    yield from (_reader(exhibit, settings) for exhibit in users)


def _named_devices() -> list[str]:
    """Linux tells each camera's name without its being opened. A camera's later nodes give no pictures."""
    names = {}
    for folder in _LINUX_DEVICES.glob("video*"):
        with suppress(OSError, ValueError):
            if int((folder / "index").read_text()) == 0:
                names[int(folder.name.removeprefix("video"))] = (folder / "name").read_text(errors="replace").strip()
    return [f"{number} ({name})" for number, name in sorted(names.items())]


def _tried_devices() -> list[str]:
    """Elsewhere OpenCV has no list, so numbers are opened in turn until one does not exist."""
    found = []
    for number in range(_MOST_TRIED):
        try:
            height, width, _ = take_picture(number, _SECONDS_A_TRY).shape
            found.append(f"{number} ({width}x{height})")
        except SourceError as error:
            if error.state != "busy":
                break
            found.append(f"{number} (busy)")
    return found


def _source(settings: CameraSettings) -> Finding:
    assert settings.source is not None
    with closing(Feed(settings, lambda level, text: None)) as feed:
        ends, opened = time.monotonic() + OPENING_SECONDS + 1, False
        while not feed.trouble and time.monotonic() < ends:
            if feed.state == "ok" and not opened:
                # A device is watched for long enough to find it frozen.
                opened, ends = True, time.monotonic() + (FROZEN_SECONDS + 0.5) * is_device(settings.source)
            feed.check()
            time.sleep(1 / RATE)
        if feed.state != "ok":
            return Finding("fix", _TOPIC, feed.trouble or f"{settings.source} does not answer.")
        if (picture := feed.latest.picture) is None:
            return Finding("ok", _TOPIC, f"{settings.source} is watched for new pictures.")
    size = f"{picture.shape[1]}x{picture.shape[0]}"
    return Finding("ok", _TOPIC, f"{settings.source} gives {size} pixels after the crop. See it with --camera-card.")


def _reader(exhibit: Exhibit, settings: CameraSettings) -> Finding:
    """Loading it fetches and checks its weights. It is timed on a made-up picture."""
    piece, picture = exhibit.piece, np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
    use = piece.sketch.camera
    assert use
    try:
        reader, seconds = load_reader(piece, settings), []
        request = use.request(piece.perform().model, piece.sketch.state) if use.request else None
        for _ in range(3):
            began = time.perf_counter()
            reader(picture, request)
            seconds.append(time.perf_counter() - began)
    except Exception as error:
        reason = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        return Finding("fix", exhibit.name, f"It cannot read the camera's pictures. {reason}")
    slow = use.continuous and min(seconds) > 1 / _LIVELY_READINGS
    text = f"It reads a picture in {1000 * min(seconds):.0f} ms.{' It will lag behind a visitor.' * slow}"
    return Finding("note" if slow else "ok", exhibit.name, text)


def card(whole: Observation, cropped: Observation, settings: CameraSettings, trouble: str, aspect: float) -> Scene:
    """The whole turned picture as the network gets it, not mirrored, with the crop's outline and a scale for it."""
    seen = "Someone is there." if cropped.present else "Nobody is there."
    message = trouble or (f"crop = {list(settings.crop)}   {seen}" if whole.picture is not None else "Waiting.")
    words = Text(
        message, 0, -0.88, size=0.05, font=SANS, wrap=2 * Frame(aspect=aspect).half_width - 0.2, color=DARK.ink
    )
    if whole.picture is None:
        return Scene(words, background=DARK.ground)
    picture = Picture.of(whole.picture)
    height = min(_CARD_HEIGHT, (2 * Frame(aspect=aspect).half_width - 0.3) / picture.aspect)
    width, marks = height * picture.aspect, np.linspace(0, 1, 6)
    x, y = np.array(settings.crop)[[0, 2, 2, 0, 0]], np.array(settings.crop)[[1, 1, 3, 3, 1]]
    labels = [f"{mark:.1f}" for mark in marks]
    return Scene(
        Images(picture, size=max(width, height)),
        Strokes((x - 0.5) * width, (0.5 - y) * height, width=0.01, color=_LIT),
        Text(labels, (marks - 0.5) * width, height / 2 + 0.05, size=0.04, font=SANS, color=DARK.muted),
        Text(labels, -width / 2 - 0.07, (0.5 - marks) * height, size=0.04, font=SANS, color=DARK.muted),
        words,
        background=DARK.ground,
    )


def show_camera_card(screen: Screen, settings: CameraSettings, stop: Callable[[], bool]) -> Finding:
    """Show the live picture until a key or a touch. It ends by itself, since there may be neither."""
    devices, ends = InputDevices(screen, None), time.monotonic() + _CARD_SECONDS
    source, room, whole = settings.source, None, NOTHING
    with suppress(SourceError):
        room = empty_room_of(source, settings) if isinstance(source, Path) and kind_of(source) == "clip" else None
    observer = FrameObserver(settings.model_copy(update={"rotation": 0}), EmptyRoom(room))
    cropped, scene, trouble = whole, None, ""
    with closing(Feed(settings.model_copy(update={"crop": CameraSettings().crop}), lambda level, text: None)) as feed:
        while not stop() and (now := time.monotonic()) < ends:
            if any(isinstance(one, Press) for one in devices.poll(now)) or {"escape", "q", CLOSE} & set(devices.keys):
                break
            feed.check()
            if scene is None or feed.latest is not whole or feed.trouble != trouble:
                cropped = whole = feed.latest
                if whole.picture is not None and whole.thumbnail is not None:
                    cropped = observer.observe(whole.picture, whole.time)
                scene = card(whole, cropped, settings, trouble := feed.trouble, screen.aspect)
            screen.draw([(scene, 1.0)])
            screen.pace()
        return Finding("fix", _TOPIC, feed.trouble) if feed.trouble else Finding("ok", _TOPIC, "The crop was shown.")
