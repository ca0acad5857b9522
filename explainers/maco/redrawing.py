"""Another or a larger picture of a saved concept, without refitting."""

from collections.abc import Sequence
from functools import partial

from pellucid.common.errors import UserError
from pellucid.common.progress import SILENT, Progress
from pellucid.explainers.maco.illustrating import STYLE_SETTINGS, cache_key, draw_cached, encode_files, with_picture
from pellucid.explainers.maco.objectives import toward_targets, with_surface
from pellucid.explainers.maco.optimise import OnProgress, Visualisation, refine
from pellucid.explainers.maco.settings import Drawing, Target
from pellucid.explainers.portraits import (
    Portrait,
    find_concept,
    picture_pixels,
    read_portraits,
    read_target,
    with_portraits,
)
from pellucid.explainers.study import Study
from pellucid.explainers.vision.networks.loading import restore_network
from pellucid.explainers.vision.networks.network import Network
from pellucid.explainers.vision.running.cache import Arrays, Cache
from pellucid.explainers.vision.schema import read_network_facts

_SEED_COUNT = 2**63


def redraw(
    study: Study,
    concepts: str | Sequence[str],
    *,
    size: int | None = None,
    seed: int | None = None,
    steps: int | None = None,
    smoothness: float | None = None,
    contrast: float | None = None,
    saturation: float | None = None,
    surface: str | None = None,
    surface_from: Study | None = None,
    network: Network | None = None,
    cache: bool = True,
    progress: Progress = SILENT,
) -> Study:
    """A copy of the study with new pictures of these concepts, given by key or by name.

    A `size` with no seed and no change of style keeps the composition and adds detail; `steps` then scales the effort.
    Anything else starts again from noise. With no setting at all, that is from the next seed.
    `surface` names a concept, of this study or of `surface_from`, that supplies most of the added detail.
    """
    keys = dict.fromkeys(find_concept(study, name) for name in ([concepts] if isinstance(concepts, str) else concepts))
    style = {"seed": seed, "smoothness": smoothness, "contrast": contrast, "saturation": saturation}
    same_style = all(value is None for value in style.values())
    Drawing().changed(size=size, steps=steps, **style)
    store, portraits = Cache.default() if cache else Cache(None), read_portraits(study)
    if surface_from and not surface:
        raise UserError("--surface-from gives the study of a --surface. Name that concept too.")
    if surface and not (size and same_style and all(portraits[key].picture for key in keys)):
        raise UserError("--surface adds detail to a finished picture. Give a --size, and no seed or change of look.")
    supplied = _surface_target(surface_from or study, surface, study) if surface else None
    network = network or restore_network(study)
    for key in keys:
        portrait, target = portraits[key], read_target(study, key, portraits[key])
        task = f"Drawing {key}" if seed is None else f"Drawing {key} from seed {seed}"
        before, report = _drawing_of(portrait), partial(_report, progress, task)
        if portrait.picture and size and same_style:
            picture = Visualisation.from_rgba(picture_pixels(study, portrait.picture))
            if picture.rgb.shape[0] != picture.rgb.shape[1]:
                raise UserError(f"The picture of {key} is not square. Draw it again with --seed.")
            if size <= len(picture.rgb):
                progress.note(f"{key} has {len(picture.rgb)} pixels already and stays. --seed gives another picture.")
                continue
            drawing = before.changed(size=size, steps=steps or Drawing().steps)
            target = with_surface(target, supplied) if supplied else target
            entry = cache_key(network, target, drawing, study.files[portrait.picture])
            arrays = store.arrays(entry, partial(_refined, network, target, picture, drawing, report))
            changed, files = with_picture(key, portrait, drawing, arrays)
            changed = changed.model_copy(update={"steps": portrait.steps, "snapshots": portrait.snapshots})
        else:
            if portrait.picture and same_style and steps is None:
                before = before.changed(seed=next_seed(portrait))
            drawing = before.changed(size=size, steps=steps, **style)
            (arrays,) = draw_cached(network, [(target, drawing)], store, report)
            changed, files = with_picture(key, portrait, drawing, arrays)
        study = with_portraits(study, {key: changed.model_copy(update={"chosen": True})}, {}, files)
    return study


def next_seed(portrait: Portrait) -> int:
    """The seed after the one that the portrait's picture was drawn from."""
    return (_drawing_of(portrait).seed + 1) % _SEED_COUNT


def _surface_target(source: Study, name: str, study: Study) -> Target:
    """The target of a concept in `source`, for use in `study`."""
    origins = [read_network_facts(each).origin for each in (source, study)]
    if len({origin.weights_digest if origin else None for origin in origins}) > 1:
        raise UserError("The study of --surface-from explains another network. Choose one of the same network.")
    key = find_concept(source, name)
    return read_target(source, key, read_portraits(source)[key])


def _refined(network: Network, target: Target, picture: Visualisation, drawing: Drawing, report: OnProgress) -> Arrays:
    return encode_files(refine(network, toward_targets(network, target), picture, drawing, report))


def _drawing_of(portrait: Portrait) -> Drawing:
    """The settings that the portrait's picture was drawn with, or the defaults if it has none."""
    style = {name: value for name, value in portrait.settings.items() if name in STYLE_SETTINGS}
    return Drawing().changed(size=portrait.size or None, steps=portrait.steps or None, **style)


def _report(progress: Progress, task: str, done: float) -> None:
    progress.update(task, 100 * done, 100)
