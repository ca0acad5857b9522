"""The kiosk's drawing loop, run in this process: hours, keys, displays, loading and heartbeats."""

import logging
import threading
from datetime import datetime, timedelta

import pytest
from exhibits import witness
from stage import finger, key, window_pixels

from pellucid.engine.live import macos, sdl
from pellucid.engine.live.child import ParentLink
from pellucid.engine.live.devices import pygame
from pellucid.engine.live.kiosk import drawing, watchdog
from pellucid.engine.live.kiosk.messages import ExitReason, Heartbeat, LogLine, Startup, TrialResult
from pellucid.engine.venue.exhibition import Exhibition


@pytest.fixture
def drawn(offscreen, monkeypatch):
    """Runs the drawing process's loop here. The script is a generator, which yields until it has seen enough."""
    for name, quick in {"_CHECK_SECONDS": 0, "HEARTBEAT_SECONDS": 0}.items():
        monkeypatch.setattr(drawing, name, quick)
    monkeypatch.setattr(watchdog, "HEARTBEAT_SECONDS", 0)
    for name in ("_FADE_IN_SECONDS", "_FADE_OUT_SECONDS"):
        monkeypatch.setattr(f"pellucid.engine.live.dimmer.{name}", 0.2)
    for name in ("dump_traceback_later", "dump_traceback"):
        monkeypatch.setattr(watchdog.faulthandler, name, lambda *_, **__: None)

    def run(script, calendar=datetime.now, sketches=None, verdicts=(), **settings):
        def load(description):
            return (sketches or {}).get(description.sketch, lambda: witness(background="#00ff00"))()

        said, settings = [], {"pieces": [{"piece": "a"}], "screen": {"render_scale": 0.1}, **settings}
        steps = script(said)
        orders = Startup(Exhibition.model_validate(settings), load, {verdict.piece: verdict for verdict in verdicts})

        def stop():
            assert len(said) < 20_000, "it went on"
            return bool(beats(said)) and next(steps, "done") == "done"

        drawing.DrawingProcess(orders, ParentLink(said.append, lambda: None, stop, None), calendar).run()
        return said

    return run


def beats(said):
    return [message for message in said if isinstance(message, Heartbeat) and message.frames]


def notes(said):
    return "\n".join(message.text for message in said if isinstance(message, LogLine))


def entries(*names):
    return [{"piece": name} for name in names]


def state(said):
    return next(message.state for message in reversed(said) if isinstance(message, Heartbeat))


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
        assert ExitReason("staff") not in said
        key("f9", pygame.KMOD_RCTRL | pygame.KMOD_LSHIFT | pygame.KMOD_NUM)
        yield
        raise AssertionError("it went on")

    assert drawn(script, kiosk={"staff_keys": "Shift + Ctrl + F9"})[-1] == ExitReason("staff")


def test_it_falls_back_while_its_display_is_missing_and_moves_when_that_is_attached(drawn, monkeypatch):
    moved = []

    def script(said):
        assert LogLine(logging.WARNING, "Display 1 is missing. Using display 0 until it is there.") in said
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
        assert ExitReason("renewal") not in said
        now[0] += timedelta(minutes=2)
        yield

    assert drawn(script, lambda: now[0], {"b": lambda: 1 / 0}, pieces=entries("a", "b"))[-1] == ExitReason("renewal")


@pytest.mark.parametrize("raised", [SystemExit, KeyboardInterrupt])
def test_a_piece_that_would_end_the_program_is_left_out_wherever_it_tries(drawn, raised):
    def end(*_):
        raise raised

    def script(said):
        while beats(said)[-1].piece != "react":
            yield
        key("space")
        while notes(said).count("is left out") < 4 or beats(said)[-1].piece != "fine":
            yield

    sketches = {name: lambda name=name: witness(name, **{name: end}) for name in ("prepare", "view", "react")}
    said = drawn(script, sketches={"load": end, **sketches}, pieces=entries("load", *sketches, "fine"))
    assert all(f"{name} is left out: It raised {raised.__name__}" in notes(said) for name in ("load", *sketches))


def test_a_slow_piece_is_loaded_while_the_others_play_and_takes_its_own_place(drawn):
    loaded = threading.Event()

    def script(said):
        yield from range(3)
        assert beats(said)[-1].timeout == 5 + 3 * 20
        loaded.set()
        while len(beats(said)) < 10 or [beat.piece for beat in beats(said)].count("b") == 0:
            yield

    sketches = {name: lambda: witness(duration=0.1) for name in "ac"}
    sketches["b"] = lambda: loaded.wait(180) and witness()
    said = drawn(
        script, sketches=sketches, verdicts=[TrialResult("b", "passed", 20)], pieces=entries(*"abc"), transition=0
    )
    assert beats(said)[0].piece == "a" and "b has loaded" in notes(said) and beats(said)[-1].timeout == 5


def test_a_piece_repeats_while_its_next_performance_hangs_and_is_then_reported(drawn, monkeypatch):
    prepared, release = [], threading.Event()

    def prepare(*_):
        prepared.append(len(prepared) == 0 or release.wait(180))

    def script(said):
        yield from range(20)
        monkeypatch.setattr(watchdog, "_LEAST_IN_BACKGROUND", 0)
        yield from range(10_000)

    sketches = {"a": lambda: witness(duration=0.02, prepare=prepare, generative=True)}
    said = drawn(script, sketches=sketches, kiosk={"hang_seconds": 1})
    assert said[-1] == ExitReason("stuck", "a") and len(beats(said)) > 20 and len(prepared) == 1
    release.set()


def test_a_first_frame_that_hangs_is_not_waited_for_as_long_as_the_start(drawn):
    said = drawn(lambda said: iter(()), verdicts=[TrialResult("a", "passed", 0.0)])
    waits = [beat.timeout for beat in said if isinstance(beat, Heartbeat) and not beat.frames]
    assert waits[0] == 120 and waits[-2:] == [5, 20]


@pytest.mark.parametrize("fault", ["commands do nothing", "textures are lost", "nothing can be shown"])
def test_heartbeats_end_with_a_restart_when_the_picture_is_no_longer_drawn(drawn, monkeypatch, fault):
    probes, make = [], drawing.ContextProbe
    monkeypatch.setattr(drawing, "ContextProbe", lambda: probes.append(make()) or probes[0])

    def script(said):
        yield from range(3)
        said.append("reset")
        if fault == "commands do nothing":
            sdl.library().SDL_GL_MakeCurrent(None, None)
        elif fault == "textures are lost":
            probes[0]._pixels.clear()
        else:
            monkeypatch.setattr(drawing.Screen, "draw", lambda *_: 1 / 0)
        yield from range(20)

    said = drawn(script, pieces=entries("a", "b"))
    assert said[-1].why == "restart" and "graphics card" in said[-1].text
    assert beats(said) and not beats(said[said.index("reset") :])


class CoreGraphics:
    """The three calls that list a Mac's displays. `online` maps each id to that of the display which it mirrors."""

    def __init__(self):
        self.online = {7: 0}

    def CGGetOnlineDisplayList(self, most, ids, count):
        ids[: len(self.online)], count.contents.value = list(self.online), len(self.online)
        return 0

    def CGDisplayMirrorsDisplay(self, display):
        return self.online[display]

    def CGDisplayIsMain(self, display):
        return display == 7


def test_on_macos_a_projector_that_wakes_late_brings_a_restart_and_a_mirror_does_not(drawn, monkeypatch):
    mac = CoreGraphics()
    monkeypatch.setattr(macos, "_core_graphics", lambda: mac)

    def script(said):
        mac.online[8] = 7
        yield from range(3)
        mac.online[9] = 0
        yield from range(3)

    said = drawn(script, screen={"display": 1, "render_scale": 0.1})
    assert said[-1] == ExitReason("restart", "A display has come or gone.") and len(beats(said)) == 4
