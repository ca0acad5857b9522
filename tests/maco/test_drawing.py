from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from photo_fixtures import tiny_network
from PIL import Image
from scipy import ndimage

pytest.importorskip("torch")

import torch
from torch.nn import functional

from pellucid.common.errors import UserError
from pellucid.explainers import PhotoOptions, load_network, visualize
from pellucid.explainers.maco import Drawing, Target
from pellucid.explainers.maco.crops import Crop, Resampler
from pellucid.explainers.maco.gates import SoftGates
from pellucid.explainers.maco.illustrating import batches
from pellucid.explainers.maco.objectives import _peaks, toward_output, toward_targets
from pellucid.explainers.maco.optimise import draw, draw_together, refine, takes_small_inputs
from pellucid.explainers.maco.outline import Outline
from pellucid.explainers.maco.spectrum import to_planes

SMALL = Drawing(size=64, steps=12, snapshots=0)
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def network():
    return load_network(PhotoOptions(model=tiny_network(), device="cpu"))


def plain_logits(picture):
    """By the module itself, on the middle of the picture."""
    quarter = len(picture.rgb) // 4
    middle = torch.tensor(picture.rgb[quarter:-quarter, quarter:-quarter]).permute(2, 0, 1)[None]
    with torch.no_grad():
        return tiny_network()((middle - 0.5) / 0.25)[0].numpy()


def spectrum(picture):
    return np.fft.rfft2(to_planes(torch.tensor(picture.rgb).permute(2, 0, 1)).numpy().astype(float))


@pytest.mark.parametrize(("output", "crop"), [(0, None), (1, (0.4, 0.5)), (2, None)])
def test_drawing_raises_the_logit_that_it_is_asked_to(network, output, crop):
    picture = visualize(network, output, size=64, steps=16, crop=crop, snapshots=1)
    before, after = plain_logits(picture.snapshots[0]), plain_logits(picture)
    assert after.argmax() == output
    assert after[output] > 1.7 * before[output]


def test_the_phases_turn_and_the_magnitude_stays(network):
    picture = draw(network, toward_output(network, 0), SMALL.changed(snapshots=1, contrast=0.4))
    before, after = spectrum(picture.snapshots[0]), spectrum(picture)
    before[:, 0, 0] = after[:, 0, 0] = 1  # The mean colour is free.
    np.testing.assert_allclose(abs(after), abs(before), rtol=0.01)
    assert abs(np.angle(after / before)).mean() > 0.5


def test_a_growing_canvas_keeps_the_magnitude_that_it_had(network):
    drawing = SMALL.changed(size=128, steps=30, crops=4, contrast=0.4)
    pictures = [draw(network, toward_output(network, i), drawing.changed(seed=i)) for i in (0, 1)]
    first, second = (abs(spectrum(picture))[:, 1:] for picture in pictures)
    np.testing.assert_allclose(first, second, rtol=0.02)


@pytest.mark.parametrize(("size", "steps"), [(33, 1), (97, 5)])
def test_any_canvas_fades_out_before_its_edge(network, size, steps):
    picture = draw(network, toward_output(network, 0), Drawing(size=size, steps=steps, snapshots=3))
    assert picture.rgb.shape == (size, size, 3)
    assert picture.snapshots[0].step == 0
    for state in (picture, *picture.snapshots):
        alpha = state.rgba()[..., 3]
        assert alpha.max() == 255
        assert max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) <= 3


@pytest.mark.parametrize("brisk", [False, True])
def test_a_constant_objective_gives_numbers(network, brisk):
    picture = draw(network, lambda crops: 0 * crops.sum((1, 2, 3)), SMALL.changed(brisk=brisk))
    assert np.isfinite(picture.rgb).all() and np.isfinite(picture.alpha).all()


def test_one_seed_gives_one_picture_and_leaves_global_randomness_alone(network):
    state = torch.get_rng_state()
    with torch.no_grad():
        first, again, other = (visualize(network, 0, size=64, steps=4, seed=seed).rgb for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.allclose(first, other, atol=0.05)
    assert torch.equal(state, torch.get_rng_state())


def test_pictures_drawn_in_one_batch_equal_those_drawn_alone(network):
    targets = [Target(np.eye(8)[i], traits={0: 0.5 * np.eye(8)[i]}) for i in range(3)]
    drawings = [SMALL.changed(seed=seed, crops=2, steps=5) for seed in range(3)]
    together = draw_together(network, toward_targets(network, *targets), drawings, lambda _: None)
    for channel, (target, drawing, picture) in enumerate(zip(targets, drawings, together, strict=True)):
        np.testing.assert_allclose(picture.rgb, draw(network, toward_targets(network, target), drawing).rgb, atol=2e-3)
        assert plain_logits(picture).argmax() == channel


def test_only_alike_jobs_share_a_batch():
    target, huge = Target(np.ones(8)), Drawing(size=4096)
    jobs = {key: (target, SMALL.changed(seed=seed)) for seed, key in enumerate("abc")}
    jobs |= {"d": (target, SMALL.changed(steps=1)), "e": (replace(target, stage=0), SMALL)}
    jobs |= {"f": (target, huge), "g": (target, huge)}
    assert batches(jobs, 2) == [["a", "b"], ["c"], ["d"], ["e"], ["f"], ["g"]]


def test_refining_keeps_the_composition_and_adds_finer_detail(network):
    objective = toward_output(network, 0)
    small = draw(network, objective, SMALL.changed(size=96))
    large = refine(network, objective, small, Drawing(size=288, steps=40))
    reduced = large.rgb.reshape(16, 18, 16, 18, 3).mean((1, 3))
    assert abs(reduced - small.rgb.reshape(16, 6, 16, 6, 3).mean((1, 3))).mean() < 0.01
    enlarged = np.asarray(Image.fromarray(small.rgb[..., 0]).resize((288, 288), Image.BICUBIC))
    window = np.outer(*[np.hanning(288)] * 2)
    added, interpolated = (abs(np.fft.rfft2(red * window))[:, 70:] for red in (large.rgb[..., 0], enlarged))
    assert added.mean() > 5 * interpolated.mean()
    stretched = np.asarray(Image.fromarray(small.alpha).resize((288, 288), Image.BILINEAR))
    rims = [((alpha > 0.1) & (alpha < 0.9)).mean() for alpha in (stretched, large.alpha)]
    assert rims[1] < 0.7 * rims[0] and large.alpha.mean() == pytest.approx(small.alpha.mean(), rel=0.1)
    assert not large.alpha[[0, -1]].any() and not large.alpha[:, [0, -1]].any()


@given(st.integers(8, 60), st.integers(0, 30), st.integers(0, 30))
def test_a_crop_is_what_pillow_cuts(side, top, left):
    canvas = np.random.default_rng(0).random((128, 128), np.float32)
    top, left = top + 10, left + 10
    resampler = Resampler(Crop((top + side / 2) / 128, (left + side / 2) / 128, side / 128), 128, 16, CPU)
    expected = Image.fromarray(canvas).resize((16, 16), Image.BILINEAR, box=(left, top, left + side, top + side))
    np.testing.assert_allclose(resampler.cut(resampler.window(torch.tensor(canvas))), expected, atol=1e-4)


def test_soft_gates_change_gradients_but_no_value():
    from timm import create_model

    module = create_model("resnet10t").eval()
    inputs = torch.randn(2, 3, 64, 64, requires_grad=True)
    exact = module(inputs)
    with SoftGates(0.5):
        soft = module(inputs)
    assert torch.equal(soft, exact)
    plain, smoothed = (torch.autograd.grad(logits[:, 0].sum(), inputs)[0] for logits in (exact, soft))
    assert 0 < torch.cosine_similarity(plain.flatten(), smoothed.flatten(), dim=0) < 0.99


@pytest.mark.parametrize(
    ("output", "settings", "phrase"),
    [(3, {}, "no output 3"), (-1, {}, "no output"), (0, {"size": 5000}, "4096"), (0, {"crop": (0, 1)}, "crop")],
)
def test_bad_settings_are_refused(network, output, settings, phrase):
    with pytest.raises(UserError, match=phrase):
        visualize(network, output, **settings)


def test_soft_gates_damp_a_residual_branch_and_not_its_shortcut():
    def slope(branch_share):
        inputs = torch.ones(1, 1, requires_grad=True)
        with SoftGates(1e-3, branch_share):
            branch = (2 * inputs).relu()
            branch += inputs
            total = branch.relu()
        return torch.autograd.grad(total, inputs)[0].item()

    assert (slope(1), slope(0.25)) == (2 + 1, 0.25 * 2 + 1)


def test_soft_gates_damp_only_branches_with_a_gelu_and_leave_its_slope_exact():
    inputs = torch.tensor([0.3], requires_grad=True)
    (exact,) = torch.autograd.grad(functional.gelu(inputs), inputs)
    with SoftGates(0.5, 0.25):
        first = inputs + 2 * functional.gelu(inputs)
        total = 3 * first + first  # As attention is added: with no gate.
    assert torch.autograd.grad(total, inputs)[0].item() == pytest.approx(4 * (1 + 0.25 * 2 * exact.item()))


@pytest.mark.parametrize("gate", [torch.nn.SiLU(inplace=True), torch.nn.Hardswish()])
def test_a_swish_keeps_its_values_and_never_turns_the_gradient_round(gate):
    inputs = torch.linspace(-4, 4, 36).view(1, 1, 6, 6).requires_grad_()
    with SoftGates(0.5):
        soft = gate(1 * inputs)
    assert torch.equal(soft, exact := gate(1 * inputs))
    assert torch.autograd.grad(exact.sum(), inputs)[0].min() < 0 < torch.autograd.grad(soft.sum(), inputs)[0].min()


@pytest.mark.parametrize("squash", [torch.nn.Sigmoid(), torch.nn.Hardsigmoid()])
def test_a_gate_on_whole_channels_counts_as_a_constant_but_a_squashed_output_does_not(squash):
    maps = torch.linspace(-1, 2, 18).view(1, 2, 3, 3).requires_grad_()
    with SoftGates(0.5):
        gate = squash(maps.mean((2, 3), keepdim=True))
        gated, output = maps * gate, 2 * gate
    assert torch.equal(torch.autograd.grad(gated.sum(), maps)[0], gate.expand_as(maps))
    assert torch.autograd.grad(output.sum(), maps)[0].min() > 0


def test_the_network_sees_nothing_of_what_is_transparent(network):
    seen = []

    def objective(crops):
        seen.append(crops.detach())
        return crops.sum((1, 2, 3))

    draw(network, objective, SMALL.changed(steps=2))
    corner, middle = (seen[0][0, :, part, part].std((1, 2)).mean() for part in (slice(12), slice(22, 42)))
    assert corner < 0.25 < 0.4 < middle  # Only the noise of 0.2 that is added to every crop.


@pytest.mark.parametrize("upright", [False, True])
def test_the_outline_takes_the_shape_that_the_objective_wants(network, upright):
    band = (torch.linspace(-1, 1, 64).abs() < 0.25).float() - 0.4
    wanted = band[None] if upright else band[:, None]
    alpha = draw(network, lambda crops: (crops * wanted).sum((1, 2, 3)), SMALL.changed(steps=30)).alpha > 0.5
    height, width = alpha.any(axis=1).sum(), alpha.any(axis=0).sum()
    assert (height / width if upright else width / height) > 1.25
    assert 0.28 < alpha.mean() < 0.4


@given(st.integers(0, 1000))
def test_an_outline_keeps_its_area_and_stays_off_the_edge(seed):
    outline, push = Outline(CPU), torch.randn(96, 96, generator=torch.Generator().manual_seed(seed))
    for done in np.linspace(0, 1, 6):
        outline.form(push, done)
    alpha = outline.opacity(96).numpy()
    assert (alpha > 0.5).mean() == pytest.approx(0.34, abs=0.005)
    assert max(alpha[[0, -1]].max(), alpha[:, [0, -1]].max()) == 0


def test_settling_drops_a_speck():
    outline, push = Outline(CPU), torch.zeros(96, 96)
    push[43:53, 82:88], push[30:66, 70:79] = 1, -1
    for done in np.linspace(0, 1, 12):
        outline.form(push, done)
    before = ndimage.label(outline.opacity(96) > 0.5)[1]
    outline.settle()
    assert (before, ndimage.label(outline.opacity(96) > 0.5)[1]) == (2, 1)


@pytest.mark.parametrize("small_inputs", [False, True])
def test_an_objective_gets_smaller_crops_only_if_it_takes_them(small_inputs):
    network, sides = load_network(PhotoOptions(model=tiny_network(), input_size=192, device="cpu")), []
    assert takes_small_inputs(network)
    drawing = SMALL.changed(steps=5, small_inputs=small_inputs)
    draw(network, lambda crops: sides.append(crops.shape[-1]) or crops.sum((1, 2, 3)), drawing)
    assert (sides[0], sides[-1]) == (96 if small_inputs else 192, 192)


def test_a_second_copy_of_a_part_adds_less_than_the_first():
    one, two = torch.zeros(2, 1, 1, 4, 4)
    one[..., 1, 1] = two[..., 1, 1] = two[..., 2, 2] = 5
    assert (_peaks(two, 1) / _peaks(one, 1)).item() == pytest.approx(2 ** (1 / 3))
    assert _peaks(-two, 1).item() == pytest.approx(2 * _peaks(-one, 1).item(), abs=0.02)
