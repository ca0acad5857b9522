"""MACO: a picture of what a network looks for, found by optimising the phases of a fixed Fourier magnitude.

The picture being optimised is the canvas, and the network sees crops of it. `optimise.draw` follows one of the
`schedules`, and at each step an `optimiser` moves the `spectrum` and the subject's `outline` along the gradient of one
of the `objectives`.
`illustrating` and `redrawing` keep such pictures in a study, and `outputs` draws a single logit.

This module and `settings` import without torch. The others need the `explain` extra.
"""

from pellucid.explainers.maco.settings import Drawing, Target

__all__ = ["Drawing", "Target"]
