"""Computing a mirror's study from a folder of photos."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.inference import GRAPH
from pellucid.explainers.inference.export import export_graph
from pellucid.explainers.inference.graph import decode_graph
from pellucid.explainers.mirror import pictures, schema
from pellucid.explainers.mirror.answers import AnswerList, everyday_outputs
from pellucid.explainers.mirror.choosing import stored_readings
from pellucid.explainers.mirror.clustering import Concepts, find_concepts
from pellucid.explainers.mirror.inversion import invert_concepts
from pellucid.explainers.mirror.samples import first_stage_pool, sample_cells
from pellucid.explainers.study import Study
from pellucid.explainers.vision import PhotoOptions
from pellucid.explainers.vision.context import PhotoContext
from pellucid.explainers.vision.ground import prepare
from pellucid.explainers.vision.networks.loading import load_network
from pellucid.explainers.vision.photos.checking import check_photos
from pellucid.explainers.vision.photos.decoding import Pixels
from pellucid.explainers.vision.photos.listing import MAX_PHOTOS, list_classes
from pellucid.explainers.vision.photos.splitting import draft_sample
from pellucid.explainers.vision.running.cache import Cache, digest
from pellucid.explainers.vision.running.workers import workers_for

_CONCEPTS, _DRAFT_CONCEPTS = (320, 112, 104, 40), (192, 48, 32, 16)
_LEAST_PHOTOS, _DRAFT_PHOTOS, _MOST_PHOTOS = 8, 100, 1000
_DRAFT_STEPS = 24


def explain_mirror(
    photos: Path | str,
    options: PhotoOptions | None = None,
    *,
    concepts: Sequence[int] = (),
    leave_out: Sequence[str] = (),
    progress: Progress = SILENT,
) -> Study:
    """Find and draw the concepts of four stages of a network, and keep some photos' readings in them.

    `concepts` has the number to find in each stage. `leave_out` names concepts to drop, such as "3-17" for the third
    stage's 17th, as the study numbers them when none is left out.
    """
    options = options or PhotoOptions()
    counts = _checked_counts(concepts or (_DRAFT_CONCEPTS if options.draft else _CONCEPTS))
    unwanted = _unwanted(leave_out, counts)
    steps = options.picture_steps
    if steps is None:
        steps = _DRAFT_STEPS if options.draft else pictures.STYLES[-1].steps
    context = _prepare(Path(photos), options, progress)
    network = context.network
    graph = export_graph(network)  # First, since it may refuse.
    words = everyday_outputs(network.output_names)
    if not words:
        progress.note("None of its outputs is an everyday thing. It names nothing unless an exhibition gives answers.")

    stages = chosen_stages(len(network.stages))
    samples, logits = sample_cells(context, stages, progress)
    pools = [first_stage_pool(network, stages[0]), 1, 1, 1]
    found: list[Concepts] = []
    for index, stage in enumerate(stages):
        found.append(find_concepts(samples[index], index, stage, pools[index], counts[index], options.seed))
        progress.update("Finding concepts", index + 1, len(stages))

    files: dict[str, bytes] = {}
    arrays, stage_facts, vocabularies = {GRAPH: graph, **context.arrays()}, [], []
    for index, drawn in enumerate(_pictures(context, found, steps, progress)):
        if (dropped := unwanted[index][: len(drawn)]).all():
            raise UserError(f"--leave-out names every concept of stage {index + 1}. Keep at least one.")
        kept = found[index].without(dropped)
        facts, more_arrays, more_files = schema.stage_entries(index, kept.vocabulary, kept.colors, drawn[~dropped])
        arrays, files = arrays | more_arrays, files | more_files
        stage_facts.append(facts)
        vocabularies.append(kept.vocabulary)

    answers = AnswerList({output: word for word, outputs in words.items() for output in outputs})
    stored = stored_readings(context, logits, vocabularies, answers, decode_graph(graph).facts.any_size, progress)
    stored_facts, stored_arrays = schema.stored_entries(stored)
    names, answer_facts = schema.answer_entries(words)
    mirror = schema.MirrorFacts(
        photos=len(context.photos), stages=tuple(stage_facts), stored=stored_facts, answers=answer_facts
    )
    settings = {"photos": False, "concepts": counts, "leave_out": list(leave_out), "picture_steps": steps}
    return Study(
        kind=schema.KIND,
        provenance=context.provenance(settings),
        facts=context.facts() | {schema.KIND: mirror.model_dump(mode="json")},
        arrays=arrays | stored_arrays,
        files=files,
        names=names,
        fit=digest(*(vocabulary.weights for vocabulary in vocabularies)),
    )


def chosen_stages(count: int) -> list[int]:
    """Of a network with so many stages, the first, which still knows colours well, and the last three.

    One with fewer than four gives some twice.
    """
    return [0, *(max(stage, 0) for stage in range(count - 3, count))]


def _pictures(context: PhotoContext, stages: Sequence[Concepts], steps: int, progress: Progress) -> list[Pixels]:
    """Each stage's pictures, (concepts, size, size, 3). Without steps, they are the concepts' plain colours."""
    if not steps:
        return [np.tile((255 * stage.colors[:, None, None]).astype(np.uint8), (1, 16, 16, 1)) for stage in stages]
    styles = enumerate(pictures.with_steps(steps), 1)
    first = invert_concepts(context, stages[0], steps, progress)
    return [first, *(pictures.draw_stage(context, stages, index, style, progress) for index, style in styles)]


def _checked_counts(counts: Sequence[int]) -> list[int]:
    most = schema.MOST_CONCEPTS
    if len(counts) != len(most) or not all(2 <= count <= limit for count, limit in zip(counts, most, strict=True)):
        raise UserError(f"--concepts takes four numbers, from 2 each up to {','.join(map(str, most))}.")
    return list(counts)


def _unwanted(names: Sequence[str], counts: Sequence[int]) -> list[NDArray[np.bool_]]:
    """For each stage, which concepts are among these names."""
    marks = [np.zeros(count, bool) for count in counts]
    for name in names:
        parts = re.fullmatch(r"([1-4])-([1-9]\d{0,2})", name.strip())
        if not parts or int(parts[2]) > counts[int(parts[1]) - 1]:
            raise UserError(f"There is no concept '{name}' to leave out. Give a stage and a number, such as 3-17.")
        marks[int(parts[1]) - 1][int(parts[2]) - 1] = True
    return marks


def _prepare(folder: Path, options: PhotoOptions, progress: Progress) -> PhotoContext:
    """A sample of the photos, and the network. The folders are classes only if a head is fitted to them."""
    most = _DRAFT_PHOTOS if options.draft else _MOST_PHOTOS
    if options.mapping:
        raise UserError("The mirror answers with the network's own outputs, so it takes no --map.")
    if options.fit_head:
        context = prepare(folder, options, progress, min_classes=2)
        return replace(context, photos=context.photos[:: -(-len(context.photos) // most)])
    classes = list_classes(folder, options.classes, MAX_PHOTOS, progress)
    files = draft_sample([file for group in classes.values() for file in group], most, options.seed)
    _check_enough(folder, len(files))
    workers, network = workers_for(options.cluster, progress), load_network(options)
    for note in network.notes:
        progress.note(note)
    if network.headless:
        raise UserError(f"{network.name} is a backbone with no answers of its own. Give class folders and --fit-head.")
    cache = Cache.default() if options.cache else Cache(None)
    cache.trim()
    photos, levels = check_photos({"the photos": files}, network.size, cache, progress, options.white_level)
    _check_enough(folder, len(photos))
    held_out = np.zeros(len(photos), bool)
    return PhotoContext(tuple(photos), held_out, (), network, cache, options, workers, white_levels=levels)


def _check_enough(folder: Path, count: int) -> None:
    if count < _LEAST_PHOTOS:
        raise UserError(
            f"Too few photos: {folder} has {count} that can be used, and a vocabulary needs at least {_LEAST_PHOTOS}. "
            "Several hundred, of many things, give a good one."
        )
