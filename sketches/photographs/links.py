"""Which published photo each row of the shipped studies is. `links.npz` holds that, and no pixel.

A study is recognised by its numbers, so a renamed, edited or extended copy keeps its links.
tools/link_photos.py writes the file.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pellucid.explainers.acdte import Explanation
from pellucid.explainers.lens import LensClass

FILE = Path(__file__).with_name("links.npz")
LOGIT_TOLERANCE = 0.3
"""How far a photo's logit may lie from the linked one's. Other processors and shorter floats stay within it."""


@dataclass(frozen=True)
class Link:
    """One photo of a public data set. Studies saw its centre square."""

    index: int
    """Its place in the table's arrays."""
    data_set: str
    """A key of `DATA_SETS`."""
    folder: str
    file: str
    """With `folder`, its name in the publisher's archive."""
    aspect: float
    """Its width over its height."""

    @property
    def path(self) -> str:
        """Where it lies among the installed photographs."""
        return f"{self.data_set}/{self.folder}/{self.file}"


class LinkTable:
    """The content of `links.npz`. docs/formats.md lists its arrays."""

    def __init__(self, arrays: dict[str, NDArray[Any]]) -> None:
        self._arrays = arrays
        photos = zip(arrays["paths"].tolist(), arrays["aspects"].tolist(), strict=True)
        self.links = tuple(_link(index, path, aspect) for index, (path, aspect) in enumerate(photos))
        self.featured = self._links_at(arrays["featured"])
        """The photos that are worth showing large, best first within each class."""
        self.travelling = tuple(self._links_at(row) for row in arrays["travelling"])
        """For each class that LENS and ACDTE share, the photos that the mirror has a reading of too."""
        self.readings = {checksum: self.links[index] for checksum, index in arrays["readings"].tolist()}
        """The photo of each linked reading of the mirror, by the reading's checksum."""
        self.photographers = dict(zip(self._links_at(arrays["beaded"]), arrays["photographers"].tolist(), strict=True))
        """For each photo that has beads, who took it, or "" if its data set does not say."""

    def of_rows(self, group: LensClass | Explanation) -> tuple[Link, ...]:
        """A link for each row, or none at all if these are not the photos of a shipped study."""
        if isinstance(group, Explanation):
            rows, same = self._arrays["acdte_rows"], group.study.fit == self._arrays["acdte_fit"].item()
            return self._links_at(rows) if same and len(group.answers) == len(rows) else ()
        classes, logits = self._arrays["classes"], self._arrays["logits"]
        for number in np.flatnonzero(np.bincount(classes) == group.photos):
            indices = np.flatnonzero(classes == number)
            if np.abs(logits[indices] - group.logits).max() <= LOGIT_TOLERANCE:
                return self._links_at(indices)
        return ()

    def fingerprint(self, link: Link) -> NDArray[np.uint8]:
        """What `likeness.fingerprint` gave for the photo."""
        return np.asarray(self._arrays["fingerprints"][link.index])

    def beads(self, link: Link) -> NDArray[np.uint16] | None:
        """Rows x columns over the whole photo: each cell's concept in the mirror's first stage. Most have none."""
        return self._arrays.get(f"beads/{link.index}")

    def segment_map(self, row: int) -> NDArray[np.uint8]:
        """A coarse grid over the centre square of a row of the ACDTE study, with i + 1 in segment i."""
        return np.asarray(self._arrays["segments"][row])

    def _links_at(self, indices: NDArray[np.integer[Any]]) -> tuple[Link, ...]:
        return tuple(self.links[index] for index in indices.tolist())


@cache
def link_table() -> LinkTable:
    """The table that comes with Pellucid."""
    with np.load(FILE, allow_pickle=False) as archive:
        return LinkTable(dict(archive))


def _link(index: int, path: str, aspect: float) -> Link:
    data_set, folder, file = path.split("/")
    return Link(index, data_set, folder, file, aspect)
