"""What a piece is saying at one moment, as plain text."""

from collections.abc import Iterable

from pellucid.engine.shapes.scene import Scene
from pellucid.engine.text import Text
from pellucid.engine.words import Words

_FAINTEST = 0.1


def clearest(texts: Iterable[tuple[str, float]]) -> str:
    """Of texts with their opacities, the one that shows most. It is empty while none can be read."""
    legible = ((text, opacity) for text, opacity in texts if text and opacity > _FAINTEST)
    return max(legible, key=lambda pair: pair[1], default=("", 0.0))[0]


def title_of(words: Words) -> str:
    """The sentences `title` and `subtitle`, each on its own line."""
    return "\n".join(filter(None, map(words.sentences.get, ("title", "subtitle"))))


def sentence_in(scene: Scene) -> str:
    """The clearest `Page.sentence` that a scene holds."""
    texts = (batch for batch in scene.batches if isinstance(batch, Text) and batch.is_sentence)
    return clearest((text.texts[0], text.gain) for text in texts)
