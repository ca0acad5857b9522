import gc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pellucid.engine import Atlas, Beads, Camera, Images, Picture, Scene

SIZE = (128, 128)


def light(pixels):
    srgb = np.asarray(pixels) / 255
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def quartered(count=7, side=48):
    """Pictures of four flat quarters, and their colours as count x 2 x 2 x 3."""
    colors = np.random.default_rng(0).integers(30, 226, (count, 2, 2, 3), np.uint8)
    return colors.repeat(side // 2, axis=1).repeat(side // 2, axis=2), colors


@pytest.mark.parametrize("radius", [0.9, 0.2, 0.1])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_bead_shows_its_own_picture_upright_at_any_size(renderer, radius, mirrored):
    pictures, colors = quartered()
    near = round(0.5 * radius * 64)
    for index in (0, 4, 6):
        beads = Beads(Atlas(pictures), index, radius=radius, mirrored=mirrored)
        pixels = renderer.render(Scene(beads, background="#000000"), SIZE).astype(int)
        found = pixels[np.ix_([63 - near, 64 + near], [63 - near, 64 + near])]
        assert abs(found - colors[index, :, :: -1 if mirrored else 1]).max() <= 3
        assert pixels[64 - round(radius * 64), 64 - round(radius * 64)].max() == 0


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.floats(0.004, 0.6), st.floats(-0.3, 0.3), st.floats(0.5, 1.2))
def test_a_bead_has_the_light_of_its_disc(renderer, radius, x, zoom):
    beads = Beads(Atlas(quartered()[0]), 1, x, radius=radius, color="#ffffff", haze=1)
    pixels = renderer.render(Scene(beads, background="#000000", camera=Camera(zoom=zoom)), SIZE, bits=16)
    assert light(pixels[..., 0] / 257).sum() == pytest.approx(np.pi * (radius * zoom * 64) ** 2, rel=0.15, abs=0.3)


def test_a_window_equals_that_part_of_the_whole(renderer):
    rng = np.random.default_rng(1)
    scene = Scene(Beads(Atlas(quartered()[0]), rng.integers(0, 7, 300), *rng.uniform(-1.1, 1.1, (2, 300)), radius=0.09))
    whole, part = renderer.render(scene, SIZE), renderer.render(scene, SIZE, (37, 20, 50, 61))
    assert abs(whole[20:81, 37:87].astype(int) - part).max() <= 1


def test_a_finger_hits_the_nearest_bead():
    scene = Scene(Beads(Atlas(quartered()[0]), [0, 1], [-0.1, 0.1], radius=0.15, name="beads"))
    assert (scene.pick(0.03, 0), scene.pick(0.5, 0)) == (("beads", 1), None)


def test_bad_atlases_and_indices_are_refused():
    with pytest.raises(ValueError, match="count x side x side x 3"):
        Atlas(np.zeros((2, 8, 9, 3), np.uint8))
    with pytest.raises(ValueError, match="too much for one atlas"):
        Atlas(np.broadcast_to(np.uint8(0), (200, 512, 512, 3)))
    with pytest.raises(ValueError, match="from 0 to 6"):
        Beads(Atlas(quartered()[0]), [0, 7], radius=0.1)


def test_the_renderer_keeps_nothing_of_a_picture_that_no_sketch_holds(renderer):
    counts = []
    for _ in range(6):
        renderer.render(Scene(Images(Picture.of(quartered()[0][0]))), SIZE)
        counts.append(renderer.live_objects)
    gc.collect()
    assert counts[-1] <= counts[2]
