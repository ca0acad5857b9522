"""Names that a package offers without importing them, since torch takes seconds to load and may be missing."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from pellucid.explainers.vision import require_explain_extra


def deferred(
    package: str, *, with_extra: Mapping[str, str], plain: Mapping[str, str] | None = None
) -> Callable[[str], Any]:
    """A module `__getattr__`. Each mapping gives the submodule of a name; `with_extra` need the `explain` extra."""
    submodules = {**with_extra, **(plain or {})}

    def fetch(name: str) -> Any:
        if name not in submodules:
            raise AttributeError(f"module '{package}' has no attribute '{name}'")
        if name in with_extra:
            require_explain_extra()
        return getattr(import_module(f"{package}.{submodules[name]}"), name)

    return fetch
