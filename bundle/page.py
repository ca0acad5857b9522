"""The printable page for the venue's technician."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path, PurePosixPath

import jinja2

from pellucid.bundle.checksums import CHECKSUMS, files_in
from pellucid.bundle.launchers import SUFFIXES
from pellucid.bundle.licences import LIST
from pellucid.bundle.manifest import Manifest
from pellucid.bundle.survey import Survey
from pellucid.bundle.targets import OLDEST, SYSTEM_NAMES, Target
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.hours import Hours
from pellucid.engine.venue.outputs import displays_of

PAGE = "READ-ME-FIRST.html"
_LONGEST_WINDOWS_PATH = 259
_LOG_FOLDERS = {
    "windows": "%LOCALAPPDATA%\\pellucid\\Logs\\",
    "macos": "~/Library/Logs/pellucid/",
    "linux": "~/.local/state/pellucid/log/",
}
_A_MONDAY = date(2024, 1, 1)


def write_page(
    bundle: Path, manifest: Manifest, targets: Sequence[Target], exhibition: Exhibition, survey: Survey
) -> None:
    """`exhibition` is the one in the bundle, and the bundle is otherwise whole."""
    system, name, paths = targets[0].system, PurePosixPath(manifest.exhibition).stem, list(files_in(bundle))

    def shown(path: object) -> str:
        """A path in the bundle, or else as the exhibition wrote it."""
        text = Path(str(path)).as_posix().removeprefix(f"{bundle.as_posix()}/")
        text = re.sub(r"^exhibition/(?=\w:/)", "", text.replace(Path.home().as_posix() + "/", "~/"))
        return text.replace("/", "\\") if system == "windows" else text

    template = jinja2.Template(
        Path(__file__).with_suffix(".html").read_text("utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    source = exhibition.camera.source if survey.uses_camera else None
    text = template.render(
        name=name,
        manifest=manifest,
        exhibition=exhibition,
        file=shown(manifest.exhibition),
        titles=survey.titles,
        system=system,
        system_name=SYSTEM_NAMES[system],
        oldest=OLDEST[system],
        processors=[target.description for target in targets],
        suffix=SUFFIXES[system],
        megabytes=round(sum((bundle / path).stat().st_size for path in paths) / 1e6),
        longest_folder=_LONGEST_WINDOWS_PATH - 1 - max(map(len, paths)),
        logs=shown(exhibition.kiosk.logs) if exhibition.kiosk.logs else _LOG_FOLDERS[system] + name,
        counts=exhibition.kiosk.counts and shown(exhibition.kiosk.counts),
        displays=sorted(set(displays_of(exhibition.outputs))) or [exhibition.screen.display],
        staff_keys=exhibition.kiosk.staff_keys.title(),
        hours=_hours(exhibition.hours),
        camera=None if source is None else f"device {source}" if isinstance(source, int) else shown(source),
        checksums=CHECKSUMS,
        licences=LIST,
    )
    (bundle / PAGE).write_text(text + "\n", "utf-8", "replace", newline="\n")


def _hours(hours: Hours) -> list[str]:
    """A line for each set of days with the same hours, and for each date. There are none if it is always on."""
    days: dict[str, list[str]] = {}
    for day in (_A_MONDAY + timedelta(number) for number in range(7)):
        days.setdefault(hours.model_copy(update={"dates": {}}).on(day), []).append(f"{day:%a}")
    lines = [f"{'Daily' if len(days) == 1 else ', '.join(names)}: {spans}" for spans, names in days.items()]
    return [] if hours == Hours() else [*lines, *(f"{day}: {spans}" for day, spans in sorted(hours.dates.items()))]
