"""Noticing pictures that have too few pixels for the size at which they are shown."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pellucid.common.text import listed, quoted
from pellucid.engine import Picture
from pellucid.engine.piece import Piece
from pellucid.engine.render import Renderer
from pellucid.explainers.portraits import read_portraits
from pellucid.explainers.study import Study
from pellucid.exports.canvas import Canvas
from pellucid.exports.recipes.writing import has_built_in_study, study_of

_TOLERATED_SCALE = 2.0
_FINEST_ANGLE = math.radians(1 / 60)
"""What a good eye resolves."""
_REDRAWN_SIDES = (1024, 2048, 4096)
_MOST_DECODED = 50


class _Enlargement(NamedTuple):
    times: float
    side_wanted: float
    side: int


def advice_on_enlargement(shown: Sequence[tuple[Piece, Canvas]]) -> Iterator[str]:
    """Notes for the user on pictures that will look soft, with the command that redraws them where there is one.

    A picture is too small once it is more than doubled, and its pixels show from half a diagonal away.
    """
    concepts: dict[Path, dict[str, _Enlargement]] = defaultdict(dict)
    others: dict[Picture, float] = {}
    for piece, canvas in shown:
        tolerated = max(_TOLERATED_SCALE, math.hypot(*canvas.size) / 2 * _FINEST_ANGLE)
        scenes = ((scene, area) for mix, area, *_ in canvas.placements for scene, weight in mix if weight >= 0.5)
        ratios = (pair for scene, area in scenes for pair in Renderer.enlargements(scene, area[2:]).items())
        for picture, ratio in ratios:
            if ratio * tolerated >= 1:
                continue
            if piece.study_file and (side := _drawn_sides(study_of(piece)).get(picture.label)):
                built_in = has_built_in_study(piece) and not piece.source
                known = concepts[Path(piece.name) if built_in else piece.study_file]
                enlargement = _Enlargement(1 / ratio, side / ratio / tolerated, side)
                known[picture.label] = max(enlargement, known.get(picture.label, enlargement))
            else:
                others[picture] = max(1 / ratio, others.get(picture, 0))
    for study, enlargements in concepts.items():
        yield _on_concepts(study, enlargements)
    if others:
        yield _on_others(others)


@lru_cache(maxsize=1)
def _drawn_sides(study: Study) -> dict[str, int | None]:
    """A piece may show a concept's picture cropped, so the picture's own pixels do not tell."""
    return {key: portrait.size for key, portrait in read_portraits(study).items()}


def _on_concepts(study: Path, enlargements: dict[str, _Enlargement]) -> str:
    which = (
        "The picture of 1 concept is" if len(enlargements) == 1 else f"The pictures of {len(enlargements)} concepts are"
    )
    advice = f"{which} enlarged up to {max(enlargements.values()).times:.1f} times, and will look soft."
    keys = [key for key, enlargement in enlargements.items() if enlargement.side < _REDRAWN_SIDES[-1]]
    if not keys:
        return f"{advice} None larger can be drawn."
    wanted = max(enlargements[key].side_wanted for key in keys)
    side = next((side for side in _REDRAWN_SIDES if side >= wanted), _REDRAWN_SIDES[-1])
    larger = study.with_name(f"{study.stem.lstrip('-')}-{side}.study")
    concepts = [word for key in keys for word in ("--concept", key)]
    command = quoted("pellucid", "redraw", study, *concepts, "--size", side, "-o", larger)
    then = f"then give this export as the piece, with --study {quoted(larger)}"
    return f"{advice} To mend that, run this, {then}:\n  {command}"


def _on_others(times: dict[Picture, float]) -> str:
    """Photos, patches and recorded steps keep the pixels that they were saved with, so only the size can change."""
    worst = sorted(times, key=times.__getitem__, reverse=True)
    names = dict.fromkeys(
        picture.label or "a picture of {1}x{0} px".format(*picture.load().shape) for picture in worst[:_MOST_DECODED]
    )
    return (
        f"Enlarged up to {times[worst[0]]:.1f} times, and so a little soft from close by: {listed(names, 3)}. "
        "No command draws these larger; a smaller size would hide it."
    )
