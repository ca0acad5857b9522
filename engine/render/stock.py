"""The draws of each batch, kept for as long as the batch keeps being drawn."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pellucid.engine.batch import Batch
from pellucid.engine.camera import FLAT
from pellucid.engine.ellipses import Ellipses
from pellucid.engine.images import Images
from pellucid.engine.render.ellipses import ellipse_draws
from pellucid.engine.render.geometry import Draw, Lens
from pellucid.engine.render.gpu import Gpu, Mesh
from pellucid.engine.render.images import ImagePainter
from pellucid.engine.render.strokes import upload_strokes
from pellucid.engine.render.text import text_draws
from pellucid.engine.strokes import Strokes
from pellucid.engine.text import Text


@dataclass
class _Kept:
    meshes: list[Mesh] = field(default_factory=list)
    draws: list[Draw] = field(default_factory=list)
    curves: Callable[[Strokes, Lens], Draw] | None = None


class Stock:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self.images = ImagePainter(gpu)
        self._kept: dict[object, _Kept] = {}

    def keep_only(self, wanted: list[tuple[Batch, Lens]]) -> None:
        """Free the meshes of every other batch."""
        for key in self._kept.keys() - {_key(batch, lens) for batch, lens in wanted}:
            for mesh in self._kept.pop(key).meshes:
                self._gpu.give_back(mesh)

    def draws(self, batch: Batch, lens: Lens) -> list[Draw]:
        key = _key(batch, lens)
        if key not in self._kept:
            kept = _Kept()
            match batch:
                case Ellipses():
                    kept.draws = list(ellipse_draws(self._gpu, batch, lens, kept.meshes))
                case Strokes():
                    kept.curves = upload_strokes(self._gpu, batch, kept.meshes)
                case Images():
                    kept.draws = list(self.images.draws(batch, lens))
                case Text():
                    kept.draws = list(text_draws(self._gpu, batch, lens))
            self._kept[key] = kept
        kept = self._kept[key]
        return [kept.curves(batch, lens)] if kept.curves and isinstance(batch, Strokes) else kept.draws


def _key(batch: Batch, lens: Lens) -> object:
    if isinstance(batch, Strokes):
        return batch.identity
    return batch.identity, lens._replace(camera=FLAT) if batch.space == "screen" else lens
