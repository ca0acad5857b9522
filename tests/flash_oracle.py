"""Flashes as WCAG 2.3.1 defines them, and the frantic hands that might cause some."""

import numpy as np
from stage import FRAME, finger, key

_PATCHES = (9, 16)
"""Each patch is a quarter of the area that WCAG lets flash freely on a monitor."""


def _tap(across, down, number=0):
    finger("down", across, down, number)
    finger("up", across, down, number)


def drumming(frame, rng):
    if frame % 3 == 0:
        _tap(0.5, 0.3)


def ten_fingers(frame, rng):
    for number in range(10):
        finger(rng.choice(["down", "move", "up", "up"]), *rng.random(2), number)


def tapping_everywhere(frame, rng):
    _tap(rng.random(), rng.choice([rng.random(), 0.98]))


def scrubbing(frame, rng):
    finger("move" if frame else "down", *[0.5 + 0.45 * np.sin(frame * FRAME * 2 * np.pi * 5)] * 2)


def pumping(frame, rng):
    for number, side in enumerate((-1, 1)):
        finger(
            "move" if frame else "down", 0.6 + side * (0.2 + 0.15 * np.sin(frame * FRAME * 2 * np.pi * 5)), 0.5, number
        )


def turning(frame, rng):
    key(rng.choice(["page down", "i", "space"]))


HANDS = (drumming, ten_fingers, tapping_everywhere, scrubbing, pumping, turning)


def most_flashes(frames):
    """The most in any one second in any patch: pairs of opposing changes of 0.1, the darker state being below 0.8."""
    srgb = np.array(frames) / 255
    light = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4) @ (0.2126, 0.7152, 0.0722)
    count, height, width = light.shape
    patches = light.reshape(count, _PATCHES[0], height // _PATCHES[0], _PATCHES[1], width // _PATCHES[1]).mean((2, 4))
    changes, direction = np.zeros(patches.shape), np.zeros(_PATCHES)
    lowest = highest = patches[0]
    for index, now in enumerate(patches):
        rose = (direction <= 0) & (now - lowest >= 0.1) & (lowest < 0.8)
        fell = (direction >= 0) & (highest - now >= 0.1) & (now < 0.8)
        changes[index] = turned = rose | fell
        direction = np.select([rose, fell], [1, -1], direction)
        lowest, highest = (
            np.where(turned, now, np.minimum(lowest, now)),
            np.where(turned, now, np.maximum(highest, now)),
        )
    return np.lib.stride_tricks.sliding_window_view(changes, round(1 / FRAME), axis=0).sum(-1).max() / 2


def flashes_under(hand, stage, seconds):
    rng, frames = np.random.default_rng(0), []
    for frame in range(round(seconds / FRAME)):
        hand(frame, rng)
        stage.run()
        frames.append(stage.pixels)
    return most_flashes(frames)
