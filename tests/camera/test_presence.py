"""Telling visitors from the room, and taking a picture of what is held still."""

from itertools import groupby, islice

import numpy as np
import pytest
from cameras import room
from hypothesis import given, settings
from hypothesis import strategies as st

from pellucid.engine.camera.footage import Footage
from pellucid.engine.camera.observation import FrameObserver
from pellucid.engine.camera.stillness import Countdown
from pellucid.engine.venue.camera import CameraSettings


def observed(*spans, rate=10, **framing):
    """Each span is its seconds, and a frame or a function of the time within it."""
    observer, seen = FrameObserver(CameraSettings(**framing)), []
    for seconds, frame in spans:
        for number in range(round(seconds * rate)):
            seen.append(observer.observe(frame(number / rate) if callable(frame) else frame, len(seen) / rate))
    return seen


def changes(seen):
    return [next(run).time for _, run in groupby(seen, lambda one: one.present)][1:]


def taken(seen):
    countdown = Countdown()
    return [one.time for one in seen if countdown.seconds_left(one) == 0]


def test_a_visitor_is_present_from_just_after_arriving_until_a_little_after_leaving():
    assert changes(observed((2, room()), (4, room(30)), (5, room()))) == pytest.approx([2.2, 8.9])


def test_a_glimpse_is_nobody():
    assert changes(observed((1, room()), (0.2, room(30)), (1, room()))) == []


@settings(max_examples=15)
@given(st.floats(0.45, 1.8), st.integers(0, 99))
def test_noise_and_a_change_of_exposure_are_nobody_and_hide_nobody(gain, seed):
    rng = np.random.default_rng(seed)
    spans = (0.5, room(rng=rng)), (1, lambda _: room(gain=gain, rng=rng)), (1, room(30, gain=gain, rng=rng))
    assert changes(observed(*spans)) == pytest.approx([1.7])


def test_a_thing_left_behind_joins_the_room_after_two_minutes_and_leaves_no_ghost():
    seen = observed((2, room()), (140, room(30)), (10, room()), (5, room(60)), rate=1)
    assert changes(seen) == pytest.approx([2, 125, 152], abs=1)


def test_a_patch_of_sun_that_grows_slowly_is_nobody():
    def sunny(time):
        frame = room()
        frame[48:, :40] += np.uint8(time / 4)
        return frame

    assert changes(observed((300, sunny), rate=1)) == []
    assert changes(observed((2, sunny(0)), (2, sunny(300)))) != []


def test_darkness_is_nobody_even_if_always_present():
    seen = observed((1, room()), (1, room(30, gain=0.05)), always_present=True)
    assert seen[0].present and seen[-1].dark and not seen[-1].present


def test_only_the_crop_counts():
    spans = (1, room()), (1, room(0))
    assert changes(observed(*spans)) and not changes(observed(*spans, crop=(0.5, 0, 1, 1)))


def test_what_is_held_still_is_taken_once_after_a_count_of_three():
    seen, countdown = observed((1, room()), (12, room(30))), Countdown()
    counted = [left for one in seen if (left := countdown.seconds_left(one)) is not None]
    assert counted == pytest.approx(np.linspace(3, 0, 31))


def test_moving_begins_the_count_again_and_a_tremor_does_not():
    assert taken(observed((1, room()), (3, room(30)), (5, room(45)))) == [7.5]
    assert taken(observed((1, room()), (5, lambda time: room(30 + round(10 * time) % 2)))) == [4.7]
    assert taken(observed((1, room()), (8, lambda time: room(round(8 * time))))) == []


def test_another_is_taken_only_of_something_new_or_after_the_room_was_empty():
    held, other = (5, room(30)), (5, room(30, color=(20, 20, 220)))
    assert len(taken(observed((1, room()), held, (1, room(60)), held))) == 1
    assert len(taken(observed((1, room()), held, other))) == 2
    assert len(taken(observed((1, room()), held, (4, room()), held))) == 2


def test_real_visitors_come_stand_still_and_go(real_data):
    footage = Footage.of(CameraSettings(source=real_data / "clips" / "visitors.mp4"))
    seen = list(islice(footage.observations(), 500))
    # One enters at 6 s and stands from 9 to 17 s. The next follows at 23 s, stands from 24 to 42 s, and is gone at 45.
    assert changes(seen) == pytest.approx([6.3, 48.2], abs=0.7)
    assert taken(seen) == pytest.approx([13, 28], abs=1)
