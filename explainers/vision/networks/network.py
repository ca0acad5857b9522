"""A frozen classifier that gives its feature maps, the vector that its head takes, and its logits."""

import copy
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from pellucid.common.errors import UserError
from pellucid.explainers.vision.networks.adapter import adapt
from pellucid.explainers.vision.networks.devices import choose_device, has_bfloat16, use_fastest_layout
from pellucid.explainers.vision.networks.passes import PassResult, cells_through_head, read_layers
from pellucid.explainers.vision.networks.structure import find_structure
from pellucid.explainers.vision.networks.tracing import fold_batch_norm
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.running.cache import digest
from pellucid.explainers.vision.schema import Origin


@dataclass(frozen=True)
class LinearHead:
    """A network's last linear layer: `logits = vectors @ weights.T + bias`."""

    weights: NDArray[np.float32]
    """Outputs x width."""
    bias: NDArray[np.float32]

    def logits(self, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        """The logits (photos x outputs) for `Network.vectors` (photos x width)."""
        return vectors @ self.weights.T + self.bias


class Reading(NamedTuple):
    """What one pass gives: some stages' feature maps, the vectors (B x width) and the logits (B x outputs)."""

    maps: list[Tensor]
    vectors: Tensor
    logits: Tensor


class Network:
    """A frozen classifier. Tensors go in and come out as float32, and gradients reach the input.

    Inputs are normalised RGB, B x 3 x `size` x `size`, as `inputs` makes them. A stage is given by its index in
    `stages`, earliest first, so -1 is the last. Feature maps are B x channels x side x side, in a transformer too.
    A photo's vector is what goes into the last linear layer, whatever lies between that and the last maps.
    """

    def __init__(
        self, module: nn.Module, origin: Origin, device: torch.device, class_maps_are_stage: bool = False
    ) -> None:
        """Takes `module` over. `load_network` is the usual way to make one.

        Where the head is a convolution before the pooling, the last stage is that head's input. `class_maps_are_stage`
        makes it the head's output, a map for each class, for a study that was computed so.
        """
        self.origin, self.device = origin, device
        self.name, self.size, self.mean, self.std = origin.model, origin.size, origin.mean, origin.std
        self.batch_size = 4 if device.type == "cpu" else 32
        self.fitted_head: LinearHead | None = None
        self.notes: list[str] = []
        """What was chosen or assumed in loading it, as sentences for the user."""
        self.size_assumed = False
        """Whether neither the user nor the model said what size its input has."""
        # Two fixed images of noise, with which the module is traced and checked.
        self._probe = torch.randn(2, 3, self.size, self.size, generator=torch.Generator().manual_seed(0)).to(device)
        adapter = adapt(module.to(device, torch.float32).eval().requires_grad_(False), self._probe, self.name)
        self.grey = adapter.grey
        """Whether it has one input channel. It takes RGB all the same, and sees the luma."""
        if self.grey:
            self.mean, self.std = (sum(self.mean) / 3,) * 3, (sum(self.std) / 3,) * 3
        scores = adapter(self._probe)
        self._module = fold_batch_norm(adapter, self._probe).requires_grad_(False)
        self._unfolded = None if self._module is adapter else adapter.cpu()
        self._channels_last = use_fastest_layout(self._module, self._probe) == torch.channels_last
        self.headless = getattr(module, "num_classes", None) == 0
        """Whether it is a backbone, whose outputs are features and not classes."""
        found = find_structure(
            self._module, self._probe, scores, origin, headless=self.headless, class_maps_are_stage=class_maps_are_stage
        )
        self.stages, self._vector_layers, self._cell_side = found.stages, found.vector_layers, found.cell_side
        head = found.head
        self._own_head = LinearHead(head.weights.cpu().numpy(), head.bias.cpu().numpy()) if head else None
        self.transformer = any(stage.layout != "NCHW" for stage in self.stages)
        self.width: int = found.vectors.shape[1]
        """The length of a photo's vector."""
        self.signed = bool(found.vectors.min() < 0)
        """Whether vectors can have negative entries, so that NMF cannot factorise them."""
        self._maps_signed = bool(found.last_maps.min() < 0)
        self._bfloat16 = has_bfloat16(device)
        self.output_names = [default_output_name(number) for number in range(scores.shape[1])]
        # The sample of scores tells apart networks that share their weights but not their code.
        sample = [f"{score:.2g}" for score in scores[0, :8].tolist()]
        self._backbone_digest = digest(origin.weights_digest, self.size, self.mean, self.std, sample, self._bfloat16)
        if found.before_class_maps:  # The same weights give other features with `class_maps_are_stage`.
            self._backbone_digest = digest(self._backbone_digest, self.stages[-1].name)

    @property
    def module(self) -> nn.Module:
        """The torch module that it runs."""
        return self._module

    @property
    def vector_is_mean(self) -> bool:
        """Whether a photo's vector is just the mean of the last maps, as in a ResNet."""
        return not self._vector_layers

    @property
    def fingerprint(self) -> str:
        """Changes whenever the network's answers might. For cache keys."""
        head, backbone = self.fitted_head, self._backbone_digest
        backbone = backbone if self.vector_is_mean else digest(backbone, self._vector_layers)
        return digest(backbone, head.weights, head.bias) if head else backbone

    def inputs(self, pixels: Pixels) -> Tensor:
        """A batch of 8-bit photos (B x H x W x 3) in the network's own units (B x 3 x H x W)."""
        mean, std = torch.tensor([self.mean, self.std], device=self.device)
        return torch.tensor(pixels, device=self.device).div(255).sub_(mean).div_(std).permute(0, 3, 1, 2)

    def features(self, inputs: Tensor, stage: int = -1) -> Tensor:
        """One stage's feature maps. The layers after it are not run."""
        return self.maps(inputs, [stage])[0]

    def maps(self, inputs: Tensor, stages: Sequence[int]) -> list[Tensor]:
        """Several stages' feature maps, from one pass that stops at the last of them."""
        return self._forward(inputs, stages, finish=False).maps

    def logits(self, inputs: Tensor) -> Tensor:
        """The scores before any softmax, B x outputs, from the fitted head if there is one."""
        return self.run(inputs, ())[1]

    def run(self, inputs: Tensor, stages: Sequence[int]) -> tuple[list[Tensor], Tensor]:
        """The feature maps of several stages, and the logits, from one pass."""
        maps, _, logits = self.read(inputs, stages)
        return maps, logits

    def vectors(self, inputs: Tensor) -> Tensor:
        """What goes into the last linear layer, B x `width`. Of a backbone, what comes out of it."""
        return self.features(inputs).mean((2, 3)) if self.vector_is_mean else self.read(inputs).vectors

    def read(self, inputs: Tensor, stages: Sequence[int] = ()) -> Reading:
        """The feature maps of several stages, the vectors and the logits, from one pass."""
        head = self.fitted_head
        if self.vector_is_mean:
            (*maps, last), _, logits = self._forward(inputs, [*stages, -1], finish=head is None)
            vectors = last.mean((2, 3))
        else:
            maps, given, logits = self._forward(inputs, stages, finish=True)
            vectors = torch.cat(given, dim=1)
        if head:
            logits = vectors @ vectors.new_tensor(head.weights).T + vectors.new_tensor(head.bias)
        return Reading(maps, vectors, logits.float())

    def cell_vectors(self, last_maps: Tensor) -> Tensor:
        """B x `width` x side x side: for each cell of the last maps, the vector of a photo that is like it all over.

        They say where a vector's parts come from. Their mean is the photo's vector only if `vector_is_mean`.
        """
        if self._cell_side is None:
            copies = self.width // last_maps.shape[1]  # A head may take several tokens side by side.
            return last_maps if copies == 1 else last_maps.repeat(1, copies, 1, 1)
        run = partial(self._forward, self._probe[:1], (), finish=True)
        return cells_through_head(self._module, self.stages[-1], last_maps, self._cell_side, run)

    def linear_head(self) -> LinearHead:
        """The layer that turns `vectors` into the logits: the fitted head, or else the network's own."""
        if head := self.fitted_head or self._own_head:
            return head
        raise UserError(
            f"{self.name} does not end in a linear layer whose input LENS can trace to places in the photo, so its "
            "scores cannot be split among concepts. Give --fit-head to explain its features with a new head, or use "
            "ACDTE, which takes any head."
        )

    def for_new_head(self) -> "Network":
        """The network with the vectors that suit a fitted head best: the last maps' mean, if that is never negative.

        Those can be traced to cells exactly, and a hidden layer that was trained for other classes only loses detail.
        """
        if self.vector_is_mean or self._maps_signed or self.headless:
            return self
        network = copy.copy(self)
        network.origin = self.origin.model_copy(update={"vector": "mean"})
        network._vector_layers, network._cell_side, network._own_head = (), None, None
        network.width, network.signed = self.stages[-1].channels, False
        return network

    def with_head(self, head: LinearHead, names: Sequence[str]) -> "Network":
        """The same backbone, answering through another head."""
        network = copy.copy(self)
        network.fitted_head, network.output_names = head, list(names)
        return network

    def as_loaded(self) -> "Network":
        """The network without its fitted head, to compute features that stay cached whatever head is fitted."""
        network = copy.copy(self)
        network.fitted_head = None
        return network

    def on(self, device: str | None) -> "Network":
        """The same network on another device; with None, on the best that this machine has."""
        target = choose_device(device)
        if target == self.device:
            return self
        network = copy.copy(self)
        network.device, network._probe = target, self._probe.to(target)
        network._module = copy.deepcopy(self._module).to(target)
        if target.type == "mps":
            network._channels_last = False
            network._module.to(memory_format=torch.contiguous_format)
        return network

    def unfolded(self) -> "Network":
        """A float32 copy on the CPU with the checkpoint's own weights, its batch norms not merged. For exporting."""
        network = copy.copy(self)
        network.device, network._probe = torch.device("cpu"), self._probe.cpu()
        network._module = copy.deepcopy(self._unfolded or self._module).cpu().to(memory_format=torch.contiguous_format)
        network._bfloat16 = network._channels_last = False
        return network

    def _forward(self, inputs: Tensor, stages: Sequence[int], *, finish: bool) -> PassResult:
        """A pass in this network's precision and layout. Unless `finish`, it stops at the last wanted map."""
        inputs = inputs.contiguous(
            memory_format=torch.channels_last if self._channels_last else torch.contiguous_format
        )
        wanted = [self.stages[stage] for stage in stages]
        halved = self._bfloat16 and has_bfloat16(self.device)  # A worker's hardware may be older.
        with torch.autocast(self.device.type, torch.bfloat16) if halved else nullcontext():
            return read_layers(self._module, inputs, wanted, self._vector_layers, finish=finish)


def default_output_name(output: int) -> str:
    """What an output is called when nothing names it."""
    return f"output {output}"
