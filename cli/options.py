"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

Output = Annotated[Path, Parameter(name=["--output", "-o"], help="The file to write.")]
Force = Annotated[bool, Parameter(negative="", help="Replace the file if it exists.")]
Seed = Annotated[
    int, Parameter(validator=validators.Number(gte=0, lt=2**63), help="The same seed gives the same result.")
]
