"""From a study to a classifier that needs no torch. The libraries of the `camera` extra are imported when used."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.explainers.inference.classifier import Classifier
from pellucid.explainers.study import Study, damaged
from pellucid.explainers.vision.schema import HEAD_BIAS, HEAD_WEIGHTS, Origin, read_network_facts

GRAPH = "network/graph"
"""The name in `Study.arrays` of the bytes of the network's ONNX graph."""
SHIPPED_GRAPHS = Path(__file__).parent
"""Holds NAME.npz for the network of the shipped studies that have no graph, where NAME is its weights' digest."""
_EXTRA = ("onnx", "onnxruntime", "safetensors", "huggingface_hub")


def require_camera_extra(*also: str) -> None:
    """Refuse in one line if a library that runs a graph, or one of the modules named, is not installed."""
    if missing := [name for name in (*_EXTRA, *also) if find_spec(name) is None]:
        raise UserError(
            f"Reading a camera's pictures needs the 'camera' extra ({missing[0]} is missing). "
            "In Pellucid's folder, run: pip install '.[camera]'"
        )


def load_classifier(study: Study, weights: Path | None = None) -> Classifier:
    """The network that a study explains, with its fitted head if it has one. This takes a few seconds.

    `weights` is a file that holds them. Without it they come from the model hub, once.
    """
    require_camera_extra()
    from pellucid.explainers.inference.graph import decode_graph
    from pellucid.explainers.inference.runtime import OnnxClassifier
    from pellucid.explainers.inference.weights import find_weights

    facts = read_network_facts(study)
    if (origin := facts.origin) is None:
        raise UserError("The study does not say which network it explains. Compute it again.")
    if GRAPH in study.arrays:
        graph = decode_graph(study.checked_array(GRAPH, (None,), "u"))
    else:
        shipped = _shipped_graph(origin)
        graph = decode_graph(_exported_now(study, weights) if shipped is None else shipped)
    if (graph.facts.weights_digest, graph.facts.size) != (origin.weights_digest, origin.size):
        raise damaged("its network's graph, which is another network's")
    classifier = OnnxClassifier(graph, find_weights(graph, origin, weights), origin.model)
    if HEAD_WEIGHTS in study.arrays:
        names = [group.name for group in facts.classes]
        head = study.checked_array(HEAD_WEIGHTS, (len(names), classifier.width))
        classifier.use_head(head, study.checked_array(HEAD_BIAS, (len(names),)), names)
    return classifier


def _shipped_graph(origin: Origin) -> NDArray[np.uint8] | None:
    """The graph that comes with Pellucid for these weights, if it feeds them as the study did."""
    from pellucid.explainers.inference.graph import decode_graph

    for path in SHIPPED_GRAPHS.glob("*.npz"):
        if path.stem == origin.weights_digest:
            with np.load(path, allow_pickle=False) as archive:
                encoded: NDArray[np.uint8] = archive["graph"]
            facts = decode_graph(encoded).facts
            return encoded if (facts.size, facts.mean, facts.std) == (origin.size, origin.mean, origin.std) else None
    return None


def _exported_now(study: Study, weights: Path | None) -> NDArray[np.uint8]:
    """The graph of a study that was made without one, which takes torch."""
    if not (find_spec("torch") and find_spec("timm")):
        raise UserError(
            "This study holds no graph of its network, so it cannot read a camera's pictures without torch. "
            "Compute it again, or install the 'explain' extra here: pip install '.[explain]'"
        )
    from pellucid.explainers.inference.export import export_graph
    from pellucid.explainers.vision.networks.loading import restore_network

    return export_graph(restore_network(study, weights=weights, device="cpu"), cells=True)
