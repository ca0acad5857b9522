"""Options that several commands share."""

import csv
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

Output = Annotated[Path, Parameter(name=["--output", "-o"], help="The file to write.")]
Force = Annotated[bool, Parameter(negative="", help="Replace the file if it exists.")]
SEED = Parameter(validator=validators.Number(gte=0, lt=2**63), help="The same seed gives the same result.")
Seed = Annotated[int, SEED]


def split_list(text: str) -> list[str]:
    """Names with commas between them, and quotes round any name that holds one."""
    return next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))


LiveSound = Annotated[bool | None, Parameter(help="Turn the sound on or off, whatever the exhibition says.")]
