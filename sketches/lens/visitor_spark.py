"""A visitor's picture as one more spark of a class: its mix of concepts, and what may be said of it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pellucid.engine import Floats
from pellucid.explainers.lens import LensClass, Shares
from pellucid.explainers.lens.new_photo import PhotoMix

Verdict = Literal["named", "unnamed", "unlike"]
"""The network takes the picture for the class; it takes it for a class that may not be said; or for none of them."""

_NEIGHBOURS = 3
_MOST_COMPARED = 500
_USUAL_QUANTILE = 0.95
"""A picture lies apart if it is farther from every photo than this share of the photos are from their nearest."""
_SECOND_FROM = 0.25
"""A second concept is lit too if it adds this share of what the first does."""


@dataclass(frozen=True, eq=False)
class VisitorSpark:
    """One picture in one class. Arrays have a value for each concept that is shown."""

    class_index: int
    verdict: Verdict
    importances: Floats
    shares: Shares
    led_by_rest: bool
    """Whether a hidden concept adds most."""
    strength: float
    """What its first concept adds, as a share of what the first adds in the class's median photo, up to 1."""
    neighbours: tuple[int, ...]
    """The photos with the nearest importances, nearest first."""
    apart: bool
    """Whether it is not among the class's photos: by the network's answer, or by its distance from them."""

    @classmethod
    def of(cls, group: LensClass, mix: PhotoMix, verdict: Verdict) -> "VisitorSpark":
        """The spark for a picture's mix in this class."""
        photos, importances = group.whole.importance, mix.importances[group.shown]
        distances = np.linalg.norm(photos - mix.importances, axis=1)
        gaps = [np.sort(np.linalg.norm(photos - photo, axis=1))[:2].max() for photo in photos[:_MOST_COMPARED]]
        usual = max(float(np.median(photos.max(axis=1))), 1e-9)
        return cls(
            group.index,
            verdict,
            importances,
            group.shares_in(mix.importances, mix.logit),
            led_by_rest=int(mix.importances.argmax()) not in group.shown,
            strength=min(float(abs(importances).max()) / usual, 1),
            neighbours=tuple(distances.argsort()[:_NEIGHBOURS].tolist()),
            apart=verdict != "named" or bool(distances.min() > np.quantile(gaps, _USUAL_QUANTILE)),
        )

    @property
    def leader(self) -> int:
        """The rank of the concept that adds most."""
        return int(self.importances.argmax())

    @property
    def lit(self) -> list[int]:
        """The ranks of the concepts whose heat maps are shown in turn. There are none if no concept adds anything."""
        first_two = np.argsort(-self.importances, kind="stable")[:2].tolist()
        return [rank for rank in first_two if self.importances[rank] > max(_SECOND_FROM * self.importances.max(), 0)]
