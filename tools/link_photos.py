"""Rebuild sketches/photographs/links.npz, and the mirror study's readings of the travelling photos.

    python tools/link_photos.py PHOTOS

PHOTOS is the folder that the shipped LENS and ACDTE studies were computed from. Every photo is passed through their
network again, and is linked to a row only if it gives that row's numbers. This needs the `explain` extra.
"""

import csv
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from pellucid.common.photos.decoding import read_photo
from pellucid.explainers.acdte import read_explanation
from pellucid.explainers.acdte.new_photo import detect_in
from pellucid.explainers.inference import load_classifier
from pellucid.explainers.lens import read_lens
from pellucid.explainers.mirror import schema
from pellucid.explainers.mirror.answers import AnswerList
from pellucid.explainers.mirror.choosing import stored_reading
from pellucid.explainers.mirror.grids import CELL_PIXELS, grid_shape
from pellucid.explainers.study import Name, load_study
from pellucid.explainers.vision.networks.loading import restore_network
from pellucid.explainers.vision.photos.decoding import read_square
from pellucid.explainers.vision.schema import read_network_facts
from pellucid.sketches.photographs.beadwork import VOCABULARY
from pellucid.sketches.photographs.likeness import fingerprint
from pellucid.sketches.photographs.links import FILE, LOGIT_TOLERANCE
from pellucid.sketches.photographs.travelling import reading_checksum

SKETCHES = FILE.parents[1]
BEAD_CELLS, SEGMENT_CELLS, TRAVELLERS_A_CLASS, FIRST_READINGS = 6400, 56, 3, 16
SOURCES = {"cougar": "cougar_face", "sailboat": "ketch", "sea_turtle": "hawksbill"}
"""The classes that have another name in their data set."""
GOOD_LOOKING = {
    "daisy": [61, 57, 63, 1, 100, 24, 11, 36, 99, 52, 12, 95, 49, 20],
    "flamingo": [25, 8, 14, 37, 39, 24, 55, 53, 2, 42, 33, 21, 13],
    "sea_turtle": [3, 28, 11, 79, 20, 0, 40, 7, 30, 13, 19, 50, 42, 53],
    "starfish": [33, 46, 12, 50, 15, 27, 74, 70, 0, 45, 71, 5, 55, 51],
    "cougar": [16, 8, 55, 12, 15, 14, 36, 33, 7, 44, 37, 31, 28],
    "dalmatian": [39, 56, 42, 12, 53, 54, 26, 27, 31, 17, 19, 58, 37, 57],
    "elephant": [7, 1, 27, 29, 50, 39, 57, 18, 35, 14, 28, 54, 51, 40],
    "grand_piano": [43, 72, 15, 20, 0, 50, 69, 35, 9, 56, 79, 75],
    "sailboat": [52, 104, 49, 63, 0, 35, 6, 37, 97, 48, 12, 33, 51, 88],
    "watch": [69, 52, 117, 62, 100, 66, 27, 76, 119, 61, 42],
}
"""Rows of each class, best first. The choice is model-labelled, from thumbnails."""


def measured(explanation, file, classifier):
    """The network's logits for a photo, and what the ACDTE study's detectors find in it."""
    return detect_in(explanation, classifier, read_square(file, classifier.size))


def verified(files, lens, explanation):
    """Each file's detections, and the file of each ACDTE row. It stops at a row that its file does not give."""
    classifier, found = load_classifier(explanation.study), {}
    for group, own, (name, photos) in zip(
        lens.classes, read_network_facts(lens.study).classes, files.items(), strict=True
    ):
        found |= {file: measured(explanation, file, classifier) for file in photos}
        errors = np.abs([found[file].logits[list(own.outputs)].mean() for file in photos] - group.logits)
        print(f"{name}: logits differ by at most {errors.max():.3f}")
        assert errors.max() < LOGIT_TOLERANCE, name
    rows = [file for group in explanation.network.classes for file in files[group.name]]
    same = (np.array([found[file].winners for file in rows]) == explanation.winners).mean(axis=1)
    print(f"ACDTE: at least {same.min():.0%} of a row's concepts are found in the same segment")
    assert same.min() > 0.8 and [found[file].answer for file in rows] == explanation.answers.tolist()
    return found, rows


def beads_of(file, classifier, vocabulary):
    """The whole photo's first-stage concepts, on a finer grid than the mirror's own."""
    image = read_photo(file)
    rows, columns = grid_shape(BEAD_CELLS, aspect := image.width / image.height)
    seen = np.asarray(image.resize((CELL_PIXELS * columns, CELL_PIXELS * rows), Image.Resampling.BICUBIC))
    features = vocabulary.standardised(classifier.read(seen, [vocabulary.stage]).maps[0])
    return replace(vocabulary, cells=BEAD_CELLS).scores(features, aspect).argmax(axis=2).astype(np.uint16)


def with_travellers(mirror, candidates, outputs):
    """The mirror study with readings of each class's first candidates that it names rightly, and those photos."""
    facts, network = schema.read_facts(mirror), restore_network(mirror, device="cpu")
    vocabularies = [schema.read_vocabulary(mirror, facts, index) for index in range(schema.STAGES)]
    names = {key: mirror.names[key] for key in facts.answers}
    readings, answers, travelling = list(schema.read_stored(mirror, facts)[:FIRST_READINGS]), [], []
    for name, files in candidates.items():
        # A word that the study lacks is for these photos alone: a visitor must never be called an elephant.
        own = (
            {}
            if outputs[name][0] in schema.read_answers(mirror, facts).words
            else {f"answer-{len(names) + 1}": outputs[name]}
        )
        names |= dict.fromkeys(own, Name(text=name.replace("_", " "), source="list"))
        right = AnswerList(dict.fromkeys(outputs[name], name))
        read = {
            file: stored_reading(network, np.asarray(read_photo(file)), vocabularies, right, True) for file in files
        }
        sure = [file for file, one in read.items() if one.reading.answer and one.reading.answer.probability > 0.7]
        travelling.append(sure[:TRAVELLERS_A_CLASS])
        readings += [read[file] for file in travelling[-1]]
        answers += [own] * TRAVELLERS_A_CLASS
    added, arrays = schema.stored_entries(readings)
    worded = (one.model_copy(update={"answers": own}) for one, own in zip(added[FIRST_READINGS:], answers, strict=True))
    facts = facts.model_copy(update={"stored": (*facts.stored[:FIRST_READINGS], *worded)})
    new_facts = mirror.facts | {schema.KIND: facts.model_dump(mode="json")}
    return replace(mirror, names=names, facts=new_facts, arrays={**mirror.arrays, **arrays}), travelling


def main(folder):
    lens = read_lens(load_study(SKETCHES / "lens/lens.study"))
    explanation, mirror = read_explanation(load_study(SKETCHES / "acdte/acdte.study")), load_study(VOCABULARY)
    outputs = {group.name: group.outputs for group in read_network_facts(lens.study).classes}
    files = {name: sorted((folder / name).glob("*.jpg")) for name in outputs}
    found, acdte_rows = verified(files, lens, explanation)
    index = {file: number for number, file in enumerate(found)}

    # A featured photo is one that the network names rightly, and on which the tree agrees with it.
    wrong = {acdte_rows[row] for row in np.flatnonzero(~explanation.agrees)}
    featured = {}
    for name, photos in files.items():
        liked = [photos[row] for row in GOOD_LOOKING[name]]
        featured[name] = [file for file in liked if found[file].logits.argmax() in outputs[name] and file not in wrong]
    candidates = {group.name: featured[group.name] for group in explanation.network.classes}
    with_readings, travelling = with_travellers(mirror, candidates, outputs)
    with_readings.save(VOCABULARY, force=True)

    held_out = [acdte_rows[row] for row in np.flatnonzero(explanation.held_out)]
    clearest = [
        photos[row]
        for group, photos in zip(lens.classes, files.values(), strict=True)
        for row in group.values.argmax(axis=0)
    ]
    beaded = sorted({*(file for photos in featured.values() for file in photos), *held_out, *clearest}, key=index.get)
    classifier, vocabulary = load_classifier(mirror), schema.read_vocabulary(mirror, schema.read_facts(mirror), 0)
    with (folder / "PHOTOGRAPHERS.csv").open(encoding="utf-8") as table:
        photographers = {folder / row["file"]: row["photographer"] for row in csv.DictReader(table)}

    def path_of(file):
        data_set = "flower_photos" if file in photographers else "caltech-101"
        return f"{data_set}/{SOURCES.get(file.parent.name, file.parent.name)}/{file.name}"

    def indices(photos):
        return np.array([index[file] for file in photos], np.int16)

    def coarse(segment_map):
        return np.asarray(Image.fromarray(segment_map).resize((SEGMENT_CELLS, SEGMENT_CELLS), Image.Resampling.NEAREST))

    images, travellers = [read_photo(file) for file in found], [file for photos in travelling for file in photos]
    np.savez_compressed(
        FILE,
        paths=[path_of(file) for file in found],
        aspects=np.float32([image.width / image.height for image in images]),
        fingerprints=[fingerprint(image) for image in images],
        classes=np.repeat(np.arange(len(files), dtype=np.uint8), [len(photos) for photos in files.values()]),
        logits=np.concatenate([group.logits for group in lens.classes], dtype=np.float16),
        featured=indices(file for photos in featured.values() for file in photos),
        travelling=[indices(photos) for photos in travelling],
        readings=[
            (reading_checksum(with_readings, at), index[file]) for at, file in enumerate(travellers, FIRST_READINGS)
        ],
        acdte_fit=explanation.study.fit,
        acdte_rows=indices(acdte_rows),
        segments=[coarse(found[file].segment_map) for file in acdte_rows],
        beaded=indices(beaded),
        photographers=[photographers.get(file, "") for file in beaded],
        **{f"beads/{index[file]}": beads_of(file, classifier, vocabulary) for file in beaded},
    )
    print(f"{len(found)} links, {len(beaded)} with beads, {len(travellers)} travelling: {FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
