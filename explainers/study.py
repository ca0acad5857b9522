"""The study file: what an explainer computed, as a zip of `study.json`, arrays and pictures."""

import io
import json
import math
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file
from pellucid.common.identity import Identities, Identity
from pellucid.common.inputs import note_input
from pellucid.common.version import VERSION

FORMAT_VERSION = 2
MAX_MEMBER_BYTES = 2**31 - 1
MAX_INDEX_BYTES = 256 * 2**20
MAX_TOTAL_BYTES = 64 * 2**30
_MOST_BYTES_HELD = 64 * 2**20
_INDEX = "study.json"
_ARRAYS = "arrays/"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OSError)

T = TypeVar("T")


class Name(BaseModel, frozen=True):
    """What a class or a concept is called, and who or what called it so."""

    text: str
    source: str


class Provenance(BaseModel, frozen=True):
    """How a study was made."""

    model: str
    seed: int
    settings: dict[str, Any] = {}
    versions: dict[str, str] = {}
    credits: list[str] = []


class _Index(BaseModel):
    format: int = Field(ge=1)
    kind: str
    fit: str
    provenance: Provenance
    names: dict[str, Name]
    facts: dict[str, Any]
    identities: dict[str, str] = {}
    earlier_fits: dict[str, dict[str, str]] = {}
    history: dict[str, str] = {}


class Lazy(Mapping[str, T], Generic[T]):
    """A mapping whose values are fetched when asked for, so that a large study need not fit in memory."""

    def __init__(self, names: Iterable[str], fetch: Callable[[str], T]) -> None:
        self._names = dict.fromkeys(names)
        self._fetch = fetch

    def __getitem__(self, name: str) -> T:
        if name not in self._names:
            raise KeyError(name)
        return self._fetch(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


@dataclass(frozen=True, eq=False)
class Study:
    """Numbers and pictures from one explainer. Use `dataclasses.replace` to make a changed copy."""

    kind: str
    provenance: Provenance
    facts: dict[str, Any] = field(default_factory=dict)
    """Whatever JSON can hold. Each kind defines its own."""
    arrays: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Encoded pictures, by their names in the zip."""
    names: Mapping[str, Name] = field(default_factory=dict)
    """Everything that a user may rename, by a key that is its position in this fit."""
    fit: str = ""
    """A fingerprint of the fitted concepts. A key means the same thing only within one fit."""
    identities: Identities = field(default_factory=dict)
    """What each key stands for. An explainer gives those of its concepts; the rest follow from their first names."""
    earlier_fits: Mapping[str, Identities] = field(default_factory=dict)
    """The identities of the fits that this study succeeds, by their fingerprints."""
    history: Mapping[str, str] = field(default_factory=dict)
    """The names that its file had before each change, encrypted (see `revisions.py`)."""
    exported_as: str | None = None
    """If it has been given the names of an earlier state of its file, that state's SHA-256. This is not saved."""
    shows_linked_photos: bool = True
    """False to leave installed photographs out, as when an export that had none is made again. This is not saved."""

    def identified(self) -> "Study":
        """A copy with an identity for every name. Take one before a name changes, while the first is still known."""
        return replace(self, identities=Lazy(self.names, self._identity))

    def identities_by_fit(self) -> dict[str, Identities]:
        """What the keys of this fit, and of those that it succeeds, stand for."""
        return {**self.earlier_fits, self.fit: self.identified().identities}

    def _identity(self, key: str) -> Identity:
        return self.identities.get(key) or Identity.of_label(role_of(key), self.names[key].text)

    def renamed(self, texts: Mapping[str, str], source: str) -> "Study":
        """A copy with other names. Those that stay the same keep their source."""
        changed = {key: Name(text=text, source=source) for key, text in texts.items() if text != self.names[key].text}
        return replace(self.identified(), names={**self.names, **changed})

    def checked_array(self, name: str, shape: tuple[int | None, ...], kinds: str = "f") -> NDArray[Any]:
        """An array of finite numbers of one of numpy's `kinds`. None in `shape` stands for any length but 0."""
        array = self.arrays.get(name)
        if (
            array is None
            or array.dtype.kind not in kinds
            or array.ndim != len(shape)
            or any(found == 0 or wanted not in (None, found) for wanted, found in zip(shape, array.shape, strict=True))
            or not np.isfinite(array).all()
        ):
            raise damaged(f"its array '{name}'")
        return array

    def save(self, path: Path | str, *, force: bool = False) -> None:
        """Write the study. The same study always gives the same bytes."""
        index = _Index(
            format=FORMAT_VERSION,
            kind=self.kind,
            fit=self.fit,
            provenance=self.provenance,
            names=dict(self.names),
            facts=self.facts,
            identities=_as_texts(self.identified().identities),
            earlier_fits={fit: _as_texts(identities) for fit, identities in self.earlier_fits.items()},
            history=dict(self.history),
        )
        with atomic_file(Path(path), force=force) as scratch, zipfile.ZipFile(scratch, "w") as archive:

            def add(name: str, content: io.BytesIO, *, compress: bool, limit: int = MAX_MEMBER_BYTES) -> None:
                _check_size(path, name, content.getbuffer().nbytes, limit)
                entry = zipfile.ZipInfo(name)
                entry.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
                content.seek(0)
                with archive.open(entry, "w") as member:
                    shutil.copyfileobj(content, member)

            text = json.dumps(index.model_dump(), ensure_ascii=False, allow_nan=False, indent=1)
            add(_INDEX, io.BytesIO(text.encode()), compress=True, limit=MAX_INDEX_BYTES)
            for name, array in self.arrays.items():
                content = io.BytesIO()
                np.save(content, array, allow_pickle=False)
                # Long runs of floats hardly shrink, and trying takes most of the time.
                add(f"{_ARRAYS}{name}.npy", content, compress=array.dtype.kind != "f" or array.nbytes < 2**22)
            for name, encoded in self.files.items():
                add(name, io.BytesIO(encoded), compress=False)


def load_study(path: Path | str, *, in_memory: bool = False) -> Study:
    """Open a study. Its arrays and pictures are read when first used, so a large file stays open unless `in_memory`."""
    from pellucid.explainers.upgrade import upgraded

    note_input(path)
    try:
        # Held in memory, a study goes on playing while a newer one is copied over its file.
        small = in_memory or Path(path).stat().st_size <= _MOST_BYTES_HELD
        archive = zipfile.ZipFile(io.BytesIO(Path(path).read_bytes()) if small else path)
    except OSError as error:
        raise UserError(f"Cannot open the study {path}: {error.strerror}.") from error
    except _DAMAGE as error:
        raise UserError(f"{path} is not a study, or it was cut short. Copy or compute it again.") from error

    def read(name: str, decode: Callable[[bytes], T]) -> T:
        try:
            return decode(archive.read(name))
        except _DAMAGE as error:
            raise UserError(f"The study {path} is damaged at {name}. Copy or compute it again.") from error

    sizes = {member.filename: member.file_size for member in archive.infolist() if not member.is_dir()}
    if _INDEX not in sizes:
        raise UserError(f"{path} is not a study: it holds no {_INDEX}.")
    for name, size in sizes.items():
        _check_size(path, name, size, MAX_INDEX_BYTES if name == _INDEX else MAX_MEMBER_BYTES)
    _check_size(path, "everything together", sum(sizes.values()), MAX_TOTAL_BYTES)
    index = read(_INDEX, lambda content: _decode_index(content, path))
    arrays = [name.removeprefix(_ARRAYS).removesuffix(".npy") for name in sizes if name.startswith(_ARRAYS)]
    files = [name for name in sizes if name != _INDEX and not name.startswith(_ARRAYS)]

    def parsed(texts: Mapping[str, str]) -> Identities:
        def parse(key: str) -> Identity:
            with damage_in(f"the identity of {key}"):
                return Identity.parse(texts[key])

        return Lazy(texts, parse)

    study = Study(
        kind=index.kind,
        provenance=index.provenance,
        facts=index.facts,
        arrays=Lazy(arrays, lambda name: read(f"{_ARRAYS}{name}.npy", _decode_array)),
        files=Lazy(files, lambda name: read(name, bytes)),
        names=index.names,
        fit=index.fit,
        identities=parsed(index.identities),
        earlier_fits={fit: parsed(texts) for fit, texts in index.earlier_fits.items()},
        history=index.history,
    )
    return upgraded(study, index.format)


def role_of(key: str) -> str:
    """What sort of thing a key names, such as "class" for `class-3`."""
    return key.rstrip("-0123456789")


def class_key(number: int) -> str:
    """A photo class's key in `Study.names`."""
    return f"class-{number}"


def damaged(where: str) -> UserError:
    """The error for a study whose content makes no sense. `where` names the part, as in "its history"."""
    return UserError(f"This study is damaged in {where}. Copy or compute it again.")


@contextmanager
def damage_in(where: str) -> Iterator[None]:
    """Raise `damaged(where)` if reading within it meets a missing entry or a wrong value, as pydantic's errors are."""
    try:
        yield
    except (KeyError, TypeError, ValueError, zlib.error) as error:
        raise damaged(where) from error


def library_versions(*distributions: str) -> dict[str, str]:
    """The installed versions of Pellucid, numpy and the named libraries, for a study's provenance."""
    versions = {"pellucid": VERSION}
    for name in ("numpy", *distributions):
        try:
            versions[name] = version(name)
        except PackageNotFoundError:
            versions[name] = "unknown"
    return versions


def _as_texts(identities: Identities) -> dict[str, str]:
    return {key: identity.as_text() for key, identity in identities.items()}


def _check_size(path: Path | str, what: str, size: int, limit: int) -> None:
    if size > limit:
        raise UserError(
            f"The study {path} is too large: {what} takes {size / 2**20:,.0f} MB unpacked, and the limit is "
            f"{limit / 2**20:,.0f} MB. Make it from less data."
        )


def _decode_index(content: bytes, path: Path | str) -> _Index:
    fields = json.loads(content)
    found = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(found, int) and found > FORMAT_VERSION:
        raise UserError(
            f"{path} was made by a newer Pellucid (study format {found}; this one reads {FORMAT_VERSION}). "
            "Update Pellucid to open it."
        )
    return _Index.model_validate(fields)


def _decode_array(content: bytes) -> NDArray[Any]:
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(stream)
    # Unlike np.load, this neither copies the data nor allocates whatever size a damaged header claims.
    values = np.frombuffer(content, dtype, count=math.prod(shape), offset=stream.tell())
    return values.reshape(shape, order="F" if fortran_order else "C")
