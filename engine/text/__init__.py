"""Shaped Unicode text."""

from pellucid.engine.text.batch import Text, TextSize, fit_text, measure_text, reads_backward
from pellucid.engine.text.fonts import ITALIC, SANS, SERIF, Font

__all__ = ["ITALIC", "SANS", "SERIF", "Font", "Text", "TextSize", "fit_text", "measure_text", "reads_backward"]
