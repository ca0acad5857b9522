"""Explainers compute studies. Each name is imported when first used, so this package loads without torch."""

from importlib import import_module
from typing import TYPE_CHECKING

from pellucid.explainers.vision import PhotoOptions as PhotoOptions
from pellucid.explainers.vision import require_explain_extra

if TYPE_CHECKING:
    from pellucid.explainers import acdte as acdte
    from pellucid.explainers import editing as editing
    from pellucid.explainers import lens as lens
    from pellucid.explainers.acdte import read_explanation as read_explanation
    from pellucid.explainers.acdte.fit import explain_acdte as explain_acdte
    from pellucid.explainers.contact_sheet import write_pictures as write_pictures
    from pellucid.explainers.editing import change_study as change_study
    from pellucid.explainers.lens import read_lens as read_lens
    from pellucid.explainers.lens.fit import explain_lens as explain_lens
    from pellucid.explainers.maco.outputs import visualize as visualize
    from pellucid.explainers.maco.redrawing import redraw as redraw
    from pellucid.explainers.mirror.fit import explain_mirror as explain_mirror
    from pellucid.explainers.mlp import explain_mlp as explain_mlp
    from pellucid.explainers.new_photo import explain_photo as explain_photo
    from pellucid.explainers.perceptron import explain_perceptron as explain_perceptron
    from pellucid.explainers.study import Study as Study
    from pellucid.explainers.study import load_study as load_study
    from pellucid.explainers.vision.networks.loading import load_network as load_network
    from pellucid.explainers.vision.networks.loading import restore_network as restore_network

_IN_BASE_INSTALL = {
    "Study": "study",
    "change_study": "editing",
    "explain_mlp": "mlp",
    "explain_perceptron": "perceptron",
    "load_study": "study",
    "read_explanation": "acdte",
    "read_lens": "lens",
    "write_pictures": "contact_sheet",
}
_IN_EXPLAIN_EXTRA = {
    "explain_acdte": "acdte.fit",
    "explain_lens": "lens.fit",
    "explain_mirror": "mirror.fit",
    "explain_photo": "new_photo",
    "load_network": "vision.networks.loading",
    "redraw": "maco.redrawing",
    "restore_network": "vision.networks.loading",
    "visualize": "maco.outputs",
}
"""Both give each public name's submodule."""


def __getattr__(name: str) -> object:
    if name in _IN_BASE_INSTALL.values():
        return import_module(f"{__name__}.{name}")
    if name in _IN_EXPLAIN_EXTRA:
        require_explain_extra()
    if submodule := (_IN_BASE_INSTALL | _IN_EXPLAIN_EXTRA).get(name):
        return getattr(import_module(f"{__name__}.{submodule}"), name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
