"""The mirror's reader on clips: its CPU time, how many cells change between readings, and every word that it says.

python benchmarks/readings.py CLIP [CLIP ...] [--study a.study]      (needs the camera extra)
"""

import argparse
from collections import Counter
from importlib.resources import files
from itertools import islice
from time import process_time

import imageio_ffmpeg
import numpy as np
from threadpoolctl import threadpool_limits

from pellucid.explainers.inference import Classifier, load_classifier
from pellucid.explainers.mirror import MirrorReader, Reading
from pellucid.explainers.study import Study, load_study

RATE, SIZE = 8, (640, 360)
NOISE = 3
"""The deviation of the noise that is added to each frame, out of 255, since compression has removed a clip's own."""


class Once:
    """A classifier that makes one pass for each frame, however many readers ask."""

    def __init__(self, classifier: Classifier) -> None:
        self.classifier, self.found = classifier, None

    def __getattr__(self, name):
        return getattr(self.classifier, name)

    def read(self, picture, stages):
        self.found = self.found or self.classifier.read(picture, stages)
        return self.found


def changed(first: Reading, second: Reading) -> list[float]:
    return [(a.concepts != b.concepts).mean() for a, b in zip(first.stages, second.stages, strict=True)]


def measure(clip: str, study: Study, network: Once, seconds: float) -> None:
    frames = imageio_ffmpeg.read_frames(clip, output_params=["-vf", f"fps={RATE},scale={SIZE[0]}:{SIZE[1]}"])
    next(frames)
    reader, rng = MirrorReader(study, network), np.random.default_rng(0)
    times, smoothed, raw, still, before = [], [], [], [], 0
    for frame in islice(frames, round(seconds * RATE)):
        clean = np.frombuffer(frame, np.uint8).reshape(SIZE[1], SIZE[0], 3).astype(np.float32)
        picture = (clean + NOISE * rng.standard_normal(clean.shape, np.float32)).clip(0, 255).astype(np.uint8)
        network.found, start = None, process_time()
        smoothed.append(reader(picture))
        times.append(process_time() - start)
        raw.append(MirrorReader(study, network)(picture))
        still.append((np.abs(clean - before).max(axis=2) > 20).mean() < 0.001)
        before = clean
    print(
        f"{clip}: {len(times)} readings, {sum(still)} of them still. Median CPU time: {np.median(times) * 1e3:.0f} ms"
    )
    for name, readings in (("unsmoothed", raw), ("smoothed", smoothed)):
        shares = [changed(*readings[i - 1 : i + 1]) for i in range(1, len(readings)) if still[i]]
        print(f"  Cells that change in a still scene, {name}:", *(f"{share:.1%}" for share in np.mean(shares, axis=0)))
    print("  Words:", dict(Counter(reading.answer.name for reading in smoothed if reading.answer)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+")
    parser.add_argument("--study", default=str(files("pellucid.sketches.mirror") / "mirror.study"))
    parser.add_argument("--seconds", type=float, default=20)
    arguments = parser.parse_args()
    loaded = load_study(arguments.study)
    with threadpool_limits(1):
        for each in arguments.clips:
            measure(each, loaded, Once(load_classifier(loaded)), arguments.seconds)
