"""Simulated projectors, which throw their pixels back onto one picture. They share no code with the renderer."""

import numpy as np


def to_light(pixels, gamma=None):
    code = pixels / np.iinfo(pixels.dtype).max
    return code**gamma if gamma else np.where(code < 0.04045, code / 12.92, ((code + 0.055) / 1.055) ** 2.4)


def to_code(light, gamma=None):
    """From 0 to 255, unrounded."""
    if gamma:
        return 255 * light ** (1 / gamma)
    return 255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def on_display(output, x, y):
    """Where a point of the picture falls, by the usual eight equations for a perspective."""
    left, top, right, bottom = output.region
    rows, sides = [], []
    for (u, v), (a, b) in zip(
        ((left, top), (right, top), (right, bottom), (left, bottom)), output.corners, strict=True
    ):
        rows += [[u, v, 1, 0, 0, 0, -a * u, -a * v], [0, 0, 0, u, v, 1, -b * u, -b * v]]
        sides += [a, b]
    h = np.linalg.solve(rows, sides)
    depth = h[6] * x + h[7] * y + 1
    return (h[0] * x + h[1] * y + h[2]) / depth, (h[3] * x + h[4] * y + h[5]) / depth


def projected(outputs, pictures, size):
    """What the wall shows, as code values of a picture of this size."""
    x, y = np.meshgrid(*((np.arange(side) + 0.5) / side for side in size))
    wall = 0
    for output, pixels in zip(outputs, pictures, strict=True):
        light = np.pad(to_light(pixels, output.gamma), ((1, 2), (1, 2), (0, 0)))
        across, down = (
            np.clip(share * side + 0.5, 0, side + 1)
            for share, side in zip(on_display(output, x, y), pixels.shape[1::-1], strict=True)
        )
        column, row, s, t = across.astype(int), down.astype(int), across[..., None] % 1, down[..., None] % 1
        upper, lower = (light[row + step, column] * (1 - s) + light[row + step, column + 1] * s for step in (0, 1))
        wall = wall + upper * (1 - t) + lower * t
    return to_code(wall, outputs[0].gamma)
