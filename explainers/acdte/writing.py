"""Assembling an ACDTE study from a fit: names, facts, arrays, photos, and a picture of each concept in the tree."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pellucid.common.identity import Identity
from pellucid.common.progress import Progress
from pellucid.explainers.acdte import schema
from pellucid.explainers.acdte.method import Cluster, Method, TreeFit
from pellucid.explainers.acdte.naming import made_unique, name_concepts
from pellucid.explainers.acdte.segmented_photos import SegmentedPhotos
from pellucid.explainers.acdte.segments import Slic
from pellucid.explainers.acdte.targets import portrait_requests
from pellucid.explainers.inference.export import graph_arrays
from pellucid.explainers.lens.pictures import draw_in_turn
from pellucid.explainers.maco.illustrating import illustrate
from pellucid.explainers.naming.suggesting import ConceptPatches, with_suggested_names
from pellucid.explainers.portraits import encode_picture
from pellucid.explainers.study import Name, Study, class_key
from pellucid.explainers.vision.name_digests import digests_to_keep
from pellucid.explainers.vision.running.cache import digest
from pellucid.explainers.vision.unfinished import unfinished

_THUMBNAIL_QUALITY = 82
_NAMED_SEGMENTS = 8


def build_study(
    segmented: SegmentedPhotos, fit: TreeFit, method: Method, progress: Progress, preview: Callable[[Study], object]
) -> Study:
    """The study of a fit, with its concepts named and drawn. `preview` gets each playable state before the last."""
    context, asked = segmented.context, fit.clusters[: len(fit.tree.concepts)]
    patches = [_patches(segmented, schema.concept_key(i), cluster) for i, cluster in enumerate(asked)]
    study = with_suggested_names(_undrawn_study(segmented, fit, method, progress), [patches], context, progress)
    requests = portrait_requests(segmented, asked)
    study = illustrate(study, [replace(each, drawing=None) for each in requests], context.network, context.cache)
    preview(unfinished(study))
    for drawn in draw_in_turn(study, [each for each in requests if each.drawing], context, progress):
        preview(unfinished(study := drawn))
    return study


def _undrawn_study(segmented: SegmentedPhotos, fit: TreeFit, method: Method, progress: Progress) -> Study:
    """The study's facts, arrays and photos, with names from labels or from appearance."""
    context, options, segmenter = segmented.context, segmented.context.options, segmented.embedder.segmenter
    answers = np.array([photo.answer for photo in segmented.features], np.int16)
    classes = [group.name.replace("_", " ").strip() or group.name for group in context.classes]
    names, shares = zip(*name_concepts(segmented, fit.clusters, classes, progress), strict=True)
    unique = made_unique(names)
    facts = schema.Facts(
        tree=fit.tree,
        concepts=tuple(
            schema.AcdteConceptFacts(
                class_counts=tuple(np.bincount(answers[cluster.photos], minlength=len(context.classes)).tolist()),
                photos=len(set(cluster.photos)),
                probe_accuracy=cluster.probe.accuracy,
                spread=cluster.spread,
                vote_share=share,
            )
            for cluster, share in zip(fit.clusters, shares, strict=True)
        ),
        threshold=method.threshold,
        reference=segmented.embedder.crops,
        both_stages=not segmented.embedder.crops,
        segmenter=segmenter.name,
        superpixels=segmenter.count if isinstance(segmenter, Slic) else None,
        ignored=tuple(getattr(segmenter, "ignored", ())),
        query=segmented.query,
        neighbours=segmented.neighbours,
        photo_names=tuple(photo.name for photo in context.photos) if options.keep_names else (),
        name_digests=digests_to_keep(context.photos, options),
    )
    # The fit's fingerprint is of the clusters' members, since the detectors' last digits depend on the machine.
    members = [np.sort(cluster.photos * 256 + cluster.segments) for cluster in fit.clusters]
    return Study(
        kind=schema.KIND,
        provenance=context.provenance({"depth": method.depth}, "scikit-image"),
        facts={schema.KIND: facts.model_dump(mode="json"), **context.facts()},
        arrays={
            "bits": fit.bits,
            "strengths": fit.strengths.astype(np.float16),
            "winners": fit.winners,
            "answers": answers,
            "folders": np.array([photo.label for photo in context.photos], np.int16),
            "held_out": context.held_out,
            schema.PROBE_WEIGHTS: fit.weights,
            schema.PROBE_BIAS: fit.bias,
            **context.arrays(),
            **graph_arrays(context.network, context.cache, cells=False),
        },
        files=_photo_files(segmented, progress) if options.keep_photos else {},
        names={class_key(i): Name(text=text, source="folder") for i, text in enumerate(classes)}
        | {schema.concept_key(i): name for i, name in enumerate(unique)},
        identities={
            schema.concept_key(i): Identity.of_concept(cluster.direction, name.text)
            for i, (cluster, name) in enumerate(zip(fit.clusters, unique, strict=True))
        },
        fit=digest([photo.digest for photo in context.photos], *members),
    )


def _patches(segmented: SegmentedPhotos, key: str, cluster: Cluster) -> ConceptPatches:
    """The typical segments from which a concept's name is suggested."""
    typical = segmented.typical_segments(cluster, _NAMED_SEGMENTS)
    classes = [segmented.context.photos[row].label for row, _ in typical]
    return ConceptPatches(key, [segmented.cut_out(*segment) for segment in typical], classes)


def _photo_files(segmented: SegmentedPhotos, progress: Progress) -> dict[str, bytes]:
    files = {}
    for row in range(len(segmented.features)):
        files[schema.thumbnail_file(row)] = encode_picture(segmented.pixels(row), _THUMBNAIL_QUALITY, "JPEG")
        files[schema.segment_map_file(row)] = segmented.arrays[row]["segment_map"].tobytes()
        progress.update("Keeping photos", row + 1, len(segmented.features))
    return files
