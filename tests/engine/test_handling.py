import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pellucid.engine import HOMING, Camera, Drag, Frame, Handling, Leave, Pinch, Pose, Tap, Tween
from pellucid.engine.handling import ZOOM_RANGE

places = st.floats(-2, 2)
moves = st.one_of(
    st.just((Tap, {})),
    st.tuples(st.just(Drag), st.fixed_dictionaries({"dx": places, "dy": places})),
    st.tuples(st.just(Pinch), st.fixed_dictionaries({"x": places, "y": places, "scale": st.floats(0.01, 100)})),
)


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1), st.floats(0.1, 3)), max_size=12))
def test_a_tween_never_jumps_and_never_leaves_the_range_of_its_targets(changes):
    tween, time = Tween.at(0.0), 0.0
    for wait, target, duration in changes:
        time += wait
        before, tween = tween(time), tween.towards(target, time, duration)
        assert tween(time) == pytest.approx(before)
        assert all(-1e-9 <= tween(time + later) <= 1 + 1e-9 for later in np.linspace(0, duration, 9))
        assert tween(time + duration) == pytest.approx(target, abs=0.03)
        assert tween(time + 3 * duration) == target


def test_motion_is_as_smooth_after_a_year():
    year = 365 * 86_400.0
    early, late = (Tween.at(0).towards(1, start) for start in (0.0, year))
    assert [late(year + n / 60) for n in range(60)] == pytest.approx([early(n / 60) for n in range(60)], abs=1e-6)


@given(st.lists(moves, max_size=20), st.floats(0, 1))
def test_whatever_visitors_do_the_piece_stays_in_view_and_goes_home(visit, scripted):
    handling = Handling()
    for number, (kind, fields) in enumerate(visit):
        handling = handling.after(kind(frame=Frame(time=number / 10), **fields), scripted)
        pose = handling.pose(number / 10 + 0.1, scripted)
        assert ZOOM_RANGE[0] - 1e-6 <= pose.zoom <= ZOOM_RANGE[1] + 1e-6
        assert abs(pose.pan_y) <= ZOOM_RANGE[1] - 1 + 1e-6
    home = handling.after(Leave(frame=Frame(time=30)), scripted).pose(30 + HOMING, scripted)
    assert home == pytest.approx(Pose(open=scripted), abs=0.003)


def test_a_tap_undoes_whatever_the_script_has_done():
    assert Handling().after(Tap(), scripted=0.9).pose(9, 0.9).open == 0
    assert Handling().after(Tap(), scripted=0.1).pose(9, 0.1).open == 1


def test_a_pinch_keeps_its_centre_under_the_fingers():
    pose = Handling().after(Pinch(x=0.5, y=-0.3, scale=2)).pose(9)
    assert pose.applied_to(Camera(shift_x=0.2)).project(0.3, -0.3) == pytest.approx((0.5, -0.3, 2))
