"""Each built-in piece's sound, sentences and numbers, against its own records and its own pictures."""

from functools import cache
from itertools import groupby

import numpy as np
import pytest
from hearing import amplitude_at, beats_of, between, pitch_of

from pellucid.engine import Hold, Pinch, Sight, Tap, Text
from pellucid.engine.piece import Description
from pellucid.engine.playing.player import Player
from pellucid.engine.sound.synthesiser import Synthesiser
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.programme import Programme
from pellucid.sketches.catalog import load_piece
from pellucid.sketches.mirror.cells import dots_of
from pellucid.sketches.mirror.reader import LiveReading

PIECES = ["perceptron", "mlp", "lens", "acdte", "mirror"]
RATE = 4000


@cache
def prepared(name, **settings):
    (exhibit,) = Programme.of([load_piece(Description(name, settings=settings))]).exhibits
    return exhibit._replace(first_performance=exhibit.piece.perform())


def player_of(name, **settings):
    return Player(Programme(Exhibition(), (prepared(name, **settings),)), 16 / 9)


def heard(player, start, seconds, held=False):
    """With `held`, the sound of one moment goes on."""
    synthesiser, blocks = Synthesiser(RATE, live=False), []
    for number in range(1, round(seconds * 10) + 1):
        synthesiser.feed(player.sound(start + number / 10 * (not held)))
        blocks.append(synthesiser.pull(RATE // 10))
    return between(np.concatenate(blocks), 0, seconds, RATE)


def cue_of(player, kind):
    return next(cue for cue in player.performance.model.script.cues if cue.shown.kind == kind)


@pytest.mark.parametrize("name", PIECES)
def test_a_voice_is_quiet_has_silences_and_says_what_the_picture_does(name):
    player, gains = player_of(name), []
    times = np.arange(0, player.round_seconds, 0.5)
    for time in times:
        gains.append(sum(tone.gain for tone in player.sound(time).tones.values()))
        assert player.numbers()
    assert 0.2 < max(gains) < 1.3 and np.mean(np.array(gains) < 0.05) > 0.2 and gains[0] < 0.01
    said = 0
    for time in times[4::19]:
        (scene, _), sentence = player.scenes(time)[0], player.sentence
        texts = [batch for batch in scene.batches if isinstance(batch, Text)]
        assert all(text.texts[0] == sentence for text in texts if text.is_sentence and text.gain > 0.5)
        said += any(sentence in text.texts for text in texts)
    assert said >= len(times[4::19]) / 2
    # A visitor who holds the playhead must not hold a tone with it.
    player.handle(Pinch(), loudest := times[np.argmax(gains)])
    assert sum(tone.gain for tone in player.sound(loudest + 25).tones.values()) < 0.01


@pytest.mark.parametrize("name", PIECES)
def test_a_piece_without_words_still_has_its_sentences(name):
    plain, bare = player_of(name), player_of(name, captions=False)
    assert bare.subtitles(12) == plain.subtitles(12) != [""]
    assert not any(isinstance(batch, Text) for batch in bare.scenes(12)[0][0].batches)


def test_cards_say_their_words():
    assert player_of("title").subtitles(1) == ["Pellucid"]
    assert player_of("credits", thanks="Ada").subtitles(1) == ["Credits\nWith thanks to\nAda\nMade with Pellucid"]


def test_the_perceptron_beats_as_fast_as_it_is_wrong_and_ends_on_one_tone():
    player = player_of("perceptron")
    run, script = player.performance.model.run, player.performance.model.script
    for layer in (1, 5):
        beats = beats_of(heard(player, script.learnt - run.seconds + run.arrivals[layer + 1], 4, held=True), RATE)
        assert beats == pytest.approx(4 * abs(run.trace.goal[layer] - run.trace.guess[layer]), abs=0.1)
    settled = heard(player, script.learnt + 1, 3, held=True)[RATE:]
    assert pitch_of(settled, RATE) == pytest.approx(220, abs=0.1)
    assert np.ptp(abs(settled).reshape(-1, 200).max(axis=1)) < 0.005
    player.handle(Hold(x=-1.2), 30)
    assert abs(heard(player, 30, 2)).max() > 0.03


def test_the_network_beats_with_its_error_and_rests_after_a_lesson():
    player = player_of("mlp")
    assert beats_of(heard(player, 12, 4, held=True), RATE) == pytest.approx(10 * player.numbers()["error"], abs=0.1)
    player.handle(Tap(x=0.3, y=0.3), 13)
    assert abs(heard(player, 13, 2)).max() > 0.03 and not player.sound(55).tones


def test_lens_gives_each_concept_its_share_of_the_chords_power():
    player = player_of("lens", **{"class": 1})
    cue, shares = cue_of(player, "sparks"), player.performance.model.assets.lens.classes[0].concepts
    samples = heard(player, cue.start + cue.seconds, 2, held=True)[RATE // 2 :]
    # The two lowest, on which no other note's octave falls, and E, A and D of the scale.
    powers = [amplitude_at(samples, pitch, RATE) ** 2 for pitch in (164.81, 220, 293.66)]
    wanted = np.abs([concept.share for concept in shares[:3]])
    assert np.divide(powers, powers[0]) == pytest.approx(wanted / wanted[0], rel=0.1)


def test_rules_plucks_each_question_a_step_higher():
    player = player_of("acdte")
    questions = [cue for cue in player.performance.model.script.cues if cue.shown.close_up]
    questions = [next(cues) for _, cues in groupby(questions, lambda cue: cue.shown.active_fork)]
    assert len(questions) >= 3
    for cue, pitch in zip(questions, (220, 261.63, 293.66, 329.63, 392), strict=False):
        samples = heard(player, cue.start + cue.seconds / 2 - 0.2, 0.8)
        assert pitch_of(samples, RATE) == pytest.approx(pitch, abs=1) and "?" in player.sentence


def test_the_mirrors_chord_sinks_with_each_stage():
    lowest = [min(tone.pitch for tone in player_of("mirror", stage=stage).sound(7).tones.values()) for stage in (1, 4)]
    assert lowest[1] < 0.75 * lowest[0]


def test_what_the_mirror_tells_is_the_same_whatever_the_camera_sees_but_its_chord_is_not():
    told, chords, picture = [], [], np.zeros((18, 32, 3), np.uint8)
    for stored, answer in ((0, "cup"), (1, None)):
        player = player_of("mirror")
        reading = LiveReading(dots_of(picture), player.performance.model.subjects[stored].cells, 16 / 9, answer)
        player.handle(Sight(present=True, picture=picture, reading=reading, watching=True), 1)
        moments = [(player.sound(time).tones, player.sentence, player.numbers()) for time in range(2, 50, 3)]
        told.append([moment[1:] for moment in moments])
        chords.append([moment[0] for moment in moments])
    assert told[0] == told[1] and any(sentence for sentence, _ in told[0]) and chords[0] != chords[1]
