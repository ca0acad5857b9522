"""Sights in the player, and the state that a piece carries and keeps."""

import numpy as np
import pytest
from cameras import looking, readings, room, write_clip
from exhibits import programme, witness
from PIL import Image

from pellucid.engine import Sight, Signal, Tap
from pellucid.engine.camera.footage import Footage
from pellucid.engine.playing.commands import Stay
from pellucid.engine.playing.player import Player
from pellucid.engine.playing.recording import Recording
from pellucid.engine.venue.camera import CameraSettings
from pellucid.engine.work import Work


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """One second of the room, and seven of a box whose blue is the frame's number."""
    frames = [room() if number < 10 else room(30, (220, 20, number // 10)) for number in range(80)]
    return Footage.of(CameraSettings(source=write_clip(tmp_path_factory.mktemp("clip") / "a.mkv", frames)))


@pytest.fixture
def picture(tmp_path):
    Image.fromarray(room(30)).save(tmp_path / "a.png")
    return Footage.of(CameraSettings(source=tmp_path / "a.png"))


def state_at(time, footage, *pieces, acts=(), moment=0):
    recording = Recording(duration=time, acts=acts) if acts else None
    player = Work(programme(*pieces), recording, footage=footage).player(1, moment=moment)
    player.scenes(time)
    return player.state


def test_a_carried_state_passes_to_the_next_performance_without_a_dissolve():
    piece = witness(generative=True, state=0, carry=lambda state: state + 1)
    player = Player([piece], 1)
    assert len(player.scenes(30.01)) == 1 and (player.state, player.performance.number) == (3, 3)
    assert player.scenes(30.01)[0][0].seen[2].time == pytest.approx(32.01, abs=2)


def test_a_kept_state_comes_back_after_other_pieces_until_it_is_forgotten():
    receive = {"receive": lambda model, state, signal: (*state, signal.name)}
    player = Player(programme(witness("a", keep=lambda state: state[-1:], **receive), witness("b")), 1)
    player.handle(Signal(name="one"), 1), player.handle(Signal(name="two"), 2)
    player.scenes(25)
    assert (player.name, player.state) == ("a", ("two",))
    player.forget()
    assert len(player.scenes(25.5)) == 2 and player.state == ()
    player.scenes(51)
    assert (player.name, player.state) == ("a", ())


def test_a_piece_stays_on_for_five_more_minutes_at_most_and_a_recording_replays_that():
    pieces = programme(witness("a", duration=20), witness("b"), stays=(42,))
    player, time = Player(pieces, 1, records=True), 0
    while player.name == "a":
        player.scenes(time := time + 1)
        if player.may_stay:
            player.handle(Stay(), time)
    assert time == 40 + 300 and player.visitor.leaves is None
    replay = Player(pieces, 1, recording=Recording.model_validate_json(player.recorded.as_json()))
    assert [replay.scenes(moment) and replay.name for moment in (339, 341)] == ["a", "b"]


def test_a_sight_is_neither_recorded_nor_printed():
    player, sight = Player([looking()], 1, records=True), Sight(picture=room(), reading="secret")
    player.handle(sight, 1)
    assert player.state[0].reading == "secret" and not player.recorded.acts
    assert "secret" not in repr(sight) and "array" not in repr(sight)


def test_a_continuous_piece_gets_ten_readings_a_second_and_none_of_the_empty_room(clip):
    state = state_at(3, clip, looking(use={"continuous": True}))
    assert [sight.frame.playhead for sight in readings(state)] == pytest.approx(np.arange(12, 31) / 10)
    assert [sight.picture[20, 40, 2] for sight in readings(state)] == [number // 10 for number in range(12, 31)]
    empty = [sight for sight in state if not sight.present]
    assert len(empty) == 4 and all(sight.watching and sight.picture is None for sight in empty)


def test_a_clip_loops_and_a_still_reads_only_its_lead_in(clip):
    state = state_at(9.5, clip, looking(use={"continuous": True}), moment=9.5)
    assert readings(state)[0].frame.playhead == pytest.approx(4.5)
    assert np.array_equal(state[-1].picture, room(30, (220, 20, 1)))


def test_going_back_gives_the_same_sights_from_a_reader_that_remembers_nothing(clip):
    def reader(study, options):
        return lambda picture, request, seen=[]: seen.append(0) or len(seen)  # noqa: B006

    player = Work(programme(looking(use={"continuous": True, "reader": reader})), footage=clip).player(1)
    counts = [player.scenes(time) and player.state[-1].reading for time in (2, 3, 2)]
    assert counts == [9, 19, 9]


def test_holding_still_shows_a_count_and_gives_one_reading(clip):
    state = state_at(7.9, clip, looking())
    counted = [sight for sight in state if sight.countdown]
    assert len(counted) == 30 and all(sight.picture is not None and sight.reading is None for sight in counted)
    assert [(sight.frame.playhead, sight.countdown) for sight in readings(state)] == [(pytest.approx(4.7), None)]


def test_no_picture_is_taken_of_someone_who_is_touching_or_while_the_piece_is_busy(clip):
    assert not readings(state_at(7.9, clip, looking(), acts=[{"time": 2, "kind": "tap"}]))
    (sight,) = readings(state_at(7.9, clip, looking(use={"busy": lambda state, time: time < 3})))
    assert sight.frame.time == pytest.approx(6.5, abs=0.11)


def test_a_picture_is_read_at_once_and_again_for_each_piece_that_comes_on(picture):
    pieces = looking("a"), looking("b")
    assert [sight.frame.playhead for sight in readings(state_at(9, picture, *pieces))] == [0]
    (sight,) = readings(state_at(15, picture, *pieces))
    assert sight.frame.time < 0.11 and not (sight.mirrored or sight.from_camera or sight.watching)


@pytest.mark.parametrize("wrap", [int, lambda count: [np.zeros(2), np.ones(2)][count]], ids=["value", "identity"])
def test_a_picture_is_read_again_when_the_request_changes(picture, wrap):
    requests = [wrap(0), wrap(1)]
    use = {"continuous": True, "request": lambda model, state: requests[any(isinstance(one, Tap) for one in state)]}
    state = state_at(8, picture, looking(use=use), acts=[{"time": 4, "kind": "tap"}])
    assert [np.sum(sight.reading[1]) > 0 for sight in readings(state)] == [False] * 10 + [True] * 10
