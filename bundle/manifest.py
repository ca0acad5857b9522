"""bundle.json, which says what a bundle is. This needs only the standard library."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from pellucid.common.errors import UserError

MANIFEST = "bundle.json"


@dataclass(frozen=True)
class Manifest:
    """What a bundle plays, and what it was made with and for."""

    exhibition: str
    """The exhibition's file, as a path in the bundle."""
    system: str
    pellucid: str
    """Its version."""
    made: str
    """The date, as in 2030-12-25."""
    packages: dict[str, dict[str, str]]
    """For each processor, the version of each package. Those from conda-forge have "conda:" before their names."""

    def write(self, bundle: Path) -> None:
        """Save it in this bundle."""
        (bundle / MANIFEST).write_text(json.dumps(asdict(self), indent=1) + "\n", "ascii", newline="\n")


def read_manifest(bundle: Path) -> Manifest:
    """That of this bundle."""
    try:
        content = json.loads((bundle / MANIFEST).read_bytes())
        return Manifest(**{field.name: content[field.name] for field in fields(Manifest)})
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise UserError(f"{bundle / MANIFEST} is missing or damaged. Copy the bundle again.") from error
