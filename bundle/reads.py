"""Finding the files that a user's own code reads: by watching it run, and from what its text names."""

import ast
import glob
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from pellucid.bundle.distributions import pellucid_folders
from pellucid.bundle.references import absolute

LIBRARIES = [absolute(one) for one in (*site.getsitepackages(), site.getusersitepackages()) if one != sys.prefix]
"""The folders of installed packages."""
_STANDARD = [absolute(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")]
_INSTALLATION = [*LIBRARIES, *_STANDARD, *pellucid_folders(), absolute(Path(sys.base_prefix, "DLLs"))]
_PREFIXES = tuple(os.path.normcase(folder) + os.sep for folder in _INSTALLATION)
_LISTINGS = ("os.listdir", "os.scandir", "glob.glob", "pathlib.Path.glob", "pathlib.Path.rglob")
_LONGEST_PATH = 1000


class Read(NamedTuple):
    """A file that was read, by its absolute path."""

    path: Path
    from_working_folder: bool = False
    """Whether it was named by a relative path."""


def is_installed(path: Path) -> bool:
    """Whether it belongs to Python, to an installed package or to Pellucid."""
    return os.path.normcase(path).startswith(_PREFIXES)


class Watcher:
    """Notes what is opened or listed on behalf of code that is not installed. It lasts as long as the process."""

    def __init__(self) -> None:
        self.opened: set[Path] = set()
        """Every file that was opened for reading, by any code."""
        self._reads: set[Read] = set()
        self._written: set[Path] = set()
        self._listings: list[tuple[str, tuple[Any, ...]]] = []
        sys.addaudithook(self._hear)

    def take(self) -> set[Read]:
        """The files since the last call. A listed folder counts as its files, and a pattern as those that match."""
        listings, self._listings = self._listings, []
        listed = {_read(path) for event, arguments in listings for path in _listed(event, arguments)}
        reads, self._reads = self._reads | listed, set()
        return {read for read in reads if read.path.is_file() and not is_installed(read.path)}

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            read = _read(arguments[0])
            if arguments[2] & (os.O_TRUNC | os.O_WRONLY):
                self._written.add(read.path)
            elif read.path not in self._written:
                self.opened.add(read.path)
                if _user_asked(sys._getframe(1), directly=False):
                    self._reads.add(read)
        elif event in _LISTINGS and not isinstance(arguments[0], int) and _user_asked(sys._getframe(1), directly=True):
            caller = sys._getframe(1).f_code
            # A pattern lists folders too, but takes only some of their files.
            if "glob" in event or not ("glob" in caller.co_filename or caller.co_name in ("_scandir", "_select_from")):
                self._listings.append((event, arguments))


def _read(path: Any) -> Read:
    return Read(absolute(os.fsdecode(path)), not Path(os.fsdecode(path)).is_absolute())


def _user_asked(frame: FrameType | None, directly: bool) -> bool:
    """Whether a user's code made this call, other than by importing. `directly` allows only Python's own between."""
    while frame and not (file := frame.f_code.co_filename).startswith("<frozen importlib"):
        if not file.startswith("<"):
            if not is_installed(path := Path(file)):
                return True
            if directly and any(map(path.is_relative_to, [*LIBRARIES, *pellucid_folders()])):
                return False
        frame = frame.f_back
    return False


def _listed(event: str, arguments: tuple[Any, ...]) -> list[Any]:
    with suppress(OSError):
        if event == "glob.glob":
            return glob.glob(arguments[0], recursive=arguments[1])  # noqa: PTH207
        if event.endswith("glob"):
            return list(getattr(arguments[0], event.rpartition(".")[2])(str(arguments[1])))
        return [path for path in Path(os.fsdecode(arguments[0] or ".")).iterdir() if not path.name.startswith(".")]
    return []


class Source:
    """What the text of a sketch, and of the modules beside it that it imports, says that it may need.

    This finds what is only used after a visitor's touch, and what libraries open without Python's knowledge.
    """

    def __init__(self, sketch: Path) -> None:
        self.reads: set[Read] = set()
        self.imports: set[str] = set()
        """The top-level names of the other modules that it imports."""
        self.texts: set[str] = set()
        self._folder = sketch.resolve().parent
        self.add(sketch)

    def add(self, module: Path) -> None:
        """Take in one more of its files."""
        if Read(module) in self.reads:
            return
        self.reads.add(Read(module))
        try:
            tree = ast.parse(module.read_bytes())
        except (SyntaxError, ValueError):  # A compiled module, or one that is never imported.
            return
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self._import(alias.name)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                self._import(node.module)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.texts.add(node.value)
            if isinstance(node, ast.Constant | ast.BinOp):
                self.reads.update(_named_files(_path_text(node), module.parent))

    def _import(self, name: str) -> None:
        top = name.partition(".")[0]
        spec = None if top in sys.stdlib_module_names else PathFinder.find_spec(top, [str(self._folder)])
        imported = getattr(sys.modules.get(top), "__file__", None)
        if spec is None or top == "pellucid" or (imported and is_installed(Path(imported))):
            self.imports.add(top)
            return
        packages = (file for folder in spec.submodule_search_locations or () for file in Path(folder).rglob("*.py"))
        for file in (*packages, *([Path(spec.origin)] if spec.origin else [])):
            self.add(file)


def _path_text(node: ast.expr) -> str:
    """The texts of an expression such as `HERE / "data" / "a.csv"`, as one relative path."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        return "/".join(filter(None, map(_path_text, (node.left, node.right))))
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def _named_files(text: str, folder: Path) -> Iterator[Read]:
    if 0 < len(text) < _LONGEST_PATH and text.isprintable() and Path(text).suffix:
        if os.path.isfile(folder / text):  # noqa: PTH113 - Path's raises for a long sentence.
            yield Read(absolute(folder / text))
        elif os.path.isfile(text):  # noqa: PTH113
            yield _read(text)
