"""LENS: the concepts that a network uses for each class, how much each matters, and what each looks like.

The names here read a study, and need only the base install. `fit` computes one, which needs torch, and
`new_photo` applies it to another photo.
"""

from pellucid.explainers.lens.contents import Lens, LensClass, LensConcept, read_lens
from pellucid.explainers.lens.findings import Findings, concept_photos
from pellucid.explainers.lens.shares import RoundedShares, Shares, percent_decimals, round_shares

__all__ = [
    "Findings",
    "Lens",
    "LensClass",
    "LensConcept",
    "RoundedShares",
    "Shares",
    "concept_photos",
    "percent_decimals",
    "read_lens",
    "round_shares",
]
