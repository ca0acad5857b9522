import json
from importlib.resources import files

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("onnxruntime")

from huggingface_hub import try_to_load_from_cache  # noqa: E402
from network_fixtures import family, load  # noqa: E402
from photo_fixtures import PAINTS, painting, tiny_network, write_classes  # noqa: E402
from safetensors.torch import save_file  # noqa: E402
from skimage import data  # noqa: E402

from pellucid.common.errors import UserError  # noqa: E402
from pellucid.explainers.inference.torch_classifier import TorchClassifier  # noqa: E402
from pellucid.explainers.mirror import MirrorFindings, MirrorReader, mirror_reader  # noqa: E402
from pellucid.explainers.mirror.everyday import EVERYDAY_THINGS  # noqa: E402
from pellucid.explainers.mirror.fit import explain_mirror  # noqa: E402
from pellucid.explainers.mirror.small_inputs import SmallInputs  # noqa: E402
from pellucid.explainers.study import load_study  # noqa: E402
from pellucid.explainers.vision import PhotoOptions  # noqa: E402
from pellucid.explainers.vision.networks import imagenet  # noqa: E402

COUNTS = (24, 4, 3, 2)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return write_classes(tmp_path_factory.mktemp("photos"), count=8)


def weights_of(module, folder):
    save_file({key: value.contiguous().clone() for key, value in module.state_dict().items()}, folder / "a.safetensors")
    return folder / "a.safetensors"


@pytest.fixture(scope="module")
def tiny(photos, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    (folder / "labels.txt").write_text("strawberry\ncucumber\nAnn's coat\n")
    options = PhotoOptions(model=tiny_network(), labels=folder / "labels.txt", picture_steps=0, device="cpu")
    return explain_mirror(photos, options, concepts=COUNTS), weights_of(tiny_network(), folder), options


def test_a_reading_is_a_likeness_and_names_only_listed_things(tiny):
    study, weights, _ = tiny
    colors, words = MirrorFindings(study).stages[0].colors, []
    for paint in PAINTS:
        picture = painting([paint], np.random.default_rng(5), 128)
        reading = mirror_reader(study, weights, None)(np.asarray(picture), None)
        likeness = colors[reading.stages[0].concepts]
        assert np.abs(likeness - np.asarray(picture.resize(likeness.shape[:2])) / 255).mean() < 0.04
        words.append(reading.answer and reading.answer.name)
    assert words == ["strawberry", "cucumber", None]
    assert mirror_reader(study, weights, ("Ann's coat",))(np.asarray(picture), None).answer.name == "Ann's coat"


def test_a_stored_answer_goes_when_its_thing_is_rubbed_out(tiny):
    stored = MirrorFindings(tiny[0]).stored[0]
    corners = [stored.answer_without(np.kron(mask.reshape(2, 2), np.ones((8, 8)))) for mask in np.eye(4)]
    assert [answer is None for answer in corners].count(True) == 1


def test_concepts_can_be_left_out(tiny, photos):
    study, _, options = tiny
    fewer = explain_mirror(photos, options, concepts=COUNTS, leave_out=["2-1", "2-3"])
    assert np.array_equal(MirrorFindings(fewer).stages[1].colors, MirrorFindings(study).stages[1].colors[[1, 3]])
    with pytest.raises(UserError, match="every concept of stage 4"):
        explain_mirror(photos, options, concepts=COUNTS, leave_out=["4-1", "4-2"])


@pytest.mark.parametrize("name", ["resnet", "vit"])
def test_readings_agree_with_torchs(name, photos, tmp_path):
    module = family(name)
    options = PhotoOptions(model=module, input_size=64, picture_steps=1, device="cpu")
    study = explain_mirror(photos, options, concepts=COUNTS)
    assert [stage.pictures.shape[1] for stage in MirrorFindings(study).stages] == [48, 64, 104, 256]
    network = load(module)
    network._bfloat16 = False
    oracle = TorchClassifier(network)
    oracle.any_size = name == "resnet"
    ours = mirror_reader(study, weights_of(module, tmp_path), None)(data.coffee(), None)
    theirs = MirrorReader(study, oracle)(data.coffee(), None)
    assert len(np.unique(ours.stages[0].concepts)) > 2
    for found, expected in zip(ours.stages, theirs.stages, strict=True):
        same = found.concepts == expected.concepts
        assert same.mean() > 0.99 and np.allclose(found.strengths[same], expected.strengths[same], 0.01, 0.01)


def test_tiles_keep_their_own_features():
    network = load(tiny_network())
    network.transformer = True
    inputs = torch.randn(5, 3, 32, 32, generator=torch.Generator().manual_seed(0))
    assert torch.allclose(SmallInputs(network, 32).features(inputs), network.features(inputs), atol=1e-5)


def test_the_command_writes_a_study_that_inspect_reads(pellucid, photos, tmp_path):
    (tmp_path / "net.py").write_text("from photo_fixtures import tiny_network\n")
    common = ("explain", "mirror", photos, "--model", "net.py:tiny_network", "--picture-steps", 0, "-o", "a.study")
    assert pellucid(*common, "--concepts", "8,4").refused("four numbers")
    assert pellucid(*common, "--leave-out", "5-1").refused("'5-1'")
    assert pellucid(*common, "--concepts", "8,4,3,2", "--fit-head", "--credit", "Ours").status == 0
    found = json.loads(pellucid("inspect", "a.study", "--json").out)
    assert [stage["concepts"] for stage in found["stages"][:2]] == [8, 4]
    assert pellucid("inspect", "a.study", "--pictures", "sheets").status == 0
    assert len(list((tmp_path / "sheets").glob("stage-?.png"))) == 4
    assert (found["photos"], found["credits"], found["answers"]) == (24, ["Ours"], [])


def test_every_listed_output_is_one_of_imagenets():
    names = [imagenet.name_of(each) for each in imagenet.output_ids(1000)]
    assert [name for outputs in EVERYDAY_THINGS.values() for name in outputs if names.count(name) != 1] == []


def test_the_shipped_study_names_a_cup_and_no_person():
    if not isinstance(try_to_load_from_cache("timm/resnet18.tv_in1k", "model.safetensors"), str):
        pytest.skip("the network's weights have not been downloaded")
    reader = mirror_reader(load_study(str(files("pellucid.sketches.mirror") / "mirror.study")), None, None)
    person = data.astronaut()
    answers = [[reader(picture, None).answer for _ in range(3)][-1] for picture in (person, person[30:210, 130:320])]
    assert answers == [None, None]
    assert [reader(data.coffee(), None) for _ in range(4)][-1].answer.name in ("coffee", "cup")
