"""What the sections of an exhibition file have in common."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo


def beside_the_file(path: Path, info: ValidationInfo) -> Path:
    """The path, taken from the folder of the file that is being read."""
    # An exhibition is often written on Windows and played elsewhere.
    return Path(info.context, Path(str(path).replace("\\", "/")).expanduser()) if info.context else path


File = Annotated[Path, AfterValidator(beside_the_file)]
Rotation = Literal[0, 90, 180, 270]


class Section(BaseModel):
    """A part of a user's file: immutable, with no unknown keys and only finite numbers."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)
