import json
from argparse import Namespace
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch")

import photo_fixtures
import timm
import torch
from photo_fixtures import tiny_network
from safetensors.torch import save_file
from torch import nn

from pellucid.common.errors import UserError
from pellucid.explainers.study import Provenance, Study
from pellucid.explainers.vision import PhotoOptions
from pellucid.explainers.vision.labels import read_labels
from pellucid.explainers.vision.loading import load_network, restore_network

FROM_FILE = f"{photo_fixtures.__file__}:tiny_network"


def load(model, **options):
    return load_network(PhotoOptions(model=model, **{"input_size": 64, "device": "cpu"} | options))


def untrained(name, **settings):
    """With statistics in its batch norms, so that folding them wrongly would show."""
    torch.manual_seed(0)
    module = timm.create_model(name, **settings)
    with torch.no_grad():
        for layer in module.modules():
            if isinstance(layer, nn.BatchNorm2d):
                layer.weight.uniform_(0.5, 1)
        module(torch.randn(4, 3, 64, 64) + 1)
    return module.eval()


def assert_alike(network, found, expected):
    tolerance = 0.1 if network._bfloat16 else 1e-3
    assert (found - expected).abs().max() <= tolerance * expected.abs().max()


def study_of(network):
    facts = {"network": {"origin": network.origin.model_dump(mode="json"), "classes": []}}
    return Study("test", Provenance(model=network.name, seed=0), facts)


@pytest.fixture(scope="module")
def fine_tuned():
    return untrained("test_resnet", num_classes=3)


@pytest.mark.parametrize("name", ["test_resnet", "test_efficientnet", "test_convnext"])
def test_stages_and_logits_are_those_of_the_untouched_model(name):
    module = untrained(name)
    network, inputs = load(module), torch.randn(2, 3, 64, 64, requires_grad=True)
    (inner,), logits = network.run(inputs, [-2])
    assert_alike(network, logits, module(inputs))
    assert_alike(network, inner, module.forward_intermediates(inputs, intermediates_only=True)[-2])
    assert not any(isinstance(layer, nn.BatchNorm2d) for layer in network._module.modules())
    network.features(inputs, -2).sum().backward()
    assert inputs.grad.abs().sum() > 0
    assert all(weight.requires_grad and weight.grad is None for weight in module.parameters())


class HandWritten(nn.Module):
    def __init__(self, flatten=False):
        super().__init__()
        self.first, self.second, self.pool = nn.Conv2d(3, 4, 4, 4), nn.Conv2d(4, 5, 2, 2), nn.MaxPool2d(2)
        self.last, self.flatten = nn.Linear(5 * 4 * 4 if flatten else 5, 3), flatten

    def forward(self, x):
        x = self.second(self.pool(self.first(x).relu())).relu_()
        return self.last(x.view(len(x), -1) if self.flatten else x.mean((2, 3)))


@pytest.mark.parametrize("build", [tiny_network, HandWritten])
def test_the_probed_head_gives_the_real_logits(build):
    module, inputs = build(), torch.randn(2, 3, 64, 64)
    network = load(module)
    head, features = network.linear_head(), network.features(inputs)
    assert_alike(
        network, features.mean((2, 3)) @ torch.tensor(head.weights).T + torch.tensor(head.bias), module(inputs)
    )


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        (lambda: untrained("test_convnext"), "not just average pooling"),
        (lambda: HandWritten(flatten=True), "not just average pooling"),
        (lambda: untrained("test_efficientnet"), "can be negative"),
    ],
)
def test_a_head_that_lens_does_not_fit_is_refused(build, reason):
    network = load(build())
    with pytest.raises(UserError, match=reason):
        network.linear_head()


def test_what_is_no_convolutional_classifier_is_refused():
    with pytest.raises(UserError, match="no convolutional stages"):
        load(timm.create_model("test_vit", img_size=64))
    with pytest.raises(UserError, match="--input-size"):
        load(HandWritten(flatten=True), input_size=96)
    with pytest.raises(UserError, match="Use a classifier"):
        load(nn.Conv2d(3, 3, 1))


SAVED_AS = {
    "plain.pt": lambda state: state,
    "parallel.pth": lambda state: {f"module.{key}": value for key, value in state.items()},
    "trainer.ckpt": lambda state: {
        "epoch": 3,
        "args": Namespace(rate=0.1),
        "optimizer": {"state": {0: {"step": torch.ones(1)}}},
        "state_dict": {f"net._orig_mod.{key}": value for key, value in state.items()} | {"loss.weight": torch.ones(3)},
    },
    "dropout.pt": lambda state: {key.replace("fc.", "fc.1."): value for key, value in state.items()},
}


@pytest.mark.parametrize("name", [*SAVED_AS, "model.safetensors"])
def test_a_checkpoint_is_read_however_it_was_wrapped(tmp_path, fine_tuned, name):
    state, path = fine_tuned.state_dict(), tmp_path / name
    torch.save(SAVED_AS[name](state), path) if name in SAVED_AS else save_file(state, path)
    network, inputs = load("test_resnet", weights=path), torch.randn(1, 3, 64, 64)
    assert_alike(network, network.logits(inputs), fine_tuned(inputs))


class Pickled:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def test_unusable_checkpoints_are_refused_and_their_code_is_not_run(tmp_path, monkeypatch, fine_tuned):
    monkeypatch.chdir(tmp_path)
    torch.save({"model": Pickled()}, "code.pt")
    torch.save(fine_tuned.state_dict(), "good.pt")
    Path("cut.pt").write_bytes(Path("good.pt").read_bytes()[:5000])
    for model, file, reason in [
        ("test_resnet", "code.pt", "will not run"),
        ("test_resnet", "cut.pt", "damaged"),
        ("test_resnet", "absent.pt", "no checkpoint file"),
        ("test_efficientnet", "good.pt", "does not fit"),
    ]:
        with pytest.raises(UserError, match=reason):
            load(model, weights=file)
    assert not Path("ran").exists()


def test_a_wrong_name_or_a_failed_download_is_one_line(monkeypatch):
    with pytest.raises(UserError, match="Did you mean 'resnet50.tv_in1k'"):
        load("resnet50.tv_1nk")

    def offline(*_, **__):
        raise ConnectionError("no route\nand a long story")

    monkeypatch.setattr(timm, "create_model", offline)
    with pytest.raises(UserError, match=r"Cannot get resnet18.*no route\).*--weights"):
        load("resnet18")


def test_a_study_runs_no_file_that_the_user_has_not_named_again(tmp_path):
    study = study_of(load(FROM_FILE))
    assert str(Path(photo_fixtures.__file__).parent) not in json.dumps(study.facts)
    assert restore_network(study, FROM_FILE).size == 64
    study.facts["network"]["origin"] |= {"model": FROM_FILE, "stock": True}
    with pytest.raises(UserError, match="Name that again with --model"):
        restore_network(study)
    with pytest.raises(UserError, match="not those that the study explains"):
        restore_network(study, HandWritten())


def test_a_study_of_a_checkpoint_asks_for_it(tmp_path, fine_tuned):
    torch.save(fine_tuned.state_dict(), tmp_path / "ours.pt")
    network = load("test_resnet", weights=tmp_path / "ours.pt", mean=(0.1, 0.2, 0.3))
    with pytest.raises(UserError, match="ours.pt"):
        restore_network(study_of(network))
    assert (
        restore_network(study_of(network), weights=tmp_path / "ours.pt", device="cpu").fingerprint
        == network.fingerprint
    )


def test_inputs_are_normalised_as_told():
    network = load(tiny_network(), mean=(0.2, 0.4, 0.6), std=(0.1, 0.2, 0.4))
    assert network.inputs(np.full((1, 2, 2, 3), 255, np.uint8))[0, :, 0, 0].tolist() == pytest.approx([8, 3, 1])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Möwe\r\nsea turtle\r\n\r\n".encode("utf-8-sig")),
        ("a.txt", "Möwe\nsea turtle".encode("utf-16")),
        ("a.txt", "1: sea turtle\n0: Möwe\n".encode()),
        ("a.json", '["Möwe", "sea turtle"]'.encode()),
        ("a.json", '{"sea turtle": 1, "Möwe": 0}'.encode()),
        ("a.json", '{"id2label": {"1": "sea turtle", "0": "Möwe"}}'.encode()),
    ],
)
def test_labels_are_read_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_labels(tmp_path / name) == {0: "Möwe", 1: "sea turtle"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [("0 void\n1 void\n7 road", {0: "void", 1: "void", 7: "road"}), ("1 euro\n2 euro", {0: "1 euro", 1: "2 euro"})],
)
def test_a_repeated_name_hides_no_numbering_and_invents_none(tmp_path, text, expected):
    (tmp_path / "a.txt").write_text(text)
    assert read_labels(tmp_path / "a.txt") == expected
