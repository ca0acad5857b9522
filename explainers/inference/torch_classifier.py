"""A `Network` behind the interface that also runs without torch."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from pellucid.explainers.inference.classifier import Activations
from pellucid.explainers.vision.networks.network import Network


class TorchClassifier:
    """A `Classifier` that torch runs."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.name, self.size, self.output_names = network.name, network.size, network.output_names
        self.vector_is_mean, self.signed, self.transformer = network.vector_is_mean, network.signed, network.transformer
        self.any_size = False
        """It has not been tried at other sizes, though `read` refuses none."""

    @torch.inference_mode()
    def read(self, picture: NDArray[np.uint8], stages: Sequence[int] = (), *, cells: bool = False) -> Activations:
        """See `Classifier.read`."""
        network = self._network
        maps, vectors, logits = network.read(network.inputs(picture[None]), [*stages, *([-1] if cells else [])])
        cell_vectors = network.cell_vectors(maps.pop())[0].cpu().numpy() if cells else None
        arrays = [each[0].cpu().numpy() for each in maps]
        return Activations(arrays, vectors[0].cpu().numpy(), logits[0].cpu().numpy(), cell_vectors)
