"""One perceptron that learns by itself, as the only connected neuron of a whole network."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np

from pellucid.engine import Floats
from pellucid.explainers.mlp import Mlp
from pellucid.explainers.mlp.network import as_layers
from pellucid.sketches.mlp.examples import ExampleSet

_RATE = 0.3
_LEANS = (1.0, -1.0, -1.0, 1.0)
_LAST_WEIGHT = 1.5
_FIRST_LAYER_GAIN = 1.5
"""Over a random network's first weights, so that the other neurons' lines cross the examples."""


def alone(network: Mlp, line: Floats) -> Mlp:
    """The network whose answer is one perceptron's. `line` is that perceptron's two weights and its bias.

    The first neuron of each layer passes it on. The others keep their own inputs, but the answer does not hear them.
    """
    parameters = network.parameters.copy()
    first, *later = as_layers(parameters, network.hidden)
    first *= _FIRST_LAYER_GAIN
    first[:, 0] = line / np.hypot(*line[:2])
    for layer in later:
        layer[:, 0] = np.arange(len(layer)) == 0
    later[-1] *= _LAST_WEIGHT
    return Mlp(network.hidden, parameters)


def corrections(line: Floats, examples: ExampleSet) -> Iterator[Floats]:
    """Rosenblatt's rule: the line after each correction.

    The rule takes wrong examples in any order. This order leans the line to and fro, and keeps it in the picture.
    """
    signed = np.vstack([examples.inputs, np.ones(len(examples))]) * examples.goals
    for lean in cycle(_LEANS):
        if not len(wrong := np.flatnonzero(line @ signed <= 0)):
            return
        lines = line[:, None] + _RATE * signed[:, wrong]
        line = lines[:, np.linalg.norm(lines - np.array([[1], [lean], [0]]), axis=0).argmin()]
        yield line
