"""The concepts by which a network recognises a class, as a living constellation."""

from pellucid.engine import Frame, LookParams, Scene, Sketch, Text

WORDS = {"title": "What a machine looks for"}


def view(params: LookParams, _state: None, frame: Frame) -> Scene:
    theme = params.colors
    return Scene(Text(frame.words("title"), size=0.14, color=theme.ink), background=theme.ground)


sketch = Sketch(view, params=LookParams, words=WORDS)
