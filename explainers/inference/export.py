"""A `Network` as an ONNX graph without its weights. This needs torch."""

import io
import logging
import warnings
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from pellucid.common.errors import UserError
from pellucid.explainers.inference.classifier import Classifier
from pellucid.explainers.inference.loading import GRAPH, require_camera_extra
from pellucid.explainers.inference.torch_classifier import TorchClassifier
from pellucid.explainers.vision.networks.adapter import first_line
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.running.cache import Arrays, Cache, digest

if TYPE_CHECKING:
    import onnx

    from pellucid.explainers.inference.weights import Weights

_OPSET = 18
_TOLERANCE = 2e-3
"""How far an output may be from torch's, as a share of its largest value."""
_OTHER_SIZE = (32, 96)
"""A graph takes any size if it agrees with torch on a picture with this many more rows and columns than its own."""


class _Outputs(nn.Module):
    """A network as one module that gives every stage's maps, the vector, the logits, and perhaps the cells' vectors."""

    def __init__(self, network: Network, cells: bool) -> None:
        super().__init__()
        self.module, self._network, self._cells = network.module, network, cells

    def forward(self, inputs: Tensor) -> tuple[Tensor, ...]:
        maps, vectors, logits = self._network.read(inputs, range(len(self._network.stages)))
        if not self._cells:
            return *maps, vectors, logits
        with _SpreadingOneCell():
            return *maps, vectors, logits, self._network.cell_vectors(maps[-1])


class _SpreadingOneCell(TorchFunctionMode):
    """A VGG's head "pools" a single cell to a larger map. ONNX has no such pooling, so the cell is copied instead."""

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        if function is functional.adaptive_avg_pool2d and len(args) == 2 and args[0].shape[2:].numel() == 1:
            return args[0].expand(-1, -1, *np.broadcast_to(args[1], 2).tolist())
        return function(*args, **(kwargs or {}))


def graph_arrays(network: Network, cache: Cache, *, cells: bool = True) -> Arrays:
    """The entry for `Study.arrays` with the network's graph. A study is of use without one, so this may be empty."""
    if not (find_spec("onnx") and find_spec("onnxruntime")):
        return {}
    key = digest("graph", 1, network.as_loaded().fingerprint, network.output_names, _hub_id(network), cells)
    try:
        return cache.arrays(key, lambda: {GRAPH: export_graph(network, cells=cells)})
    except UserError as error:
        logging.getLogger(__name__).warning("%s The study is made all the same.", error)
        return {}


def export_graph(network: Network, *, cells: bool = False) -> NDArray[np.uint8]:
    """The bytes of the graph, which has been run and compared with torch. A fitted head is no part of it.

    With `cells`, it can also give `Activations.cells` where those are not just the last maps.
    """
    require_camera_extra()
    from pellucid.explainers.inference.graph import GraphFacts, decode_graph, encode_graph
    from pellucid.explainers.inference.runtime import OnnxClassifier

    plain = network.as_loaded().unfolded()
    cells = cells and not network.vector_is_mean
    reference, size = TorchClassifier(plain), network.size
    stages = len(network.stages)
    refusal = f"{network.name} cannot be run without torch, so it cannot read a camera's pictures"
    try:
        outputs = len(reference.read(np.zeros((size, size, 3), np.uint8)).logits) if network.fitted_head else 0
        facts = GraphFacts(
            weights_digest=network.origin.weights_digest,
            hub_id=_hub_id(network),
            size=size,
            any_size=True,
            mean=network.mean,
            std=network.std,
            stages=stages,
            has_cells=cells,
            output_names=("",) * outputs or tuple(network.output_names),
            vector_is_mean=network.vector_is_mean,
            signed=network.signed,
            transformer=network.transformer,
        )
        try:
            model = _traced(plain, cells, any_size=True)
        except RuntimeError:  # Some layers can be exported only if their sizes are known.
            model = _traced(plain, cells, any_size=False)
        weights = _take_weights(model)
        exported = OnnxClassifier(decode_graph(encode_graph(model, facts)), weights, network.name)
    except Exception as error:  # The exporter and the user's own code may raise anything.
        raise UserError(f"{refusal} ({first_line(error.__cause__ or error)}).") from error
    if not _agree(exported, reference, (size, size), stages, cells):
        raise UserError(f"{refusal} (its ONNX graph gives other numbers).")
    any_size = _agree(exported, reference, (size + _OTHER_SIZE[0], size + _OTHER_SIZE[1]), stages, cells)
    return encode_graph(model, facts.model_copy(update={"any_size": any_size}))


def _traced(network: Network, cells: bool, *, any_size: bool) -> "onnx.ModelProto":
    """The whole ONNX model, in which each weight is as its checkpoint has it, since nothing is computed ahead."""
    import onnx

    from pellucid.explainers.inference.graph import CELLS, INPUT, LOGITS, VECTOR, stage_output

    outputs = [*map(stage_output, range(len(network.stages))), VECTOR, LOGITS, *([CELLS] if cells else [])]
    content: Any = io.BytesIO()
    # Where it fails, the exporter prints the whole graph, with no setting to stop that.
    quiet = patch.object(torch._C, "_jit_onnx_log", lambda *_: None, create=True)
    with warnings.catch_warnings(), torch.no_grad(), quiet:
        warnings.simplefilter("ignore")  # They are of sizes that tracing fixes, and `_agree` finds out about those.
        # The tracing exporter, since stages are found by hooks, and it is several times quicker than the other.
        torch.onnx.export(
            _Outputs(network, cells).eval(),
            (torch.zeros(1, 3, network.size, network.size),),
            content,
            dynamo=False,
            do_constant_folding=False,
            opset_version=_OPSET,
            input_names=[INPUT],
            output_names=outputs,
            dynamic_axes={INPUT: {2: "height", 3: "width"}} if any_size else None,
        )
    model: onnx.ModelProto = onnx.ModelProto.FromString(content.getvalue())
    for node in model.graph.node:
        node.name = node.doc_string = ""  # These may hold paths on this computer.
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    return model


def _take_weights(model: "onnx.ModelProto") -> "Weights":
    """Move the floating-point initializers' values out of the model, and leave their hashes."""
    import onnx

    from pellucid.explainers.inference.graph import tensor_hash

    weights = {}
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT:
            values = onnx.numpy_helper.to_array(tensor)
            tensor.doc_string = tensor_hash(values)
            weights[tensor.doc_string] = values
            tensor.ClearField("raw_data")
            tensor.ClearField("float_data")
    return weights


def _agree(exported: Classifier, reference: Classifier, shape: tuple[int, int], stages: int, cells: bool) -> bool:
    """Whether both give the same for a picture of noise with these rows and columns."""
    picture = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    try:
        both = [each.read(picture, range(stages), cells=cells) for each in (exported, reference)]
    except Exception:  # Either library, at a size that the network does not take.
        return False
    ours, theirs = ([*each.maps, each.vector, each.logits, each.cells] for each in both)
    return all(
        a.shape == b.shape and np.abs(a - b).max() <= _TOLERANCE * np.abs(b).max()
        for a, b in zip(ours, theirs, strict=True)
        if a is not None and b is not None
    )


def _hub_id(network: Network) -> str | None:
    """The repository with the network's weights, if they are a published model's."""
    origin = network.origin
    if origin.weights:
        return None
    config = getattr(network.module.inner, "pretrained_cfg", {})
    published = origin.stock or origin.model.startswith(("hf-hub:", "hf_hub:"))
    return str(config.get("hf_hub_id") or origin.model) if published else None
