"""What is to be exported: pieces, a recording to replay on them, and whatever an earlier export has settled."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pellucid.common.errors import UserError
from pellucid.engine.camera.footage import Footage
from pellucid.engine.piece import Piece
from pellucid.engine.playing.parameters import with_settings
from pellucid.engine.playing.player import Player
from pellucid.engine.playing.recording import LONGEST_SECONDS, Recording
from pellucid.engine.venue.programme import Exhibit, Programme

Start = tuple[str, int, int, dict[str, Any]]
"""A piece's name, its seed, the number of a performance, and that performance's starting numbers."""


@dataclass(frozen=True, eq=False)
class Work:
    """Everything that decides an export's pictures, apart from their size. A recipe is its form on disk."""

    programme: Programme
    recording: Recording | None = None
    time: float | None = None
    """The moment that a picture shows. Unset, the best moment, or the end of the recording."""
    at_best_moment: bool = False
    """Whether the time was only the best moment, which a variation has its own of."""
    aspect: float | None = None
    """Keeps the layout of this shape. On a page of another shape the picture gets margins."""
    export: Mapping[str, Any] = field(default_factory=dict)
    """The options of the export that this is remade from."""
    footage: Footage | None = None
    """What stands before the camera. An exhibition's own [camera] is never opened by a work."""

    def __post_init__(self) -> None:
        if self.time is not None and not 0 <= self.time <= LONGEST_SECONDS:
            raise UserError(f"The time is from 0 to {LONGEST_SECONDS:,.0f} seconds, not {self.time:g}.")

    @classmethod
    def of(cls, *pieces: Piece) -> Self:
        """These pieces, untouched."""
        return cls(Programme.of(pieces))

    def player(self, aspect: float, *, repeating: bool = False, moment: float = 0.0) -> Player:
        """A new player of it, for a picture of this width over height. Nothing before `moment` will be drawn."""
        sights = self.footage.sights(moment) if self.footage else None
        return Player(
            self.programme, self.aspect or aspect, recording=self.recording, sights=sights, repeating=repeating
        )

    @property
    def without_footage(self) -> Self:
        """The same work with no camera. The same performances play at the same times, and nothing is read."""
        return replace(self, footage=None)

    def best_moment(self, player: Player) -> float:
        """The time that a still shows unless it is given one, for a player of this work."""
        use = self.programme.pieces[0].sketch.camera
        if self.recording or not (self.footage and use) or use.best_moment is None:
            return player.best_moment
        first = self.footage.first_reading(use)
        return player.best_moment if first is None else first + use.best_moment

    def at(self, time: float) -> Self:
        """The same work at this time on the player's clock."""
        return replace(self, time=time, at_best_moment=False)

    def with_exhibits(self, *exhibits: Exhibit) -> Self:
        """The same work, with these in place of its pieces."""
        return replace(self, programme=replace(self.programme, exhibits=exhibits))

    def with_starts(self, starts: Iterable[Start]) -> Self:
        """The same work, whose pieces also keep these starting numbers."""
        kept = {exhibit.name: dict(exhibit.piece.starts) for exhibit in self.programme.exhibits}
        for name, seed, number, numbers in starts:
            kept[name].setdefault((seed, number), numbers)
        pieces = (replace(exhibit.piece, starts=kept[exhibit.name]) for exhibit in self.programme.exhibits)
        return self.with_exhibits(*(exhibit._replace(piece=next(pieces)) for exhibit in self.programme.exhibits))

    def as_played_by(self, player: Player) -> Self:
        """The same work, with the starting numbers of all that this player of it has shown."""
        seeds = {exhibit.name: exhibit.piece.seed for exhibit in self.programme.exhibits}
        return self.with_starts(
            (name, seeds[name], number, numbers) for (name, number), numbers in player.starting_numbers.items()
        )

    def varied(self, seed: int | None, settings: Mapping[str, Any]) -> Self:
        """With another seed or other parameters for every piece."""
        if seed is None and not settings:
            return self
        work = self.with_exhibits(*(_varied(exhibit, seed, settings) for exhibit in self.programme.exhibits))
        return replace(work, time=None, at_best_moment=False) if self.at_best_moment else work


def _varied(exhibit: Exhibit, seed: int | None, settings: Mapping[str, Any]) -> Exhibit:
    piece, languages = replace(exhibit.piece, seed=exhibit.piece.seed if seed is None else seed), exhibit.words
    piece = with_settings(piece, settings) if settings else piece
    if "words" in settings and (file := piece.params.words):
        piece = replace(piece, words=piece.words.changed_by(file))
        languages = tuple(words.changed_by(file) for words in languages)
    return exhibit._replace(piece=piece, words=languages)
