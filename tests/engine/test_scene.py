import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from pellucid.engine import (
    DARK,
    PAPER,
    Camera,
    Ellipses,
    Hit,
    Images,
    Picture,
    Scene,
    Split,
    Strokes,
    Targets,
    Text,
    cut_out,
    rgb,
)
from pellucid.engine.shapes.color import contrast

angles, places = st.floats(-1.4, 1.4), st.floats(-1, 1)


@given(angles, angles, st.tuples(places, places, places))
def test_the_camera_is_a_rotation_and_a_pinhole(tilt, turn, point):
    right, up, toward = Rotation.from_euler("yx", [-turn, tilt]).apply(point)
    seen = Camera(tilt=tilt, turn=turn, zoom=1.5, distance=4, shift_x=0.2).project(*point)
    scale = 1.5 * 4 / (4 - toward)
    assert seen == pytest.approx((right * scale + 0.2, up * scale, scale), abs=1e-9)


@given(angles, angles, angles)
def test_a_projected_outline_lies_on_the_projected_ellipse(tilt, turn, angle):
    camera = Camera(tilt=tilt * 0.6, turn=turn * 0.6, distance=3)
    outline = (0.7 * np.cos(np.arange(9)) + 0.4j * np.sin(np.arange(9))) * np.exp(1j * angle) + 0.3
    x, y, _ = camera.project(outline.real, outline.imag, -0.2)
    seen = Ellipses(0.3, 0, -0.2, rx=0.7, ry=0.4, angle=angle).outlines(camera)
    local = (x - seen.x + 1j * (y - seen.y)) * np.exp(-1j * seen.angle)
    assert np.hypot(local.real / seen.major, local.imag / seen.minor) == pytest.approx(np.ones(9))


def test_picking_finds_the_topmost_name_and_the_nearest_row():
    scene = Scene(
        Ellipses(x=[-0.1, 0.1, 0.5], rx=0.3, opacity=[1, 1, 0], name="discs"),
        Ellipses(rx=2),
        Strokes([[-1, 1], [-1, 1]], [[0.6], [0.8]], name="threads").between(0, 0.5),
        Images(Picture.of(np.ones((2, 4, 3))), -1, -0.6, size=0.4, name="photo"),
        Text("a label", 1, -0.6, size=0.1, name="label"),
        Targets(0.1, 0.2, rx=0.05, name="button"),
        Ellipses(y=-0.9, rx=0.1, side="left", name="half"),
        background=Split("#000", "#fff"),
    )
    expected = {
        (0.05, 0): Hit("discs", 1),
        (0.6, 0): None,
        (-0.5, 0.78): Hit("threads", 1),
        (0.5, 0.8): None,
        (-1.19, -0.6): Hit("photo", 0),
        (-1, -0.79): None,
        (1.05, -0.6): Hit("label", 0),
        (0.1, 0.2): Hit("button", 0),
        (-0.02, -0.9): Hit("half", 0),
        (0.02, -0.9): None,
    }
    assert {place: scene.pick(*place) for place in expected} == expected


def test_picking_follows_the_camera():
    camera = Camera(tilt=1, zoom=2)
    scene = Scene(Ellipses(z=[0, -0.5], rx=0.05, name="dots"), camera=camera)
    assert scene.pick(*map(float, camera.project(0, 0, -0.5)[:2])) == Hit("dots", 1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Ellipses(x=[1, 2], rx=[1, 2, 3]), "ry has 3, x has 2"),
        (lambda: Ellipses(rx=np.nan), "rx holds a value that is not a finite"),
        (lambda: Ellipses(rx=1, blur=-1), "blur cannot be negative"),
        (lambda: Ellipses(rx=1, color=(255, 0, 0)), "from 0 to 1"),
        (lambda: Ellipses(rx=1, color="redd"), "'redd' is not a colour"),
        (lambda: Ellipses(rx=1, blend="add"), "'over', 'glow', 'dye'"),
        (lambda: Strokes(0, 0), "at least two points"),
        (lambda: Scene("text"), "not str"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()


def test_a_batch_does_not_change_with_the_arrays_that_it_was_made_from():
    x = np.zeros(3)
    ellipses, strokes = Ellipses(x, rx=1), Strokes(x, x)
    x += 1
    assert not ellipses.x.any() and not strokes.x.any()


@given(st.tuples(*[st.floats(0, 1)] * 3), st.sampled_from([DARK, PAPER]))
def test_any_colour_can_be_made_legible(color, theme):
    assert contrast("#777777", "#ffffff") == pytest.approx(4.48, abs=0.01)
    assert contrast(theme.legible(color), theme.ground) >= 4.5
    assert np.array_equal(theme.legible(theme.muted), rgb(theme.muted))


def test_a_white_subject_keeps_an_outline_on_paper_and_loses_its_halo_on_dark():
    white = np.full((1, 256, 4), 255, np.uint8)
    white[0, :, 3] = np.arange(256)
    inked, lit = cut_out(white, PAPER)[0], cut_out(white, DARK)[0]
    assert inked[inked[:, 3] == 255, :3].min() < 200
    assert lit[25, 3] < 3
    assert [tuple(each[[0, -1], 3]) for each in (inked, lit)] == [(0, 255)] * 2
