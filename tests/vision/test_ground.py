from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("torch")

from photo_fixtures import tiny_network, write_classes
from timm.data import ImageNetInfo

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT
from pellucid.explainers import vision
from pellucid.explainers.study import Study, load_study
from pellucid.explainers.vision import PhotoOptions
from pellucid.explainers.vision.classes import match
from pellucid.explainers.vision.ground import prepare
from pellucid.explainers.vision.loading import restore_network

STOCK = SimpleNamespace(
    name="a stock network",
    output_names=[text.partition(",")[0] for text in ImageNetInfo().label_descriptions()],
    origin=SimpleNamespace(stock=True, weights=None),
)
DAISY, POT, VASE, YAWL, SCHOONER = 985, 738, 883, 914, 780


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PELLUCID_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def photos(tmp_path):
    return write_classes(tmp_path / "photos", {"a": ("blue",), "b": ("red",)})


def matched(**votes):
    return match(list(votes), [Counter(tally) for tally in votes.values()], {}, STOCK)


def test_folders_take_the_outputs_that_their_photos_mostly_get():
    found = matched(sailboats={YAWL: 17, SCHOONER: 12, POT: 1}, Gänseblümchen={DAISY: 28, VASE: 2})
    assert found == [(YAWL, SCHOONER), (DAISY,)]


@pytest.mark.parametrize(
    "votes",
    [
        {"sunflowers": {DAISY: 30}},
        {"tulip": {DAISY: 25, POT: 5}},
        {"room 4": {POT: 6} | dict.fromkeys(range(24), 1)},
        {"x1": {DAISY: 30}, "x2": {DAISY: 30}},
    ],
)
def test_a_stock_network_is_not_credited_with_a_class_that_it_lacks(votes):
    assert isinstance(matched(**votes), str)


def test_outputs_come_from_the_photos_or_from_the_user(photos, tmp_path):
    def outputs(**options):
        return [group.outputs for group in prepare(photos, PhotoOptions(model=tiny_network(), **options)).classes]

    (tmp_path / "labels.txt").write_text("ruby\nA\nsapphire\n")
    assert outputs() == [(2,), (0,)]
    assert outputs(labels=tmp_path / "labels.txt") == [(1,), (0,)]
    assert outputs(labels=tmp_path / "labels.txt", mapping={"a": ["Sapphire", 1]}) == [(2, 1), (0,)]
    with pytest.raises(UserError, match="no output 7"):
        outputs(mapping={"a": [7]})


def test_a_users_head_is_replaced_only_on_request_and_the_new_one_is_saved(tmp_path):
    folder = write_classes(tmp_path / "photos", {"one": ("red",), "two": ("red", "red")})
    with pytest.raises(UserError, match="calls both one and two"):
        prepare(folder, PhotoOptions(model=tiny_network()))
    ground = prepare(folder, PhotoOptions(model=tiny_network(), fit_head=True))
    assert ground.accuracy == (4, 4)
    Study("test", ground.provenance({}), {"network": ground.facts()}, ground.arrays()).save(tmp_path / "a.study")
    network = restore_network(load_study(tmp_path / "a.study"), tiny_network())
    logits = network.logits(network.inputs(np.stack([ground.pixels(photo) for photo in ground.photos])))
    assert logits.argmax(1).tolist() == [photo.label for photo in ground.photos]


def test_work_that_was_stopped_resumes_and_follows_content_not_names(photos):
    computed = []

    def compute(some, pixels):
        computed.extend(photo.name for photo in some)
        return lambda _: [{"mean": square.mean(axis=(0, 1))} for square in pixels]

    def results():
        ground = prepare(photos, PhotoOptions(model=tiny_network()))
        return ground.per_photo(ground.photos, "means", compute, SILENT, "", batch=5)

    next(results())
    assert len(computed) == 5
    (photos / "a" / "000.png").rename(photos / "a" / "renamed.png")
    assert [arrays["mean"].argmax() for arrays in results()] == [2] * 12 + [0] * 12
    assert len(computed) == 24


def test_too_few_photos_are_refused_before_the_network_is_loaded(photos):
    with pytest.raises(UserError, match="a has 12 that can be used.*at least 13"):
        prepare(photos, PhotoOptions(model="no such model"), min_photos=13)


def test_a_draft_takes_a_sample(photos):
    assert len(prepare(photos, PhotoOptions(model=tiny_network(), draft=True), draft_photos=9).photos) == 18


def test_a_missing_extra_is_named():
    with pytest.raises(UserError, match=r"absent_library is missing.*\[explain\]"):
        vision.require_explain_extra("absent_library")
