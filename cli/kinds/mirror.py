"""The `mirror` kind of study, and `pellucid explain mirror`."""

from pathlib import Path
from typing import TYPE_CHECKING

from pellucid.cli.options import Force, Output, split_list
from pellucid.cli.photo_options import PhotoFlags
from pellucid.cli.reports.mirror import print_findings
from pellucid.cli.studies import check_study_destination, save_study
from pellucid.cli.terminal import console, terminal_progress
from pellucid.common.errors import UserError
from pellucid.common.text import quoted
from pellucid.explainers.kinds import StudyKind

if TYPE_CHECKING:
    from pellucid.explainers.mirror import MirrorFindings
    from pellucid.explainers.study import Study


def mirror(
    photos: Path,
    /,
    *,
    output: Output,
    concepts: str | None = None,
    leave_out: str | None = None,
    shared: PhotoFlags | None = None,
    force: Force = False,
) -> None:
    """Find and draw the concepts in which the mirror rebuilds a camera's picture.

    Parameters
    ----------
    photos
        A folder of several hundred photos of many things, without people. It may have subfolders.
    concepts
        How many to find in each of the four stages, as A,B,C,D.
    leave_out
        Concepts to drop, such as any with a face, as 3-17,4-2: the names on the sheets of inspect --pictures.
    """
    check_study_destination(output, force)
    options = (shared or PhotoFlags()).options()
    try:
        counts = [int(count) for count in split_list(concepts)] if concepts else []
    except ValueError:
        raise UserError(f"--concepts takes four numbers, such as 320,112,104,40, not '{concepts}'.") from None
    from pellucid.explainers.mirror.fit import explain_mirror

    with terminal_progress() as progress:
        unwanted = split_list(leave_out) if leave_out else []
        study = explain_mirror(photos, options, concepts=counts, leave_out=unwanted, progress=progress)
    print_findings(_read(save_study(study, output, force)))
    console.print(f"\nWrote {output}. To play it:\n  pellucid show {quoted(output)}")


def _read(study: "Study") -> "MirrorFindings":
    from pellucid.explainers.mirror import MirrorFindings

    return MirrorFindings(study)


def _write_pictures(study: "Study", folder: Path, *, force: bool) -> list[Path]:
    from pellucid.explainers.mirror.sheets import write_sheets

    return write_sheets(study, folder, force=force)


kind = StudyKind(command=mirror, read=_read, report=print_findings, piece="mirror", write_pictures=_write_pictures)
