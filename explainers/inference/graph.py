"""A network's ONNX graph as a study keeps it: without weights, and checked before it may run.

Each weight is an initializer with a shape and no data, whose `doc_string` is a hash of its values. So weights are
found by their content, whatever a checkpoint calls them, and none but the study's own can be filled in.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import onnx
from google.protobuf.message import DecodeError, Message
from numpy.typing import NDArray
from pydantic import BaseModel, Field, PositiveFloat, ValidationError

from pellucid.common.errors import UserError
from pellucid.explainers.study import damaged

INPUT, VECTOR, LOGITS, CELLS = "input", "vector", "logits", "cells"
"""The names of the graph's input, 1 x 3 x height x width in the network's own units, and of its outputs."""
MAX_GRAPH_BYTES = 32 * 2**20
MAX_WEIGHT_BYTES = 2**31 - 2 * MAX_GRAPH_BYTES
"""An ONNX model must be under 2 GB."""
_ENDLESS_OPERATORS = ("Loop", "Scan")


class GraphFacts(BaseModel, frozen=True):
    """What it takes to feed a graph and to read its outputs. Most fields are as in `Network`."""

    weights_digest: str
    hub_id: str | None
    """The repository on the Hugging Face hub that has the weights, if they are published."""
    size: int = Field(ge=1, le=4096)
    any_size: bool
    mean: tuple[float, float, float]
    std: tuple[PositiveFloat, PositiveFloat, PositiveFloat]
    stages: int = Field(ge=1)
    has_cells: bool
    """Whether it has the output `CELLS`. Where the vector is the last maps' mean, it needs none."""
    output_names: tuple[str, ...]
    vector_is_mean: bool
    signed: bool
    transformer: bool


@dataclass(frozen=True)
class Graph:
    """An ONNX model without its weights."""

    model: onnx.ModelProto
    facts: GraphFacts

    @property
    def weights(self) -> list[onnx.TensorProto]:
        """The initializers that have to be filled in."""
        return [tensor for tensor in self.model.graph.initializer if tensor.doc_string]


def stage_output(stage: int) -> str:
    """The name of the output with a stage's feature maps, counting from 0."""
    return f"stage {stage}"


def tensor_hash(values: NDArray[np.float32]) -> str:
    """A fingerprint of a tensor's values as float32, whatever its shape."""
    return hashlib.sha256(np.ascontiguousarray(values, "<f4").data).hexdigest()[:32]


def encode_graph(model: onnx.ModelProto, facts: GraphFacts) -> NDArray[np.uint8]:
    """The bytes that a study keeps. The facts are the model's `doc_string`."""
    model.doc_string = facts.model_dump_json()
    return np.frombuffer(model.SerializeToString(deterministic=True), np.uint8)


def decode_graph(encoded: NDArray[np.uint8]) -> Graph:
    """The graph in a study's bytes. It is refused if it could do anything but compute."""
    if encoded.nbytes > MAX_GRAPH_BYTES:
        raise _refused(f"takes more than {MAX_GRAPH_BYTES // 2**20} MB")
    try:
        model = onnx.ModelProto.FromString(encoded.tobytes())
        graph = Graph(model, GraphFacts.model_validate_json(model.doc_string))
    except (DecodeError, ValidationError) as error:
        raise damaged("its network's graph") from error
    if model.functions or model.training_info:
        raise _refused("defines operators of its own")
    for part in _parts(model):
        if isinstance(part, onnx.TensorProto) and (part.external_data or part.data_location):
            raise _refused("refers to other files")
        if isinstance(part, onnx.NodeProto) and not _is_standard(part):
            raise _refused("uses an operator that is not one of ONNX's own, or that may never end")
    if sum(4 * np.prod(tensor.dims, dtype=float) for tensor in graph.weights) > MAX_WEIGHT_BYTES:
        raise _refused("needs 2 GB of weights or more")
    return graph


def _is_standard(node: onnx.NodeProto) -> bool:
    known = node.domain == "" and isinstance(node.op_type, str) and onnx.defs.has(node.op_type)
    return known and node.op_type not in _ENDLESS_OPERATORS


def _parts(message: Message) -> Iterator[Message]:
    """Every message within one, at any depth: a tensor may also lie in an attribute, or in a branch's graph."""
    for field, value in message.ListFields():
        if field.message_type is not None:
            for part in [value] if isinstance(value, Message) else value:
                yield part
                yield from _parts(part)


def _refused(why: str) -> UserError:
    return UserError(f"The graph of this study's network {why}, so Pellucid will not run it.")
