"""What a blurred ellipse should look like, from scipy alone."""

import numpy as np
from scipy import ndimage, spatial


def srgb(light):
    light = np.clip(light, 0, 1)
    return 255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def blurred_ellipse(size, centre, rx, ry, angle, width, sigma, samples=4):
    """Coverage of each pixel. Lengths are in pixels, y points down, and the angle is anticlockwise."""
    margin = int(4.5 * sigma) + 2
    y, x = (np.mgrid[: (size[1] + 2 * margin) * samples, : (size[0] + 2 * margin) * samples] + 0.5) / samples - margin
    local = ((x - centre[0]) - 1j * (y - centre[1])) * np.exp(-1j * angle)
    radius = np.hypot(local.real / rx, local.imag / ry)
    mask = (radius < 1) * (0.0 if width else 1.0)
    near = abs(radius - 1) * min(rx, ry) < width / 2 + 1
    turn = np.linspace(0, 2 * np.pi, 20000)
    outline = spatial.KDTree(np.column_stack([rx * np.cos(turn), ry * np.sin(turn)]))
    distance = outline.query(np.column_stack([local.real[near], local.imag[near]]))[0]
    outside = distance - width / 2 if width else distance * np.sign(radius[near] - 1)
    mask[near] = np.clip(0.5 - outside * samples, 0, 1)
    pixels = mask.reshape(size[1] + 2 * margin, samples, -1, samples).mean(axis=(1, 3))
    return ndimage.gaussian_filter(pixels, sigma, truncate=4.5)[margin:-margin, margin:-margin]
