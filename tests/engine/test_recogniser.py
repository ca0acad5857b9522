import math
from itertools import groupby

import pytest
from exhibits import kinds
from hypothesis import given
from hypothesis import strategies as st

from pellucid.engine import Drag, Pinch, Tap
from pellucid.engine.playing.limiter import GestureLimiter
from pellucid.engine.playing.recogniser import HOLD_SECONDS, STALE_SECONDS, Recogniser


def heard(*events):
    """What (phase, finger, x, y, time) events come to, apart from the presses. Those of one time are one frame."""
    recogniser, gestures = Recogniser(), []
    for time, frame in groupby(events, key=lambda event: event[-1]):
        for phase, *rest in frame:
            gestures += getattr(recogniser, phase)(*rest)
        gestures += recogniser.tick(time)
    return [gesture for gesture in gestures if kinds([gesture]) != ["Press"]]


def two_fingers(apart, first, second):
    """They land so far apart, and then move up by these steps in each of ten frames."""
    moves = (("move", n, n * apart, step * k, k / 30) for k in range(1, 11) for n, step in enumerate((first, second)))
    return heard(("down", 0, 0, 0, 0), ("down", 1, apart, 0, 0), *moves)


@pytest.mark.parametrize(("apart", "second"), [(2, -0.03), (0.5, 0.03), (0.5, 0.02)])
def test_fingers_far_apart_or_side_by_side_each_drag(apart, second):
    drags = two_fingers(apart, 0.03, second)
    assert set(kinds(drags)) == {"Drag"}
    for finger, (start, step) in enumerate([((0, 0), 0.03), ((apart, 0), second)]):
        own = [drag for drag in drags if drag.finger == finger]
        assert {drag.start for drag in own} == {start}
        assert (own[-1].y, sum(drag.dy for drag in own)) == pytest.approx((10 * step, 10 * step))


def test_one_hand_pinches_and_pans_without_shaking():
    assert set(kinds(two_fingers(0.5, 0.03, -0.03))) == {"Pinch"}
    pans = two_fingers(0.2, 0.03, 0.03)
    assert [pan.scale for pan in pans] == pytest.approx([1] * 9)
    assert sum(pan.dy for pan in pans) == pytest.approx(0.3)


def test_someone_can_tap_while_another_drags_or_pinches():
    tap = ("down", 3, 1.5, 0, 0.1), ("move", 1, -1.3, 0, 0.15), ("up", 3, 1.5, 0, 0.2)
    assert kinds(heard(("down", 1, -1, 0, 0), *tap)) == ["Drag", "Tap"]
    assert kinds(heard(("down", 1, -1, 0, 0), ("down", 2, -0.7, 0, 0), *tap)) == ["Pinch", "Tap"]


def test_a_second_person_who_drags_the_other_way_close_by_does_not_make_a_pinch():
    recogniser = Recogniser()
    recogniser.down(1, 0, 0, 0)
    recogniser.move(1, 0, 0.2, 0.1)
    recogniser.tick(0.1)
    recogniser.down(2, 0.6, 0.2, 0.2)
    recogniser.move(1, -0.1, 0.2, 0.3)
    recogniser.move(2, 0.7, 0.2, 0.3)
    drags = recogniser.tick(0.3)
    assert kinds(drags) == ["Drag", "Drag"] and [drag.dx for drag in drags] == pytest.approx([-0.1, 0.1])


def test_a_trembling_finger_still_taps_where_it_landed():
    (tap,) = heard(("down", 1, 0.2, 0.3, 0), ("move", 1, 0.21, 0.31, 0.1), ("up", 1, 0.22, 0.3, 0.2))
    assert (type(tap), tap.x, tap.y) == (Tap, 0.2, 0.3)


def test_a_resting_finger_holds_once_and_does_not_tap():
    assert kinds(heard(("down", 1, 0, 0, 0), ("tick", HOLD_SECONDS), ("tick", 2), ("up", 1, 0, 0, 3))) == ["Hold"]


def test_a_slow_drag_adds_up_to_the_whole_way():
    drags = heard(("down", 1, 0, 0, 0), *(("move", 1, n / 100, 0, n / 50) for n in range(1, 51)), ("up", 1, 0.5, 0, 2))
    assert set(kinds(drags)) == {"Drag"}
    assert sum(drag.dx for drag in drags) == pytest.approx(0.5)


def test_a_pinch_scales_by_the_ratio_of_the_spans_even_about_a_finger_that_stays():
    moves = (("move", 2, 0.1 + n / 20, 0, n / 2) for n in range(1, 9))
    pinches = heard(("down", 1, -0.1, 0, 0), ("down", 2, 0.1, 0, 0), *moves)
    assert math.prod(pinch.scale for pinch in pinches) == pytest.approx(3)


def test_a_palm_does_nothing():
    phases = (("down", 0), ("move", 0.3), ("up", 0.3))
    assert heard(*((phase, n, n / 10, y, y) for phase, y in phases for n in range(10))) == []


def test_a_click_in_the_middle_of_a_touch_does_not_spoil_the_tap():
    events = ("down", 1, 0, 0, 0), ("down", "mouse", 0, 0, 0.01), ("up", 1, 0, 0, 0.1), ("up", "mouse", 0, 0, 0.11)
    assert kinds(heard(*events)) == ["Tap"]


def test_a_leaning_hand_or_a_lost_finger_neither_blocks_taps_nor_makes_a_pinch():
    lost = ("down", 1, -1, 0, 0), ("move", 1, -0.8, 0, 0.1)
    tap, drag = (("down", 2, 0, 0, 2), ("up", 2, 0, 0, 2.1)), (("down", 3, 0.5, 0, 3), ("move", 3, 0.8, 0, 3.1))
    assert kinds(heard(*lost, *tap, *drag)) == ["Drag", "Tap", "Drag"]


def test_a_silent_finger_expires():
    silence = ("tick", STALE_SECONDS + 1), ("move", 1, 1, 0, STALE_SECONDS + 2)
    assert kinds(heard(("down", 1, 0, 0, 0), ("move", 1, 0.2, 0, 0.1), *silence)) == ["Drag"]


coordinates = st.floats(-2, 2)


@given(
    st.lists(
        st.tuples(st.sampled_from(["down", "move", "up"]), st.integers(0, 40), coordinates, coordinates), max_size=200
    )
)
def test_after_any_muddle_numbers_are_finite_and_a_tap_works(events):
    muddle = ((*event, number / 100) for number, event in enumerate(events))
    *gestures, last = heard(*muddle, ("down", "new", 0.5, 0.5, 4), ("up", "new", 0.5, 0.5, 4.1))
    assert (type(last), last.x, last.y) == (Tap, 0.5, 0.5)
    assert all(0 < gesture.scale < 200 for gesture in gestures if isinstance(gesture, Pinch))


@given(st.lists(st.floats(0, 0.5), max_size=80))
def test_the_limiter_admits_three_taps_in_any_second(gaps):
    limiter, time = GestureLimiter(), 0.0
    admitted = [time for gap in gaps if limiter.admit([Tap()], time := time + gap)]
    assert all(later - earlier > 1 for earlier, later in zip(admitted, admitted[3:], strict=False))
    assert len(admitted) >= min(len(gaps), 3)


def test_the_limiter_lets_an_unsteady_drag_through_but_not_a_shaking():
    limiter = GestureLimiter()
    assert all(limiter.admit([Drag(dx=0.02, dy=0.01 * (-1) ** n)], n / 60) for n in range(120))
    shaken = [drag.dy for n in range(60) for drag in limiter.admit([Drag(dy=0.4 * (-1) ** n)], 5 + n / 60)]
    assert sum(before * after < 0 for before, after in zip(shaken, shaken[1:], strict=False)) <= 3


def test_the_limiter_grants_one_bold_pinch_and_then_slows_it():
    limiter = GestureLimiter()
    scales = [pinch.scale for n in range(60) for pinch in limiter.admit([Pinch(scale=1.1)], n / 60)]
    assert scales[:9] == pytest.approx([1.1] * 9) and math.prod(scales) < 5


def test_many_fingers_move_the_picture_no_further_than_one():
    def travelled(fingers):
        limiter, drags = GestureLimiter(), [Drag(dx=0.2, finger=finger) for finger in range(fingers)]
        return sum(drag.dx for n in range(120) for drag in limiter.admit(drags, n / 60))

    assert travelled(5) == pytest.approx(travelled(1))
