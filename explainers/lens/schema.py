"""What a LENS study stores: the content of `study.facts["lens"]`, and the names of its arrays and files.

A class's `index` is its position among the classes, and a photo is a `row` of its class.
"""

from typing import Literal

from pydantic import BaseModel, Field

from pellucid.explainers.vision.name_digests import NameDigests

KIND = "lens"
LayoutMethod = Literal["umap", "pca"]
"""How the photos' 2D positions were computed. Drafts and unfinished studies use PCA."""


def output_key(output: int) -> str:
    """The key in `Study.names` of one of the network's outputs."""
    return f"output-{output}"


def array_name(index: int, part: str) -> str:
    """The name in `Study.arrays` of one array of the class at `index`, such as its "bank"."""
    return f"classes/{index}/{part}"


def thumbnail_name(index: int, row: int) -> str:
    """The name in `Study.files` of one photo of the class at `index`."""
    return f"photos/{index}/{row}.webp"


class Alignment(BaseModel, frozen=True, allow_inf_nan=False):
    """The index of one of the network's outputs, and the cosine between its weights and a concept's direction."""

    output: int
    cosine: float


class LensConceptFacts(BaseModel, frozen=True):
    """What is stored of one concept: its key in `Study.names`, and the outputs best aligned with it, best first."""

    key: str
    aligned: tuple[Alignment, ...]


class ClassFacts(BaseModel, frozen=True, allow_inf_nan=False):
    """What is stored of one class besides its arrays. `bias` is that of its logit."""

    bias: float
    concepts: tuple[LensConceptFacts, ...] = Field(min_length=1)
    photo_names: tuple[str, ...]
    """Empty unless the user asked to keep them. That of a withdrawn photo is ""."""


class Facts(BaseModel, frozen=True):
    """The content of `study.facts["lens"]`."""

    colour_from: int
    layout: LayoutMethod
    classes: tuple[ClassFacts, ...] = Field(min_length=1)
    name_digests: NameDigests | None = None
    """What stands in for `photo_names` in a study with photos: for every photo, one class after another."""
