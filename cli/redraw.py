"""`pellucid redraw`."""

from collections.abc import Iterable
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from pellucid.cli.options import Force
from pellucid.cli.photo_options import Device, NetworkAgain, WeightsAgain
from pellucid.cli.studies import open_to_change, replace_study, save_study
from pellucid.cli.terminal import console, terminal_progress
from pellucid.common.errors import UserError
from pellucid.common.files import check_destination, locked
from pellucid.common.inputs import forget_input
from pellucid.explainers.vision import require_explain_extra

if TYPE_CHECKING:
    from pellucid.explainers.study import Study


def redraw(
    study: str,
    /,
    *,
    concept: Annotated[list[str], Parameter(negative="")],
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    size: int | None = None,
    seed: int | None = None,
    variants: Annotated[int | None, Parameter(validator=validators.Number(gte=1, lte=48))] = None,
    steps: int | None = None,
    smoothness: float | None = None,
    contrast: float | None = None,
    saturation: float | None = None,
    surface: str | None = None,
    surface_from: str | None = None,
    model: NetworkAgain = None,
    weights: WeightsAgain = None,
    device: Device = None,
    no_cache: Annotated[bool, Parameter(negative="")] = False,
    force: Force = False,
) -> None:
    """Draw a concept again, differently or larger, without refitting.

    Parameters
    ----------
    study
        A LENS or ACDTE study, or 'lens' or 'acdte' for the built-in ones.
    concept
        Its key or its name, as 'pellucid inspect' prints them. Repeat it for more.
    output
        A .study for the whole study with the new picture, or a .png for the picture alone.
    size
        The side in pixels, up to 4096. With no seed or change of look, the composition stays and gains detail.
    seed
        Start again from this noise.
    variants
        Try this many seeds. A .png gets a sheet of them, and a .study keeps them for 'pellucid edit --picture'.
    steps
        More are slower and cleaner.
    smoothness
        1 is harsh, 1.3 usual, 1.6 painterly.
    contrast
        1.5 is usual.
    saturation
        0 is grey, 1.4 usual.
    surface
        With --size, another concept that supplies most of the new detail: fur, say, where a face would grow more eyes.
    surface_from
        The study that holds that concept, if it is another. It must explain the same network.
    no_cache
        Neither read nor write the cache.
    """
    from PIL.Image import Image

    from pellucid.explainers.contact_sheet import Card, contact_sheet, save_png
    from pellucid.explainers.editing import add_variant
    from pellucid.explainers.maco import Drawing
    from pellucid.explainers.portraits import find_concept, open_picture, read_portraits
    from pellucid.explainers.study import load_study
    from pellucid.sketches.catalog import study_path

    suffixes = (".study", ".png")
    if output.suffix.lower() not in suffixes:
        raise UserError(f"Cannot write {output}. Give a name that ends in {' or '.join(suffixes)}.")
    as_picture = output.suffix.lower() == ".png"
    if as_picture and len(concept) > 1:
        raise UserError("A .png shows one concept. Give one --concept, or write a .study.")
    file = study_path(Path(study))
    if in_place := output.exists() and file == Path(study) and file.exists() and output.samefile(file):
        forget_input(output)
    check_destination(output, force=force)
    Drawing().changed(
        size=size, seed=seed, steps=steps, smoothness=smoothness, contrast=contrast, saturation=saturation
    )
    loaded = open_to_change(file) if in_place else load_study(file)
    keys = [find_concept(loaded, name) for name in concept]
    require_explain_extra()

    from pellucid.explainers.maco import redrawing
    from pellucid.explainers.vision.networks.loading import restore_network

    def picture_in(redrawn: "Study") -> Image:
        return open_picture(redrawn, str(read_portraits(redrawn)[keys[0]].picture))

    def with_variants(kept: "Study", redrawn: Iterable["Study"]) -> "Study":
        for key, source in product(keys, redrawn):
            kept = add_variant(kept, key, source)
        return kept

    with terminal_progress() as progress:
        again = partial(
            redrawing.redraw,
            loaded,
            keys,
            size=size,
            steps=steps,
            smoothness=smoothness,
            contrast=contrast,
            saturation=saturation,
            surface=surface,
            surface_from=load_study(study_path(Path(surface_from))) if surface_from else None,
            network=restore_network(loaded, model, weights, device),
            cache=not no_cache,
            progress=progress,
        )
        if variants:
            first = redrawing.next_seed(read_portraits(loaded)[keys[0]]) if seed is None else seed
            drawn = {each: again(seed=each) for each in range(first, first + variants)}
            if as_picture:
                cards = [Card(f"--seed {each}", "", picture_in(one).resize((512, 512))) for each, one in drawn.items()]
                save_png(contact_sheet(cards), output, force=force)
            elif in_place:
                with locked(output):
                    present = open_to_change(output)
                    replace_study(output, present, with_variants(present, drawn.values()))
            else:
                with_variants(loaded, drawn.values()).save(output, force=force)
        elif as_picture:
            save_png(picture_in(again(seed=seed)), output, force=force)
        elif in_place:
            _keep_pictures(again(seed=seed), keys, output)
        else:
            again(seed=seed).save(output, force=force)
    keep = (
        " To keep one, run this again with its --seed in place of --variants, and -o a .study."
        if as_picture
        else f" To show one of them: pellucid edit STUDY --picture {keys[0]}=NUMBER."
    )
    console.print(f"Wrote {output}.{keep if variants else ''}")


def _keep_pictures(redrawn: "Study", keys: list[str], path: Path) -> None:
    """Put only the new pictures into the file, which another command may have changed while they were drawn."""
    from pellucid.common.identity import match
    from pellucid.explainers.portraits import with_chosen_pictures

    with locked(path):
        present = open_to_change(path)
        matched = match(redrawn.identified().identities, present.identified().identities)
        if any(key not in matched for key in keys):
            save_study(redrawn, path, force=False)  # This keeps it under another name, and says so.
        study, _, _ = with_chosen_pictures(present, redrawn, {key: matched[key] for key in keys})
        replace_study(path, present, study)
