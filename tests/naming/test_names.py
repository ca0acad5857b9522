"""Suggested names, with a stand-in for SigLIP that knows only colours, and with a small untrained real one."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

pytest.importorskip("torch")

from pellucid.common.errors import UserError
from pellucid.common.identity import Identity
from pellucid.common.progress import Progress
from pellucid.explainers.naming import model as model_module
from pellucid.explainers.naming import suggesting
from pellucid.explainers.naming.appearance import appearance_measurer, describe
from pellucid.explainers.naming.choosing import blank_bonus, choose, phrase_scores, topic_chances
from pellucid.explainers.naming.giveaways import giveaway_test
from pellucid.explainers.naming.phrases import read_phrases
from pellucid.explainers.naming.suggesting import ConceptPatches, with_suggested_names
from pellucid.explainers.naming.suggestions import read_alternatives
from pellucid.explainers.naming.table import GENERAL_TEXTS, TABLE
from pellucid.explainers.naming.topics import PHRASES, SUBJECTS
from pellucid.explainers.revisions import inherit
from pellucid.explainers.study import Name, Provenance, Study
from pellucid.explainers.vision import PhotoOptions
from pellucid.explainers.vision.photos.photo import Photo
from pellucid.explainers.vision.running.cache import Cache

PAINTS = {"red": (220, 30, 30), "green": (30, 170, 40), "blue": (30, 70, 220)}
OWN = ("red paint", "red cherries", "green paint", "blue paint", "blue sky")


class Notes(Progress):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


class ColourModel:
    """A picture's embedding is its colour, and a text's the colour that it names."""

    fingerprint, calls = "colours", []

    def __init__(self, *_):
        pass

    def embed_pictures(self, pictures):
        self.calls.append(len(pictures))
        return pictures[0].mean((0, 1)) / np.linalg.norm(pictures[0].mean((0, 1)))

    def embed_texts(self, texts):
        self.calls.extend(texts)
        return np.float32([[(word in text) * (1 - len(text) / 1000) for word in PAINTS] for text in texts])


@pytest.fixture
def colour_model(monkeypatch):
    monkeypatch.setattr(suggesting, "find_model", lambda *_: None)
    monkeypatch.setattr(suggesting, "ImageTextModel", ColourModel)
    ColourModel.calls.clear()


@pytest.fixture
def named(tmp_path):
    """Names a study of the class "cherry", whose concepts are plain paints."""
    Image.new("RGB", (64, 64), "red").save(tmp_path / "photo.png")

    def name(paints=("red", "green", "blue"), progress=None, model="stand-in", phrases=OWN, fit="one", later=()):
        keys = [f"cherry-{rank + 1}" for rank in range(len(paints))]
        directions = [np.random.default_rng(PAINTS[paint]).normal(size=64) for paint in paints]
        study = Study(
            "lens",
            Provenance(model="none", seed=0),
            names={key: Name(text=f"concept {key[-1]}", source="numbered") for key in keys},
            identities={
                key: Identity.of_concept(direction, f"concept {key[-1]}", "cherry")
                for key, direction in zip(keys, directions, strict=True)
            },
            fit=fit,
        )
        context = SimpleNamespace(
            options=PhotoOptions(naming_model=model, phrases=phrases),
            classes=[SimpleNamespace(name="cherry", outputs=())],
            network=SimpleNamespace(device="cpu", size=64, output_names=()),
            cache=Cache(tmp_path / "cache"),
            of_class=lambda _: [Photo.at(tmp_path / "photo.png")],
            pixels=lambda _: np.full((64, 64, 3), 99, np.uint8),
        )
        group = [
            ConceptPatches(key, [np.full((20, 20, 3), PAINTS[each], np.uint8) for each in [*[paint] * 4, *later]], [0])
            for key, paint in zip(keys, paints, strict=True)
        ]
        name.before = study
        return with_suggested_names(study, [group], context, progress or Progress())

    return name


def texts(study):
    return [name.text for name in study.names.values()]


def test_each_concept_gets_the_nearest_phrase_that_does_not_name_its_class(colour_model, named):
    study = named(phrases=("red cherry", *OWN, "red plain paint"))
    assert texts(study) == ["red paint", "green paint", "blue sky"]
    assert {name.source for name in study.names.values()} == {"model-labelled"}
    assert read_alternatives(study)["cherry-3"][0] == "blue paint"
    assert "cherr" not in str(list(read_alternatives(study).values()))
    for key, identity in study.identities.items():
        assert identity._replace(first_name="") == named.before.identities[key]._replace(first_name="")
        assert identity.is_first_name(study.names[key].text)


def test_all_of_a_concepts_best_patches_have_a_say(colour_model, named):
    assert texts(named(["red"], later=["blue"] * 2)) == ["red paint"]
    mauve = named(["red"], later=["blue"] * 4 + ["green"] * 9, phrases=("red ink", "green ink", "red and blue ink"))
    assert texts(mauve) == ["red and blue ink"] and ColourModel.calls.count(4) == 2


def test_a_second_run_embeds_only_what_is_new(colour_model, named):
    named()
    ColourModel.calls.clear()
    named(phrases=(*OWN, "green grass"))
    assert ColourModel.calls == ["a close-up of green grass"]


def test_too_few_phrases_leave_the_rest_to_their_colours(colour_model, named):
    assert texts(named(phrases=["green paint"])) == ["a smooth red area", "green paint", "a smooth blue area"]
    assert {name.source for name in named(phrases=["cherries"]).names.values()} == {"appearance"}


def test_naming_can_be_switched_off(named):
    assert texts(named(model="none")) == texts(named(model=None)) == ["concept 1", "concept 2", "concept 3"]


def test_typed_names_win_at_every_refit_and_suggested_ones_stay_behind(colour_model, named):
    first = named(phrases=["red ink", "green ink", "blue ink"]).renamed({"cherry-1": "red paint"}, "user")
    second = inherit(named(["blue", "red", "green"], fit="two"), first)
    assert texts(second.study) == ["blue sky", "red paint", "green paint"] and not second.unmatched
    assert second.study.names["cherry-2"].source == "user"
    # The typed name was also the second fit's suggestion, and is typed all the same.
    third = inherit(named(phrases=["red dye", "green dye", "blue dye"], fit="three"), second.study).study
    assert texts(third) == ["red paint", "green dye", "blue dye"]


def test_a_suggestion_gives_way_to_a_typed_name_that_repeats_it(colour_model, named):
    study = inherit(named(fit="two"), named().renamed({"cherry-1": "blue sky"}, "user")).study
    assert texts(study) == ["blue sky", "green paint", "blue paint"]
    assert study.identities["cherry-3"].is_first_name("blue paint")


@pytest.fixture(scope="module")
def small_siglip(tmp_path_factory):
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    folder = tmp_path_factory.mktemp("siglip")
    words = sorted({word for text in GENERAL_TEXTS for word in text.split()})
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(["?", "</s>", *words])}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(folder / "tokenizer.json"))
    size = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    text = {**size, "vocab_size": len(words) + 2, "max_position_embeddings": 12, "bos_token_id": 1, "eos_token_id": 1}
    config = transformers.SiglipConfig(text_config=text, vision_config={**size, "image_size": 32})
    transformers.SiglipModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def hub(monkeypatch, small_siglip):
    """A stand-in for the hub's client, which records what happens in `notes`."""
    import huggingface_hub

    log = Notes()
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda *_, **__: SimpleNamespace(size=2_000_000))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda _, file: log.note(file) or small_siglip / file)
    return log


def test_the_download_is_announced_first_and_a_real_model_names_from_the_general_list(hub, named):
    study = named(progress=hub, model="museum/siglip", phrases=())
    assert "museum/siglip (6 MB)" in hub.notes[0] and len(hub.notes) == 4
    assert len(set(texts(study)) & set(PHRASES)) == 3


def test_embeddings_are_those_of_the_whole_model(small_siglip):
    import torch
    import transformers
    from tokenizers import Tokenizer

    pixels = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)
    ids = Tokenizer.from_file(str(small_siglip / "tokenizer.json")).encode("a beak").ids
    with torch.inference_mode():
        whole = transformers.SiglipModel.from_pretrained(small_siglip)(
            input_ids=torch.tensor([ids + [1] * 10]),
            pixel_values=(torch.tensor(pixels).permute(2, 0, 1)[None] / 255 - 0.5) / 0.5,
        )
    quarters = [pixels[top : top + 16, left : left + 16] for top in (0, 16) for left in (0, 16)]
    model = model_module.ImageTextModel(small_siglip)
    np.testing.assert_allclose(model.embed_pictures(quarters), whole.image_embeds[0], atol=1e-5)
    np.testing.assert_allclose(model.embed_texts(["a beak"]), whole.text_embeds, atol=1e-5)


@pytest.mark.parametrize("fault", ["offline", "cut short", "no tokenizer", "another kind"])
def test_without_the_model_there_is_one_note_and_names_tell_colours(
    hub, named, small_siglip, monkeypatch, fault, tmp_path
):
    def refuse(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", refuse)
    folder = Path(shutil.copytree(small_siglip, tmp_path / "model"))
    if fault == "cut short":
        (folder / "model.safetensors").write_bytes(b"\0" * 9)
    elif fault == "no tokenizer":
        (folder / "tokenizer.json").unlink()
    elif fault == "another kind":
        (folder / "config.json").write_text(json.dumps({"model_type": "bert"}))
    study = named(["red", "red", "blue"], hub, "museum/siglip" if fault == "offline" else str(folder))
    assert len(hub.notes) == 1 and "colour and texture" in hub.notes[0]
    assert texts(study) == ["a smooth red area", "shades of red", "a smooth blue area"]


@pytest.mark.parametrize(
    ("name", "given_away", "allowed"),
    [
        ("butterflies", "a butterfly", "butter"),
        ("leaf", "green leaves", "leather"),
        ("knife", "knives", "a blade"),
        ("Grand_Piano", "piano keys", "black and white keys"),
        ("glasses", "clear glass", "green grass"),
        ("horse", "grazing horses", "horns"),
        ("goose", "geese", "a beak"),
        ("leather-sofas", "a couch", "a cushion"),
        ("cougar", "a mountain lion", "distant mountains"),
        ("SeaTurtle", "a turtle's shell", "a patterned shell"),
    ],
)
def test_a_class_is_not_given_away_by_its_words_their_plurals_or_its_synonyms(name, given_away, allowed):
    gives_away = giveaway_test([name])
    assert gives_away(given_away) and not gives_away(allowed)


def test_another_class_rules_out_only_its_whole_name():
    gives_away = giveaway_test(["crab"], ["water lily"])
    assert gives_away("white water lilies") and not gives_away("calm water")


@given(arrays(float, st.tuples(st.integers(1, 6), st.integers(0, 8)), elements=st.floats(-1, 1)))
def test_names_in_a_group_differ(scores):
    ranked = choose(scores, [f"{'abcdefgh'[i]} {'legs' if i % 2 else 'fur'}" for i in range(scores.shape[1])])
    assert len({each[0] for each in ranked if each}) == sum(map(bool, ranked)) == min(scores.shape)
    assert all(len(set(each)) == len(each) for each in ranked)


def test_a_mammal_gets_no_beak():
    chances = topic_chances(np.array([0.1 * (subject == "a mammal") for subject in SUBJECTS]))
    cosines = np.array([[{"a beak": 0.1, "a muzzle": 0.08}.get(phrase, 0) for phrase in PHRASES]])
    assert choose(phrase_scores(cosines, chances[None]), PHRASES)[0][0] == "a muzzle"


def test_blank_patches_favour_a_plain_ground():
    def favoured(paint):
        appearance = appearance_measurer(np.full((40, 40, 3), paint, np.uint8), 224)(np.ones((40, 40), bool))
        return [PHRASES[index] for index in np.flatnonzero(blank_bonus([appearance], PHRASES))]

    assert favoured(250) == ["a plain white ground"] and favoured(PAINTS["blue"]) == []


def test_the_shipped_table_is_that_of_the_general_list():
    with np.load(TABLE) as table:
        assert tuple(table["texts"]) == GENERAL_TEXTS
        rows = dict(zip(table["texts"], table["embeddings"].astype(float), strict=True))
    fur, coat, sky = (rows[f"a close-up of {text}"] for text in ("brown fur", "a sleek coat", "blue sky"))
    assert fur @ fur == pytest.approx(1, abs=0.01) and fur @ coat > fur @ sky


def test_descriptions_tell_colour_texture_and_direction():
    def first(pixels, mask=np.s_[:]):
        inside = np.zeros((224, 224), bool)
        inside[mask] = True
        return describe([appearance_measurer(np.uint8(pixels), 224)(inside)])[0]

    pixels = np.full((224, 224, 3), PAINTS["blue"])
    pixels[:, 112:] = np.random.default_rng(0).choice([0, 255], (28, 14, 1)).repeat(8, 0).repeat(8, 1)
    assert first(pixels, np.s_[:, :112]) == "a smooth blue area"
    assert first(pixels, np.s_[:, 112:]) in ("a busy black and white pattern", "a busy white and black pattern")
    stripes = np.where(np.arange(224)[None, :, None] % 16 < 12, PAINTS["green"], 0).repeat(224, 0)
    assert first(stripes) == "upright green lines" and first(stripes.swapaxes(0, 1)) == "level green bands"


def test_a_list_of_phrases(tmp_path):
    (file := tmp_path / "phrases.txt").write_text("# Jugs\n a  spout \n\na spout\nune anse\n")
    assert read_phrases(file) == ("a spout", "une anse")
    for content, complaint in (("# none\n", "0 phrases"), ("x" * 61, "longer than 60")):
        file.write_text(content)
        with pytest.raises(UserError, match=complaint):
            read_phrases(file)
