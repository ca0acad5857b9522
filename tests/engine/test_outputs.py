"""One picture spread over several outputs, put together again by simulated projectors."""

import numpy as np
import pytest
from projectors import on_display, projected, to_light

from pellucid.common.errors import UserError
from pellucid.engine import Ellipses, Scene, Text
from pellucid.engine.venue.exhibition import Exhibition, read_exhibition
from pellucid.engine.venue.warps import OutputLayout

GLOW = Ellipses([-0.6, 0, 0.7], [0.2, -0.3, 0.1], rx=0.5, blur=0.3, color=["#ff8040", "#ffffff", "#40a0ff"])
SOFT, SHARP = Scene(GLOW, background="#0b1a2a"), Scene(GLOW, Text("Across the seam", size=0.3), background="#0b1a2a")
PAIR = [[0, 0, 0.6, 1], [0.4, 0, 1, 1]]
GRID = [[0, 0, 0.6, 0.6], [0.4, 0, 1, 0.6], [0, 0.4, 0.6, 1], [0.4, 0.4, 1, 1]]
UNEVEN = [[0, 0, 0.6, 0.6], [0.4, 0, 1, 0.6], [0, 0.4, 0.6, 1], [0.2, 0.2, 0.8, 0.8]]
KEYSTONES = [
    [[0.05, 0.12], [0.97, 0.03], [0.93, 0.96], [0.08, 0.85]],
    [[0.9, 0.1], [0.1, 0.04], [0.03, 0.9], [1, 0.95]],
]


def laid_out(outputs, size=(240, 120), **screen):
    exhibition = Exhibition.model_validate({"outputs": outputs, "screen": screen})
    return exhibition.outputs, OutputLayout.of(exhibition.outputs, exhibition.screen, size)


@pytest.mark.parametrize("gamma", [None, 2.2])
@pytest.mark.parametrize("regions", [PAIR, GRID, UNEVEN, [[0, 0, 0.5, 1], [0.5, 0, 1, 1]]])
def test_projectors_add_up_to_the_single_picture(renderer, regions, gamma):
    outputs, layout = laid_out([{"region": region, "gamma": gamma} for region in regions])
    wall = projected(outputs, renderer.render_outputs(SHARP, layout), layout.size)
    x, y = np.meshgrid(*((np.arange(side) + 0.5) / side for side in layout.size))
    lit = np.any([(x > left) & (y > top) & (x < right) & (y < bottom) for left, top, right, bottom in regions], axis=0)
    assert abs(wall - renderer.render(SHARP, layout.size))[lit].max() <= 2


def test_pinned_projectors_add_up_too_and_are_black_outside_their_corners(renderer):
    pinned = [{"region": region, "corners": corners} for region, corners in zip(PAIR, KEYSTONES, strict=True)]
    outputs, layout = laid_out(pinned, picture_size=[400, 120])
    pictures = renderer.render_outputs(SOFT, layout)
    assert abs(projected(outputs, pictures, layout.size) - renderer.render(SOFT, layout.size))[3:-3, 3:-3].max() <= 2
    assert not pictures[0][:, :10].any() and not pictures[1][:3].any()


def test_outside_the_overlap_an_output_has_the_pictures_own_pixels(renderer):
    _, layout = laid_out([{"region": [0, 0, 0.55, 1]}, {"region": [0.45, 0, 1, 1]}])
    whole, (left, right) = renderer.render(SHARP, layout.size).astype(int), renderer.render_outputs(SHARP, layout)
    assert layout.size == (436, 120)
    assert max(abs(left - whole[:, :240])[:, :196].max(), abs(right - whole[:, -240:])[:, 44:].max()) <= 1


def test_a_blend_that_is_set_is_kept_whatever_overlaps(renderer):
    _, layout = laid_out([{"region": PAIR[0], "blend": [0.3, 0, 0, 0]}, {"region": PAIR[1]}])
    row = to_light(renderer.render_outputs(Scene(background="#ffffff"), layout, bits=16)[0])[60, :, 0]
    assert row[[0, 60, 125, 239]] == pytest.approx([0, 0.5, 1, 1], abs=0.01)


def test_outputs_may_share_a_display(renderer):
    halves = [[[x, 0], [x + 0.5, 0], [x + 0.5, 1], [x, 1]] for x in (0, 0.5)]
    shared = [{"display": 0, "region": region, "corners": half} for region, half in zip(PAIR, halves, strict=True)]
    (both,) = renderer.render_outputs(SHARP, laid_out(shared, (480, 120))[1])
    apart = renderer.render_outputs(SHARP, laid_out([{"region": region} for region in PAIR])[1])
    assert abs(both.astype(int) - np.hstack(apart)).max() <= 1


def test_rotation_turns_each_display(renderer):
    outputs = [{"region": region} for region in PAIR]
    upright = renderer.render_outputs(SHARP, laid_out(outputs)[1])
    turned = renderer.render_outputs(SHARP, laid_out(outputs, (120, 240), rotation=90)[1])
    assert abs(np.rot90(upright[1], -1).astype(int) - turned[1]).max() <= 1


@pytest.mark.parametrize("gamma", [None, 2.4])
def test_video_frames_show_what_the_displays_do(renderer, gamma):
    _, layout = laid_out([{"region": r, "corners": c, "gamma": gamma} for r, c in zip(PAIR, KEYSTONES, strict=True)])
    pictures = renderer.render_outputs(SOFT, layout, bits=16)
    for frame, pixels in zip(renderer.render_outputs_yuv(SOFT, layout), pictures, strict=True):
        luma = 16 + 219 * (pixels / 65535) @ [0.2126, 0.7152, 0.0722]
        assert abs(frame[: 240 * 120].reshape(120, 240) - luma).max() <= 1.1


def test_a_touch_goes_through_the_inverse():
    outputs, layout = laid_out([{"region": PAIR[1], "corners": KEYSTONES[1]}], picture_size=[400, 120])
    for x, y in np.random.default_rng(0).uniform((0.4, 0), 1, (20, 2)):
        assert layout.displays[0].in_picture(*on_display(outputs[0], x, y)) == pytest.approx((x, y))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("corners = [[0, 0], [1, 1], [1, 0], [0, 1]]", "no dent or crossing"),
        ("corners = [[0, 0], [1920, 0], [1920, 1080], [0, 1080]]", "shares of the display"),
        ("region = [0, 0, 1920, 1080]", "each from 0 to 1"),
        ("blend = [0, 0, 200, 0]", "a share of the picture"),
        ("[[outputs]]\n" * 4, "at most 4"),
    ],
)
def test_impossible_outputs_are_refused_with_the_reason(tmp_path, text, reason):
    (file := tmp_path / "wall.toml").write_text(f"[[outputs]]\n{text}")
    with pytest.raises(UserError, match=reason):
        read_exhibition(file)
