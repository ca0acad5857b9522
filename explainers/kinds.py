"""The kinds of study. A package adds one as a `StudyKind` in the entry point group `pellucid.studies`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from pellucid.common.errors import UserError
from pellucid.common.registry import Registry

if TYPE_CHECKING:
    from pellucid.explainers.acdte.segments import Segmenter
    from pellucid.explainers.study import Study
    from pellucid.explainers.vision.networks.network import Network
    from pellucid.explainers.vision.photos.photo import Photo


class Findings(Protocol):
    """What a study shows, read and checked."""

    def as_json(self) -> Mapping[str, Any]:
        """What `pellucid inspect --json` prints."""


KindFindings = TypeVar("KindFindings", bound=Findings)


@dataclass(frozen=True)
class PhotoQuestion:
    """A new photo to explain, with the study's network. `toward` and `segmenter` are as in `explain_photo`."""

    photo: "Photo"
    network: "Network"
    toward: str | None
    segmenter: "Segmenter | str | None"


@dataclass(frozen=True)
class PhotoExplainer:
    """How a kind of study explains a new photo, for `pellucid explain photo`."""

    explain: Callable[["Study", PhotoQuestion], Mapping[str, Any]]
    """Gives plain data, which `--json` prints as it is."""
    report: Callable[[Any], None]
    """Prints that data."""


@dataclass(frozen=True, kw_only=True)
class StudyKind(Generic[KindFindings]):
    """Everything that Pellucid needs to know about one kind of study. Its entry point's name is `Study.kind`.

    `pellucid explain --help` imports every kind's record, so let these functions import what is heavy when they run.
    """

    command: Callable[..., None]
    """Becomes `pellucid explain KIND`. Its parameters and docstring give the options and the help, as in cyclopts."""
    read: Callable[["Study"], KindFindings]
    """Checks a study and gives its findings. It must need no more than the base install."""
    report: Callable[[KindFindings], None]
    """Prints the findings, for `pellucid inspect`."""
    piece: str
    """The registered piece that shows such a study when it is given by itself."""
    concept_photos: Callable[["Study"], Mapping[str, Sequence[str]]] | None = None
    """For each concept's key, the photos that show it, best first, by their names in `Study.files`."""
    new_photo: PhotoExplainer | None = None
    write_pictures: Callable[..., list[Path]] | None = None
    """`write_pictures(study, folder, force=...)`, for `inspect --pictures`. By default, its portraits are written."""


KINDS: Registry[StudyKind[Any]] = Registry("pellucid.studies", StudyKind)


def kind_named(name: str) -> StudyKind[Any]:
    """The record for a value of `Study.kind`."""
    if kind := KINDS.get(name):
        return kind
    raise UserError(
        f"This Pellucid does not know studies of the kind '{name}'. Update it, or install the package that makes them."
    )
