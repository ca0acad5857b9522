import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from pellucid.common.errors import UserError
from pellucid.engine import Camera, Ellipses, Images, Picture, Scene, Split, Text
from pellucid.engine.render import Renderer
from pellucid.engine.render import gpu as gpu_module
from pellucid.engine.shapes.color import to_linear
from pellucid.selftest.oracles import srgb
from pellucid.selftest.rendering import busy_scene, difference, window_errors

PICTURE = Picture.of(np.random.default_rng(1).random((5, 5, 4)).repeat(8, 0).repeat(8, 1))


@settings(max_examples=12)
@given(st.integers(0, 99), st.integers(-30, 250), st.integers(-30, 150), st.integers(1, 120), st.integers(1, 80))
def test_any_window_equals_that_part_of_the_whole(renderer, seed, x, y, width, height):
    assert window_errors(renderer, busy_scene(seed), x, y, width, height).max() <= 1


def test_a_picture_wider_than_any_texture_is_filled_to_both_edges(renderer):
    size = (40_000, 20)
    scene = Scene(Ellipses([-1999.5, 0, 1999.5], rx=0.9, color="#f00"), background="#00f")
    pixels = renderer.render(scene, size)
    assert pixels[10, [0, 20_000, -1]].tolist() == [[255, 0, 0]] * 3
    assert (pixels[:, 30:19_900] == (0, 0, 255)).all()


def test_the_composition_is_the_same_at_any_resolution(renderer):
    small, large = (renderer.render(busy_scene(3), (300 * k, 200 * k), bits=16) / 65535 for k in (1, 4))
    shrunk = to_linear(large).reshape(200, 4, 300, 4, 3).mean(axis=(1, 3))
    assert abs(srgb(shrunk) - small * 255).mean() < 1.2


def test_over_keeps_its_order_among_shapes_of_every_kind(renderer):
    rng = np.random.default_rng(5)
    rx, colors = rng.choice([0.03, 0.2, 0.8], 200), rng.random((200, 3))
    fields = {"x": rng.uniform(-1, 1, 200), "rx": rx, "blur": rng.choice([0, 0.05], 200), "color": colors}
    one_by_one = [Ellipses(**{name: values[row] for name, values in fields.items()}) for row in range(200)]
    assert difference(*(renderer.render(Scene(each), (160, 120)) for each in (Ellipses(**fields), one_by_one))) <= 2


@pytest.mark.parametrize("blend", ["glow", "dye"])
def test_two_coats_equal_the_batch_drawn_twice(renderer, blend):
    once, twice = (Ellipses(rx=0.6, width=0.1, blur=0.02, color="#f84", blend=blend, coats=n) for n in (1, 2))
    scenes = (Scene(batches, background="#888") for batches in ([once, once], twice))
    assert difference(*(renderer.render(scene, (90, 90)) for scene in scenes)) <= 1


def test_a_dark_gradient_has_no_bands_and_a_flat_ground_no_grain(renderer):
    scene = Scene(Ellipses(rx=0.8, blur=0.6, opacity=0.004, blend="glow"))
    deep, shallow = renderer.render(scene, (256, 256), bits=16) / 257, renderer.render(scene, (256, 256))
    assert len(np.unique(deep[..., 0])) > 256
    assert abs((shallow - deep).reshape(32, 8, 32, 8, 3).mean(axis=(1, 3))).max() < 0.12
    assert (renderer.render(Scene(background="#06070c"), (64, 64)) == (6, 7, 12)).all()


def test_a_side_is_clipped_after_blurring(renderer):
    ground = Split("#000", "#222", 0.25)
    whole, left = (
        renderer.render(Scene(Ellipses(rx=0.5, blur=0.2, blend="glow", side=side), background=ground), (160, 160))
        for side in (None, "left")
    )
    assert difference(left[:, :100], whole[:, :100]) <= 1
    assert (left[:, 100:] == 0x22).all()


def test_an_ellipse_in_perspective_covers_what_its_projected_outline_does(renderer):
    camera = Camera(tilt=0.9, turn=-0.5, distance=2.5, shift_x=0.1)
    turn = np.linspace(0, 2 * np.pi, 400)
    outline = (0.8 * np.cos(turn) + 0.5j * np.sin(turn)) * np.exp(0.6j) + (0.1 - 0.2j)
    x, y, _ = camera.project(outline.real, outline.imag, 0.3)
    mask = Image.new("L", (1600, 1600))
    ImageDraw.Draw(mask).polygon(list(zip(800 + 800 * x, 800 - 800 * y, strict=True)), fill=255)
    scene = Scene(Ellipses(0.1, -0.2, 0.3, rx=0.8, ry=0.5, angle=0.6), background="#000", camera=camera)
    drawn = to_linear(renderer.render(scene, (200, 200))[..., 0] / 255)
    assert abs(drawn - np.asarray(mask.reduce(8)) / 255).max() < 0.3


@pytest.mark.parametrize("background", ["#f2eee6", Split("#06070c", "#f2eee6", 0.1, softness=0.05)])
def test_a_lone_blurred_ellipse_keeps_its_place_in_the_order(renderer, background):
    def picture(opacity):
        shade = Ellipses(rx=0.7, ry=0.4, blur=0.08, color="#246", opacity=opacity)
        scene = Scene(Ellipses(-0.5, rx=0.3, color="#f80"), shade, Ellipses(0.5, rx=0.3), background=background)
        return renderer.render(scene, (240, 160))

    # With an invisible second row, it is drawn at full size.
    assert difference(picture(0.8), picture([0.8, 0])) <= 2


def test_a_rehearsal_leaves_no_trace(renderer):
    first, second = (busy_scene(seed) for seed in (1, 2))
    first.background, second.background = (Split("#06070c", "#f2eee6", x, softness=0.1).checked() for x in (-0.5, 0.5))
    expected = [renderer.render(scene, (160, 90)) for scene in (second, first, first, first)]
    for scene, pixels in ((second, expected[0]), (first, expected[1])):
        renderer.rehearse(scene, (160, 90))
        renderer.rehearse(scene, (160, 90))
        assert difference(renderer.render(scene, (160, 90)), pixels) == 0


def test_scenes_mix_in_linear_light(renderer):
    mix = [(Scene(background="#fff"), 0.25), (Scene(background="#000"), 0.75)]
    assert renderer.render(mix, (8, 8)).mean() == pytest.approx(srgb(0.25), abs=0.3)


def test_what_is_kept_between_frames_never_shows(renderer):
    base = busy_scene(1)
    curves = base.batches[3]
    scenes = [base] * 3 + [base.overlaid(Ellipses(x, rx=0.2)) for x in (0, 0.5)]
    scenes += [
        base.overlaid(curves.between(0, end).faded(gain)) for end, gain in [(0.5, 1)] * 3 + [(0.7, 1), (0.7, 0.5)]
    ]
    scenes += [Scene(base.batches, background=base.background), Scene(base.batches[:2], camera=base.camera), base]
    in_turn = [renderer.render(scene, (120, 80)) for scene in scenes]
    for scene, pixels in zip(scenes, in_turn, strict=True):
        renderer.render(Scene(), (9, 9))
        assert difference(renderer.render(scene, (120, 80)), pixels) <= 1


def test_an_unchanged_batch_is_not_uploaded_again(renderer, monkeypatch):
    kept = busy_scene(2).batches
    renderer.render(Scene(kept), (90, 60))
    monkeypatch.setattr(gpu_module.Mesh, "fill", lambda *_: pytest.fail("uploaded again"))
    assert renderer.render(Scene([batch.faded(0.5) for batch in kept], background="#111"), (90, 60)).std() > 0


def test_live_objects_level_off(monkeypatch):
    monkeypatch.setattr(gpu_module, "MAX_TEXT_TEXTURES", 16)
    with Renderer() as renderer:
        counts = []
        for frame in range(120):
            renderer.render(busy_scene(frame % 5).overlaid(Text(str(frame))), (40 + frame % 7, 30))
            counts.append(renderer.live_objects)
    assert counts[-1] == counts[70]


def test_enlargement_is_reported_for_sharp_pictures_in_view(renderer):
    unseen = Picture.of(np.ones((4, 4, 3)))
    scene = Scene(Images([PICTURE, unseen, unseen], x=[0, 9, 0], size=0.8, blur=[0, 0, 0.1]))
    assert renderer.enlargements(scene, (400, 400)) == {PICTURE: pytest.approx(40 / 160)}


def test_empty_degenerate_and_hidden_shapes_draw_nothing(renderer):
    scene = Scene(
        Ellipses(x=[], rx=0.1),
        Ellipses(rx=[0, 1, 1e4], ry=[0, 0, 1], z=[0, 0, 50], blur=0.1, blend="glow"),
        Text(["", " ", "behind"], z=[0, 0, 50]),
        Images(PICTURE, z=50),
        background="#000",
    )
    assert renderer.render(scene, (40, 40)).max() == 0


def test_an_impossible_size_is_refused(renderer):
    with pytest.raises(UserError, match="0x10"):
        renderer.render(Scene(), (0, 10))


@pytest.mark.skipif(sys.platform != "linux", reason="EGL is used on Linux")
def test_without_egl_the_package_to_install_is_named(tmp_path):
    missing = {"GLCONTEXT_LINUX_LIBEGL": "libabsent.so", "HOME": str(tmp_path)}
    command = [sys.executable, "-c", "from pellucid.cli import main; main()", "still", "perceptron", "-o", "a.png"]
    result = subprocess.run(command, env=missing, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    assert len(result.stderr.splitlines()) == 1 and "apt install libegl1" in result.stderr
    assert not list(tmp_path.glob("*.p*"))


def test_the_pictures_in_view_are_decoded_once_however_small_the_cache(monkeypatch):
    loads = []

    def load():
        loads.append(1)
        return np.full((64, 64, 4), 255, np.uint8)

    pictures = [Picture(load) for _ in range(90)]
    with Renderer() as renderer:
        monkeypatch.setattr(renderer._gpu.image_cache, "_max_bytes", 100_000)
        for shown in (pictures[:30], pictures[30:60], pictures[60:]):
            for frame in range(4):
                loads.clear()
                renderer.render(Scene(Images(shown, x=0.01 * frame)), (128, 128))
                assert bool(loads) == (frame == 0)
        assert len(renderer._gpu.image_cache) == 30


@pytest.mark.parametrize("side", [1, 2, 8, 28])
def test_an_enlarged_picture_ends_at_its_own_edge(renderer, side):
    pixels = renderer.render(Scene(Images(Picture.of(np.ones((side, side, 3)))), background="#000"), (400, 400))
    assert (pixels[200, :, 0] > 0).sum() == 200
