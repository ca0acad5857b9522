"""The Python packages that a bundle needs. Those that no index has, Pellucid first, are copied from this computer."""

import json
import re
import shutil
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from urllib.parse import urlparse
from urllib.request import url2pathname

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pellucid.bundle.checksums import files_in
from pellucid.common.errors import UserError
from pellucid.common.version import VERSION

_ROOT = Path(__file__).resolve().parents[1]
"""A checkout, or else the folder `pellucid` among the installed packages."""
_EXTRA_MARKER = re.compile(r"""extra\s*==\s*["']([^"']+)["']""")
_TRUE, _FALSE = 'python_version >= "3"', 'python_version < "3"'
_COMPILED = (".so", ".pyd", ".dylib", ".dll")
_OF_THIS_INSTALLATION = ("RECORD", "INSTALLER", "REQUESTED", "direct_url.json", "uv_cache.json", "uv_build.json")
"""Files of a package's metadata that speak of this computer, or of where the package lay on it."""


@dataclass(frozen=True)
class LocalPackage:
    """A package that is copied, and not downloaded."""

    name: str
    version: str
    requires: list[str]
    """As in its metadata, with the markers of its extras."""
    files: Mapping[str, Path | str]
    """By its path among the installed packages, each file or else its text."""

    @property
    def extras(self) -> set[str]:
        """The names of its extras."""
        return {extra for line in self.requires for extra in _EXTRA_MARKER.findall(line)}

    def requirements(self, extras: Iterable[str] = ()) -> list[str]:
        """What it needs with these extras. Markers about the system stay, for the resolver to judge."""
        chosen = set(map(canonicalize_name, extras))
        lines = (line for line in self.requires if not (own := _EXTRA_MARKER.findall(line)) or chosen.intersection(own))
        return [_EXTRA_MARKER.sub(lambda found: _TRUE if found[1] in chosen else _FALSE, line) for line in lines]

    def copy_to(self, site_packages: Path) -> None:
        """Install it there."""
        for path, content in self.files.items():
            (file := site_packages / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, file)
            else:
                file.write_text(content, "utf-8", newline="\n")


@dataclass(frozen=True)
class Packages:
    """All that a bundle's Python needs."""

    local: list[LocalPackage]
    requirements: list[str]
    """What is asked of the index."""


def packages_for(extras: Iterable[str], wanted: Iterable[str]) -> Packages:
    """Pellucid with these extras, and the `wanted` requirements, with all that the local ones among them need."""
    local: dict[str, LocalPackage] = {"pellucid": pellucid_package()}
    waiting, seen, requirements = [*local["pellucid"].requirements(extras), *wanted], set(), []
    while waiting:
        if (line := waiting.pop(0)) in seen:
            continue
        seen.add(line)
        name = canonicalize_name((requirement := Requirement(line)).name)
        # An index may well have a stranger's package of the same name, so it is never asked for a local one.
        if package := local.get(name) or _local_package(name):
            local[name] = package
            waiting += package.requirements(requirement.extras)
        else:
            requirements.append(line)
    return Packages(list(local.values()), requirements)


@cache
def installed_versions() -> dict[str, str]:
    """Of the packages on this computer, by name."""
    headers = (found.metadata for found in metadata.distributions())
    return {canonicalize_name(one["Name"]): one["Version"] for one in headers if "Name" in one and "Version" in one}


@cache
def distributions_of(module: str) -> list[str]:
    """The installed packages that give this top-level module."""
    own = re.compile(rf"^{re.escape(module)}(/|$|\.[\w.-]*(py|so|pyd),)", re.MULTILINE)
    if names := [found.name for found, listing in _listings() if own.search(listing)]:
        return names
    # An editable package need not list its modules. Loose files that merely lie in its project are not among them.
    with suppress(ValueError, ImportError):
        if not ((spec := find_spec(module)) and spec.origin):
            return []
        editable = ((found, folder) for found, _ in _listings() if (folder := _editable_folder(found)))
        owners = (found for found, folder in editable if Path(spec.origin).is_relative_to(folder))
        return [found.name for found in owners if module in _editable_modules(found)]
    return []


@cache
def pellucid_folders() -> list[Path]:
    """Those of Pellucid's own code."""
    return [folder for folder in sorted(_ROOT.iterdir()) if (folder / "py.typed").is_file()]


def pellucid_package() -> LocalPackage:
    """The Pellucid that is running: from a checkout, whether it is installed or not, or from an installed wheel."""
    if not (settings := _ROOT / "pyproject.toml").is_file():
        return _copied(metadata.distribution("pellucid"))
    content = tomllib.loads(settings.read_text("utf-8"))
    project, patterns = content["project"], ["*.py", *content["tool"]["setuptools"]["package-data"]["*"]]
    requires = list(project["dependencies"])
    for extra, lines in project["optional-dependencies"].items():
        for needed, _, marker in (line.partition(";") for line in lines):
            requires.append(f'{needed}; {f"({marker.strip()}) and " if marker else ""}extra == "{extra}"')
    info = f"pellucid-{VERSION}.dist-info"
    files: dict[str, Path | str] = {
        f"pellucid/{folder.name}/{path}": folder / path
        for folder in pellucid_folders()
        for path in files_in(folder)
        if any(map(PurePosixPath(path).match, patterns))
    }
    headers = ["Metadata-Version: 2.4", "Name: pellucid", f"Version: {VERSION}"]
    headers += [f"License-Expression: {project['license']}", *(f"Requires-Dist: {line}" for line in requires)]
    files[f"{info}/METADATA"] = "\n".join(headers) + "\n"
    files[f"{info}/licenses/LICENSE"] = _ROOT / "LICENSE"
    files[f"{info}/entry_points.txt"] = "\n".join(
        f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in points.items())
        for group, points in project["entry-points"].items()
    )
    return LocalPackage("pellucid", VERSION, requires, files)


@cache
def _listings() -> list[tuple[metadata.Distribution, str]]:
    """Each installed package, with its lists of modules and files. `packages_distributions` takes seconds."""
    lists = ("top_level.txt", "RECORD")
    return [(found, "\n".join(found.read_text(name) or "" for name in lists)) for found in metadata.distributions()]


def _local_package(name: str) -> LocalPackage | None:
    """The package, if it was installed here from a folder, a file or a repository. conda records a folder too."""
    with suppress(metadata.PackageNotFoundError):
        found = metadata.distribution(name)
        if found.read_text("direct_url.json") and (found.read_text("INSTALLER") or "").strip() != "conda":
            return _copied(found)
    return None


def _editable_folder(found: metadata.Distribution) -> Path | None:
    origin = json.loads(found.read_text("direct_url.json") or "{}")
    return Path(url2pathname(urlparse(origin["url"]).path)) if origin.get("dir_info", {}).get("editable") else None


def _copied(found: metadata.Distribution) -> LocalPackage:
    editable, files = _editable_folder(found), {}
    for path in found.files or ():
        is_metadata = path.parts[0].endswith(".dist-info")
        if path.name not in _OF_THIS_INSTALLATION if is_metadata else not (editable or ".." in path.parts):
            files[path.as_posix()] = Path(path.locate())
    if editable:
        files |= _editable_files(found, editable)
    if compiled := [path for path in files if path.endswith(_COMPILED)]:
        raise UserError(
            f"The package {found.name} holds code that was compiled for this computer ({compiled[0]}), and did not "
            "come from an index. Install it from one that has its wheels for the venue's system."
        )
    kept = {path: file for path, file in files.items() if not path.endswith(".pyc")}
    return LocalPackage(found.name, found.version, found.requires or [], kept)


def _editable_modules(found: metadata.Distribution) -> set[str]:
    names = {point.module.partition(".")[0] for point in found.entry_points}
    return names | {*(found.read_text("top_level.txt") or "").split(), re.sub(r"[-.]", "_", found.name.lower())}


def _editable_files(found: metadata.Distribution, folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for spec in filter(None, map(find_spec, sorted(_editable_modules(found)))):
        for package in map(Path, spec.submodule_search_locations or ()):
            shown = (path for path in files_in(package) if "/." not in f"/{path}")
            files |= {f"{spec.name}/{path}": package / path for path in shown}
        if spec.origin and not spec.submodule_search_locations:
            files[Path(spec.origin).name] = Path(spec.origin)
    if not files:
        raise UserError(f"Cannot find the modules of {found.name} in {folder}. Install it without --editable.")
    return files
