"""A live camera beside the real loop and a real kiosk. A stand-in takes OpenCV's place."""

import gc
import os
import re
import signal
import sys
import threading
import time
import weakref
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest
from cameras import SEEING, looking, readings, room, stand_in, write_clip
from exhibits import programme, witness
from PIL import Image
from running import TEST_DRIVER, kiosk, until

from pellucid.common.errors import UserError
from pellucid.engine import Sight
from pellucid.engine.camera import feed, live, readers
from pellucid.engine.camera.feed import Feed
from pellucid.engine.camera.frames import open_device
from pellucid.engine.camera.observation import Observation
from pellucid.engine.events import SetParameter
from pellucid.engine.live.camera_check import card, check_camera
from pellucid.engine.playing.recording import Recording
from pellucid.engine.venue.camera import CameraSettings
from pellucid.engine.venue.exhibition import exhibition_of
from pellucid.engine.venue.programme import load_programme
from pellucid.exports.still import save_view
from pellucid.sketches.catalog import load_piece

CONTINUOUS = {"continuous": True}
AUDIT = """
import os, sys
trail = os.open(os.environ["TRAIL"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
def note(event, arguments):
    if event == "open" and not isinstance(arguments[0], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        os.write(trail, os.fsencode(os.path.abspath(arguments[0])) + b"\\n")
    elif event.startswith("socket."):
        os.write(trail, event.encode() + b"\\n")
sys.addaudithook(note)
"""


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(feed, "open_device", lambda source: open_device(source, warm_up=0))
    for name, seconds in {"RETRY_SECONDS": 0.05, "_DARK_SECONDS": 0.2, "_LOOK_SECONDS": 0.02}.items():
        monkeypatch.setattr(feed, name, seconds)
    monkeypatch.setattr(readers, "RETRY_SECONDS", (0.05, 0.1))


@pytest.fixture
def photo(tmp_path):
    Image.fromarray(room(30)).save(tmp_path / "a.png")
    return {"source": tmp_path / "a.png"}


def play_until(stage, condition):
    return until(lambda: stage.run(0.001, 0.001) is not None and condition(), 60)


def capturing():
    commands = (one.as_dict(["cmdline"], ad_value=())["cmdline"] for one in psutil.Process().children())
    with suppress(psutil.NoSuchProcess):
        return any("device.py" in word for command in commands for word in command)


def test_a_device_that_fails_in_any_way_is_reported_and_comes_back(tmp_path, monkeypatch):
    set_mode, lines = stand_in(tmp_path, monkeypatch, "missing"), []
    monkeypatch.setattr(feed, "FROZEN_SECONDS", 2.5)
    monkeypatch.setattr("pellucid.engine.camera.frames.os.access", lambda *_: False)
    with closing(Feed(CameraSettings(source=0), lambda level, text: lines.append(text))) as source:
        for mode, state in [
            *(("missing", "missing"), ("room", "ok"), ("dark", "dark"), ("visitor", "ok")),
            *(("busy", "unplugged"), ("busy", "busy"), ("room", "ok"), ("frozen", "frozen"), ("room", "ok")),
            *(("stuck", "frozen"), ("room", "ok")),
        ]:
            set_mode(mode)
            until(lambda: source.check() or source.state == state, 60)  # noqa: B023
            assert state == "ok" or not source.latest.present
            if mode == "visitor":
                until(lambda: source.latest.present, 60)
    assert sum("working again" in line for line in lines) >= 5
    until(lambda: not capturing(), 10)


def test_a_device_that_never_opens_holds_up_neither_drawing_nor_closing(stage, tmp_path, monkeypatch):
    stand_in(tmp_path, monkeypatch, "stuck opening")
    shown = stage(programme(looking(), camera={"source": 0}))
    play_until(shown, lambda: len(shown.player.state) > 2 and capturing())
    assert shown.loop.camera.state == "starting"
    assert all(one.from_camera and one.mirrored and not (one.present or one.watching) for one in shown.player.state)
    shown.loop.rest()
    until(lambda: not capturing(), 10)
    assert shown.loop.camera.state == "off"


def test_the_last_picture_is_let_go_at_closing_time(stage, photo):
    shown = stage(programme(looking(), camera=photo))
    play_until(shown, lambda: readings(shown.player.state))
    picture = weakref.ref(readings(shown.player.state)[0].picture)
    shown.loop.rest()
    until(lambda: gc.collect() is not None and picture() is None, 10)


def test_a_change_of_parameter_does_not_keep_the_state_that_it_found(stage):
    shown = stage(programme("mirror"))
    shown.player.handle(Sight(watching=True), 0.1)
    state = weakref.ref(shown.player.state)
    shown.player.handle(SetParameter(name="tint", value=0.5), 0.1)
    shown.player.handle(Sight(), 0.2)
    shown.player.scenes(2)
    gc.collect()
    assert state() is None


def test_no_camera_is_opened_unless_it_is_asked_for_and_used(stage):
    shown = stage(programme(looking()))
    assert shown.loop.camera is None
    shown.loop.play(programme(witness(), camera={"source": 0}))
    assert shown.loop.camera is None


def test_drawing_goes_on_while_a_reader_loads_and_reads_and_only_the_piece_that_is_on_is_read(stage, photo):
    loading, reading, loaded = threading.Event(), threading.Event(), []

    def slow(study, options):
        loading.wait()
        return lambda picture, request: reading.wait()

    later = looking("later", use={"reader": lambda study, options: loaded.append(options) or pytest.fail})
    shown = stage(programme(looking(use={"reader": slow}), later, camera={**photo, "answers": ["cup"]}))
    play_until(shown, lambda: shown.loop.camera.state == "loading" and loaded and shown.player.state)
    assert loaded[0].answers == ("cup",) and not shown.player.state[-1].present
    loading.set()
    play_until(shown, lambda: shown.loop.camera.state == "ok")
    shown.run(0.5)
    assert not readings(shown.player.state)
    reading.set()
    play_until(shown, lambda: readings(shown.player.state))
    assert shown.loop.camera.state == "ok"


def test_a_reader_that_fails_or_hangs_is_reported_without_its_data_and_loaded_again(stage, photo, monkeypatch):
    monkeypatch.setattr(live, "STUCK_SECONDS", 0.5)
    attempts, release, lines = [], threading.Event(), []

    def read(picture, request):
        if len(attempts) == 2:
            raise ValueError(f"secret {picture}")
        return release.wait() if len(attempts) == 3 else "cup"

    def reader(study, options):
        attempts.append(options)
        if len(attempts) == 1:
            raise UserError("No weights.")
        return read

    shown = stage(programme(witness()))
    shown.loop.report = lambda level, text: lines.append(text)
    shown.loop.play(programme(looking(use={"reader": reader}), camera=photo))
    play_until(shown, lambda: readings(shown.player.state) and "again" in lines[-1])
    release.set()
    assert [one.reading for one in readings(shown.player.state)] == ["cup"]
    assert (
        re.search("No weights.*ValueError in test_camera.py.*took over", text := " ".join(lines))
        and "secret" not in text
    )


@pytest.mark.parametrize("moves", [True, False])
def test_someone_before_a_continuous_piece_keeps_it_on_and_a_picture_does_not(stage, tmp_path, photo, moves):
    camera = {"source": write_clip(tmp_path / "a.mkv", [room(30)] * 50), "always_present": True} if moves else photo
    shown = stage(programme(looking(use=CONTINUOUS, duration=20), witness("next", 100), camera=camera))
    play_until(shown, lambda: readings(shown.player.state))
    shown.wait(25)
    assert shown.player.name == ("looking" if moves else "next")


def test_a_folders_pictures_wait_their_turn_and_the_last_one_goes(stage, tmp_path, monkeypatch):
    monkeypatch.setattr(feed, "PICTURE_SECONDS", (0.0, 1.0))
    busy, shown = [True], stage(programme(witness()))
    shown.loop.play(programme(looking(use={"busy": lambda state, time: busy[0]}), camera={"source": tmp_path}))
    play_until(shown, lambda: shown.loop.camera.state == "ok")
    for left in (10, 20, 30):
        Image.fromarray(room(left)).save(tmp_path / f"{left}.png")
    play_until(shown, lambda: sum(one.present for one in shown.player.state) > 2)
    assert not readings(shown.player.state)
    busy[0] = False
    play_until(shown, lambda: not shown.player.state[-1].present)
    assert [np.argmax(one.picture[20, :, 0]) for one in readings(shown.player.state)] == [10, 20, 30]


def test_saving_the_view_keeps_a_file_but_never_a_visitor(tmp_path, monkeypatch, photo):
    monkeypatch.chdir(tmp_path)
    stand_in(tmp_path, monkeypatch, "visitor")
    Path("see.py").write_text(SEEING)
    for source, blue in ((photo["source"], False), (tmp_path, True), (0, True)):
        exhibition = exhibition_of("see.py").model_copy(update={"camera": CameraSettings(source=source)})
        file = save_view(load_programme(exhibition, load_piece), Recording(duration=1), 1, (48, 36))
        assert (np.asarray(Image.open(file))[..., 0].max() < 5) == blue


def test_the_camera_card_outlines_the_crop_on_the_whole_picture(renderer):
    whole, settings = Observation(room(30)), CameraSettings(crop=(0.25, 0.5, 1, 1))
    pixels = renderer.render(card(whole, whole, settings, "", 4 / 3), (400, 300)).astype(int)
    rows, columns = np.nonzero(pixels[..., 2] - pixels[..., 0] > 60)
    # The picture is 300 by 225 pixels, in the middle.
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == pytest.approx((125, 150, 350, 262), abs=2)
    assert pixels[100, 180] == pytest.approx((220, 20, 20), abs=3)


def test_the_doctor_tries_the_source_and_the_readers(tmp_path, photo):
    def no_weights(study, options):
        raise UserError("No weights.")

    pieces = looking("good"), looking("bad", use={"reader": no_weights})
    source, good, bad = check_camera(programme(*pieces, camera={**photo, "crop": (0, 0, 0.5, 1)}))
    assert (source.level, good.level, bad.level) == ("ok", "ok", "fix") and "48x72" in source.text
    assert "No weights." in bad.text
    assert next(check_camera(programme(*pieces, camera={"source": tmp_path / "gone"}))).level == "fix"
    assert "none is opened" in next(check_camera(programme(*pieces))).text


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_kiosk_writes_nothing_of_a_visitor_and_opens_no_socket_even_when_it_crashes(tmp_path, monkeypatch):
    set_mode, home = stand_in(tmp_path, monkeypatch, "room"), tmp_path / "home"
    (tmp_path / "opencv" / "sitecustomize.py").write_text(AUDIT)
    home.mkdir()
    telling = "nonlocal smooth; os.path.exists('a') and os.rename('a', 'b')"
    (home / "see.py").write_text("import os" + SEEING.replace("nonlocal smooth", telling))
    (home / "a").touch()
    places = ("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "PELLUCID_CACHE", "PELLUCID_DATA")
    environment = {**os.environ, **dict.fromkeys(places, str(home)), "TRAIL": str(tmp_path / "trail")}
    environment |= {"SDL_VIDEODRIVER": TEST_DRIVER, "PYTHONDONTWRITEBYTECODE": "1", "MESA_SHADER_CACHE_DISABLE": "true"}
    exhibition = '[[pieces]]\npiece = "see.py"\n[camera]\nsource = 0\n[screen]\nrender_scale = 0.1'
    with kiosk(home, exhibition, environment, "hang_seconds = 60") as running:
        drawing = psutil.Process(running.reaches(camera="ok")["pid"])
        set_mode("visitor")
        until((home / "b").exists, 60)  # The reader has renamed it, so the visitor is being read.
        time.sleep(0.5)
        (capture,) = drawing.children()
        for process in (drawing, capture):
            assert process.rlimit(psutil.RLIMIT_CORE)[0] == 0
            assert int(Path(f"/proc/{process.pid}/coredump_filter").read_text(), 16) == 0
        # What libraries in C have open, which Python's audit does not see.
        for process in (psutil.Process(running.process.pid), drawing, capture):
            assert not process.net_connections("all")
            assert all(
                re.search("kiosk.log|stack|status|trail", one.path) for one in process.open_files() if one.mode != "r"
            )
        drawing.send_signal(signal.SIGSEGV)
        running.reaches(restarts=1)
        until(lambda: not capture.is_running() or capture.status() == psutil.STATUS_ZOMBIE, 10)

    files = {str(file.relative_to(home)) for file in home.rglob("*") if file.is_file()}
    counts = {"logs/counts.csv", "logs/.pellucid-counts.csv"}
    assert files == {"see.py", "show.toml", "b", "status.json", "logs/kiosk.log", *counts}
    assert all((home / name).read_text("utf-8").rstrip().endswith(",default,0,0,0") for name in counts)
    assert "Segmentation fault" in running.log and "secret" not in running.log and len(running.log) < 12_000
    # The drafts of the status and the counts bear the number of the supervisor, which never has a picture.
    own = rf"logs/kiosk\.log|logs/\.pellucid-stack-\w+|(logs/)?\.\w+\.{running.process.pid}\.\w+\.partial"
    allowed = rf"/dev/null|/proc/self/coredump_filter|{re.escape(str(home))}/({own})"
    trail = set((tmp_path / "trail").read_text().splitlines())
    assert len(trail) > 4 and [line for line in trail if not re.fullmatch(allowed, line)] == []
