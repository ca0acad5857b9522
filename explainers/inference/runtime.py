"""A graph with its weights, run by ONNX Runtime. Import that library only through this module."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from pellucid.explainers.inference.classifier import Activations
from pellucid.explainers.inference.graph import CELLS, INPUT, LOGITS, VECTOR, Graph, stage_output
from pellucid.explainers.inference.weights import Weights
from pellucid.explainers.study import damaged

# ONNX Runtime reports to its makers unless this is set before it starts. The call below covers older Windows builds.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime  # noqa: E402

onnxruntime.disable_telemetry_events()

_FATAL_ONLY = 4


class OnnxClassifier:
    """A `Classifier` that runs on the calling thread alone, and so leaves the other cores to the drawing."""

    def __init__(self, graph: Graph, weights: Weights, name: str) -> None:
        facts = self._facts = graph.facts
        self.name, self.size, self.any_size = name, facts.size, facts.any_size
        self.output_names = list(facts.output_names)
        self.vector_is_mean, self.signed, self.transformer = facts.vector_is_mean, facts.signed, facts.transformer
        self._mean, self._std = np.array([facts.mean, facts.std], np.float32)
        self._head: tuple[NDArray[np.float32], NDArray[np.float32]] | None = None
        try:
            self._session = _session(graph, weights)
            found = self.read(np.zeros((self.size, self.size, 3), np.uint8), range(facts.stages))
        except Exception as error:  # ONNX Runtime's errors have no common base.
            raise damaged("its network's graph") from error
        if found.logits.shape != (len(self.output_names),) or any(each.ndim != 3 for each in found.maps):
            raise damaged("its network's graph")
        self.width = found.vector.size
        """The length of a picture's vector."""

    def use_head(self, weights: NDArray[np.float32], bias: NDArray[np.float32], names: Sequence[str]) -> None:
        """Answer through a fitted head: `weights` is classes x `width`, and the others have an entry for each class."""
        self._head, self.output_names = (weights, bias), list(names)

    def read(self, picture: NDArray[np.uint8], stages: Sequence[int] = (), *, cells: bool = False) -> Activations:
        """See `Classifier.read`."""
        if not self.any_size and picture.shape[:2] != (self.size, self.size):
            raise ValueError(f"{self.name} takes only pictures of {self.size}x{self.size} pixels.")
        names = [stage_output(range(self._facts.stages)[stage]) for stage in stages]
        cells_name = CELLS if self._facts.has_cells else stage_output(self._facts.stages - 1)
        wanted = list(dict.fromkeys([VECTOR, LOGITS, *names, *([cells_name] if cells else [])]))
        inputs = ((picture.astype(np.float32) / 255 - self._mean) / self._std).transpose(2, 0, 1)[None]
        outputs = self._session.run(wanted, {INPUT: np.ascontiguousarray(inputs)})
        found = {name: batch[0] for name, batch in zip(wanted, outputs, strict=True)}
        logits = self._head[0] @ found[VECTOR] + self._head[1] if self._head else found[LOGITS]
        return Activations([found[name] for name in names], found[VECTOR], logits, found[cells_name] if cells else None)


def _session(graph: Graph, weights: Weights) -> Any:
    """The weights go in as constants, so that ONNX Runtime merges batch norms into their convolutions."""
    model = onnx.ModelProto()
    model.CopyFrom(graph.model)
    del model.metadata_props[:]  # ONNX Runtime can be told to take settings from there.
    for tensor in model.graph.initializer:
        if tensor.doc_string:
            tensor.raw_data = weights[tensor.doc_string].astype("<f4", copy=False).tobytes()
    content = model.SerializeToString()
    del model
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.inter_op.allow_spinning", "0")
    options.add_session_config_entry("session.load_model_format", "ONNX")
    return onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
