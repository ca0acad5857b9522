"""The room's sound, as SDL's disk driver records it."""

import ctypes
import os
import sys
import time
from contextlib import closing

import numpy as np
import pytest
from running import until

from pellucid.engine import Tone
from pellucid.engine.live.room_check import check_sound
from pellucid.engine.live.sound.speaker import NoteNumbers, Speaker
from pellucid.engine.sound.mix import SoundMix
from pellucid.engine.venue.sound import SoundSettings

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="a named pipe stands for the device")


@pytest.fixture
def device(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(file := tmp_path / "socket" / "sound.raw"))
    return file


def test_it_finds_a_device_that_was_missing_and_unplugged_and_plays_through_slow_frames(device):
    said, chord = [], SoundMix({object(): Tone(440, 0.8, name=lambda: 0)})

    def reaches(state):
        until(lambda: speaker.play(None, 1) or speaker.state == state, 60)
        speaker.play(None, 1)

    with closing(Speaker(SoundSettings(enabled=True), lambda level, text: said.append(text))) as speaker:
        reaches("no device")
        (plugged := device.parent.with_name("plugged")).mkdir()
        os.mkfifo(plugged / device.name)
        listener = os.open(plugged / device.name, os.O_RDONLY | os.O_NONBLOCK)
        plugged.rename(device.parent)
        reaches("ok")
        device.unlink()
        os.close(listener)
        reaches("no device")
        reaches("ok")
        for _ in range(4):
            speaker.play(chord, 1)
            time.sleep(0.03)
            ctypes.PyDLL(None).usleep(450_000)  # Holds Python's lock, as a call to OpenGL does.
    assert ["cannot be opened" in said[0], "back" in said[1], "gone" in said[2], "back" in said[3]] == [True] * 4
    left = np.fromfile(device, "<f4")[::2]
    pitch = np.argmax(abs(np.fft.rfft(left, 2**20))) * 48_000 / 2**20
    assert pitch == pytest.approx(440, abs=0.2) and (abs(left) > 0.05).sum() > 48_000
    # A sine's second difference is its amplitude times the square of its step. A click's is far larger.
    assert abs(np.diff(left, 2)).max() < 2 * abs(left).max() * (2 * np.pi * 440 / 48_000) ** 2


def test_the_doctor_lists_the_devices_when_the_named_one_is_missing(device):
    (finding,) = check_sound(SoundSettings(enabled=True, device="Gallery amplifier"))
    assert finding.level == "fix" and "'Gallery amplifier'. This computer has System audio" in finding.text


def test_notes_whose_names_have_one_hash_stay_apart_and_keep_their_numbers():
    numbers, low, high = NoteNumbers(), Tone(165), Tone(196)
    both = numbers.numbered(SoundMix({("lens", -2): low, ("lens", -1): high})).tones
    assert list(both.values()) == [low, high]
    assert numbers.numbered(SoundMix({("lens", -1): high})).tones == {list(both)[1]: high}
