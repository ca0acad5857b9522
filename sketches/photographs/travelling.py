"""The one photograph that the mirror, LENS and Rules all show in a round of the exhibition."""

import zlib

from numpy.random import Generator

from pellucid.engine import deal, number_of
from pellucid.explainers.mirror.schema import read_facts, stored_array
from pellucid.explainers.study import Study
from pellucid.sketches.photographs.links import Link, link_table

_PACK = 840
"""Any number that no piece deals by."""


def travelling_photo(rng: Generator) -> Link:
    """This performance's photograph, which is the same for all pieces with one seed. It draws nothing from `rng`.

    Every class comes before any comes again, and then with another photograph.
    """
    classes = link_table().travelling
    chosen = deal(rng, len(classes), pack=_PACK)
    photos = classes[chosen]
    return photos[deal(rng, len(photos), turn=number_of(rng) // len(classes), pack=_PACK + 1 + chosen)]


def link_of_reading(study: Study, index: int) -> Link | None:
    """The published photo of one of a mirror study's stored readings, if that is known."""
    return link_table().readings.get(reading_checksum(study, index))


def reading_of(study: Study, link: Link) -> int | None:
    """The index of a mirror study's stored reading of a published photo, if it has one."""
    indices = reversed(range(len(read_facts(study).stored)))
    return next((index for index in indices if link_of_reading(study, index) == link), None)


def reading_checksum(study: Study, index: int) -> int:
    """What a stored reading is recognised by."""
    return zlib.crc32(study.checked_array(stored_array(index, 0), (2, None, None), "i").tobytes())
