"""A network's reasoning as a tree of threads: one for each photo, combed by yes-or-no questions."""

from pellucid.engine import Frame, LookParams, Scene, Sketch, Text


def view(params: LookParams, _: None, frame: Frame) -> Scene:
    return Scene(Text(frame.words("title"), size=0.26, color=params.colors.ink), background=params.colors.ground)


sketch = Sketch(view, params=LookParams, words={"title": "Rules"})
