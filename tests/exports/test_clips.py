"""Sound, excerpts, subtitles and films for several projectors, all as other programs read them back."""

import html
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from export_fixtures import decoded, names_in, pixels_of, probe, recipe_in, sketch, tool
from hearing import RATE, beats_of, between, click_of, loudness_of, pitch_of, samples_of

from pellucid.exports.threads import fan_out

TINY = ("--size", "32x32")
_HEAD = "from pellucid.engine import *\n"
FLASH = """
def view(model, state, frame):
    return Scene(background="#fff" if frame.playhead >= 3 else "#000")
def sound(model, state, frame):
    return beating(330, 3, 0.5 * swell(frame.playhead, 0, 2.6, 0.2)), Pluck(660, at=3, seconds=0.8)
sketch = Sketch(view, duration=4, sound=sound)
"""
# At the seam its tone is half a cycle out of phase, and a pluck is still ringing.
DRONE = (
    "sketch = Sketch(lambda *_: Scene(), duration=2, sound=lambda *_: [Tone(200.25), Pluck(500, at=1.8, seconds=1)])"
)
TALK = """
def sentence(model, state, frame):
    return frame.words("one") if frame.playhead < 1 else frame.words("two") if frame.playhead >= 1.5 else ""
sketch = Sketch(lambda *_: Scene(), duration=3, sentence=sentence, words={"one": "First.", "two": "Second."})
"""
WALL = """
[[pieces]]
piece = "corner.py"
[[outputs]]
region = [0, 0, 0.5, 1]
[[outputs]]
display = 3
region = [0.5, 0, 1, 1]
"""


def written(source):
    Path("a.py").write_text(_HEAD + source)
    return "a.py"


def onset_of(samples, after):
    return after + np.argmax(abs(samples[round(after * RATE) :, 0]) > 0.01) / RATE


def cues_in(file):
    """By ffmpeg's decoder: each cue's start, end and text."""
    text = tool("ffmpeg", "-v", "error", "-i", file, "-f", "srt", "-").decode().replace("\r", "")
    found = re.findall(r"00:00:(\S+) --> 00:00:(\S+)\n(.*?)\n\n", text, re.DOTALL)
    return [(float(start.replace(",", ".")), float(end.replace(",", ".")), said) for start, end, said in found]


@pytest.mark.parametrize(
    ("file", "options", "codec"),
    [("a.mp4", "--fps 30000/1001", "aac"), ("a.mov", "--preset prores --fps 25", "pcm_s24le"), ("a.mkv", "", "flac")],
)
def test_decoded_sound_has_its_pitch_beats_loudness_length_and_sync(pellucid, file, options, codec):
    outcome = pellucid("video", written(FLASH), "-o", file, *TINY, "--sound", *options.split())
    assert "sound at -23.0 LUFS" in outcome.out, outcome.err
    samples, (picture, sound) = samples_of(file), probe(file, "-show_streams")["streams"]
    fps, frames = float(Fraction(picture["r_frame_rate"])), decoded(file)
    assert (sound["codec_name"], sound["sample_rate"], sound["channels"]) == (codec, "48000", 2)
    length = float(sound["duration"]) * RATE if codec == "aac" else len(samples)
    assert length == pytest.approx(len(frames) / fps * RATE, abs=1)
    assert pitch_of(between(samples, 0.3, 2.3)) == pytest.approx(331.5, abs=1.6)
    assert beats_of(between(samples, 0.3, 2.3)) == pytest.approx(3, abs=0.1)
    assert pitch_of(between(samples, 3.05, 3.4)) == pytest.approx(660, abs=1)
    assert onset_of(samples, 2.8) == pytest.approx(np.argmax(frames[:, 0, 0, 0] > 128) / fps, abs=0.2 / fps)
    assert loudness_of(samples) == pytest.approx(-23, abs=0.2)
    assert abs(samples).max() < 10 ** (-1 / 20) and click_of(samples) < 1e-3
    assert recipe_in(pellucid, file)["export"].items() >= {"sound": True, "loudness": -23}.items()


def test_retiming_moves_a_pluck_and_keeps_its_pitch_and_the_recipe_keeps_the_sound(pellucid):
    assert pellucid("video", written(FLASH), "-o", "a.mkv", *TINY, "--duration", 2, "--loudness", -16).status == 0
    samples = samples_of("a.mkv")
    assert onset_of(samples, 1.45) == pytest.approx(1.5, abs=0.005)
    assert pitch_of(between(samples, 1.55, 1.9)) == pytest.approx(660, abs=1)
    assert loudness_of(samples) == pytest.approx(-16, abs=0.2)
    assert pellucid("video", "a.mkv", "--sketch", "a.py", "-o", "frames", "--preset", "frames", "--fps", 1).status == 0
    assert np.array_equal(samples_of("frames/sound.wav"), samples)
    assert pellucid("video", "frames", "--sketch", "a.py", "-o", "a.gif").status == 0
    assert pellucid("video", "a.py", "-o", "frames", "--preset", "frames", *TINY, "--fps", 1, "--force").status == 0
    assert "sound.wav" not in names_in("frames")


@pytest.mark.parametrize("file", ["a.mkv", "a.mp4"])
def test_a_loop_has_no_click_dip_or_lost_ring_at_its_seam(pellucid, file):
    assert pellucid("video", written(DRONE), "-o", file, *TINY, "--fps", 2, "--sound").status == 0
    twice = np.tile(samples_of(file)[: 2 * RATE], (2, 1))
    assert click_of(twice) < 1e-3
    loudest = abs(twice[:, 0]).reshape(-1, RATE // 50).max(axis=1)
    assert loudest.min() > 0.9 * np.median(loudest[50:85])
    assert loudest[101] > 1.15 * loudest[70]


def test_sound_that_does_not_loop_begins_and_ends_in_silence(pellucid):
    assert pellucid("video", written(DRONE), "-o", "a.mkv", *TINY, "--from", 0.5, "--to", 1.5, "--sound").status == 0
    samples = samples_of("a.mkv")
    assert len(samples) == RATE and click_of(np.pad(samples, ((999, 999), (0, 0)))) < 1e-3


def test_an_excerpt_has_the_whole_films_frames_and_sound_and_is_remade(pellucid):
    film = ("video", sketch("orbit"), *TINY, "--preset", "frames", "--fps", 5)
    assert (
        pellucid(*film, "-o", "whole").status == pellucid(*film, "-o", "part", "--from", 0.6, "--to", 1.2).status == 0
    )
    assert pellucid("video", "part", "--sketch", "orbit.py", "-o", "again").status == 0
    whole, part, again = (
        [one.read_bytes() for one in sorted(Path(name).glob("*.tif"))] for name in ("whole", "part", "again")
    )
    assert part == again == whole[3:6] and len(set(part)) == 3
    assert recipe_in(pellucid, "part")["export"].items() >= {"from": 0.6, "to": 1.2}.items()
    assert pellucid("video", written(FLASH), "-o", "a.mkv", *TINY, "--from", 2.7, "--sound").status == 0
    assert onset_of(samples_of("a.mkv"), 0) == pytest.approx(0.3, abs=0.005)


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("-o a.gif --sound", "A GIF cannot hold sound"),
        ("-o a.mp4 --sound", "has no sound"),
        ("-o a.mp4 --loudness 3", "loudness"),
        ("-o a.mp4 --from 3", "lasts 3.00 seconds, so --from 3"),
        ("-o a.mp4 --to 9", "--to 9 lies past its end"),
        ("-o a.mp4 --from 2 --to 1", "later than --from"),
        ("-o a.mp4 --from -1", "'from'"),
        ("-o a.mp4 --to nan", "'to'"),
        ("-o a.mp4 --subtitles a.srt", "end their name with .vtt"),
        ("-o a --preset frames --subtitles a/a.vtt", "folder of their own"),
        ("-o a.mp4 --outputs", "[[outputs]]"),
    ],
)
def test_impossible_clips_are_refused_and_leave_nothing(pellucid, options, phrase):
    outcome = pellucid("video", written(TALK), *TINY, *options.split())
    assert outcome.refused(phrase), outcome.err
    assert names_in() == ["a.py"]


def test_subtitles_come_in_each_language_fit_an_excerpt_and_keep_text_as_text(pellucid):
    odd = "<b>1 < 2</b> &amp; 00:01.000 --> 00:02.000"
    Path("de.toml").write_text(f'language = "de"\n[words]\none = "Erstens."\ntwo = "{odd}\\n\\n\\rNOTE x"', "utf-8")
    Path("ar.toml").write_text('[words]\ntwo = "ثانيا"', "utf-8")
    languages = ('name = "English"', 'name = "Deutsch"\nwords = "de.toml"', 'name = "../عربي"\nwords = "ar.toml"')
    listed = "".join(f"[[languages]]\n{one}\n" for one in languages)
    Path("show.toml").write_text(f'{listed}[[pieces]]\npiece = "{written(TALK)}"', "utf-8")
    film = ("video", "show.toml", *TINY, "--fps", 10, "--from", 0.4, "--to", 2.5, "--subtitles", "a.vtt")
    assert pellucid(*film, "-o", "a.mp4").status == 0
    assert cues_in("a.vtt") == [(0, 0.6, "First."), (1.1, 2.1, "Second.")]
    assert cues_in("a.عربي.vtt")[1] == (1.1, 2.1, "ثانيا")
    assert cues_in("a.de.vtt") == [(0, 0.6, "Erstens."), (1.1, 2.1, f"{odd}\nNOTE x")]
    german = Path("a.de.vtt").read_text("utf-8")
    assert "<" not in german and german.count("-->") == 2 and odd in html.unescape(german)
    assert pellucid(*film, "-o", "b.mp4").refused("a.vtt already exists") and not Path("b.mp4").exists()


def test_a_film_is_cut_for_each_output_and_remade_so(pellucid):
    Path("wall.toml").write_text(WALL)
    sketch("corner")
    assert pellucid("still", "wall.toml", "-o", "whole.png", "--size", "128x64").status == 0
    outcome = pellucid("video", "wall.toml", "-o", "a.mov", "--preset", "prores4444", "--size", "64x64", "--outputs")
    assert outcome.status == 0, outcome.err
    halves = [decoded(f"a-display-{number}.mov") for number in (0, 3)]
    assert len(halves[0]) == len(halves[1]) == 3
    assert abs(np.hstack([half[0] for half in halves]) - pixels_of("whole.png")).max() <= 4
    assert pellucid("video", "a-display-3.mov", "--sketch", "corner.py", "-o", "b.mp4").status == 0
    assert abs(decoded("b-display-3.mp4") - halves[1]).mean() < 3


@pytest.mark.parametrize("failing", ["maker", "consumer"])
def test_when_one_of_several_films_fails_none_is_finished(failing):
    finished = []

    def rows():
        yield from ((number, number) for number in range(20))
        raise OSError("maker")

    def picky(items):
        for item in items:
            if failing == "consumer" and item == 3:
                raise OSError("consumer")

    with pytest.raises(OSError, match=failing):
        fan_out(rows(), [lambda items: finished.append(list(items)), picky])
    assert not finished


@pytest.mark.parametrize("title", ["Office (fi) \\ Tj", "Правила και Ξ", "规则と機械", "لا سلام", "नियम कि", "Sun 🌞"])
def test_a_pdfs_caption_is_real_text_drawn_once_where_the_picture_would_have_it(pellucid, title):
    page = ("print", sketch("red"), "--page", "100x30mm", "--ppi", 300, "--title", title, "--edition", "3/25")
    outcome = pellucid(*page, "-o", "a.pdf")
    if outcome.refused("font"):
        pytest.skip("no installed font has these letters")
    assert outcome.status == pellucid(*page, "-o", "a.png").status == 0, outcome.err
    tool("qpdf", "--check", "a.pdf")
    text = tool("pdftotext", "a.pdf", "-").decode()
    assert text.count(title) == text.count("seed") == text.count("3/25") == 1, text
    tool("pdfimages", "-png", "a.pdf", "inner")
    tool("pdftoppm", "-r", 300, "-png", "-singlefile", "a.pdf", "shown")
    inner, shown, wanted = (255 - pixels_of(name)[:354, :1181, 0] for name in ("inner-000.png", "shown.png", "a.png"))
    assert inner.any() == ("🌞" in title)
    blocks = [ink[:352, :1176].reshape(44, 8, 147, 8).mean(axis=(1, 3)) for ink in (shown, wanted)]
    assert np.corrcoef(blocks[0].ravel(), blocks[1].ravel())[0, 1] > 0.97
    assert shown.sum() == pytest.approx(wanted.sum(), rel=0.35)
