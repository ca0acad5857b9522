"""Making a bundle, step by step. All that can be wrong with the exhibition is found before Python is downloaded."""

import os
import shutil
from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path, PurePosixPath

from platformdirs import user_cache_path

from pellucid.bundle import startup
from pellucid.bundle.checksums import files_in, verify, write_checksums
from pellucid.bundle.contents import Contents, contents_of
from pellucid.bundle.distributions import Packages, packages_for, pellucid_package
from pellucid.bundle.launchers import write_launchers
from pellucid.bundle.licences import restricted_fonts, write_licences
from pellucid.bundle.manifest import Manifest, read_manifest
from pellucid.bundle.names import Names
from pellucid.bundle.page import write_page
from pellucid.bundle.references import absolute, check_present, is_at_the_venue, references_in
from pellucid.bundle.runtime import fetch_runtime, unpack_runtime
from pellucid.bundle.survey import Survey, survey_of
from pellucid.bundle.targets import System, Target
from pellucid.bundle.wheels import NoWheels, resolve, unpack_wheels
from pellucid.common.errors import UserError
from pellucid.common.files import atomic_folder
from pellucid.common.progress import SILENT, Progress
from pellucid.common.text import listed
from pellucid.common.version import VERSION
from pellucid.engine.venue.exhibition import Exhibition, read_exhibition
from pellucid.engine.words import read_toml

_LARGEST_FAT32_FILE = 2**32 - 1
_MOST_NAMED = 5


def write_bundle(
    file: Path,
    targets: Sequence[Target],
    output: Path,
    *,
    included: Sequence[Path] = (),
    force: bool = False,
    progress: Progress = SILENT,
) -> Manifest:
    """Write the exhibition in this file as a folder for these processors of one system, whole or not at all."""
    file, output, system = absolute(file), absolute(output), targets[0].system
    check = partial(_check_output, output, file, force)
    check()
    survey, contents = _plan(file, system, included, progress)
    cache = absolute(os.environ.get("PELLUCID_CACHE") or user_cache_path("pellucid")) / "bundle"
    with atomic_folder(output, check) as bundle:
        contents.copy_to(bundle)
        _try_copy(bundle, contents.exhibition, list(filter(None, survey.reads)))
        exhibition = read_exhibition(bundle / contents.exhibition)
        packages = _packages(exhibition, survey, contents)
        wheels = _resolve(packages, targets, cache / "wheels", progress)
        runtimes = {target: fetch_runtime(target, cache / "conda", progress) for target in wheels}
        for target, runtime in runtimes.items():
            progress.note(f"Fetching and unpacking {len(wheels[target])} wheels for {target.processor}.")
            unpack_runtime(runtime, bundle / target.folder)
            unpack_wheels(wheels[target], target, site_packages := bundle / target.site_packages, cache / "wheels")
            for package in packages.local:
                package.copy_to(site_packages)
            shutil.copyfile(startup.__file__, site_packages / "sitecustomize.py")
        versions: dict[str, dict[str, str]] = {
            target.processor: {f"conda:{one.name}": one.version for one in runtime}
            | {one.name: one.version for one in packages.local}
            | wheels[target]
            for target, runtime in runtimes.items()
        }
        manifest = Manifest(str(contents.exhibition), system, VERSION, date.today().isoformat(), versions)
        manifest.write(bundle)
        write_launchers(bundle, list(runtimes))
        write_licences(bundle, runtimes, survey.credits, contents.fonts)
        write_page(bundle, manifest, list(runtimes), exhibition, survey)
        _check_portable(bundle, progress)
        write_checksums(bundle, progress)
    return manifest


def _plan(file: Path, system: System, included: Sequence[Path], progress: Progress) -> tuple[Survey, Contents]:
    exhibition = read_exhibition(file)
    named = [one for one in references_in(read_toml(file), exhibition) if not is_at_the_venue(one, system)]
    check_present(named, file)
    progress.note("Trying each piece, to see what it needs.")
    survey = survey_of(file)
    references = list({one.place: one for one in (*survey.references, *named)}.values())
    contents = contents_of(file, exhibition, references, survey, included)
    for note in (*survey.notes, *contents.notes):
        progress.note(note)
    if families := restricted_fonts(contents.fonts.values()):
        progress.note(f"Check that you may pass on these fonts, which state no open licence: {', '.join(families)}.")
    return survey, contents


def _try_copy(bundle: Path, exhibition: PurePosixPath, sketches: Sequence[Path]) -> None:
    """Load the copy as the venue will, and refuse it if it still reads anything outside the bundle."""
    before = set(files_in(bundle))
    advice = "A sketch finds its own files with Path(__file__).parent, and --include adds any that were missed."
    try:
        survey = survey_of(bundle / exhibition, bundle, sketches)
    except UserError as error:
        reason = str(error).replace(f"{bundle}{os.sep}", "")
        raise UserError(f"The exhibition loads where it is, but not from the bundle. {reason} {advice}") from error
    for sketch, reads in survey.reads.items():
        if outside := sorted(str(one.path) for one in reads if not one.path.resolve().is_relative_to(bundle.resolve())):
            who = sketch.name if sketch else "The exhibition"
            raise UserError(f"{who} reads {listed(outside, _MOST_NAMED)}, which the venue will not have. {advice}")
    # What a sketch writes as it runs would be written again at the venue, and then differ from its checksum.
    for path in set(files_in(bundle)) - before:
        (bundle / path).unlink()


def _packages(exhibition: Exhibition, survey: Survey, contents: Contents) -> Packages:
    """An extra is taken if the exhibition uses the section of the same name."""
    sections = exhibition.model_fields_set - {"camera"}
    used = {name for name in sections if getattr(getattr(exhibition, name), "enabled", True)}
    extras = (used | ({"camera"} if survey.uses_camera else set())) & pellucid_package().extras
    heif = any(path.suffix.lower() in (".heic", ".heif") for path in contents.files)
    return packages_for(extras, [*sorted(survey.distributions), *(["pillow-heif"] * heif)])


def _resolve(
    packages: Packages, targets: Sequence[Target], cache: Path, progress: Progress
) -> dict[Target, dict[str, str]]:
    """The wheels for each processor. Of several, one that lacks some is left out."""
    wheels, failures = {}, []
    for target in targets:
        try:
            wheels[target] = resolve(packages.requirements, target, cache)
        except NoWheels as error:
            failures.append(error)
    if not wheels:
        raise failures[0]
    for failure in failures:
        progress.note(f"{failure} So this bundle runs only on {next(iter(wheels)).description}.")
    return wheels


def _check_output(output: Path, exhibition: Path, force: bool) -> None:
    """Only an empty folder may be taken, or with `force` a bundle in which nothing has been changed or added."""
    if not os.path.lexists(output) or (output.is_dir() and not any(output.iterdir())):
        return
    if exhibition.resolve().is_relative_to(output.resolve()):
        raise UserError(f"{output} holds the exhibition itself. Name a new folder for the bundle.")
    try:
        read_manifest(output)
    except UserError:
        raise UserError(f"{output} already exists, and is not a bundle. Choose another name.") from None
    if not force:
        raise UserError(f"{output} already exists. Choose another name, or add --force to replace it.")
    differences = verify(output)
    if own := differences.changed + differences.added:
        raise UserError(
            f"{output} has files that were changed or added since it was made: {listed(own, _MOST_NAMED)}. "
            "It is not replaced, even with --force. Choose another name."
        )


def _check_portable(bundle: Path, progress: Progress) -> None:
    names = Names()
    for path in map(PurePosixPath, files_in(bundle)):
        if fault := names.fault(path):
            raise UserError(f"{path} cannot be carried to another computer, since {fault}.")
        names.add(path)
        if (bundle / path).stat().st_size > _LARGEST_FAT32_FILE:
            progress.note(f"{path} is too large for a FAT32 stick. Use exFAT.")
