import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")
onnx = pytest.importorskip("onnx")

from network_fixtures import family, load, study_of  # noqa: E402
from safetensors.torch import save_file  # noqa: E402

from pellucid.common.errors import UserError  # noqa: E402
from pellucid.explainers.inference import GRAPH, load_classifier, loading  # noqa: E402
from pellucid.explainers.inference.export import export_graph, graph_arrays  # noqa: E402
from pellucid.explainers.inference.graph import decode_graph, encode_graph  # noqa: E402
from pellucid.explainers.vision.networks.network import LinearHead  # noqa: E402
from pellucid.explainers.vision.running.cache import Cache  # noqa: E402
from pellucid.explainers.vision.schema import HEAD_BIAS, HEAD_WEIGHTS  # noqa: E402

PICTURE = np.random.default_rng(1).integers(0, 256, (64, 64, 3), np.uint8)


def saved(module, path, prefix=""):
    save_file({prefix + key: value.contiguous().clone() for key, value in module.state_dict().items()}, path)
    return path


def with_graph(network, **options):
    return replace(study_of(network), arrays={GRAPH: export_graph(network, **options)})


def own_logits(module, network, picture):
    with torch.no_grad():
        return module(network.inputs(picture[None]).contiguous())[0].numpy()


def assert_close(found, expected, tolerance=1e-3):
    assert found.shape == expected.shape
    assert np.abs(found - expected).max() <= tolerance * np.abs(expected).max()


@pytest.fixture(scope="module")
def resnet(tmp_path_factory):
    module = family("resnet")
    network = load(module)
    return module, network, with_graph(network), saved(module, tmp_path_factory.mktemp("weights") / "a.safetensors")


def changed(study, change=lambda model: None, **facts):
    graph = decode_graph(study.arrays[GRAPH])
    change(graph.model)
    return replace(study, arrays={GRAPH: encode_graph(graph.model, graph.facts.model_copy(update=facts))})


@pytest.mark.parametrize("name", ["convnext", "vit", "vgg"])
def test_a_graph_gives_what_torch_gives(name, tmp_path):
    module = family(name)
    network = load(module)
    network._bfloat16 = False
    classifier = load_classifier(with_graph(network, cells=True), saved(module, tmp_path / "a.safetensors", "ema."))
    stages = range(len(network.stages))
    found, expected = classifier.read(PICTURE, stages, cells=True), network.read(network.inputs(PICTURE[None]), stages)
    assert_close(found.logits, own_logits(module, network, PICTURE))
    assert_close(found.vector, expected.vectors[0].numpy())
    assert_close(found.cells, network.cell_vectors(expected.maps[-1])[0].numpy())
    for ours, theirs in zip(found.maps, expected.maps, strict=True):
        assert_close(ours, theirs[0].numpy())
    assert classifier.any_size == (name != "vit")


def test_a_cnn_reads_a_picture_of_another_shape(resnet):
    module, network, study, weights = resnet
    wide = np.tile(PICTURE, (1, 3, 1))
    found = load_classifier(study, weights).read(wide, [-1])
    assert_close(found.logits, own_logits(module, network, wide))
    assert found.maps[0].shape[2] == 3 * found.maps[0].shape[1]


def test_a_graph_holds_no_weights_and_no_paths(resnet):
    module, network, study, _ = resnet
    content = study.arrays[GRAPH].tobytes()
    assert not any(value.numpy().tobytes()[:32] in content for value in module.state_dict().values() if value.ndim > 1)
    assert b".py" not in content
    assert export_graph(network).tobytes() == content


def test_a_fitted_head_answers(resnet):
    _, network, study, weights = resnet
    head = LinearHead(np.random.default_rng(0).random((2, network.width), np.float32), np.array([1, -1], np.float32))
    fitted = network.with_head(head, ["ant", "bee"])
    facts = {"network": study.facts["network"] | {"classes": [{"name": "ant"}, {"name": "bee"}]}}
    arrays = graph_arrays(fitted, Cache(None)) | {HEAD_WEIGHTS: head.weights, HEAD_BIAS: head.bias}
    classifier = load_classifier(replace(study, facts=facts, arrays=arrays), weights)
    assert classifier.output_names == ["ant", "bee"]
    assert_close(classifier.read(PICTURE).logits, fitted.logits(fitted.inputs(PICTURE[None]))[0].numpy(), 0.05)


def test_other_weights_are_refused_and_a_folder_is_searched(resnet, tmp_path):
    _, _, study, _ = resnet
    other = family("resnet")
    other.fc.bias.data[0] += 1e-3
    with pytest.raises(UserError, match="not those that the study explains.* 1 of its"):
        load_classifier(study, saved(other, tmp_path / "other.safetensors"))
    saved(family("resnet"), tmp_path / "right.safetensors")
    assert load_classifier(study, tmp_path).name == study.provenance.model
    (tmp_path / "cut.safetensors").write_bytes((tmp_path / "other.safetensors").read_bytes()[:5000])
    for file, message in ((tmp_path / "cut.safetensors", "damaged"), (tmp_path / "no", "no file"), (None, "not hold")):
        with pytest.raises(UserError, match=message):
            load_classifier(study, file)


def test_weights_are_downloaded_once_and_only_from_timm(resnet, monkeypatch, caplog):
    _, _, study, weights = resnet
    downloads = []
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda name, _: downloads.append(name) or str(weights))
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: str(weights) if downloads else None)
    with pytest.raises(UserError, match="not on this computer"):
        load_classifier(changed(study, hub_id="someone/else"))
    for _ in range(2):
        load_classifier(changed(study, hub_id="timm/tiny"))
    assert downloads == ["timm/tiny"]
    assert caplog.text.count("Downloading the weights of timm/tiny") == 1


def external_tensor():
    tensor = onnx.TensorProto(name="outside", data_type=onnx.TensorProto.FLOAT, dims=[1])
    tensor.data_location = onnx.TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="beside.bin")
    return tensor


def in_a_branch(model):
    constant = onnx.helper.make_node("Constant", [], ["outside"], value=external_tensor())
    branch = onnx.helper.make_graph([constant], "branch", [], [])
    model.graph.node.append(onnx.helper.make_node("If", ["a"], ["b"], then_branch=branch, else_branch=branch))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda model: model.graph.initializer.append(external_tensor()), "other files"),
        (in_a_branch, "other files"),
        (lambda model: setattr(model.graph.node[0], "domain", "com.example"), "not one of ONNX's own"),
        (lambda model: setattr(model.graph.node[0], "op_type", "Loop"), "may never end"),
        (lambda model: model.functions.add(name="own"), "operators of its own"),
        (lambda model: model.graph.initializer[0].dims.append(10**9), "2 GB"),
        (lambda model: model.graph.node.pop(3), "damaged"),
    ],
)
def test_a_graph_may_only_compute(resnet, change, message):
    _, _, study, weights = resnet
    with pytest.raises(UserError, match=message):
        load_classifier(changed(study, change), weights)


def test_a_damaged_or_missing_graph_gets_a_plain_message(resnet, monkeypatch):
    _, _, study, weights = resnet
    for broken in (replace(study, arrays={GRAPH: study.arrays[GRAPH][:999]}), changed(study, weights_digest="0")):
        with pytest.raises(UserError, match="damaged in its network's graph"):
            load_classifier(broken, weights)
    monkeypatch.setattr(loading, "find_spec", lambda name: name != "torch" or None)
    with pytest.raises(UserError, match="holds no graph"):
        load_classifier(replace(study, arrays={}), weights)
    monkeypatch.setattr(loading, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"pip install '.\[camera\]'"):
        load_classifier(study, weights)


def test_reading_imports_no_torch_and_writes_no_file(resnet, tmp_path):
    _, _, study, weights = resnet
    study.save(tmp_path / "a.study")
    (home := tmp_path / "home").mkdir()
    script = (
        "import sys, pathlib\n"
        "import pellucid.explainers.acdte.new_photo, pellucid.explainers.lens.new_photo\n"
        "from pellucid.explainers import inference, load_study\n"
        "inference.load_classifier(load_study(sys.argv[1]), pathlib.Path(sys.argv[2]))\n"
        "assert not {'torch', 'timm', 'sklearn'} & set(sys.modules)"
    )
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    command = [sys.executable, "-c", script, tmp_path / "a.study", weights]
    subprocess.run(command, check=True, cwd=home, env=kept | {"HOME": str(home)})
    assert not list(home.rglob("*"))
