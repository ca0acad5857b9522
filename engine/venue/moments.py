"""Where each of a piece's sentences and names can be seen, found by playing it without drawing."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pellucid.engine.frame import Frame
from pellucid.engine.piece import Performance
from pellucid.engine.shapes.scene import Scene
from pellucid.engine.text import Text
from pellucid.engine.venue.programme import Exhibit
from pellucid.engine.words import BLANK, Words

_STEP, _MOST_STEPS = 1.0, 300
"""In seconds between looks, and the most looks at one performance."""
_MOST_SEEDS, _MOST_IDLE_SEEDS = 16, 3
"""How many seeds are tried, and how many in a row that show nothing new."""
_FAINT, _CLEAR = 0.2, 0.9
"""Opacities: the least at which a text counts as shown, and that at which no better moment is sought."""
_DIRECTION_MARKS = dict.fromkeys(range(0x2066, 0x206A))


class Moment(NamedTuple):
    """Play the piece alone, live and untouched, with this `seed`, and look at this `time` in seconds."""

    seed: int
    time: float
    about: bool = False
    """Whether the text stands in the About panel."""


def find_moments(exhibit: Exhibit, aspect: float = 16 / 9) -> dict[str, Moment]:
    """A moment for each key of a sentence or a name that shows without a touch, in any language.

    The piece's own seed comes first. If its performances vary, a few more are tried while they show something new.
    """
    piece, words = exhibit.piece, exhibit.piece.words
    patterns, found = _patterns(words), dict[str, tuple[float, Moment]]()
    last_useful = piece.seed
    for seed in range(piece.seed, piece.seed + _MOST_SEEDS):
        performance, before = replace(piece, seed=seed % 2**63).perform(), len(found)
        if words.sentences.get("wall_text") and seed == piece.seed:
            about = Moment(seed, performance.best_moment / performance.speed, about=True)
            found |= {key: (_FAINT, about) for key in ("title", "wall_text") if key in patterns}
        for time, text, opacity in _texts(performance, words, aspect):
            for key in _keys_in(text, patterns, words):
                if min(opacity, _CLEAR) > found.get(key, (0.0,))[0]:
                    found[key] = opacity, Moment(performance.piece.seed, time)
        last_useful = seed if len(found) > before else last_useful
        if seed - last_useful >= _MOST_IDLE_SEEDS or not performance.generative:
            break
    return {key: found[key][1] for key in patterns if key in found}


def _patterns(words: Words) -> dict[str, re.Pattern[str]]:
    """For each readable key, what its text looks like, with a group for each blank."""
    readable = words.readable()
    sentences = {key: "(.+?)".join(map(re.escape, BLANK.split(text)[::2])) for key, text in readable.sentences.items()}
    names = {key: re.escape(text) for key, text in readable.names.items()}
    return {key: re.compile(pattern, re.DOTALL) for key, pattern in (sentences | names).items()}


def _keys_in(text: str, patterns: Mapping[str, re.Pattern[str]], words: Words) -> Iterator[str]:
    """The keys whose text this is, and those that fill its blanks. Of several that fit, the most specific counts."""
    fitting = {key: found for key, pattern in patterns.items() if (found := pattern.fullmatch(text))}
    filled = {key: sum(map(len, found.groups())) for key, found in fitting.items()}
    for key in (key for key in fitting if filled[key] == min(filled.values())):
        yield key
        for blank in (blank for blank in fitting[key].groups() if blank != text):
            yield from _keys_in(blank, patterns, words)


def _texts(performance: Performance, words: Words, aspect: float) -> Iterator[tuple[float, str, float]]:
    """The player's time, a text and its opacity, whenever a text is clearer than it has been so far."""
    clearest: dict[str, float] = {}
    step = max(min(_STEP, performance.length / 4), performance.length / _MOST_STEPS)
    for playhead in np.arange(step / 2, performance.length, step).tolist():
        frame = Frame(playhead, playhead, performance.length, aspect, live=True, words=words)
        for text, opacity in _shown(performance.view(performance.piece.sketch.state, frame)):
            if opacity > clearest.get(text, _FAINT):
                clearest[text] = opacity
                yield playhead / performance.speed, text, opacity


def _shown(scene: Scene) -> Iterator[tuple[str, float]]:
    for batch in scene.batches:
        if isinstance(batch, Text):
            for text, opacity in zip(batch.texts, (batch.opacity * batch.gain).tolist(), strict=True):
                yield text.translate(_DIRECTION_MARKS), opacity
