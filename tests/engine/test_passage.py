"""Pieces that grow out of one another, the titles of parts, and choices that do not repeat."""

from dataclasses import replace

import numpy as np
import pytest
from exhibits import witness
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree

from pellucid.common.errors import UserError
from pellucid.engine import Ellipses, Motif, Split, Tap, Text, deal, number_of
from pellucid.engine.dealing import generator_for
from pellucid.engine.playing.commands import ChoosePiece
from pellucid.engine.playing.flight import MARKS, Marks
from pellucid.engine.playing.player import Player
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import load_programme

RING = 0.6 * np.exp(2j * np.pi * np.linspace(0, 1, 200))[None]
DOTS = np.array([-1 + 0.5j, 0.2j, 1.2 - 0.4j])


def playing(*pieces, entries=(), joined=True, **options):
    loaded = {piece.name: piece for piece in pieces}
    listed = [{"piece": name, **dict(entries).get(name, {})} for name in loaded]
    exhibition = Exhibition.model_validate({"pieces": listed, "joined": joined})
    return Player(load_programme(exhibition, lambda description: loaded[description.sketch]), 16 / 9, **options)


def ring_and_dots(**options):
    ring = witness("ring", motif=lambda *_: Motif(RING), background=Split("#06070c", "#f2eee6"))
    return playing(ring, witness("dots", motif=lambda *_: Motif(DOTS, "#ff8800")), **options)


def marks_at(player, time):
    ((scene, _),) = player.scenes(time)
    found = [batch for batch in scene.batches if isinstance(batch, Ellipses) and len(batch) == MARKS]
    return found[0].x + 1j * found[0].y if found else None


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 2**63 - 1), st.integers(1, 30), st.integers(0, 100))
def test_any_run_of_performances_is_dealt_every_index_once(seed, count, first):
    dealt = [deal(generator_for(seed, number), count) for number in range(first, first + count)]
    assert sorted(dealt) == list(range(count))
    assert number_of(generator_for(seed, first)) == first


def test_the_marks_leave_from_one_motif_and_land_on_the_next():
    player = ring_and_dots()
    assert abs(abs(marks_at(player, 10.5)) - 0.6).max() < 1e-3
    way = [marks_at(player, time) for time in np.arange(10.5, 15.6, 1 / 30)]
    assert abs(np.diff(way, axis=0)).max() < 0.06
    assert set(way[-1].round(6)) == set(DOTS)
    assert marks_at(player, 16.1) is None and player.round_seconds == pytest.approx(32)


def test_no_frame_of_a_passage_draws_two_pieces():
    player = ring_and_dots()
    mixes = [player.scenes(time) for time in np.arange(9, 17, 0.25)]
    assert {len(mix) for mix in mixes} == {1}
    shown = [getattr(mix[0][0], "seen", [None])[0] for mix in mixes]
    assert list(dict.fromkeys(shown)) == ["ring", None, "dots"]


def test_without_a_gpu_a_dissolve_draws_one_piece_and_does_not_jump(renderer):
    split, pale = witness("split", background=Split("#06070c", "#f2eee6")), witness("pale", background="#f2eee6")
    player = playing(split, pale, joined=False, live=True, thrifty=True)
    mixes = [player.scenes(time) for time in np.arange(9.9, 12.2, 1 / 30)]
    assert {len(mix) for mix in mixes} == {1}
    assert list(dict.fromkeys(mix[0][0].seen[0] for mix in mixes)) == ["split", "pale"]
    light = np.array([renderer.render(mix, (160, 90)).mean() for mix in mixes])
    assert abs(np.diff(light)).max() < 16 and light[-1] > 230


def test_marks_are_paired_nearly_as_well_as_by_the_best_assignment():
    rng = np.random.default_rng(0)
    first, second = (Marks.of(Motif(rng.normal(size=(MARKS, 2)) @ [1, 1j] * scale)).points[::8] for scale in (0.3, 1))
    costs = abs(first[:, None] - second)
    assert costs.diagonal().mean() < 1.25 * costs[linear_sum_assignment(costs)].mean()


def test_marks_lie_evenly_along_lines_of_any_length():
    places = Marks.of(Motif([[0, 3, 3.5], [1j, 1j + 0.25, 1j + 0.5]])).points
    gaps, _ = KDTree(pairs := np.c_[places.real, places.imag]).query(pairs, 2)
    assert gaps[:, 1] == pytest.approx(4 / MARKS)


def test_a_part_shows_and_says_its_title_even_between_pieces_that_are_not_joined():
    player = ring_and_dots(entries={"dots": {"part": "See", "part_text": "Look."}}, joined=False)
    ((scene, _),) = player.scenes(16.3)
    assert [batch.texts[0] for batch in scene.batches if isinstance(batch, Text)] == ["See", "Look."]
    assert player.subtitles(16.3) == [player.sentence] == ["See\nLook."]
    assert player.round_seconds == pytest.approx(10 + 12.6 + 10 + 2)


def test_a_line_needs_its_part():
    with pytest.raises(ValueError, match="part_text stands under"):
        ring_and_dots(entries={"dots": {"part_text": "Look."}})


def test_a_touch_hurries_a_passage_without_a_jump():
    player = ring_and_dots(entries={"dots": {"part": "See"}})
    before = marks_at(player, 13)
    player.handle(Tap(x=0.5, y=0), 13)
    assert abs(marks_at(player, 13) - before).max() < 1e-9
    assert marks_at(player, 15) is None and len(player.state) == 1


def test_pieces_fall_back_into_step_after_a_visitor_has_skipped_some():
    pieces = (witness(name, generative=True, prepare=lambda study, params, rng: number_of(rng)) for name in "abc")
    player = playing(*pieces)
    for second, name in enumerate("cbcb", start=1):
        player.handle(ChoosePiece(piece=name), 2.0 * second)
    seen = [player.scenes(time) and (player.name, player.performance.model) for time in np.arange(9, 100, 2.0)]
    assert list(dict.fromkeys(seen))[:5] == [("b", 1), ("c", 2), ("a", 3), ("b", 3), ("c", 3)]


def test_a_broken_motif_is_blamed_on_its_own_piece(tmp_path):
    broken = replace(witness("broken", motif=lambda *_: "ring"), source=tmp_path / "broken.py")
    with pytest.raises(UserError, match="broken.py: TypeError: motif must return a Motif"):
        playing(broken, witness("sound")).scenes(11)
    failed = []
    for motif in (Motif([np.nan]), Motif(DOTS, radius=[1, 2]), "ring"):
        pieces = witness("broken", motif=lambda *_, motif=motif: motif), witness("sound")
        player = playing(*pieces, on_failure=lambda name, error: failed.append(name))
        player.scenes(11)
        assert player.scenes(11.1)[0][0].seen[0] == "sound"
    assert failed == ["broken"] * 3
