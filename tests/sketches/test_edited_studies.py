"""What the LENS and Rules pieces make of a curator's edits."""

from dataclasses import replace

import acdte_studies
import lens_fixtures
import numpy as np
import pytest
from exhibits import piece_showing
from lens_scenes import perform, resting_on, scripted, texts

from pellucid.engine import Ellipses, Frame
from pellucid.explainers import read_explanation, read_lens
from pellucid.explainers.editing.captions import caption
from pellucid.explainers.editing.concept_edits import hide
from pellucid.explainers.editing.study_photos import feature
from pellucid.explainers.edits import Caption
from pellucid.sketches import acdte, lens
from pellucid.sketches.concepts import concepts_of
from pellucid.sketches.lens.script import Shot

CAPTION = Caption(title="Study of a {heron}", accession="1999.10", photographer="A. Nobody")
CAPTION_TEXTS = {"Study of a {heron}, 1999.10", "Photo: A. Nobody"}


def withdraw(study, *keys):
    """Only these. The made-up photos are all alike, so a real withdrawal would take the others as their copies."""
    files = {name: content for name, content in study.files.items() if name not in keys}
    return replace(study, files=files, facts=study.facts | {"edits": {"withdrawn": keys}})


@pytest.fixture(scope="module")
def lens_study():
    return lens_fixtures.made_up_study(1, 4, 30, thumbnails=True)


@pytest.fixture(scope="module")
def tree_study():
    return acdte_studies.made_up_study(5, 3, 60, with_photos=True)


def test_lens_owns_up_to_a_hidden_concept_and_still_follows_a_recipe_that_enters_it(lens_study):
    group = read_lens(lens_study).classes[0]
    first, led = group.concepts[0], int(np.flatnonzero(group.dominant == 0)[0])
    performance = perform(hidden := hide(lens_study, first.key))
    assets = performance.model.assets
    said = texts(resting_on(performance, Shot.of_photo(assets[0], led)))
    assert lens.sketch.words["photo_rest"] in said and first.name not in said
    assert not any(group.dominant[assets[0].showpieces] == 0)
    assert first.key not in [each.key for each in concepts_of(hidden)]
    start = {"tour": [[group.key, first.key]]}
    assert lens.sketch.restart(hidden, assets.params, start).tour[0][:2] == (0, 0)


def test_lens_gives_a_hidden_concepts_photos_to_no_other(lens_study):
    group = read_lens(lens_study).classes[0]
    performance, others = perform(hide(lens_study, group.concepts[0].key)), group.importance.argmax(axis=1) != 0
    assert lens.sketch.words["sparks_shown"] in texts(resting_on(performance, Shot("constellation")))
    plate = resting_on(performance, Shot("plate"))
    assert any(text.startswith(f"For each of {others.sum()} photographs") for text in texts(plate))
    dots = next(batch for batch in plate.batches[::-1] if type(batch) is Ellipses and len(batch) == group.photos)
    assert np.array_equal(dots.rx * dots.opacity > 0, others)


@pytest.mark.parametrize("aspect", [9 / 16, 16 / 9])
def test_lens_prefers_a_featured_photo_with_its_caption_and_avoids_a_withdrawn_one(lens_study, aspect):
    keys, model = read_lens(lens_study).classes[0].photo_keys, perform(lens_study).model
    usual, without = model.tour[0].row, withdraw(lens_study, keys[model.tour[0].row])
    assert perform(without).model.tour[0].row != usual
    assert lens.sketch.restart(without, model.assets.params, lens.sketch.start(model)).tour[0].row != usual
    other = (usual + 1) % len(keys)
    performance = perform(caption(feature(lens_study, keys[other]), keys[other], CAPTION))
    assert performance.model.tour[0].row == other
    for shot in (scripted(performance, "named"), Shot.of_photo(performance.model.assets[0], other)):
        assert set(texts(resting_on(performance, shot, aspect))) >= CAPTION_TEXTS


def test_rules_asks_about_a_hidden_concept_without_its_name(tree_study):
    explanation = read_explanation(tree_study)
    root = explanation.concepts[explanation.tree.nodes[0].concept]
    said = texts(seen_tree(hide(tree_study, root.key), photo=1))
    assert any(text.startswith("another pattern?") for text in said)
    assert not any(text.startswith(f"{root.name}?") for text in said)


def test_rules_follows_a_featured_photo_with_its_caption_and_never_a_withdrawn_one(tree_study):
    keys = read_explanation(tree_study).photo_keys
    assert set(texts(seen_tree(caption(feature(tree_study, keys[9]), keys[9], CAPTION)))) >= CAPTION_TEXTS
    withdrawn = withdraw(tree_study, *keys[1:])
    assert {piece_showing(withdrawn, acdte.sketch, seed).perform(0).model.start.followed for seed in range(4)} == {0}


def seen_tree(study, **settings):
    performance = piece_showing(study, acdte.sketch, **settings).perform(0)
    return performance.view(
        acdte.sketch.state, Frame(0, performance.best_moment, performance.length, words=performance.piece.words)
    )
