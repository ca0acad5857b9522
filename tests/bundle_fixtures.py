"""A conda channel and a folder of wheels, all made up and tiny, so that real bundles are made with no download."""

import hashlib
import io
import json
import shutil
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement

CHECKOUT = Path(__file__).parents[1]
PYTHON = "{}.{}".format(*sys.version_info)
PLATFORMS = {"linux-64": "manylinux_2_28_x86_64", "win-64": "win_amd64"}
PLATFORMS |= {"osx-arm64": "macosx_11_0_arm64", "osx-64": "macosx_11_0_x86_64"}


def write_channel(folder):
    """Its Python is `echo`, so a script prints what it would have run."""
    echo = Path(shutil.which("echo") or sys.executable).read_bytes()
    unix = {f"bin/python{PYTHON}": echo, "bin/python": f"python{PYTHON}", "bin/idle3": b"", "include/Python.h": b""}
    unix |= {"lib/libz.so.1.3": b"\0libz.so.1\0", "lib/libz.so.1": "libz.so.1.3", "lib/libz.so": "libz.so.1"}
    unix |= {"share/terminfo/E/Eterm": b"", "share/terminfo/e/eterm": b""}
    for platform in (*PLATFORMS, "noarch"):
        (subdir := folder / "conda-forge" / platform).mkdir(parents=True)
        python = {"python.exe": b"MZ"} if platform == "win-64" else unix
        contents = {} if platform == "noarch" else {"python": python, "libstdcxx": {"lib/libstdc++.so.6": b""}}
        records = dict(_conda_package(subdir, name, files) for name, files in contents.items())
        (subdir / "repodata.json").write_text(json.dumps({"info": {"subdir": platform}, "packages": records}))


def _conda_package(subdir, name, files):
    record = {"name": name, "version": f"{PYTHON}.0", "build": "0", "build_number": 0, "subdir": subdir.name}
    record |= {"depends": ["libstdcxx"] if name == "python" else [], "license": "Python-2.0"}
    files = {"info/index.json": json.dumps(record).encode(), "info/licenses/LICENSE": b"Terms.", **files}
    with tarfile.open(file := subdir / f"{name}-{PYTHON}.0-0.tar.bz2", "w:bz2") as archive:
        for path, content in files.items():
            entry = tarfile.TarInfo(path)
            if isinstance(content, str):
                entry.type, entry.linkname = tarfile.SYMTYPE, content
            else:
                entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content) if entry.size else None)
    return file.name, record | {"sha256": hashlib.sha256(file.read_bytes()).hexdigest()}


def write_wheel(folder, name, version, platform="any", requires=()):
    stem = f"{name.replace('-', '_')}-{version}"
    headers = ["Metadata-Version: 2.4", f"Name: {name}", f"Version: {version}", "License-Expression: MIT"]
    files = {
        f"{stem}.dist-info/METADATA": "\n".join([*headers, *(f"Requires-Dist: {line}" for line in requires)]),
        f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-{platform}\n",
        f"{stem}.dist-info/entry_points.txt": f"[console_scripts]\n{name} = made_up:main\n",
        f"{stem}.dist-info/licenses/LICENSE": "Terms.",
        f"{name.replace('-', '_')}.txt": platform,
    }
    files[f"{stem}.dist-info/RECORD"] = "".join(f"{path},,\n" for path in (*files, f"{stem}.dist-info/RECORD"))
    with zipfile.ZipFile(folder / f"{stem}-py3-none-{platform}.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)


def write_wheels(folder):
    """One for each version that Pellucid asks for. numpy's differ by system, and need one more on Windows."""
    folder.mkdir()
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    for needed in map(Requirement, [*project["dependencies"], *extras["camera"], *extras.get("sound", [])]):
        version = next((one.version for one in needed.specifier if one.operator in (">=", "==")), "1")
        for platform in PLATFORMS.values() if needed.name == "numpy" else ["any"]:
            write_wheel(folder, needed.name, version, platform, ["only-windows; os_name == 'nt'"] * (platform != "any"))
    write_wheel(folder, "only-windows", "1")
    write_wheel(folder, "iniconfig", "1", PLATFORMS["osx-arm64"])
