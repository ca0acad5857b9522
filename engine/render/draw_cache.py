"""The draw calls of each batch, kept for as long as the batch keeps being drawn."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from pellucid.engine.render.beads import bead_draws
from pellucid.engine.render.ellipses import ellipse_draws
from pellucid.engine.render.geometry import DrawCall, Projection
from pellucid.engine.render.gpu import Gpu, Mesh
from pellucid.engine.render.image_textures import ImageTextures
from pellucid.engine.render.images import image_draws
from pellucid.engine.render.rectangles import rectangle_draws
from pellucid.engine.render.sheets import sheet_draws
from pellucid.engine.render.strokes import StrokeMesh, stroke_draw, upload_strokes
from pellucid.engine.render.text import text_draws
from pellucid.engine.shapes.batch import Batch, Space
from pellucid.engine.shapes.beads import Beads
from pellucid.engine.shapes.ellipses import Ellipses
from pellucid.engine.shapes.images import Images
from pellucid.engine.shapes.rectangles import Rectangles
from pellucid.engine.shapes.scene import Scene
from pellucid.engine.shapes.sheets import Sheets
from pellucid.engine.shapes.strokes import Strokes
from pellucid.engine.text import Text


@dataclass
class _Entry:
    meshes: list[Mesh] = field(default_factory=list)
    draws: list[DrawCall] = field(default_factory=list)

    def extend(self, made: Iterable[tuple[DrawCall, Mesh]]) -> None:
        for draw, mesh in made:
            self.draws.append(draw)
            self.meshes.append(mesh)


class DrawCache:
    """Turns batches into draw calls, and uploads a batch again only if it, the camera or the size has changed."""

    def __init__(self, gpu: Gpu, image_textures: ImageTextures) -> None:
        self._gpu = gpu
        self._image_textures = image_textures
        self._entries: dict[object, _Entry] = {}
        self._stroke_meshes: dict[object, StrokeMesh] = {}
        """Strokes are projected on the GPU, so these serve for any camera."""

    def keep_only(self, scenes: Iterable[tuple[Scene, Projection]]) -> None:
        """Forget every batch that is not in these scenes, and free its meshes."""
        wanted: set[object] = set()
        for scene, projection in scenes:
            for batch in scene.batches:
                if isinstance(batch, Strokes):
                    wanted |= {batch.cache_key, (batch.other or batch).cache_key}
                else:
                    wanted.add(_key(batch, projection))
        for key in self._stroke_meshes.keys() - wanted:
            self._gpu.return_mesh(self._stroke_meshes.pop(key).mesh)
        for key in self._entries.keys() - wanted:
            for mesh in self._entries.pop(key).meshes:
                self._gpu.return_mesh(mesh)

    def draws(self, batches: list[Batch], projection: Projection) -> list[list[DrawCall]]:
        """Each batch's draw calls. New ellipses, and new texts, are prepared together, which is much quicker."""
        ellipses: defaultdict[Space, list[tuple[Ellipses, _Entry]]] = defaultdict(list)
        texts: defaultdict[Space, list[tuple[Text, _Entry]]] = defaultdict(list)
        made: dict[object, _Entry] = {}
        draws = []
        for batch in batches:
            if isinstance(batch, Strokes):
                own, other = self._stroke_mesh(batch), self._stroke_mesh(batch.other or batch)
                draws.append([stroke_draw(self._gpu, batch, own, other, projection)])
                continue
            if (entry := self._entries.get(key := _key(batch, projection)) or made.get(key)) is None:
                entry = made[key] = _Entry()
                match batch:
                    case Ellipses():
                        ellipses[batch.space].append((batch, entry))
                    case Beads():
                        entry.extend(bead_draws(self._gpu, batch, projection))
                    case Images():
                        entry.draws += image_draws(self._gpu, self._image_textures, batch, projection)
                    case Rectangles():
                        entry.extend(rectangle_draws(self._gpu, batch, projection))
                    case Sheets():
                        entry.extend(sheet_draws(self._gpu, batch, projection))
                    case Text():
                        texts[batch.space].append((batch, entry))
            draws.append(entry.draws)
        for together in ellipses.values():
            for index, draw, mesh in ellipse_draws(self._gpu, [batch for batch, _ in together], projection):
                together[index][1].extend([(draw, mesh)])
        for written in texts.values():
            for index, draw in text_draws(self._gpu, [batch for batch, _ in written], projection):
                written[index][1].draws.append(draw)
        self._entries |= made
        return draws

    def _stroke_mesh(self, batch: Strokes) -> StrokeMesh:
        if batch.cache_key not in self._stroke_meshes:
            self._stroke_meshes[batch.cache_key] = upload_strokes(self._gpu, batch)
        return self._stroke_meshes[batch.cache_key]


def _key(batch: Batch, projection: Projection) -> object:
    return batch.cache_key, projection[1:], batch.seen_by(projection.camera)
