"""Python itself for another system, from conda-forge, as ordinary files that work wherever they are moved."""

import asyncio
import os
import re
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from posixpath import normpath
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

import rattler
import yaml
from rattler.exceptions import GatewayError
from rattler.package_streaming import PackageArchive, download_to_path

from pellucid.bundle.targets import OLDEST, PYTHON, Target
from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file
from pellucid.common.hashes import sha256_of
from pellucid.common.progress import Progress

CHANNEL = "conda-forge"
LICENCES = "licences"
"""The folder, in a runtime, with a folder of licence texts for each package."""
_UNUSED = re.compile(r"tk|ncurses|readline|tzdata|ld_impl_.*|binutils.*|libgomp|_openmp_mutex|libgcc.*|libstdcxx.*")
"""Tk, the terminal's libraries and the linker are not needed. GCC's libraries must be the computer's own: its
graphics driver is loaded into the same process, and would fail with older ones than it was built for."""
_UNWANTED = re.compile(
    r"(Library/)?(include|share|man|libs|Tools|compiler_compat)/.*|.*/(pkgconfig|cmake|__pycache__|config-3[^/]*)/.*"
    r"|(Lib|lib/python[\d.]+)/(test|idlelib|tkinter|turtledemo|ensurepip)/.*|.*/(_tkinter|_curses|readline)[^/]*\.(so|pyd)"
    rf"|.*\.(a|lib|pdb)|(Library/bin|Scripts)/.*(?<!\.dll)|bin/(?!python{re.escape(PYTHON)}$).*|lib/libpython.*"
)
"""What only compiling needs, what needs the unused packages, and all programs but Python, which is linked whole."""
_LIBRARY_NAME = re.compile(rb"(lib[\w+.-]{1,80}\.(?:so[.\d]*|dylib))\0")
_MOST_LINKS = 10


@dataclass(frozen=True)
class CondaPackage:
    """A downloaded package."""

    name: str
    version: str
    licence: str
    archive: Path


def fetch_runtime(target: Target, cache: Path, progress: Progress) -> list[CondaPackage]:
    """Download Python and its libraries, unless they are in the cache."""
    try:
        return asyncio.run(_fetch(target, cache, progress))
    except (UserError, OSError):
        raise
    except Exception as error:  # rattler's errors have no common class.
        raise UserError(
            f"Cannot get Python {PYTHON} for {target.conda_platform} from {CHANNEL}: {error}. "
            "Check the network, and conda's settings."
        ) from error
    finally:
        # rattler's threads abort the process if it ends in the moment after they have answered.
        time.sleep(0.1)


def channel_address(settings: Mapping[str, Any]) -> str:
    """conda-forge, at the mirror that these settings of conda give for it, if any."""
    for key in ("mirrored_channels", "custom_multichannels"):
        if mirrors := (settings.get(key) or {}).get(CHANNEL):
            return str(mirrors[0])
    server = (settings.get("custom_channels") or {}).get(CHANNEL) or settings.get("channel_alias")
    return f"{str(server).rstrip('/')}/{CHANNEL}" if server else CHANNEL


def conda_settings() -> dict[str, Any]:
    """Those of the user's .condarc files. Later ones override earlier ones, as in conda."""
    files = ["/etc/conda/.condarc", "~/.config/conda/.condarc", "~/.conda/.condarc", "~/.condarc", "~/.mambarc"]
    settings: dict[str, Any] = {}
    for file in (*files, os.environ.get("CONDARC", "")):
        with suppress(OSError, ValueError, TypeError, yaml.YAMLError):
            settings |= yaml.safe_load(Path(file).expanduser().read_bytes())
    return settings | ({"channel_alias": alias} if (alias := os.environ.get("CONDA_CHANNEL_ALIAS")) else {})


async def _fetch(target: Target, cache: Path, progress: Progress) -> list[CondaPackage]:
    client = rattler.Client.from_config(rattler.Config.load_from_default_locations("pellucid"))
    try:
        records = await _solve(target, rattler.Gateway(cache / "index", client=client))
    except GatewayError as error:
        try:
            cached = rattler.SourceConfig(cache_action="force-cache-only")
            records = await _solve(target, rattler.Gateway(cache / "index", cached, client=client))
        except Exception:
            raise error from None
    packages, wanted = [], [record for record in records if not _UNUSED.fullmatch(record.name.normalized)]
    for done, record in enumerate(wanted):
        progress.update(f"Fetching Python for {target.processor}", done, len(wanted))
        archive, expected = cache / target.conda_platform / Path(record.file_name).name, (record.sha256 or b"").hex()
        if sha256_of(archive) != expected:
            with atomic_file(archive, force=True, disposable=True) as scratch:
                if record.url.startswith("file:"):
                    shutil.copyfile(url2pathname(urlparse(record.url).path), scratch)
                else:
                    await download_to_path(client, record.url, scratch)
                if sha256_of(scratch) != expected:
                    raise UserError(f"{record.file_name} arrived damaged: its checksum is wrong. Try again.")
        packages.append(CondaPackage(record.name.normalized, str(record.version), record.license or "", archive))
    progress.update(f"Fetching Python for {target.processor}", len(wanted), len(wanted))
    return packages


async def _solve(target: Target, gateway: rattler.Gateway) -> list[rattler.RepoDataRecord]:
    own = {"windows": "__win", "macos": "__osx", "linux": "__glibc"}[target.system]
    offered = {own: OLDEST[target.system]} | ({} if target.system == "windows" else {"__unix": "0"})
    return await rattler.solve(
        [channel_address(conda_settings())],
        [f"python {PYTHON}.*"],
        gateway,
        [rattler.Subdir(target.conda_platform), "noarch"],
        virtual_packages=[
            rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
            for name, version in offered.items()
        ],
        # Not the build without the interpreter lock, for which there are few wheels.
        constraints=[f"python_abi * *_cp{PYTHON.replace('.', '')}"],
    )


def unpack_runtime(packages: list[CondaPackage], folder: Path) -> None:
    """Unpack the packages with no links, which FAT and Windows lack.

    conda would also write the folder's path into the files. Python finds its own folder without that, and untouched
    programs keep the signatures that macOS demands.
    """
    links = asyncio.run(_unpack(packages, folder))
    aliases: dict[str, list[str]] = {}
    for link, end in links.items():
        for _ in range(_MOST_LINKS):
            end = links.get(end, end)
        if (folder / end).is_file():
            aliases.setdefault(end, []).append(link)
    # A library has up to three names, of which programs use one. Copies under the others would only take room.
    asked_for = set(_library_names(folder)) if aliases else set()
    for original, others in aliases.items():
        kept = [name for name in (original, *others) if PurePosixPath(name).name in asked_for] or [original]
        for name in set(kept) - {original}:
            shutil.copyfile(folder / original, folder / name)
        if original not in kept:
            (folder / original).unlink()


async def _unpack(packages: list[CondaPackage], folder: Path) -> dict[str, str]:
    """Write the files, and return where each link leads."""
    links = {}
    for package in packages:
        archive = await PackageArchive.from_path(package.archive)
        async for entry in archive.stream("info"):
            if entry.is_file and (name := entry.name.removeprefix("info/licenses/")) != entry.name:
                _write(folder, f"{LICENCES}/{package.name}/{name}", await entry.read())
        async for entry in archive.stream("pkg"):
            if _UNWANTED.fullmatch(name := _inside(entry.name)):
                continue
            if name.startswith("info/licenses/") and entry.is_file:
                _write(folder, f"{LICENCES}/{package.name}/{name.removeprefix('info/licenses/')}", await entry.read())
            elif entry.is_file:
                _write(folder, name, await entry.read())
            elif entry.link_target:
                start = PurePosixPath(name).parent if entry.is_symlink else PurePosixPath()
                links[name] = _inside(str(start / entry.link_target))
    return links


def _inside(name: str) -> str:
    if re.search(r"^(/|\.\.(/|$))|[\\:]", path := normpath(name)):
        raise UserError(f"A package from {CHANNEL} holds '{name}', which leads out of its folder. Check the mirror.")
    return path


def _write(folder: Path, name: str, content: bytes) -> None:
    (file := folder / _inside(name)).parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


def _library_names(folder: Path) -> Iterator[str]:
    for file in folder.rglob("*"):
        if file.is_file() and (file.parent.name == "bin" or re.search(r"\.(so|dylib)\b", file.name)):
            yield from (name.decode() for name in _LIBRARY_NAME.findall(file.read_bytes()))
