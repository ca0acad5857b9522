"""Give the shipped mirror study concepts of animals, for its readings of the travelling photos alone.

    python tools/add_animals.py PHOTOS

Run it after link_photos.py, on the same folder. The study's own vocabulary is of everyday things, in which a cougar
comes out as palm trees. These concepts are added with scores that never win, so no visitor is drawn as an animal.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from pellucid.common.photos.decoding import read_photo
from pellucid.explainers.mirror import schema
from pellucid.explainers.mirror.choosing import stored_reading
from pellucid.explainers.mirror.fit import explain_mirror
from pellucid.explainers.study import load_study
from pellucid.explainers.vision import PhotoOptions
from pellucid.explainers.vision.networks.loading import restore_network
from pellucid.sketches.photographs import link_of_reading
from pellucid.sketches.photographs.beadwork import VOCABULARY

ANIMALS = ("cougar", "dalmatian", "elephant", "flamingo", "sea_turtle")
CONCEPTS = (2, 32, 40, 10)
"""To find in each stage. Those of the first are not used."""
LEFT_OUT = "2-6,2-15,2-17,2-22,2-27,2-29,2-30,3-7,3-11,3-12,3-18,3-20,3-24,3-30,3-31,3-36,3-38,3-39,4-8"
"""Their pictures look like flesh, writing or distorted faces. The choice is model-labelled."""
NEVER = 1e6
"""An offset that no score makes up for."""


def with_concepts(mirror, animals, index):
    """One stage's entries with the animals' concepts in place of any earlier ones, and the number of the first."""
    facts, more = schema.read_facts(mirror), schema.read_facts(animals)
    old, added = schema.read_vocabulary(mirror, facts, index), more.stages[index].concepts
    first = int((old.offsets[: old.concepts] < NEVER).sum())

    def widened(rows, value):
        return np.insert(rows[old.offsets < NEVER], [first] * added, value, axis=0)

    weights, offsets, gains = widened(old.weights, 0), widened(old.offsets, NEVER), widened(old.gains, 0)
    vocabulary = replace(old, concepts=first + added, weights=weights, offsets=offsets, gains=gains)
    colors, pictures = (
        np.concatenate([read(mirror, facts, index)[:first], read(animals, more, index)])
        for read in (schema.read_colors, schema.read_pictures)
    )
    return *schema.stage_entries(index, vocabulary, colors, pictures), first


def main(folder):
    mirror = load_study(VOCABULARY)
    options = PhotoOptions(model=mirror.provenance.model, classes=ANIMALS)
    animals = explain_mirror(folder, options, concepts=CONCEPTS, leave_out=LEFT_OUT.split(","))
    facts, network = schema.read_facts(mirror), restore_network(mirror, device="cpu")
    stages, arrays, files, firsts = list(facts.stages), dict(mirror.arrays), dict(mirror.files), {}
    for index in range(1, schema.STAGES):
        stages[index], more_arrays, more_files, firsts[index] = with_concepts(mirror, animals, index)
        arrays, files = arrays | more_arrays, files | more_files

    own = [schema.read_vocabulary(animals, schema.read_facts(animals), index) for index in range(schema.STAGES)]
    for number, stored in enumerate(schema.read_stored(mirror, facts)):
        if (name := stored.reading.answer.name.replace(" ", "_")) in ANIMALS:
            pixels = np.asarray(read_photo(folder / name / link_of_reading(mirror, number).file))
            _, read = schema.stored_entries([stored_reading(network, pixels, own, stored.answers, True)])
            for index, first in firsts.items():
                concepts, _ = arrays[schema.stored_array(number, index)] = read[schema.stored_array(0, index)]
                concepts[concepts >= 0] += first

    new_facts = mirror.facts | {schema.KIND: facts.model_copy(update={"stages": tuple(stages)}).model_dump(mode="json")}
    replace(mirror, facts=new_facts, arrays=arrays, files=files).save(VOCABULARY, force=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
