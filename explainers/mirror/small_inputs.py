"""A network on inputs much smaller than its own, so that small pictures are quick to draw."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from pellucid.explainers.vision.networks.network import Network


class SmallInputs(Network):
    """A network whose `maps` takes squares of about `side` pixels. `size` is their exact side.

    A network that takes only its own size, as a transformer does, gets several of them as the tiles of one input.
    """

    def __init__(self, network: Network, side: int) -> None:
        self.__dict__.update(network.__dict__)
        self._whole, self._tiles = network, 0
        self.size = min(side, network.size)
        if network.transformer or not self._takes_own_size():
            self._tiles = max(1, min(round(network.size / side), network.stages[0].side // 2))
            self.size = network.size // self._tiles

    def maps(self, inputs: Tensor, stages: Sequence[int]) -> list[Tensor]:
        """See `Network.maps`."""
        if not (tiles := self._tiles):
            return self._whole.maps(inputs, stages)
        padded = functional.pad(inputs, [0] * 7 + [-len(inputs) % tiles**2])
        sheets = padded.reshape(-1, tiles, tiles, *inputs.shape[1:]).permute(0, 3, 1, 4, 2, 5)
        sheets = functional.interpolate(sheets.flatten(4).flatten(2, 3), self._whole.size, mode="bilinear")
        parts = []
        for maps in self._whole.maps(sheets, stages):
            side = -(-maps.shape[-1] // tiles)
            even = functional.interpolate(maps, tiles * side, mode="bilinear")
            cut = even.reshape(*maps.shape[:2], tiles, side, tiles, side).permute(0, 2, 4, 1, 3, 5)
            parts.append(cut.flatten(0, 2)[: len(inputs)])
        return parts

    def _takes_own_size(self) -> bool:
        try:
            self._whole.features(torch.zeros(2, 3, self.size, self.size, device=self.device))
        except Exception:  # The user's own code may raise anything.
            return False
        return True
