"""The `acdte` kind of study, and `pellucid explain acdte`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from pellucid import explainers
from pellucid.cli.options import Force, Output
from pellucid.cli.photo_options import PhotoFlags
from pellucid.cli.previews import PreviewWriter
from pellucid.cli.reports.acdte import print_findings, print_photo, print_summary
from pellucid.cli.studies import check_study_destination
from pellucid.cli.terminal import console, terminal_progress
from pellucid.common.text import quoted
from pellucid.explainers.kinds import PhotoExplainer, PhotoQuestion, StudyKind

if TYPE_CHECKING:
    from pellucid.explainers.study import Study


def acdte(
    photos: Path,
    /,
    *,
    output: Output,
    depth: int = 6,
    threshold: float | None = None,
    query: Path | None = None,
    neighbours: int | None = None,
    segmenter: str = "slic",
    shapes: Literal["superpixels", "regions"] | None = None,
    mask_labels: Path | None = None,
    ignore: Annotated[list[str] | None, Parameter(negative="")] = None,
    reference: Annotated[bool, Parameter(negative="")] = False,
    shared: PhotoFlags | None = None,
    force: Force = False,
) -> None:
    """Explain a network's choice among folders of photos as a tree of questions about visual concepts.

    Parameters
    ----------
    photos
        A folder with a folder of photos for each class.
    depth
        The most questions in one rule.
    threshold
        How sure a concept's detector must be, from 0 to 1.
    query
        A photo to explain. It is never trained on.
    neighbours
        Fit only to this many photos, those nearest the query.
    segmenter
        slic, deeplab, a folder of label masks, or a semantic segmentation model's id or folder.
    shapes
        Whether labelled regions are the segments (the default for masks) or only name superpixels (for models).
    mask_labels
        The names of the masks' numbers, one a line. By default, classes.txt in or beside their folder.
    ignore
        A label to leave out, by name or number. Repeat it for more.
    reference
        Follow the published method, with one pass for each cropped segment. Much slower.
    """
    check_study_destination(output, force)
    options = (shared or PhotoFlags()).options()

    from pellucid.explainers.acdte.segments import choose_segmenter

    with terminal_progress() as progress:
        writer = PreviewWriter(output, force, progress)
        study = explainers.explain_acdte(
            photos,
            options,
            depth=depth,
            threshold=threshold,
            query=query,
            neighbours=neighbours,
            reference=reference,
            segmenter=choose_segmenter(
                segmenter, shapes, mask_labels, ignore or (), options.device, reference=reference
            ),
            progress=progress,
            preview=writer.write,
        )
    study = writer.finish(study)
    print_summary(explainers.acdte.Findings.of(study))
    console.print(f"Wrote {output}. To play it, and to read its rules:")
    console.print(f"  pellucid show {quoted(output)}\n  pellucid inspect {quoted(output)}")


def _explain_photo(study: "Study", question: PhotoQuestion) -> Mapping[str, object]:
    from pellucid.explainers.acdte.new_photo import explain_photo

    return explain_photo(study, question)


# `explainers.acdte` is imported when first used, so the lambdas keep it out of `--help`.
kind = StudyKind(
    command=acdte,
    read=lambda study: explainers.acdte.Findings.of(study),
    report=print_findings,
    piece="acdte",
    concept_photos=lambda study: explainers.acdte.concept_photos(study),
    new_photo=PhotoExplainer(_explain_photo, print_photo),
)
