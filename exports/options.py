"""What the options of every kind of export share: a remade export keeps those of its original."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field

from pellucid.common.validation import validated
from pellucid.engine.work import Work

Size = tuple[Annotated[int, Field(ge=1)], Annotated[int, Field(ge=1)]]
_OF_ONE_FORMAT = ("bits", "compression", "preset")


class ExportOptions(BaseModel):
    """The base of each command's options, which are checked, and recorded in the recipe."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, serialize_by_alias=True, validate_by_name=True
    )
    command: ClassVar[str]

    @classmethod
    def given(cls, **values: object) -> Self:
        """Options from a command line, where None stands for one that was left out. A bad one is a `UserError`."""
        return validated(cls, {name: value for name, value in values.items() if value is not None}, "option")

    def completed(self, work: Work, path: Path) -> Self:
        """With what is unset taken from the export that the work is remade from, if that was of this kind."""
        before = work.export if work.export.get("command") == self.command else {}
        dropped = () if before.get("format") == path.suffix.lower() else _OF_ONE_FORMAT
        names = {field.alias or name for name, field in type(self).model_fields.items()}.difference(dropped)
        kept = {name: value for name, value in before.items() if name in names}
        return self.given(**kept | self.model_dump(exclude_unset=True))

    def record(self, path: Path, **settled: object) -> dict[str, Any]:
        """The recipe's `export` entry. `settled` holds the values that were worked out for options left unset."""
        options = self.model_dump(mode="json") | settled
        chosen = {name: value for name, value in options.items() if value is not None}
        return {"command": self.command, "format": path.suffix.lower(), **chosen}
