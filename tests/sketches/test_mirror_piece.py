import re
from dataclasses import replace
from itertools import combinations, groupby, pairwise

import numpy as np
import pytest
from flash_oracle import most_flashes
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from scipy import ndimage

from pellucid.engine import Beads, Drag, Frame, Hold, Images, Sight, Step, Tap, Text, Toggle
from pellucid.engine.dealing import generator_for
from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.explainers.mirror import MirrorFindings
from pellucid.explainers.mirror.schema import read_vocabulary
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.mirror.cells import _patches, cells_of, dots_of
from pellucid.sketches.mirror.drawing.samples import TouchedSample
from pellucid.sketches.mirror.layout.beads import TouchedBeads
from pellucid.sketches.mirror.reader import LiveReading
from pellucid.sketches.mirror.script import Focus
from pellucid.sketches.mirror.words import WORDS
from pellucid.sketches.photographs import Photograph, reading_of, travelling_photo

WIDE = 16 / 9
LIKENESS = 9.0
STAGE_TIMES = (20.5, 25.2, 30, 45.5)


def player_of(aspect=WIDE, seed=1, live=True, **settings):
    return Player([load_piece(Description("mirror", None, seed, settings))], aspect, live=live)


def batches(player, time, kind):
    return [batch for scene, _ in player.scenes(time) for batch in scene.batches if isinstance(batch, kind)]


def said(player, time):
    texts = (text for batch in batches(player, time, Text) if batch.gain > 0.5 for text in batch.texts)
    return [text.replace("\u2068", "").replace("\u2069", "") for text in texts]


def is_beads(batch):
    return isinstance(batch.name, TouchedBeads)


def stages_shown(player, time):
    return {batch.name.stage for batch in batches(player, time, Beads) if is_beads(batch)}


def press(player, button, time):
    player.scenes(time)
    frame = Frame(time=time, playhead=time, words=player.performance.piece.words)
    player.handle(player.performance.actions(player.state, frame)[WORDS[button]], time)


@pytest.fixture(scope="module")
def found():
    return MirrorFindings(load_piece(Description("mirror")).study)


def sight(found, picture, answer=None, shift=0, **fields):
    """A stored reading with this picture's colours, and its concepts moved sideways by `shift` cells."""
    reading = found.stored[0].reading
    stages = tuple(replace(stage, concepts=np.roll(stage.concepts, shift, axis=1)) for stage in reading.stages)
    cells = cells_of(found, replace(reading, stages=stages), picture)
    live = LiveReading(dots_of(picture), cells, reading.aspect, answer)
    return Sight(present=True, picture=picture, reading=live, watching=True, from_camera=True, **fields)


def flat(value):
    return np.full((18, 32, 3), value, np.uint8)


def test_each_bead_is_the_concept_of_the_cell_that_it_lies_in(found):
    for stored in found.stored[:3]:
        for cells, stage in zip(cells_of(found, stored.reading)[:-1], stored.stages, strict=False):
            rows, columns = stage.concepts.shape
            row, column = (1 - cells.places.imag) * rows / 2, (1 + cells.places.real) * columns / 2
            there = stage.concepts[row.astype(int), column.astype(int)]
            assert np.array_equal(np.where(cells.radii > 0, cells.concepts, -1), there)


@given(arrays(np.int16, (5, 7), elements=st.integers(-1, 2)))
def test_neighbouring_cells_of_one_concept_are_one_thing(concepts):
    patches = _patches(concepts)
    for concept in np.unique(concepts):
        labels, count = ndimage.label(here := concepts == concept, np.ones((3, 3)))
        assert len({*zip(labels[here], patches[here], strict=True)}) == len(set(patches[here])) == count


def test_it_sinks_through_the_stages_and_gives_the_stored_answer(found):
    player = player_of(reading=2)
    assert [stages_shown(player, time) for time in STAGE_TIMES] == [{0}, {1}, {2}, {3}]
    assert found.stored[1].reading.answer.name in said(player, STAGE_TIMES[-1])


def test_a_performance_ends_as_the_next_begins(renderer):
    player = player_of(live=False)
    end = player.performance.duration
    before, after = (renderer.render(player.scenes(time), (160, 90)).astype(int) for time in (end - 0.01, end + 0.01))
    assert abs(before - after).max() <= 2 < before.std()


def test_a_touched_bead_is_shown_large_and_ringed_wherever_it_was_found(found):
    player = player_of(reading=1, stage=3)
    beads = next(batch for batch in batches(player, LIKENESS, Beads) if is_beads(batch) and batch.name.stage == 2)
    row = int(beads.radius.argmax())
    concept = int(beads.picture[row])
    player.handle(Tap(x=beads.x[row], y=beads.y[row]), LIKENESS)
    shown = batches(player, LIKENESS + 3, Beads)
    (large,) = (batch for batch in shown if isinstance(batch.name, Focus))
    assert (large.name.stage, large.picture[0]) == (2, concept) and large.radius[0] > 0.3
    after = next(batch for batch in shown if is_beads(batch) and batch.name.stage == 2)
    grown = after.radius.sum(where=after.picture == concept) / beads.radius.sum(where=beads.picture == concept)
    assert grown > 1 > after.radius.sum(where=after.picture != concept) / beads.radius[beads.picture != concept].sum()


def test_each_finger_is_a_lens_into_the_next_stage():
    player = player_of(stage=1)
    for finger, x in enumerate((-0.45, 0.45)):
        player.handle(Hold(x=x, y=0.2, finger=finger), LIKENESS)
    (next_stage,) = (
        batch for batch in batches(player, LIKENESS + 2, Beads) if is_beads(batch) and batch.name.stage == 1
    )
    assert np.hypot(abs(next_stage.x) - 0.45, next_stage.y - 0.2).max() < 0.48
    assert next_stage.x.min() < 0 < next_stage.x.max()
    assert stages_shown(player, LIKENESS + 8) == {0}


def test_rubbing_out_changes_the_answer_and_putting_back_restores_it(found):
    player, answer = player_of(reading=1), found.stored[0].reading.answer.name
    press(player, "rub", LIKENESS)
    assert answer in said(player, LIKENESS + 3)
    for y in np.linspace(-0.7, 1, 12):
        for x in np.linspace(-1.8, 1.8, 5)[1:]:
            player.handle(Drag(x=x, y=y, dx=0.9, start=(-1.8, y)), LIKENESS + 3)
    assert answer not in said(player, LIKENESS + 6) and "it gives no name" in said(player, LIKENESS + 6)
    assert player.performance.piece.sketch.camera.request(None, player.state).target.mean() > 0.9
    press(player, "restore", LIKENESS + 6)
    assert answer in said(player, LIKENESS + 9)


def test_a_visitor_who_is_invited_to_rub_does_so_at_the_first_touch():
    player = player_of()
    assert WORDS["hint_rub"] in said(player, 73)
    player.handle(Drag(x=-0.5, y=0.2, dx=0.1, start=(-0.6, 0.2)), 73)
    assert player.state.rubbing.target.any() and WORDS["rub_here"] in said(player, 76)


def test_a_bead_that_is_touched_in_a_lens_brings_its_stage_into_view():
    player = player_of(stage=1, reading=1)
    player.handle(Hold(x=0, y=0.2), LIKENESS)
    (beads,) = (batch for batch in batches(player, LIKENESS + 2, Beads) if is_beads(batch) and batch.name.stage == 1)
    row = beads.radius.argmax()
    player.handle(Tap(x=beads.x[row], y=beads.y[row]), LIKENESS + 2)
    assert stages_shown(player, LIKENESS + 9) == {1}


def test_its_actions_open_it_and_bring_another_photograph(found):
    player = player_of(reading=1)
    press(player, "inside", LIKENESS)
    assert stages_shown(player, LIKENESS + 3) == {0, 1, 2, 3}
    press(player, "close", LIKENESS + 3)
    press(player, "next_photo", LIKENESS + 6)
    assert stages_shown(player, LIKENESS + 9) == {0} and found.stored[1].reading.answer.name in said(
        player, LIKENESS + 9
    )


def test_each_sample_is_a_concept_of_that_reading_and_a_tap_on_it_goes_to_its_stage(found):
    player = player_of(reading=2)
    samples = [one for one in batches(player, STAGE_TIMES[-1], Beads) if isinstance(one.name, TouchedSample)]
    for sample, stage in zip(samples, found.stored[1].stages, strict=True):
        assert sample.picture[0] in stage.concepts
    player.handle(Tap(x=samples[1].x[0], y=samples[1].y[0]), STAGE_TIMES[-1])
    assert stages_shown(player, STAGE_TIMES[-1] + 3) == {1}


def test_an_hour_opens_on_the_travelling_photographs_and_repeats_no_sequence():
    piece = load_piece(Description("mirror", None, 5))
    shown = [piece.perform(number).model.readings for number in range(8)]
    travelling = [reading_of(piece.study, travelling_photo(generator_for(5, number))) for number in range(8)]
    assert [readings[0] for readings in shown] == travelling and len(set(travelling)) == 8
    assert len({index for readings in shown[:5] for index in readings}) == 20
    assert len({readings[-1] for readings in shown}) == 8


def sentences_of(script):
    """Their keys, once it is checked that each can be read and that there is a long silence."""
    cues = [next(same) for _, same in groupby(script.sentences, lambda cue: cue.shown)]
    lengths = [(one.shown, then.start - one.start) for one, then in pairwise(cues)]
    assert [key for key, seconds in lengths if key and seconds < 2 + 0.35 * len(WORDS[key].split())] == []
    assert max(seconds for key, seconds in lengths if not key) >= 8 and 60 <= script.duration <= 80
    return [cue.shown for cue in cues]


def test_every_sentence_can_be_read_and_the_rubbing_is_told_truly(found):
    piece = load_piece(Description("mirror"))
    for performance in map(piece.perform, range(16)):
        keys = sentences_of(script := performance.model.script)
        if rubbed := script.shots[-2].shown.rubbed:
            stored = found.stored[performance.model.readings[-1]]
            after = stored.answer_without(rubbed.amounts().reshape(48, 48))
            assert keys[-2] == ("rubbed" if after else "rubbed_away")
            assert not after or after.name != stored.reading.answer.name


def test_without_photographs_it_says_that_it_shows_beads():
    player = player_of()
    assert WORDS["names_beads"] in said(player, LIKENESS) and not batches(player, LIKENESS, Images)


def test_an_installed_photograph_is_named_and_then_turns_into_beads_of_its_colours(found, renderer, monkeypatch):
    class Orange:
        def painted(self, region, size):
            return Image.new("RGB", size, (240, 120, 0))

        def colors(self):
            return self.painted(None, (8, 6))

    photograph = Photograph(Orange(), found.stored[22].aspect, real=True)
    monkeypatch.setattr("pellucid.sketches.mirror.model.photograph_of", lambda link, study: photograph)
    player = player_of(reading=23)
    assert {WORDS["names"], "elephant"} <= set(said(player, 8)) and not stages_shown(player, 8)
    assert "names_beads" not in sentences_of(player.performance.model.script)
    top = renderer.render(player.scenes(8), (160, 90))[:30]
    assert abs(top - (240, 120, 0)).max() < 12
    assert not batches(player, 15, Images) and stages_shown(player, 15) == {0}
    red, _, blue = batches(player, 15, Beads)[0].color.mean(axis=0)
    assert red > 3 * blue and WORDS["sheet_0_photo"] in said(player, 52)


@pytest.mark.parametrize("aspect", [9 / 16, WIDE])
def test_its_motif_lies_on_the_beads_of_its_first_frame(aspect):
    player = player_of(aspect)
    beads = batches(player, 0, Beads)
    centres, radii = (
        np.concatenate([one.x + 1j * one.y for one in beads]),
        np.concatenate([one.radius for one in beads]),
    )
    inside = abs(player.performance.motif(player.state, Frame(aspect=aspect)).points[:, None] - centres) <= radii
    assert inside.any(axis=0).all() and inside.any(axis=1).all()


def test_things_lie_in_a_film_where_a_recorded_tap_found_them():
    live, film = (
        [*filter(is_beads, batches(player_of(live=on, stage=4), LIKENESS, Beads))][-1] for on in (True, False)
    )
    assert live.name.stage == 3 and np.array_equal(live.x, film.x)


def test_half_open_it_rubs_out_the_beads_under_the_finger():
    player = player_of(open=0.5, reading=1)
    press(player, "rub", LIKENESS)
    first = next(batch for batch in batches(player, LIKENESS + 3, Beads) if is_beads(batch) and batch.name.stage == 0)
    x, y = first.x.min() + 0.3, np.median(first.y)
    player.handle(Tap(x=x, y=y), LIKENESS + 3)
    after = next(batch for batch in batches(player, LIKENESS + 5, Beads) if is_beads(batch) and batch.name.stage == 0)
    assert np.hypot(first.x - x, first.y - y).min() < 0.04 < np.hypot(after.x - x, after.y - y).min()


def test_a_folders_next_picture_comes_in_gradually_whole_and_at_the_first_stage(found, renderer):
    player = player_of()
    red, blue = replace(sight(found, flat((220, 20, 20))), watching=False), sight(found, flat((20, 20, 220))[:, :9])
    blue = replace(blue, watching=False, reading=replace(blue.reading, aspect=0.5))
    player.handle(red, 0)
    press(player, "rub", 1)
    player.handle(Tap(), 2)
    player.handle(red, 24)
    assert player.state.live.arrived == 0
    before = renderer.render(player.scenes(25), (160, 90)).astype(int)
    player.handle(blue, 25)
    assert abs(renderer.render(player.scenes(25.001), (160, 90)) - before).mean() < 0.5
    player.handle(Sight(present=True), 28)
    assert player.state.live.arrived == 25 and player.state.live.replaced is None
    assert not player.state.rubbing.target.any()


def test_an_export_does_not_promise_that_nothing_is_kept(found):
    player = player_of(live=False)
    player.handle(sight(found, flat(128), "cup"), 0)
    assert "cup" in said(player, 4) and not any("kept" in text for text in said(player, 4))


def test_no_cell_of_a_cameras_picture_can_take_the_concept_of_an_animal(found):
    study, rng = load_piece(Description("mirror")).study, np.random.default_rng(0)
    for index, everyday in ((1, 79), (2, 87), (3, 36)):
        vocabulary = read_vocabulary(study, found.facts, index)
        features = 30 * rng.normal(size=(9, 16, len(vocabulary.mean))).astype("f4")
        assert vocabulary.reading(vocabulary.scores(features, WIDE)).concepts.max() < everyday
        for stored in found.stored:
            is_animal = stored.reading.answer.name not in found.words
            assert (stored.stages[index].concepts.max() >= everyday) == is_animal


def test_it_asks_only_for_things_that_it_can_name(found):
    asked = re.findall(r"\ba (\w+)", WORDS["hint_show"])
    assert asked and set(asked) <= set(found.words)


def test_the_camera_takes_over_and_nothing_of_it_stays_when_the_visitor_has_gone(found):
    player = player_of()
    player.handle(sight(found, flat((200, 20, 20)), "cup"), LIKENESS)
    assert {"cup", "Nothing that the camera sees is kept"} <= set(said(player, LIKENESS + 4))
    red, green, _ = batches(player, LIKENESS + 4, Beads)[0].color.mean(axis=0)
    assert red > 2 * green
    end = player.performance.duration
    assert "cup" in said(player, end + 0.1)
    for time in (end + 1, end + 5):
        player.handle(Sight(watching=True), time)
    assert player.state.live is None and "cup" not in said(player, end + 6)


def test_a_mirrored_camera_swaps_left_and_right(found, renderer):
    picture = flat(20)
    picture[:, :16] = 250
    halves = []
    for mirrored in (False, True):
        player = player_of(captions=False, live=False)
        player.handle(sight(found, picture, mirrored=mirrored), 0)
        pixels = renderer.render(player.scenes(4), (160, 90))
        halves.append(pixels[:, :80].mean() > pixels[:, 80:].mean())
    assert halves == [True, False]


@pytest.mark.parametrize(
    ("frames_between", "colors"), [(3, (0, 255)), (4, (0, 255)), (5, (0, 255)), (4, ((255, 0, 0), (90, 90, 255)))]
)
def test_a_strobe_before_the_camera_does_not_make_it_flash(found, renderer, frames_between, colors):
    player, frames = player_of(), []
    sights = [sight(found, flat(color), shift=255 * turn) for turn, color in enumerate(colors)]
    player.handle(sights[0], 0)
    for frame in range(60):
        if frame % frames_between == 0:
            player.handle(sights[frame // frames_between % 2], 4 + frame / 30)
        frames.append(renderer.render(player.scenes(4 + frame / 30), (160, 90)))
    assert 0 < most_flashes(frames) <= 3


@pytest.mark.parametrize("held", [{"stage": 3}, {"stage": 4}, {"open": 1}])
def test_a_scrubbing_finger_does_not_make_it_flash(found, renderer, held):
    player, frames = player_of(**held), []
    player.handle(sight(found, flat((250, 20, 20) if held == {"stage": 3} else (250, 230, 40))), 0)
    path = 1.6 * np.sin(np.arange(46) / 30 * 2 * np.pi * 4)
    for frame, (x, step) in enumerate(zip(path[1:], np.diff(path), strict=True)):
        player.handle(Drag(x=x, y=0.2, dx=step, start=(0, 0.2)), 4 + frame / 30)
        frames.append(renderer.render(player.scenes(4 + frame / 30), (160, 90)))
    assert most_flashes(frames) <= 3


@settings(max_examples=10)
@given(st.lists(st.tuples(st.floats(0.01, 0.5), st.integers(0, 3)), min_size=1, max_size=6))
def test_a_bead_changes_its_picture_only_while_it_shows_none(found, readings):
    player, time = player_of(), 0.0
    player.handle(sight(found, flat(128)), time)
    for wait, shift in readings:
        times = np.linspace(time, time := time + wait, 80)
        shown = [player.state.live.stages[2].at(moment) for moment in times]
        player.handle(sight(found, flat(128), shift=shift), time)
        shown.append(player.state.live.stages[2].at(time))
        for (before, haze), (after, next_haze) in zip(shown, shown[1:], strict=False):
            assert (haze[before.concepts != after.concepts] > 0.9).all()
            assert abs(next_haze - haze).max() < 0.1


@pytest.mark.parametrize("aspect", [9 / 16, 3 / 4, 1, WIDE, 32 / 9])
@pytest.mark.parametrize("camera", [False, True])
def test_words_stay_apart_and_inside_the_picture(found, aspect, camera):
    player, frame = player_of(aspect), Frame(aspect=aspect)
    if camera:
        player.handle(sight(found, flat(128), "washing machine"), 0)
    for time, gesture in ((LIKENESS, Step(by=-1)), (LIKENESS + 5, Toggle())):
        player.handle(gesture, time)
        (scene, _), *_ = player.scenes(time + 4)
        texts = [batch for batch in scene.batches if isinstance(batch, Text) and batch.gain > 0.3]
        boxes = np.vstack([batch.extents(scene.camera) for batch in texts])
        assert (abs(boxes) < (frame.half_width, frame.half_height) * 2).all()
        for first, second in combinations(boxes + 0.012 * np.array([1, 1, -1, -1]), 2):
            assert (first[:2] > second[2:]).any() or (second[:2] > first[2:]).any()


def test_a_reading_that_the_study_lacks_is_refused(pellucid):
    assert pellucid("still", "mirror", "--set", "reading=99", "-o", "a.png").refused("no reading 99")
