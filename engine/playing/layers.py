"""The performances that are in view at once, while one gives way to the next. Times are the player's, in seconds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from pellucid.engine.clocks import PlayerTime
from pellucid.engine.frame import Frame
from pellucid.engine.motion import ease
from pellucid.engine.playing.passage import End, Passage, passage_seconds, title_opacity
from pellucid.engine.playing.playback import Playback
from pellucid.engine.sentence import clearest
from pellucid.engine.shapes.scene import Mix, Scene
from pellucid.engine.words import PART_WORDS


@dataclass
class Layer:
    """A playback that comes in over the layers before it, from `start` and for `seconds`."""

    playback: Playback
    start: PlayerTime
    seconds: float
    by_passage: bool = False
    """Whether it comes by a `Passage`, and not by a dissolve."""
    passages: dict[float, Passage] = field(default_factory=dict)
    """That passage, by the aspect at which it was last drawn."""

    def progress(self, time: PlayerTime) -> float:
        """From 0 when it begins to come in, evenly to 1."""
        return 1.0 if time >= self.start + self.seconds else max(time - self.start, 0) / self.seconds

    def hurry(self, time: PlayerTime, seconds: float) -> None:
        """Go on from where it is, but at a pace that would take these `seconds` for the whole way."""
        if self.seconds > seconds:
            self.start, self.seconds = time - self.progress(time) * seconds, seconds


class Shown(NamedTuple):
    """One picture in a dissolve, with its weight. During a passage, `leaving` is the piece that makes way."""

    layer: Layer
    weight: float
    leaving: Playback | None = None

    def scenes(self, time: PlayerTime, context_of: Callable[[Playback], Frame]) -> Mix:
        """The artwork. `context_of` gives a playback's frame without its times, just before its code runs."""
        layer, leaving, arriving = self.layer, self.leaving, self.layer.playback
        context = context_of(arriving)
        if leaving is None:
            return arriving.scenes(time, context)
        if context.aspect not in layer.passages:
            moments = (leaving, layer.start), (arriving, layer.start + layer.seconds)
            first, last = (_end(playback, moment, context_of(playback)) for playback, moment in moments)
            layer.passages = {context.aspect: Passage.between(first, last, arriving.performance.piece.params, context)}
        passage = layer.passages[context.aspect]
        before, after = (partial(_view, playback, time, context_of) for playback in (leaving, arriving))
        return [(passage.scene(layer.progress(time) * passage.seconds, context, before, after), 1.0)]

    def sentence(self, time: PlayerTime, context: Frame) -> str:
        """What the piece is saying, or in a passage the part's title while that shows."""
        if self.leaving is None:
            return self.layer.playback.sentence(time, context)
        title = "\n".join(filter(None, map(context.words.sentences.get, PART_WORDS)))
        opacity = title_opacity(self.layer.progress(time) * passage_seconds(context.words), context.words)
        return clearest([(title, opacity)])


def _view(playback: Playback, time: PlayerTime, context_of: Callable[[Playback], Frame]) -> Scene:
    return playback.view(time, context_of(playback))


def _end(playback: Playback, time: PlayerTime, context: Frame) -> End:
    motif = playback.performance.motif(playback.state, playback.frame(time, context))
    return End.of(motif, playback.view(time, context).background)


def weigh(layers: list[Layer], time: PlayerTime) -> list[float]:
    """Each layer's share of what is seen and heard. Layers that are wholly covered are first taken out of the list."""
    weights, left = [], 1.0
    for count, layer in enumerate(reversed(layers), start=1):
        share = 1.0 if count == len(layers) else ease(layer.progress(time))
        weights.append(left * share)
        left *= 1 - share
        if share == 1:
            del layers[:-count]
            break
    return weights[::-1]


def pictures(layers: list[Layer], time: PlayerTime) -> list[Shown]:
    """What is to be drawn, oldest first. A passage is one picture, which has the weights of both its pieces."""
    weights = weigh(layers, time)
    shown: list[Shown] = []
    for layer, weight in zip(layers, weights, strict=True):
        if layer.by_passage and shown:
            before = shown.pop()
            shown.append(Shown(layer, before.weight + weight, before.layer.playback))
        else:
            shown.append(Shown(layer, weight))
    return [one for one in shown if one.weight > 0]
