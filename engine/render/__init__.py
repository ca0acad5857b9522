"""Drawing scenes with OpenGL. Nothing outside this package knows about it."""

from pellucid.engine.render.geometry import Window
from pellucid.engine.render.renderer import Renderer, check_size

__all__ = ["Renderer", "Window", "check_size"]
