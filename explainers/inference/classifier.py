"""A network that reads one picture into numpy arrays, whichever library runs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps


@dataclass(frozen=True, eq=False)
class Activations:
    """What one pass over one picture gives."""

    maps: list[NDArray[np.float32]]
    """The feature maps of the stages that were asked for, in that order, each channels x rows x columns."""
    vector: NDArray[np.float32]
    """What goes into the last linear layer."""
    logits: NDArray[np.float32]
    """One for each output, from the fitted head if there is one."""
    cells: NDArray[np.float32] | None = None
    """If asked for, the last maps in the space of `vector`, as `Network.cell_vectors` gives them."""


class Classifier(Protocol):
    """A frozen image classifier. Where `Network` has an attribute of the same name, it means the same."""

    name: str
    size: int
    any_size: bool
    """Whether it takes pictures of any height and width. Otherwise they must be `size` pixels square."""
    output_names: list[str]
    vector_is_mean: bool
    signed: bool
    transformer: bool

    def read(self, picture: NDArray[np.uint8], stages: Sequence[int] = (), *, cells: bool = False) -> Activations:
        """One pass over an RGB picture (height x width x 3), which is not resized. Stage -1 is the last."""


def network_input(picture: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    """What a network sees of an RGB picture, as of a study's photos: its centre square, `size` x `size` x 3."""
    return np.array(ImageOps.fit(Image.fromarray(picture), (size, size), Image.Resampling.BICUBIC))
