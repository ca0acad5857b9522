import numpy as np
import pytest
from blur_oracle import blurred_ellipse, srgb
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from pellucid.engine import Ellipses, Images, Picture, Scene, Strokes
from pellucid.engine.shapes.color import to_linear

SIZE, UNIT = (200, 160), 80


def white_on_black(renderer, batch):
    return renderer.render(Scene(batch, background="#000"), SIZE)[..., 0].astype(float)


def error_of(renderer, rx, ry, angle, width, sigma, blend, centre=(103.3, 77.6), samples=2):
    x, y = (centre[0] - 100) / UNIT, (80 - centre[1]) / UNIT
    shape = Ellipses(x, y, rx=rx / UNIT, ry=ry / UNIT, angle=angle, width=width / UNIT, blur=sigma / UNIT, blend=blend)
    expected = srgb(blurred_ellipse(SIZE, centre, rx, ry, angle, width, sigma, samples))
    return abs(white_on_black(renderer, shape) - expected).max()


@settings(max_examples=50)
@given(
    rx=st.floats(6, 110),
    aspect=st.floats(1, 3),
    angle=st.floats(0, 3.2),
    width=st.sampled_from([0, 0, 2, 5, 20]),
    sigma=st.floats(0.7, 3.3).map(np.exp),
    blend=st.sampled_from(["glow", "over"]),
)
def test_blur_is_within_three_code_values_of_scipy(renderer, rx, aspect, angle, width, sigma, blend):
    assert error_of(renderer, rx, rx / aspect, angle, width, sigma, blend) <= 3


@pytest.mark.parametrize("sigma", [2, 3, 6.1, 12.1, 50, 90])
def test_blur_holds_at_each_level_and_across_the_edge_of_the_picture(renderer, sigma):
    assert error_of(renderer, 40, 110, 0.4, 0, sigma, "glow", centre=(12.5, 140.2)) <= 3


@pytest.mark.parametrize("width", [0, 1, 4])
@pytest.mark.parametrize(("ry", "sigma"), [(2, 2), (6, 2), (14, 2), (20, 2.5)])
def test_an_ellipse_that_is_nearly_edge_on_is_right_too(renderer, ry, sigma, width):
    assert error_of(renderer, 95, ry, 0.2, width, sigma, "glow", samples=5) <= 4


@pytest.mark.parametrize("width", [0.2, 1, 2.5])
def test_a_thin_ring_keeps_its_light_as_it_crosses_the_grid(renderer, width):
    crossings = []
    for shift in np.linspace(0, 1, 7):
        ring = Ellipses(shift / UNIT, rx=60 / UNIT, width=width / UNIT, blend="glow")
        light = to_linear(renderer.render(Scene(ring, background="#000"), SIZE, bits=16)[80, 150:170, 0] / 65535)
        crossings.append(light.sum())
    assert crossings == pytest.approx([width] * 7, rel=0.02)


@pytest.mark.parametrize("sigma", [2, 7])
def test_a_stroke_has_a_gaussian_profile(renderer, sigma):
    line = Strokes([-3, 0, 3], 0, width=6 / UNIT, blur=sigma / UNIT, blend="glow")
    expected = ndimage.gaussian_filter1d((abs(np.arange(160) - 79.5) < 3) * 1.0, sigma)
    assert abs(white_on_black(renderer, line)[:, 100] - srgb(expected)).max() <= 3


@pytest.mark.parametrize(("sigma", "tolerance"), [(0, 2), (3, 8), (6, 8)])
def test_an_image_is_placed_and_blurred_in_linear_light(renderer, sigma, tolerance):
    blocks = np.random.default_rng(0).random((4, 6, 4)).repeat(16, 0).repeat(16, 1)
    pixels = np.rint(blocks * 255).astype(np.uint8)
    light = np.zeros((160, 200))
    light[48:112, 52:148] = to_linear(pixels[..., 0] / 255) * pixels[..., 3] / 255
    drawn = white_on_black(renderer, Images(Picture.of(pixels), size=96 / UNIT, blur=sigma / UNIT))
    assert abs(drawn - srgb(ndimage.gaussian_filter(light, sigma))).max() <= tolerance


@settings(max_examples=25)
@given(seed=st.integers(0, 10_000), sigma=st.sampled_from([0, 3.75]))
def test_nothing_is_cut_from_a_picture_that_is_mostly_clear(renderer, seed, sigma):
    rng, alpha = np.random.default_rng(seed), np.zeros((100, 120), np.uint8)
    for row, column in rng.integers(0, (95, 115), (rng.integers(5), 2)):
        alpha[row : row + 6, column : column + 6] = 255
    picture = Picture.of(np.dstack([np.full((100, 120, 3), 255, np.uint8), alpha]))
    drawn = white_on_black(renderer, Images(picture, size=120 / UNIT, blur=sigma / UNIT))
    expected = ndimage.gaussian_filter(np.pad(alpha / 255, ((30, 30), (40, 40))), sigma)
    assert abs(to_linear(drawn / 255) - expected).max() <= 0.03


@pytest.mark.parametrize("side", [150, 100, 75, 51, 23, 6])
def test_a_reduced_picture_keeps_its_light_and_its_place_and_shows_no_moire(renderer, side):
    stripes = np.tile(np.array([0, 255], np.uint8), (601, 301))[:, :601]
    drawn = white_on_black(renderer, Images(Picture.of(np.dstack([stripes] * 3)), size=side / UNIT))
    light, inner = to_linear(drawn / 255), side // 2 - 2
    assert light.sum() == pytest.approx(side**2 / 2, rel=0.03)
    assert ndimage.center_of_mass(light) == pytest.approx((79.5, 99.5), abs=0.2)
    assert np.ptp(light[80, 100 - inner : 100 + inner]) < 0.02
