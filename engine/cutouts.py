"""Fitting a picture's soft outline to the ground that it will lie on."""

import numpy as np

from pellucid.engine.images import Pixels
from pellucid.engine.motion import ease
from pellucid.engine.theme import Theme

_LEVELS = np.arange(256) / 255


def _bytes(values: np.ndarray) -> Pixels:
    return np.rint(values * 255).astype(np.uint8)


def cut_out(pixels: Pixels, theme: Theme) -> Pixels:
    """A picture whose alpha fades toward its edge, as it should be drawn on a theme's ground.

    In linear light a faint fringe shows as a halo on a dark ground, so there it is thinned. On paper the edge
    is firmed and darkened, as a wash of watercolour dries, which also outlines a white subject.
    """
    alpha, result = pixels[..., 3], pixels.copy()
    if theme.blend == "glow":
        result[..., 3] = _bytes(_LEVELS**2.2)[alpha]
        return result
    shade = (0.97 - 0.3 * ease(_LEVELS, 0.95, 0.4)).astype("f4")
    result[..., :3] = pixels[..., :3] * shade[alpha][..., None]
    result[..., 3] = _bytes(1 - (1 - ease(_LEVELS, 0.12, 0.7)) ** 2)[alpha]
    return result
