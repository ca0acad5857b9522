"""The draws of each batch, kept for as long as the batch keeps being drawn."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from pellucid.engine.render.ellipses import ellipse_draws
from pellucid.engine.render.geometry import Draw, Lens
from pellucid.engine.render.gpu import Gpu, Mesh
from pellucid.engine.render.images import image_draws
from pellucid.engine.render.pictures import Pictures
from pellucid.engine.render.strokes import upload_strokes
from pellucid.engine.render.text import text_draws
from pellucid.engine.shapes.batch import Batch, Space
from pellucid.engine.shapes.ellipses import Ellipses
from pellucid.engine.shapes.images import Images
from pellucid.engine.shapes.strokes import Strokes
from pellucid.engine.text import Text


@dataclass
class _Kept:
    meshes: list[Mesh] = field(default_factory=list)
    draws: list[Draw] = field(default_factory=list)
    curves: Callable[[Strokes, Lens], Draw] | None = None


class Stock:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self.pictures = Pictures(gpu)
        self._kept: dict[object, _Kept] = {}

    def keep_only(self, wanted: list[tuple[Batch, Lens]]) -> None:
        """Free the meshes of every other batch."""
        for key in self._kept.keys() - {_key(batch, lens) for batch, lens in wanted}:
            for mesh in self._kept.pop(key).meshes:
                self._gpu.give_back(mesh)

    def draws(self, batches: list[Batch], lens: Lens) -> list[list[Draw]]:
        """Each batch's draws."""
        keys = [_key(batch, lens) for batch in batches]
        fresh = {key: batch for key, batch in zip(keys, batches, strict=True) if key not in self._kept}
        ellipses: defaultdict[Space, list[tuple[Ellipses, _Kept]]] = defaultdict(list)
        made = {key: _Kept() for key in fresh}
        for key, batch in fresh.items():
            match batch:
                case Ellipses():
                    ellipses[batch.space].append((batch, made[key]))
                case Strokes():
                    made[key].curves = upload_strokes(self._gpu, batch, made[key].meshes)
                case Images():
                    made[key].draws = list(image_draws(self._gpu, self.pictures, batch, lens))
                case Text():
                    made[key].draws = list(text_draws(self._gpu, batch, lens))
        for together in ellipses.values():
            for number, draw, mesh in ellipse_draws(self._gpu, [batch for batch, _ in together], lens):
                together[number][1].draws.append(draw)
                together[number][1].meshes.append(mesh)
        self._kept |= made
        return [
            [kept.curves(batch, lens)] if kept.curves and isinstance(batch, Strokes) else kept.draws
            for batch, kept in zip(batches, map(self._kept.__getitem__, keys), strict=True)
        ]


def _key(batch: Batch, lens: Lens) -> object:
    if isinstance(batch, Strokes):
        return batch.identity
    return batch.identity, lens[1:], batch.seen_by(lens.camera)
