"""Running a study's network on one picture, without torch.

A study holds its network's ONNX graph but no weights. `export` makes the graph (with torch), `graph` stores and checks
it, `weights` finds the weights, and `runtime` runs the two. `torch_classifier` gives the same interface over torch.
This module needs only the base install.
"""

from pellucid.explainers.inference.classifier import Activations, Classifier, network_input
from pellucid.explainers.inference.loading import GRAPH, load_classifier, require_camera_extra

__all__ = ["GRAPH", "Activations", "Classifier", "load_classifier", "network_input", "require_camera_extra"]
