"""A film's sound: played through the room's synthesiser, joined for a loop, and brought to a measured loudness."""

import math
import re
import tempfile
import wave
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from pellucid.common.errors import UserError
from pellucid.common.progress import Progress
from pellucid.engine.arrays import Floats
from pellucid.engine.motion import ease
from pellucid.engine.playing.player import Player
from pellucid.engine.sound.notes import LONGEST_PLUCK
from pellucid.engine.sound.synthesiser import RATE, Samples, Synthesiser
from pellucid.exports.encoder import ffmpeg_output

USUAL_LOUDNESS = -23.0
"""In LUFS, as EBU R 128 asks."""
LONGEST_SECONDS = 4 * 3600
"""A .wav holds 4 GB."""
_HIGHEST_PEAK_DB = -2.0
_MOST_GAIN_DB = 30.0
_UNMEASURED = -70.0
"""What ffmpeg gives for silence, and for less than 0.4 seconds."""
_BLOCK = RATE // 60
"""The samples for each time that the sketch is asked."""
_JUST_BEFORE = 1e-6
"""A block is asked about so many seconds before its end, so that a film's last is still of the same performance."""
_FADE_IN_SECONDS, _FADE_OUT_SECONDS, _JOIN_SECONDS = 0.01, 0.1, 0.25
_SAMPLE_BYTES = 3


@dataclass(frozen=True)
class Soundtrack:
    """What to play. `start` and `seconds` are the film's, of which one is `speed` of the player's."""

    player: Player
    start: float
    seconds: float
    speed: float
    loops: bool
    loudness: float
    """The integrated loudness to reach, in LUFS."""

    def __post_init__(self) -> None:
        if self.seconds > LONGEST_SECONDS:
            raise UserError(f"A film with sound lasts at most {LONGEST_SECONDS // 3600} hours. Cut it with --to.")

    def write(self, file: Path, progress: Progress) -> float | None:
        """Write a 24-bit stereo .wav. Gives its loudness, or None if it is too quiet or too short to be measured."""
        with tempfile.TemporaryDirectory() as folder:
            raw = Path(folder, "sound.f32")
            peak = self._play(raw, progress)
            measured = _loudness_of(raw)
            room = _HIGHEST_PEAK_DB - 20 * math.log10(max(peak, 1e-9))
            gain = 0.0 if measured is None else min(self.loudness - measured, room, _MOST_GAIN_DB)
            with raw.open("rb") as source, wave.open(str(file), "wb") as target:
                target.setparams((2, _SAMPLE_BYTES, RATE, 0, "NONE", ""))
                while part := source.read(2**20):
                    whole = np.rint(np.frombuffer(part, "<f4") * 10 ** (gain / 20) * 2**23).astype("<i4")
                    target.writeframesraw(whole.view("u1").reshape(-1, 4)[:, :_SAMPLE_BYTES].tobytes())
        return None if measured is None else measured + gain

    def _play(self, raw: Path, progress: Progress) -> float:
        """Write bare 32-bit samples, and give a bound on their size."""
        synthesiser, count, peak = Synthesiser(live=False), round(self.seconds * RATE), 0.0
        # What was struck before an excerpt begins still rings in it.
        for _ in self._blocks(synthesiser, -round(min(self.start, LONGEST_PLUCK) * RATE), 0):
            pass
        with raw.open("w+b") as file:
            for seconds, block in self._blocks(synthesiser, 0, count):
                if not self.loops:
                    block *= ease(seconds, 0, _FADE_IN_SECONDS) * ease(self.seconds - seconds, 0, _FADE_OUT_SECONDS)
                peak = max(peak, float(abs(block).max()))
                file.write(block.astype("<f4").tobytes())
                progress.update("Playing the sound", float(seconds[-1, 0]), self.seconds)
            if self.loops:
                file.seek(0)
                length = min(count, round((LONGEST_PLUCK + _JOIN_SECONDS) * RATE))
                opening = self._joined(synthesiser, np.frombuffer(file.read(8 * length), "<f4").reshape(-1, 2))
                file.seek(0)
                file.write(opening.astype("<f4").tobytes())
                peak = max(peak, float(abs(opening).max()))
        return peak

    def _joined(self, ended: Synthesiser, opening: Samples) -> Samples:
        """A loop's opening, played again on from its end. Tones slip into phase with the first take, which resumes."""
        seconds = len(opening) / RATE
        ended.rephase(seconds)
        again = np.concatenate([block for _, block in self._blocks(ended, 0, len(opening))])
        resumed = ease(np.arange(1, len(opening) + 1)[:, None] / RATE, max(seconds - _JOIN_SECONDS, 0), seconds)
        return np.asarray(again + (opening - again) * resumed, np.float32)

    def _blocks(self, synthesiser: Synthesiser, first: int, end: int) -> Iterator[tuple[Floats, Samples]]:
        """The samples with these numbers, block by block, each after its times in the film (count x 1)."""
        for begins, ends in pairwise([*range(first, end, _BLOCK), end]):
            # The last block ends where the film does, which may lie between two samples.
            time = self.start + min(ends / RATE, self.seconds)
            synthesiser.feed(self.player.sound(max(time * self.speed - _JUST_BEFORE, 0)), self.speed or 1)
            yield np.arange(begins, ends)[:, None] / RATE, synthesiser.pull(ends - begins)


def _loudness_of(raw: Path) -> float | None:
    """By ffmpeg's meter, which follows ITU-R BS.1770."""
    source = ["-nostats", "-f", "f32le", "-ar", str(RATE), "-ac", "2", "-i", f"file:{raw}"]
    report = ffmpeg_output([*source, "-af", "ebur128=framelog=verbose", "-f", "null", "-"])
    if not (found := re.findall(r"^\s+I:\s+(-?[\d.]+) LUFS", report, re.MULTILINE)):
        raise UserError(f"ffmpeg could not measure the sound's loudness: {report.strip().splitlines()[-1:]}")
    return float(found[-1]) if float(found[-1]) > _UNMEASURED else None
