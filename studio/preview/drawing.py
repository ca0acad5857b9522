"""What runs in a worker process: loading a piece, playing it with the page's touches, and drawing it."""

import io
from collections import OrderedDict
from dataclasses import replace
from functools import cached_property

from PIL import Image
from pydantic_core import to_jsonable_python

from pellucid.common.errors import UserError
from pellucid.common.validation import validated_file
from pellucid.engine.events import Gesture, Pinch, Step, Toggle
from pellucid.engine.live.watch import Watcher
from pellucid.engine.params import HOUSE_STYLE, style_of
from pellucid.engine.playing.commands import About, Press
from pellucid.engine.playing.player import Player
from pellucid.engine.playing.recogniser import Recogniser
from pellucid.engine.playing.recording import Recording
from pellucid.engine.render import Renderer
from pellucid.engine.venue.exhibition import Exhibition
from pellucid.engine.venue.moments import Moment, find_moments
from pellucid.engine.venue.programme import Programme, ProgrammeLoader
from pellucid.engine.words import Words
from pellucid.sketches.catalog import load_piece
from pellucid.studio.controls import controls_of
from pellucid.studio.files.references import is_sketch
from pellucid.studio.preview.messages import FrameRequest, Picture, PieceFacts, Subject, Touch

_MOST_STAGES = 4
_SET_ELSEWHERE = ("words", HOUSE_STYLE)
_WALL_TEXT_SECONDS = 1.5


class _Stage:
    """One page's piece, and the visit that its touches make. It is loaded again when it or its files change."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._watcher = Watcher(subject.file.with_suffix(""), self._exhibition, self._load)
        self._watching = False
        self._programme: Programme | None = None
        self._player: Player | None = None
        self._player_for: tuple[Programme, int] | None = None
        self._visit, self._fingers = 0, Recogniser()

    def programme(self, subject: Subject) -> Programme:
        if self._programme is None or subject != self._subject or (self._watching and self._watcher.changed()):
            # The old one stays until the new one is there, which keeps its study open and its pictures decoded.
            self._subject, earlier, self._programme = subject, self._programme, None
            # Only a sketch has modules of its own to import again, and looking for those takes time.
            self._watching = any(is_sketch(entry["piece"]) for entry in subject.content["pieces"])
            self._programme = self._watcher.load() if self._watching else self._load()
            del earlier
        return self._programme

    def player(self, subject: Subject, request: FrameRequest, thrifty: bool) -> Player:
        programme, aspect = self.programme(subject), request.width / request.height
        if self._player is None or self._player_for != (programme, request.visit):
            # After a change of parameter, the touches so far are played again on the new piece.
            goes_on = request.visit and request.visit == self._visit
            recording: Recording | None = self._player.recorded if goes_on and self._player else None
            live = bool(request.visit)
            self._player = Player(
                programme, aspect, live=live, thrifty=thrifty, records=live, recording=recording, repeating=not live
            )
            self._player_for = (programme, request.visit)
            self._visit, self._fingers = request.visit, self._fingers if goes_on else Recogniser()
        self._player.aspect = aspect
        return self._player

    def gestures(self, request: FrameRequest) -> list[Gesture]:
        found = [gesture for touch in request.touches for gesture in self._recognised(touch)]
        return found + self._fingers.tick(request.clock)

    def _recognised(self, touch: Touch) -> list[Gesture]:
        match touch.kind:
            case "down" | "move" | "up":
                report = {"down": self._fingers.down, "move": self._fingers.move, "up": self._fingers.up}[touch.kind]
                return report(touch.pointer, touch.x, touch.y, touch.clock)
            case "wheel":
                return [Pinch(x=touch.x, y=touch.y, scale=1.1**touch.amount)]
            case "step":
                return [Step(by=1 if touch.amount > 0 else -1)]
            case "toggle":
                return [Toggle()]
            case "about":
                return [About()]
        self._fingers.cancel()
        return []

    def _exhibition(self) -> Exhibition:
        try:
            return validated_file(Exhibition, self._subject.content, self._subject.file)
        except UserError as error:
            raise UserError(str(error).removeprefix(f"{self._subject.file}: ")) from None

    def _load(self) -> Programme:
        loader = ProgrammeLoader(self._exhibition(), load_piece)
        exhibit = loader.exhibit(self._subject.name)
        assert exhibit
        return loader.programme([exhibit._replace(stay=None, first_performance=exhibit.piece.perform())])


class Drawer:
    """Answers the studio's questions. A `stage` numbers one page's preview, whose piece stays loaded for a while."""

    def __init__(self) -> None:
        self._stages: OrderedDict[int, _Stage] = OrderedDict()

    @cached_property
    def _renderer(self) -> Renderer:
        return Renderer()

    def warm_up(self) -> None:
        """Open the renderer before it is needed."""
        _ = self._renderer

    def facts(self, stage: int, subject: Subject) -> PieceFacts:
        """Load and prepare a piece, which checks its parameters, and describe it."""
        exhibit = self._stage(stage, subject).programme(subject).exhibits[0]
        piece, performance = exhibit.piece, exhibit.first_performance
        styled = to_jsonable_python(piece.sketch.params.defaults_in(style_of(piece.params)), fallback=str)
        controls = [
            control if styled.get(control.name) is None else replace(control, default=styled[control.name])
            for control in controls_of(piece.sketch.params)
            if control.name not in _SET_ELSEWHERE
        ]
        assert performance
        return PieceFacts(controls, performance.duration, dict(piece.sketch.words), piece.sketch.study_kind)

    def frame(self, stage: int, subject: Subject, request: FrameRequest) -> Picture:
        """Give a piece the touches since the last frame, and draw it."""
        held = self._stage(stage, subject)
        player = held.player(subject, request, thrifty=self._renderer.in_software)
        performance = player.programme.exhibits[0].first_performance
        assert performance
        best = performance.best_moment / performance.speed
        time = best if request.time is None else request.time
        if request.visit:
            for gesture in held.gestures(request):
                player.handle(gesture, time)
        else:
            time = min(time, performance.duration)
        return Picture(self._jpeg(player, time, request), time, performance.duration, best)

    def moment(self, stage: int, subject: Subject, request: FrameRequest, about: bool, touched: bool) -> bytes:
        """A piece as visitors see it at one moment: with `about` its wall text, and if `touched` its controls."""
        player = Player(self._stage(stage, subject).programme(subject), request.width / request.height, live=True)
        time = player.best_moment if request.time is None else request.time
        if about or touched:
            player.handle(About() if about else Press(x=100), time)
            time += _WALL_TEXT_SECONDS
        return self._jpeg(player, time, request)

    def readable_words(self, stage: int, subject: Subject) -> dict[str, tuple[Words, list[str]]]:
        """For the piece and for the controls: all words before translation, and the keys that visitors can read."""
        programme = self._stage(stage, subject).programme(subject)
        readable = programme.readable_words(0)
        return {
            section: (_plain(words), [*some.sentences, *some.names] if (some := readable.get(section)) else [])
            for section, words in programme.words_by_section(0).items()
        }

    def moments(self, stage: int, subject: Subject) -> dict[str, Moment]:
        """When each sentence and name appears, by its key."""
        return find_moments(self._stage(stage, subject).programme(subject).exhibits[0])

    def _stage(self, number: int, subject: Subject) -> _Stage:
        stage = self._stages[number] = self._stages.get(number) or _Stage(subject)
        self._stages.move_to_end(number)
        while len(self._stages) > _MOST_STAGES:
            self._stages.popitem(last=False)
        return stage

    def _jpeg(self, player: Player, time: float, request: FrameRequest) -> bytes:
        pixels = self._renderer.render(player.scenes(time), (request.width, request.height))
        Image.fromarray(pixels).save(content := io.BytesIO(), "JPEG", quality=92, subsampling=0)
        return content.getvalue()


def _plain(words: Words) -> Words:
    """A copy that holds nothing of the study, and so can be sent to another process."""
    identities = {fit: dict(keyed) for fit, keyed in words.identities.items()}
    return Words(dict(words.sentences), dict(words.names), words.fit, identities, words.language)
