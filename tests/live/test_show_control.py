"""OSC through real sockets on loopback, into the real loop."""

import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from desks import Desk, bundle, message
from exhibits import kinds, programme, witness
from pydantic import FilePath, ImportString
from stage import FRAME, finger

from pellucid.common.errors import UserError
from pellucid.engine import LookParams, Scene, Tone
from pellucid.engine.live.osc.inbox import Inbox
from pellucid.engine.live.osc.settable import value_for
from pellucid.engine.live.room_check import check_osc
from pellucid.engine.live.sound.speaker import Speaker
from pellucid.engine.playing.player import Player
from pellucid.engine.setting_types import FontName, Palette
from pellucid.engine.venue.osc import OscSettings

LANGUAGES = [{"name": "English"}, {"name": "Deutsch"}]


class Params(LookParams):
    speed: float = 1.0
    count: int = 3
    palette: Palette = ("#ffffff",)
    photo: FilePath | None = None
    folders: list[Path] = []
    fonts: tuple[FontName, ...] = ()
    hook: ImportString = "math.sin"


def piece(name="a", **changes):
    changes = {"receive": lambda model, state, signal: (*state, signal), "params": Params, "duration": 600} | changes
    return replace(witness(name, **changes), params=Params())


@pytest.fixture
def desk():
    with Desk() as opened:
        yield opened


@pytest.fixture
def show(stage, desk):
    def open_show(*pieces, osc=(), **settings):
        shown = stage(programme(*pieces, osc=desk.settings | dict(osc), **settings), size=(64, 64), records=True)
        shown.said, shown.loop.report = (said := []), lambda level, text: said.append(text)
        return shown

    return open_show


def test_it_is_off_and_on_loopback_unless_asked(stage, desk):
    shown = stage(programme(piece(), osc=desk.settings | {"enabled": False}))
    with Desk(desk.port):
        assert not desk.heard("piece") and shown.loop.room.states == {} and OscSettings().address.is_loopback


def test_a_desk_chooses_a_piece_and_a_language_and_is_told_and_a_replay_agrees(show, desk):
    b = piece("b", sentence=lambda *_: "Grüße", numbers=lambda model, state, frame: {"time": frame.time})
    shown = show(piece(), b, piece("c"), languages=LANGUAGES, idle=2)
    desk.raw(bundle(message("piece", "B"), message("language", 1.0)))
    shown.run(2)
    assert desk.heard("piece") == [("a", 0), ("b", 1)] and desk.heard("language") == [("English", 0), ("Deutsch", 1)]
    assert desk.heard("sentence")[-1] == ("Grüße",) and desk.heard("visitor") == [(0,)]
    assert 14 <= len(desk.heard("number/time")) <= 21
    shown.tap(0, 0.5)
    shown.run(0.2)
    shown.wait(3)
    assert desk.heard("visitor") == [(0,), (1,), (0,)] and shown.player.visitor.language == 1
    for value in (1, 0):
        desk.say("next", value)
        shown.wait(2)
    replay = Player(shown.player.programme, 1, recording=shown.player.recorded)
    replay.scenes(shown.loop.time)
    assert (shown.player.name, replay.name, replay.visitor.language) == ("c", "c", 1)


def test_parameters_and_signals_take_ints_and_floats(show, desk):
    shown = show(piece(), piece("b"))
    for address, *values in (
        ("set/speed", 0.1),
        ("set", "count", 6.7),
        ("set/b/speed", 2),
        ("set/captions", 0.0),
        ("set/palette", "#ff0000", "#00ff00"),
        ("signal/door", 1),
        ("signal/door", 0),
        ("signal", "hand", 0.5, "left"),
    ):
        desk.say(address, *values)
    shown.run(1.5, 0.1)
    params = shown.player.performance.piece.params
    assert (params.speed, params.count, params.captions, params.palette) == (0.1, 7, False, ("#ff0000", "#00ff00"))
    assert shown.player.piece_named("b").params.speed == 2 and shown.player.visitor.leaves is None
    assert [(one.name, one.payload) for one in shown.player.state] == [
        ("door", 1),
        ("door", 0),
        ("hand", [0.5, "left"]),
    ]


@pytest.mark.parametrize("name", ["words", "house_style", "serif", "sans", "photo", "folders", "fonts", "hook"])
def test_no_message_sets_a_file_a_font_or_code(name):
    with pytest.raises(UserError, match="only --set"):
        value_for(Params, name, ["plain"])


def test_bad_packets_and_values_are_dropped_with_one_line(show, desk):
    shown, deep, good = show(piece()), message("signal/deep"), message("signal/good", 1)
    for _ in range(20):
        deep = bundle(deep)
    bad = [b"", b"\xff" * 9, good[:-6], deep, bundle() + struct.pack(">i", -4), message("signal/long", "x" * 5000)]
    bad += [
        message("signal/nan", float("nan")),
        message("piece", "../a.py"),
        message("piece", 9),
        message("volume", ""),
    ]
    bad += [message("set/theme", "/etc/a.toml"), message("set/count", "many"), message("set/nothing", 1), message("")]
    for packet in (*bad, good):
        desk.raw(packet)
    shown.run(1, 0.1)
    assert [one.name for one in shown.player.state] == ["good"] and shown.player.piece_named("a").params == Params()
    assert len(shown.said) == 1


def test_a_sketch_hears_of_presence_among_many_signals(show, desk):
    shown = show(piece())
    desk.raw(bundle(*(message(f"signal/fader_{number}", 1) for number in range(20)), message("presence", 1)))
    shown.run()
    desk.raw(bundle(*(message(f"signal/fader_{number}", 0) for number in range(20))))
    shown.run(1.5, 0.1)
    assert [one.payload for one in shown.player.state if one.name == "presence"] == [True]


def test_a_change_that_is_refused_after_long_work_is_paid_for_too(show, desk, monkeypatch):
    shown, tried = show(piece()), []

    def refuse(change, time):
        tried.append(change)
        raise UserError("It cannot be prepared.")

    monkeypatch.setattr(shown.player, "handle", refuse)
    monkeypatch.setattr("time.thread_time", lambda: float(len(tried)))
    for count in range(4, 10):
        desk.say("set/count", count)
        shown.run(1, 0.5)
    assert len(tried) == 1


def test_a_frame_takes_only_its_share_of_a_flood_and_the_rest_is_lost(desk):
    inbox = Inbox(OscSettings(**desk.settings))
    inbox.messages(0)
    for _ in range(5000):
        desk.say("signal/x", 1)
    counts = [len(inbox.messages(frame / 30)) for frame in range(1, 60)]
    inbox.close()
    assert counts[:3] == pytest.approx([64, 17, 17], abs=1) and counts[-1] == 0


def test_messages_and_taps_together_keep_the_flash_limit_and_taps_still_count(show, desk):
    def view(model, state, frame):
        return Scene(background="#ffffff" if len(state) % 2 else "#000000")

    shown = show(piece(view=view), controls=False)
    states = []
    for frame in range(120):
        desk.say("signal/flash", frame)
        finger("up" if frame % 2 else "down", 0.5, 0.5)
        shown.run()
        states.append(len(shown.player.state))
    changes = np.flatnonzero(np.diff(states)) * FRAME
    assert (changes[3:] - changes[:-3]).min() >= 1 and {"Tap", "Signal"} <= set(kinds(shown.player.state))


def test_an_approach_invites_and_an_empty_room_rests_until_someone_comes(show, desk):
    def run(seconds):
        for _ in range(round(seconds * 4)):
            shown.now += 0.25
            shown.loop.advance()

    def invited():
        ((scene, _),) = shown.player.scenes(shown.loop.time)
        return any(batch.gain > 0.8 and "ouch" in str(getattr(batch, "texts", "")) for batch in scene.batches)

    shown = show(piece(background="#00ff00"), osc={"rest_after": 1})
    run(1.5)
    assert shown.loop.state == "playing" and not invited()
    desk.say("presence", 1.0)
    run(1.75)
    assert invited() and shown.player.visitor.leaves is None and shown.player.state[0].payload is True
    desk.say("presence", 0)
    run(7)
    assert shown.loop.state == "resting" and not shown.pixels.any()
    finger("down", 0.5, 0.5)
    run(0.75)
    assert desk.heard("state") == [("playing",), ("resting",), ("playing",)]
    assert desk.heard("visitor")[:3] == [(0,), (1,), (0,)]


def test_the_sound_follows_the_volume_and_the_opening_hours(show, desk, monkeypatch):
    played = []
    monkeypatch.setattr(Speaker, "_keep_running", lambda speaker: None)
    monkeypatch.setattr(Speaker, "play", lambda speaker, sound, volume: played.append((bool(sound), volume)))
    shown = show(piece(sound=lambda *_: Tone(440)), sound={"enabled": True, "volume": 0.8})
    desk.say("volume", 0.5)
    for is_open in [True] + [False] * 7 + [True] * 3:
        shown.now += 0.5
        shown.loop.advance(is_open=is_open)
    assert [volume for _, volume in played] == pytest.approx(np.r_[9.6, 6:-1:-1, 0, 2, 4, 6] / 12)
    assert all(sounds == (volume > 0) for sounds, volume in played)


def test_a_taken_port_and_an_absent_receiver_are_reported_and_mend_themselves(show, desk):
    own_port = desk.getsockname()[1]
    desk.close()
    with Desk(desk.port):
        assert [one.level for one in check_osc(OscSettings(**desk.settings))] == ["fix", "fix"]
        shown = show(piece())
        assert shown.loop.room.states == {"osc": f"cannot listen on port {desk.port}"}
    shown.run(3, 0.5)
    assert shown.loop.room.states == {"osc": f"no receiver at 127.0.0.1:{own_port}"}
    with Desk(own_port) as returned:
        shown.run(6, 0.5)
        assert shown.loop.room.states == {"osc": "ok"} and returned.heard("piece") == [("a", 0)]
