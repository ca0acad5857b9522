"""The mirror's vocabulary: a fixed set of concepts for four stages of a network, in which any picture can be read.

The names here need only the base install, and `mirror_reader` the `camera` extra when it is called. `fit` computes a
study, with `samples`, `clustering`, `pictures` and `choosing`. Those need torch.
"""

from pellucid.explainers.mirror.findings import MirrorFindings, MirrorStage
from pellucid.explainers.mirror.reader import MirrorReader, mirror_reader
from pellucid.explainers.mirror.reading import Answer, Reading, StageReading
from pellucid.explainers.mirror.stored import StoredReading

__all__ = [
    "Answer",
    "MirrorFindings",
    "MirrorReader",
    "MirrorStage",
    "Reading",
    "StageReading",
    "StoredReading",
    "mirror_reader",
]
