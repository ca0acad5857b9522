"""A study's pictures as handles that are decoded when they are needed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import Floats, Picture, Pixels, Theme, ease, mix

_MOST_SHEETS = 5
_BRIEF_STATES = 4
_PHOTO_SIDE = 512
_ORB_SIDE = 384


@dataclass(frozen=True, eq=False)
class Reel:
    """A concept's optimisation: its recorded states with their step numbers, the finished picture last."""

    states: tuple[tuple[int, Picture], ...]

    @property
    def picture(self) -> Picture:
        return self.states[-1][1]

    @property
    def steps(self) -> int:
        return self.states[-1][0]

    @property
    def grows(self) -> bool:
        return len(self.states) > 1

    @cached_property
    def sheets(self) -> list[tuple[int, Picture]]:
        """The earlier states that are shown side by side."""
        return self._spread(_MOST_SHEETS + 1)[:-1]

    @cached_property
    def _brief(self) -> list[tuple[int, Picture]]:
        return self._spread(_BRIEF_STATES)

    def at(self, growth: float, *, brief: bool) -> list[tuple[Picture, float]]:
        """The one or two states to draw, with their opacities. A brief replay has fewer pictures to decode."""
        states = self._brief if brief else self.states
        whole, part = divmod(min(max(growth, 0), 1) * (len(states) - 1) + 1e-6, 1)
        pair = zip(states[int(whole) : int(whole) + 2], (1 - part**3, part), strict=False)
        return [(picture, gain) for (_, picture), gain in pair if gain > 1e-3]

    def near(self, growth: float, *, brief: bool) -> list[Picture]:
        """The states that a replay in either direction needs next."""
        states = self._brief if brief else self.states
        whole = int(growth * (len(states) - 1))
        return [picture for _, picture in states[max(whole - 1, 0) : whole + 4]]

    def _spread(self, most: int) -> list[tuple[int, Picture]]:
        rows = np.linspace(0, len(self.states) - 1, min(most, len(self.states))).round()
        return [self.states[int(row)] for row in rows]


def _radii(side: int) -> Floats:
    across = (np.arange(side) + 0.5) / side * 2 - 1
    return np.asarray(np.hypot(across, across[:, None]))


def _resized(values: NDArray[np.generic], side: int) -> Floats:
    from PIL import Image

    return np.asarray(Image.fromarray(values).resize((side, side), Image.Resampling.BICUBIC), "f4")


def rounded(pixels: Pixels, radius: float = 1.0, core: float = 0.66) -> Pixels:
    """A square patch as a disc that fades outside its `core`, and takes the share `radius` of its canvas."""
    side = _ORB_SIDE // 2
    disc = _resized(pixels, side)
    disc[..., 3] *= ease(_radii(side), 1, core) ** 2
    border = round(side * (1 / radius - 1) / 2)
    return np.pad(disc.astype(np.uint8), ((border, border), (border, border), (0, 0)))


def mist(pixels: Pixels, theme: Theme) -> Pixels:
    """The first noise, which has no outline yet: a cloud that thins out, and on paper a pale one."""
    cloud = _resized(np.ascontiguousarray(pixels[..., :3]), len(pixels))
    alpha = ease(_radii(len(pixels)), 1, 0.2) * pixels[..., 3].clip(0, 16) / 16
    if theme.blend == "glow":
        return np.dstack([cloud, 255 * alpha**2.2]).astype(np.uint8)
    grey = cloud.mean(axis=2, keepdims=True)
    pale = (150 + 0.4 * grey + 1.7 * (cloud - grey)).clip(0, 255)
    return np.dstack([pale, 255 * alpha]).astype(np.uint8)


def orb(color: Floats) -> Pixels:
    """A bubble of one colour, for a concept that has no picture."""
    radii = _radii(_ORB_SIDE) / 0.74
    alpha = (0.03 + 0.4 * radii**8 + 0.55 * ease(radii, 0.965, 0.99)) * ease(radii, 1.0, 0.99)
    return np.asarray(255 * np.dstack([np.broadcast_to(color, (*alpha.shape, 3)), alpha.clip(0, 1)]), np.uint8)


def lit(photo: Pixels, heat: Floats, color: Sequence[float] | Floats) -> Pixels:
    """A photo that is bright where a concept's heat map is, and has a line round where that passes half its peak."""
    heat = _resized(heat.astype("f4"), _PHOTO_SIDE)
    heat = heat / max(heat.max(), 1e-9)
    slope = np.hypot(*np.gradient(heat)) + 1e-6
    line = ease(abs(heat - 0.5) / slope, 1.8, 0.6)[..., None]
    pixels = _resized(photo, _PHOTO_SIDE)
    light = mix(0.3, 1.0, ease(heat, 0.15, 0.6))[..., None]
    pixels[..., :3] = mix(pixels[..., :3] * light, 255 * np.asarray(color), line)
    # Nearly square, so that no heat is lost in a corner.
    across = np.linspace(-1, 1, _PHOTO_SIDE) ** 6
    pixels[..., 3] *= ease((across + across[:, None]) ** (1 / 6), 1, 0.99)
    return pixels.astype(np.uint8)
