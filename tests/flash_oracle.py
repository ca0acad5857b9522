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


def pressing_the_row(frame, rng):
    """On the piece's own words, which stand in the middle."""
    if frame % 4 == 0:
        _tap(0.3 + 0.1 * (frame // 45 % 3), 0.97)


HANDS = (drumming, ten_fingers, tapping_everywhere, scrubbing, pumping, turning, pressing_the_row)


def measured(pixels):
    """Each patch's relative luminance, and its amount of saturated red: 320 (R - G - B), where R is 80% of the sum."""
    srgb = np.asarray(pixels) / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    red = 320 * (linear @ (1, -1, -1)) * (linear[..., 0] >= 0.8 * linear.sum(axis=-1))
    both = np.stack([linear @ (0.2126, 0.7152, 0.0722), red])
    return both.reshape(2, _PATCHES[0], len(red) // _PATCHES[0], _PATCHES[1], -1).mean((2, 4))


def flash_rates(measures):
    """General and red flashes in the worst patch, (seconds, 2), for the second that begins at each frame.

    A flash is a pair of opposing changes: of 0.1 in luminance, the darker state being below 0.8, or of 20 in red.
    """
    measures = np.asarray(measures)
    step, ceiling = (np.reshape(pair, (2, 1, 1)) for pair in ((0.1, 20), (0.8, np.inf)))
    changes, direction = np.zeros(measures.shape, bool), np.zeros(measures.shape[1:])
    lowest = highest = measures[0]
    for index, now in enumerate(measures):
        rose = (direction <= 0) & (now - lowest >= step) & (lowest < ceiling)
        fell = (direction >= 0) & (highest - now >= step) & (now < ceiling)
        changes[index] = turned = rose | fell
        direction = np.select([rose, fell], [1, -1], direction)
        lowest, highest = (
            np.where(turned, now, np.minimum(lowest, now)),
            np.where(turned, now, np.maximum(highest, now)),
        )
    return np.lib.stride_tricks.sliding_window_view(changes, round(1 / FRAME), axis=0).sum(-1).max((2, 3)) / 2


def most_flashes(frames):
    """The most of either kind in any one second in any patch."""
    return flash_rates([measured(frame) for frame in frames]).max()


def rates_under(hand, stage, seconds):
    """As `flash_rates`, while this hand plays with the stage."""
    rng, measures = np.random.default_rng(0), []
    for frame in range(round(seconds / FRAME)):
        hand(frame, rng)
        stage.run()
        measures.append(measured(stage.pixels))
    return flash_rates(measures)


def flashes_under(hand, stage, seconds):
    return rates_under(hand, stage, seconds).max()
