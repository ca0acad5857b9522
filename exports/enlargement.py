"""Noticing pictures that have too few pixels for the size at which they are shown."""

import math
import os
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pellucid.engine.piece import Piece
from pellucid.engine.render import Renderer
from pellucid.explainers.portraits import read_portraits
from pellucid.explainers.study import Study
from pellucid.exports.mount import Mount
from pellucid.exports.recipes import has_built_in_study

_BEARABLE = 2.0
_FINEST_ANGLE = math.radians(1 / 60)
"""What a good eye resolves."""
_REDRAWN_SIDES = (1024, 2048, 4096)


class _Stretch(NamedTuple):
    times: float
    side_wanted: float
    side: int


def advice_on_enlargement(shown: Sequence[tuple[Piece, Mount]]) -> Iterator[str]:
    """A picture is too small once it is more than doubled, and its pixels show from half a diagonal away."""
    concepts: dict[Path, dict[str, _Stretch]] = defaultdict(dict)
    others = 0.0
    for piece, mount in shown:
        bearable = max(_BEARABLE, math.hypot(*mount.size) / 2 * _FINEST_ANGLE)
        scenes = ((scene, frame) for mix, frame, _ in mount.placed for scene, weight in mix if weight >= 0.5)
        ratios = (pair for scene, frame in scenes for pair in Renderer.enlargements(scene, frame[2:]).items())
        for picture, ratio in ratios:
            if ratio * bearable >= 1:
                continue
            if piece.study_file and (side := _drawn_sides(piece.study).get(picture.label)):
                known = concepts[Path(piece.name) if has_built_in_study(piece) else piece.study_file]
                stretch = _Stretch(1 / ratio, side / ratio / bearable, side)
                known[picture.label] = max(stretch, known.get(picture.label, stretch))
            else:
                others = max(others, 1 / ratio)
    for study, stretches in concepts.items():
        yield _on_concepts(study, stretches)
    if others:
        yield f"A photo or other picture is enlarged {others:.1f} times, and will look soft."


@lru_cache(maxsize=1)
def _drawn_sides(study: Study) -> dict[str, int | None]:
    """A piece may show a concept's picture cropped, so the picture's own pixels do not tell."""
    return {key: portrait.size for key, portrait in read_portraits(study).items()}


def _on_concepts(study: Path, stretches: dict[str, _Stretch]) -> str:
    which = "The picture of 1 concept is" if len(stretches) == 1 else f"The pictures of {len(stretches)} concepts are"
    advice = f"{which} enlarged up to {max(stretches.values()).times:.1f} times, and will look soft."
    keys = [key for key, stretch in stretches.items() if stretch.side < _REDRAWN_SIDES[-1]]
    if not keys:
        return f"{advice} None larger can be drawn."
    wanted = max(stretches[key].side_wanted for key in keys)
    side = next((side for side in _REDRAWN_SIDES if side >= wanted), _REDRAWN_SIDES[-1])
    larger = f"{study.stem.lstrip('-')}-{side}.study"
    concepts = [word for key in keys for word in ("--concept", key)]
    command = ["pellucid", "redraw", str(study), *concepts, "--size", str(side), "-o", larger]
    typed = subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
    return f"{advice} To mend that, run this, then give this export as the piece, with --study {larger}:\n  {typed}"
