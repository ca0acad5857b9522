"""Reading a live picture. All of this runs beside the drawing, so it also does the work of making the beads."""

from dataclasses import dataclass

from pellucid.engine import Pixels, Reader, ReaderOptions
from pellucid.explainers.mirror import MirrorFindings, mirror_reader
from pellucid.explainers.study import Study
from pellucid.sketches.mirror.cells import Cells, cells_of, dots_of
from pellucid.sketches.mirror.rubbing import Rubbing, as_mask


@dataclass(frozen=True, eq=False)
class LiveReading:
    """One picture as beads."""

    dots: Cells
    """The picture itself."""
    stages: tuple[Cells, ...]
    aspect: float
    answer: str | None


def load_reader(study: Study, options: ReaderOptions) -> Reader:
    """Load the network. The reader's request is what visitors have rubbed out."""
    found, read = MirrorFindings(study), mirror_reader(study, options.weights, options.answers)

    def live_reading(picture: Pixels, rubbing: Rubbing | None) -> LiveReading:
        reading = read(picture, as_mask(rubbing.target) if rubbing and rubbing.target.any() else None)
        # Every nth pixel is enough for colours, and a large frame would take longer than the network does.
        step = max(min(picture.shape[:2]) // 160, 1)
        small, answer = picture[::step, ::step], reading.answer.name if reading.answer else None
        return LiveReading(dots_of(small), cells_of(found, reading, small), reading.aspect, answer)

    return live_reading
