import json
import logging
import os
import signal
import socket
import sys
from datetime import datetime, timedelta

import psutil
import pytest
from exhibits import plain, witness
from running import FAULTY, kiosk, until
from stage import finger, key, window_pixels

from pellucid.engine.live import sdl
from pellucid.engine.live.devices import pygame
from pellucid.engine.live.kiosk import drawing, status
from pellucid.engine.live.kiosk.orders import Beat, Ending, Note, Orders
from pellucid.engine.live.kiosk.supervisor import pause_before_restart
from pellucid.engine.venue.exhibition import Exhibition

posix = pytest.mark.skipif(sys.platform == "win32", reason="it uses signals")
SMALL = "[screen]\nrender_scale = 0.1\n"


def pieces(folder, **sources):
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source)
    return "".join(f'[[pieces]]\npiece = "{name}.py"\n' for name in sources) + SMALL


def ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix
def test_it_draws_again_after_being_killed_hung_and_stopped_and_ends_cleanly(tmp_path):
    with kiosk(tmp_path, pieces(tmp_path, art=FAULTY), settings="hang_seconds = 2") as running:
        first = running.reaches(piece="art", restarts=0)
        assert first["pid"] != running.process.pid and first["memory_mb"] > 20
        os.kill(first["pid"], signal.SIGKILL)
        running.reaches(restarts=1)
        (tmp_path / "next").write_text("hang")
        (tmp_path / "next").rename(tmp_path / "art.fault")
        stopped = running.reaches(restarts=2)["pid"]
        os.kill(stopped, signal.SIGSTOP)
        last = running.reaches(restarts=3)
        assert ended(stopped)
        until(lambda: running.status["frames"] > last["frames"] > first["frames"] and running.status["fps"] > 0)
        running.process.terminate()
        assert running.process.wait(20) == 0
    assert ended(last["pid"]) and running.status["state"] == "stopped"
    for phrase in ("ended with status -9", "hung during art", 'art.py", line', "stopped answering", "by a signal"):
        assert phrase in running.log


@posix
def test_broken_pieces_are_logged_and_left_out_and_no_orphan_draws_on(tmp_path):
    (tmp_path / "crashing.fault").write_text("always")
    raising = plain().replace("Scene(", "1 / 0 or Scene(")
    exhibition = pieces(tmp_path, crashing=FAULTY, unreadable="def", raising=raising, fine=plain(duration=0.3))
    with kiosk(tmp_path, "transition = 0.1\n" + exhibition) as running:
        last = running.reaches(piece="fine", restarts=2)
        for phrase in ("unreadable is left out", "raising.py, line 2: ZeroDivisionError", "crashing is left out"):
            assert phrase in running.log
        running.process.kill()
        until(lambda: ended(last["pid"]))


@posix
def test_it_waits_for_a_display_and_keeps_systemd_informed(tmp_path, tmp_path_factory):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(address := str(tmp_path_factory.mktemp("s") / "notify"))
        manager.settimeout(30)
        environment = {**os.environ, "SDL_VIDEODRIVER": "dummy", "NOTIFY_SOCKET": address}
        with kiosk(tmp_path, pieces(tmp_path, art=plain()), environment) as running:
            running.reaches("waiting for a display", restarts=0)
            assert [manager.recv(99), manager.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
    assert running.process.returncode == 0 and running.log.count("There is no display") == 1


def test_mistakes_end_it_at_once_and_harm_no_file(pellucid, tmp_path, offscreen):
    (tmp_path / "show.toml").write_text('[[pieces]]\npiece = "perceptorn"\n[kiosk]\nlogs = "logs"')
    assert pellucid("kiosk", "show.toml", "--status", "show.toml").refused("not a kiosk's status file")
    assert pellucid("kiosk", "show.toml").refused("Did you mean 'perceptron'")
    assert pellucid("kiosk", "missing.toml").refused("missing.toml")


def test_restarts_back_off_but_stay_quick_while_there_is_a_picture():
    assert [pause_before_restart(failures, drew=False) for failures in (1, 2, 3, 6, 10**6)] == [0, 0.25, 0.5, 4, 30]
    assert pause_before_restart(10**6, drew=True) == 1


def test_logs_rotate_and_an_unwritable_status_is_no_reason_to_stop(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(status, "LOG_BYTES", 1000)
    with status.kiosk_log(tmp_path / "logs") as log:
        for _ in range(200):
            log.info("x" * 100)
        kept = status.Status(tmp_path / "gone" / "status.json", tmp_path, log)
        (tmp_path / "gone").touch()
        kept.follow(None, "starting")
        kept.follow(None, "starting")
        (tmp_path / "gone").unlink()
        kept.follow(os.getpid(), "playing")
    assert len(list((tmp_path / "logs").iterdir())) == status.OLD_LOGS + 1
    assert capsys.readouterr().err.count("The exhibition goes on") == 1
    assert json.loads((tmp_path / "gone" / "status.json").read_text())["pid"] == os.getpid()


@pytest.fixture
def drawn(offscreen, monkeypatch):
    """Runs the drawing process's loop here. The script is a generator, which yields until it has seen enough."""
    for name, quick in {"_LOOK_EVERY": 0, "_DUSK_SECONDS": 0.2, "_BEAT_SECONDS": 0}.items():
        monkeypatch.setattr(drawing, name, quick)
    monkeypatch.setattr(drawing.faulthandler, "dump_traceback_later", lambda *_, **__: None)

    def run(script, calendar=datetime.now, broken=(), **settings):
        def load(description):
            assert description.sketch not in broken
            return witness(background="#00ff00")

        said, settings = [], {"pieces": [{"piece": "a"}], "screen": {"render_scale": 0.1}, **settings}
        steps, orders = script(said), Orders(Exhibition.model_validate(settings), load, None)
        counted = iter(range(500))

        def stop():
            return next(counted) > 1 and next(steps, "done") == "done"

        drawing.Drawing(orders, said.append, None, calendar).run(stop)
        return said

    return run


def state(said):
    return next(message.state for message in reversed(said) if isinstance(message, Beat))


def test_outside_its_hours_it_is_black_and_deaf_but_alive(drawn):
    now = [datetime(2030, 1, 1, 17, 59)]

    def script(said):
        assert (state(said), tuple(window_pixels((8, 8))[0, 0])) == ("playing", (0, 255, 0))
        now[0] += timedelta(minutes=1)
        while state(said) != "closed":
            yield
        finger("down", 0.5, 0.5)
        yield
        assert state(said) == "closed" and not window_pixels((1024, 768)).any()
        now[0] += timedelta(hours=16)
        while tuple(window_pixels((8, 8))[0, 0]) != (0, 255, 0):
            yield

    assert state(drawn(script, lambda: now[0], hours={"daily": "10:00-18:00"})) == "playing"


def test_only_the_staffs_keys_end_it_and_it_has_no_cursor_or_screensaver(drawn):
    def script(said):
        assert not pygame.mouse.get_visible() and not pygame.display.get_allow_screensaver()
        for name, held in (("escape", 0), ("q", 0), ("q", pygame.KMOD_LCTRL), ("f4", pygame.KMOD_LALT), ("f", 0)):
            key(name, held)
        pygame.event.post(pygame.Event(pygame.QUIT))
        yield
        assert Ending("staff") not in said
        key("f9", pygame.KMOD_RCTRL | pygame.KMOD_LSHIFT | pygame.KMOD_NUM)
        yield
        raise AssertionError("it went on")

    assert drawn(script, kiosk={"staff_keys": "Shift + Ctrl + F9"})[-1] == Ending("staff")


def test_it_falls_back_while_its_display_is_missing_and_moves_when_that_is_attached(drawn, monkeypatch):
    moved = []

    def script(said):
        assert Note(logging.WARNING, "Display 1 is missing. Using display 0 until it is there.") in said
        monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [(1024, 768)] * 2)
        monkeypatch.setattr(drawing.Screen, "fill_display", lambda screen: moved.append(screen.display))
        monkeypatch.setattr(sdl, "window_display", lambda: moved[-1] if moved else 0)
        yield from range(6)

    drawn(script, screen={"display": 1, "render_scale": 0.1})
    assert moved == [1]


def test_what_did_not_load_is_tried_again_after_midnight(drawn):
    now = [datetime(2030, 1, 1, 23, 59)]

    def script(said):
        yield
        assert Ending("renewal") not in said
        now[0] += timedelta(minutes=2)
        yield

    assert drawn(script, lambda: now[0], ["b"], pieces=[{"piece": "a"}, {"piece": "b"}])[-1] == Ending("renewal")
