"""A study's photographs as pictures: held by the study, linked and installed, or else redrawn in beads.

Positions within a photograph are in photo units: the centre square, which is what the network saw, runs from -1 to 1,
and y points up. Whatever decodes or cuts belongs in `prepare`. `Placement` and `draw_cuttings` are for `view`.
"""

from pellucid.sketches.photographs.album import Album, album_of, photograph_of
from pellucid.sketches.photographs.links import Link
from pellucid.sketches.photographs.patches import cell_box, hottest_patch
from pellucid.sketches.photographs.photograph import Cutting, Photograph
from pellucid.sketches.photographs.placement import Placement, draw_cuttings
from pellucid.sketches.photographs.travelling import link_of_reading, reading_of, travelling_photo

__all__ = [
    "Album",
    "Cutting",
    "Link",
    "Photograph",
    "Placement",
    "album_of",
    "cell_box",
    "draw_cuttings",
    "hottest_patch",
    "link_of_reading",
    "photograph_of",
    "reading_of",
    "travelling_photo",
]
