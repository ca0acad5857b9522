"""MACO: a picture of what a network looks for, found by turning the phases of a fixed Fourier magnitude.

This module imports without torch. The modules beside it need the `explain` extra.
"""

from pellucid.explainers.maco.settings import Drawing, Target

__all__ = ["Drawing", "Target"]
