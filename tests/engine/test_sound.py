"""The synthesiser, and the sound, sentence and numbers that the player gives."""

from dataclasses import replace

import numpy as np
import pytest
from exhibits import programme, witness
from hearing import RATE, amplitude_at, beats_of, between, click_of, pitch_of
from hypothesis import given, settings
from hypothesis import strategies as st

from pellucid.common.errors import UserError
from pellucid.engine import BaseParams, CameraUse, Frame, LookParams, Page, Pluck, Scene, Sight, Tap, Tone, beating
from pellucid.engine.events import SetParameter
from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.engine.sound.mix import SoundMix
from pellucid.engine.sound.synthesiser import Synthesiser
from pellucid.sketches.catalog import load_piece

INAUDIBLE_CLICK = 1e-3


def mix_of(*notes, time=0.0):
    return SoundMix.of(notes, Frame(time, time), 1.0, "piece", "lap")


def heard(player, seconds, events=(), fps=30):
    synthesiser, blocks, events = Synthesiser(live=False), [], dict(events)
    for number in range(1, round(seconds * fps) + 1):
        if event := events.get(number / fps):
            player.handle(event, number / fps)
        synthesiser.feed(player.sound(number / fps))
        blocks.append(synthesiser.pull(RATE // fps))
    return np.concatenate(blocks)


def strikes_in(samples):
    loudest = abs(samples[:, 0]).reshape(-1, RATE // 100).max(axis=1) > 0.02
    return np.flatnonzero(np.diff(loudest.astype(int), prepend=0) > 0) / 100


pitches, gains, pans = st.floats(20, 1000), st.floats(0, 50), st.floats(-1, 1)
notes = st.builds(Tone, pitches, gains, pan=pans) | st.builds(Pluck, pitches, gains, pan=pans, at=st.just(0))


@settings(max_examples=25)
@given(st.lists(st.tuples(st.lists(notes, max_size=5), st.integers(1, 5000), st.floats(0, 1)), min_size=2, max_size=6))
def test_nothing_that_it_is_fed_passes_the_ceiling(feeds):
    synthesiser = Synthesiser(live=False)
    for some, count, synthesiser.volume in feeds:
        synthesiser.feed(mix_of(*some))
        block = synthesiser.pull(count)
        assert block.shape == (count, 2) and abs(block).max() <= 10 ** (-3 / 20) + 1e-6


@pytest.mark.parametrize("loudest", [1, 6])
def test_jumps_of_pitch_gain_pan_and_volume_do_not_click(loudest):
    rng, synthesiser, blocks = np.random.default_rng(0), Synthesiser(live=False), []
    for number in range(60):
        some = [(rng.uniform(100, 900), rng.uniform(0, loudest), rng.uniform(-1, 1)) for _ in range(rng.integers(4))]
        tones = [Tone(pitch, gain, pan=pan) for pitch, gain, pan in some]
        synthesiser.feed(mix_of(*tones, *[Pluck(500, loudest, at=number)] * (number % 7 == 3), time=number))
        synthesiser.volume = rng.choice([0, 0.3, 1])
        blocks.append(synthesiser.pull(int(rng.integers(100, 3000))))
    samples = np.concatenate(blocks)
    assert abs(samples).max() > 0.1 and click_of(samples) < INAUDIBLE_CLICK * loudest
    samples[RATE:] += 0.02
    assert click_of(samples) > INAUDIBLE_CLICK * 6


@pytest.mark.parametrize("rate", [8000, 44_100, 96_000])
def test_pitch_is_true_at_any_rate_and_in_any_blocks(rate):
    whole, parts = Synthesiser(rate), Synthesiser(rate)
    for each in (whole, parts):
        each.feed(mix_of(Tone(441.5, pan=-1)))
    samples = whole.pull(rate // 2)
    assert pitch_of(samples[:, 0], rate) == pytest.approx(441.5, abs=0.1) and abs(samples[:, 1]).max() < 1e-6
    assert np.concatenate([parts.pull(count) for count in (1, 777, rate // 2 - 778)]) == pytest.approx(
        samples, abs=1e-5
    )


def test_unfed_it_fades_to_nothing_and_comes_back():
    synthesiser, sound = Synthesiser(), mix_of(Tone(300))
    synthesiser.feed(sound)
    blocks = [synthesiser.pull(2400) for _ in range(60)]
    assert abs(blocks[15]).max() > 0.05 and not blocks[-1].any() and synthesiser.silent
    synthesiser.feed(sound)
    blocks += [synthesiser.pull(2400) for _ in range(10)]
    assert abs(blocks[-1]).max() > 0.05 and click_of(np.concatenate(blocks)) < INAUDIBLE_CLICK


def test_plucks_that_nobody_pulled_are_not_played_later(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    synthesiser = Synthesiser()
    synthesiser.feed(mix_of(Pluck(300, at=0)))
    now[0] = 60
    synthesiser.feed(mix_of(Pluck(300, at=0), time=60))
    assert not synthesiser.pull(4800).any()


@pytest.mark.parametrize("seconds", [1.0, 1.125, 1.2])
def test_beating_tones_settle_into_one_whatever_their_phases(seconds):
    piece = witness(sound=lambda model, state, frame: beating(220, 4 * (frame.playhead < seconds)))
    samples = heard(Player([piece], 1.0), 2, fps=40)
    assert beats_of(between(samples, 0, 1)) == pytest.approx(4, abs=0.2)
    assert amplitude_at(between(samples, 1.5, 2), 220) == pytest.approx(0.5 * 0.25 * 0.9 / 2**0.5, rel=0.01)


def test_a_pluck_is_struck_once_a_lap_and_waits_through_a_pause():
    piece = witness(duration=2, sound=lambda model, state, frame: [Pluck(400, at=at, seconds=0.2) for at in (0, 1)])
    assert strikes_in(heard(Player([piece], 1.0), 3.5)) == pytest.approx([0, 1, 2, 3], abs=0.011)
    retimed = heard(Player([replace(piece, duration=1)], 1.0), 1.8)
    assert strikes_in(retimed) == pytest.approx([0, 0.5, 1, 1.5], abs=0.011)
    assert pitch_of(between(retimed, 0.5, 0.6)) == pytest.approx(400, abs=2)
    paused = heard(Player(programme(piece, idle=1), 1.0), 6.5, {0.1: Tap()})
    assert strikes_in(paused) == pytest.approx([0, 0.1 + 1 + 4 + 0.9], abs=0.011)


def test_a_gesture_can_be_answered_with_a_pluck():
    piece = witness(
        sound=lambda model, taps, frame: [Pluck(400, at=tap.time, clock="time", seconds=0.2) for tap in taps]
    )
    assert strikes_in(heard(Player([piece], 1.0), 2, {0.5: Tap(), 1.5: Tap()})) == pytest.approx([0.5, 1.5], abs=0.011)


def test_sound_dissolves_with_the_picture_and_follows_a_parameter():
    class Params(BaseParams):
        pitch: float = 300

    first = replace(witness("a", 3, params=Params, sound=lambda params, *_: Tone(params.pitch)), params=Params())
    second = witness("b", 3, sound=lambda *_: Tone(700))
    samples = heard(Player(programme(first, second), 1.0), 6, {0.5: SetParameter(name="pitch", value=400)})
    assert click_of(samples) < INAUDIBLE_CLICK
    assert [pitch_of(between(samples, *span)) for span in ((0, 0.4), (2, 3), (5, 6))] == pytest.approx([300, 400, 700])
    halfway, full = between(samples, 3.9, 4.1), amplitude_at(between(samples, 2, 3), 400)
    assert [amplitude_at(halfway, pitch) for pitch in (400, 700)] == pytest.approx([full / 2] * 2, rel=0.1)


@pytest.mark.parametrize(
    ("returned", "phrase"),
    [
        ("Tone(float('nan'))", "pitch of a Tone is from 20 to 8000"),
        ("Tone(220, -1)", "gain of a Tone"),
        ("Pluck(220, at=0, clock='wall')", "'playhead' or 'time'"),
        ("[440]", "Tones and Plucks, not int"),
    ],
)
def test_a_bad_sound_is_blamed_on_the_sketch(tmp_path, returned, phrase):
    file = tmp_path / "a.py"
    file.write_text(f"from pellucid.engine import *\nsketch = Sketch(lambda *_: Scene(), sound=lambda *_: {returned})")
    with pytest.raises(UserError, match=f"a.py.*{phrase}"):
        Player([load_piece(Description(str(file)))], 1.0).sound(0)


def test_a_sketch_without_a_sentence_says_what_its_page_does():
    views = []

    def view(model, state, frame):
        page = Page.of(LookParams(), frame.aspect)
        views.append(frame)
        fading = [
            page.sentence(text).faded(share) for text, share in (("Going", 1 - frame.time), ("Coming", frame.time))
        ]
        return Scene(page.aside("Only a hint"), fading)

    player = Player([witness(view=view)], 1.0)
    said = [player.scenes(time) and player.sentence for time in (0.2, 0.8)]
    assert said == ["Going", "Coming"] and len(views) == 2


def test_a_sketch_with_a_camera_tells_nothing_once_that_has_seen_something():
    telling = {"sentence": lambda model, seen, frame: seen, "numbers": lambda model, seen, frame: {"n": len(seen)}}
    camera = {"camera": CameraUse(lambda *_: None), "receive": lambda model, seen, sight: sight.reading or seen}
    player = Player([witness(state="nothing", **telling, **camera)], 1.0)
    player.handle(Sight(), 1)
    assert (player.sentence, player.numbers()) == ("nothing", {"n": 7})
    player.handle(Sight(present=True, reading="a face"), 2)
    assert (player.sentence, player.numbers(), player.subtitles(2)) == ("", {}, ["a face"])


def test_numbers_are_finite_and_their_names_are_safe_in_an_address():
    assert Player([witness(numbers=lambda *_: {"a": np.float32(2), "b": np.inf})], 1.0).numbers() == {"a": 2}
    with pytest.raises(ValueError, match="a-z"):
        Player([witness(numbers=lambda *_: {"../quit": 1})], 1.0).numbers()
