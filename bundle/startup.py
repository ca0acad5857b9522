"""Runs whenever a bundle's own Python starts, however it was started: the bundle has it as sitecustomize.py.

It uses `os.path`, which is loaded by then, since each further import would leave compiled code in the bundle.
"""

# ruff: noqa: PTH111, PTH117, PTH118, PTH120
import os
import sys

EXHIBITION, FONTS, PHOTOS, WEIGHTS = "exhibition", "fonts", "photos", "weights"
"""Folders of a bundle."""


def use_bundled_files(bundle: str) -> None:
    """Make Pellucid take fonts, photographs and published weights from this bundle, and never ask the model hub."""
    os.environ["PELLUCID_FONTS"] = os.path.join(bundle, FONTS)
    os.environ["PELLUCID_PHOTOS"] = os.path.join(bundle, PHOTOS)
    os.environ["HF_HUB_CACHE"] = os.path.join(bundle, WEIGHTS)
    os.environ["HF_HUB_OFFLINE"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def _start() -> None:
    use_bundled_files(os.path.dirname(sys.prefix))
    # conda's Python holds paths that only an installer fills in. Those that matter are set here instead.
    if sys.platform == "win32":
        cache = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
        os.add_dll_directory(os.path.join(sys.prefix, "Library", "bin"))
    else:
        cache = "~/Library/Caches" if sys.platform == "darwin" else os.environ.get("XDG_CACHE_HOME") or "~/.cache"
        os.environ.setdefault("PYTHONTZPATH", "/usr/share/zoneinfo")
    # Compiled code is kept outside, so that the bundle stays as it was made, and may be read-only.
    if os.path.isabs(cache := os.path.expanduser(cache)):
        sys.pycache_prefix = os.path.join(cache, "pellucid", "bytecode")


if __name__ == "sitecustomize":
    _start()
