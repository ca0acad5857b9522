"""The player: it takes a time and events, and gives the scenes to draw. Screens and exports both drive it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from pellucid.common.errors import UserError
from pellucid.engine.camera_use import Sight
from pellucid.engine.clocks import PlayerTime
from pellucid.engine.events import HOMING, Drag, Event, Gesture, Hold, Leave, Pinch, SetParameter, Signal, Tap
from pellucid.engine.frame import Frame
from pellucid.engine.piece import Performance, Piece, blamed_on
from pellucid.engine.playing.commands import About, ChooseLanguage, ChoosePiece, Press, SetLanguage, Stay, SwitchPiece
from pellucid.engine.playing.controls.overlays import Overlays
from pellucid.engine.playing.dissolve import dissolved, through_ground
from pellucid.engine.playing.playback import Playback
from pellucid.engine.playing.playlist import Playlist
from pellucid.engine.playing.recording import Recorder, Recording
from pellucid.engine.playing.replay import Replay
from pellucid.engine.playing.sights import Recipient, TimedSights
from pellucid.engine.playing.visitor import Visitor
from pellucid.engine.shapes.scene import Mix, Scene
from pellucid.engine.sound.mix import SoundMix
from pellucid.engine.venue.programme import OnFailure, OnRunning, Programme, as_error

_EMPTY = Scene()
_WARM_UP_TIMES = (0.0, 2.0)
_REHEARSED_MOMENTS = 36
_TOUCHING_SECONDS = 4.0
"""For so long after a gesture, someone who stands still is using the screen, and not posing for the camera."""


class Player:
    """Plays pieces in turn, for ever, on a clock that reads `start` when the piece at the index `first` begins.

    `aspect`, `live` and `thrifty` are as in `Frame`, and `repeating`, `executor` and `never_waits` as in `Playlist`.
    It replays a `recording` and `sights` by itself, and with `records` it makes one.
    With `on_failure` a piece that fails is left out for a while; without it, the error is raised.
    With `on_rejected` a bad change of a parameter is reported there and ignored; without it, the error is raised.
    """

    def __init__(
        self,
        pieces: Sequence[Piece] | Programme,
        aspect: float,
        *,
        live: bool = False,
        thrifty: bool = False,
        start: PlayerTime = 0.0,
        first: int = 0,
        recording: Recording | None = None,
        sights: TimedSights | None = None,
        repeating: bool = False,
        records: bool = False,
        on_failure: OnFailure | None = None,
        on_rejected: Callable[[str], None] | None = None,
        on_running: OnRunning = lambda name: None,
        executor: Executor | None = None,
        never_waits: bool = False,
    ) -> None:
        self.aspect = aspect
        self.programme = pieces if isinstance(pieces, Programme) else Programme.of(pieces)
        self.starting_numbers: dict[tuple[str, int], dict[str, Any]] = {}
        """Those that each performance so far began with, by its piece's name and number. A live player keeps none."""
        self._live, self._thrifty, self._start, self._first = live, thrifty, start, first
        self._recording, self._records, self._replay = recording, records, Replay(recording, sights)
        self._on_failure, self._on_rejected = on_failure, on_rejected
        self._playlist = Playlist(self.programme, repeating, executor, never_waits, on_running, self._keep_numbers)
        self._upcoming: Scene | None
        self._has_seen = False
        """Whether a camera has ever shown a piece anything."""
        self._rewind()

    @property
    def performance(self) -> Performance:
        """The one that is on."""
        assert self._playlist.current
        return self._playlist.current.performance

    @property
    def state(self) -> Any:
        """The sketch's state in the performance that is on."""
        assert self._playlist.current
        return self._playlist.current.state

    @property
    def name(self) -> str | None:
        """That of the piece which is on, or None while all have failed."""
        return self.programme.exhibits[self._playlist.current.index].name if self._playlist.current else None

    @property
    def eases_gestures(self) -> bool:
        """Whether the sketch that is on keeps the flash limit itself."""
        return self._playlist.current is not None and self.performance.piece.sketch.eases_gestures

    @property
    def recipient(self) -> Recipient | None:
        """The piece that is on, with what it asks of its reader, if it uses a camera."""
        playback = self._playlist.current
        if playback and (use := (piece := playback.performance.piece).sketch.camera):
            with self._guarded(self._now, playback), blamed_on(piece.source):
                request = use.request(playback.performance.model, playback.state) if use.request else None
                busy = bool(use.busy and use.busy(playback.state, playback.sketch_time(self._now)))
                touched = self._now < self.visitor.last_touch + _TOUCHING_SECONDS
                name = self.programme.exhibits[playback.index].name
                return Recipient(name, piece, use, playback.state_id, request, busy, touched)
        return None

    @property
    def may_stay(self) -> bool:
        """Whether a `Stay` would now keep the piece from making way for the next."""
        return self._playlist.may_stay(self._now)

    @property
    def round_seconds(self) -> float:
        """How long it takes, untouched, to play every piece once."""
        return self._playlist.round_seconds()

    @property
    def best_moment(self) -> PlayerTime:
        """The time of the first piece's best moment, or of a recording's end."""
        return self._recording.duration if self._recording else self._start + self._playlist.best_moment(self._first)

    @property
    def recorded(self) -> Recording:
        """With `records`, everything so far, or as much as a recording holds."""
        return self._recorder.recording(self._now, self.visitor.idle)

    def scenes(self, time: PlayerTime) -> Mix:
        """What to draw. Asking for an earlier time plays again from the start, with only a recording's events."""
        self._advance(time)
        pieces = []
        for shown in self._playlist.pictures(time):
            with self._guarded(time, playback := shown.layer.playback):
                artwork = shown.scenes(time, self._running_context)
                pieces.append((self._overlays.over(playback, artwork, self._context(playback), time), shown.weight))
        mix = (through_ground if self._thrifty else dissolved)(pieces, self.aspect)
        missing = 1 - sum(weight for _, weight in mix)
        return [*mix, (_EMPTY, missing)] if missing > 1e-6 else mix

    def sound(self, time: PlayerTime | None = None) -> SoundMix:
        """What to hear, for a `Synthesiser`, at this time or else at the last that was asked for."""
        if time is not None:
            self._advance(time)
        parts = []
        for playback, weight in self._playlist.weighted(self._now):
            with self._guarded(self._now, playback):
                name = self.programme.exhibits[playback.index].name
                parts.append((playback.sound(self._now, self._context(playback), name), weight))
        return SoundMix.weighted(parts)

    def subtitles(self, time: PlayerTime) -> list[str]:
        """What the piece that shows most is saying at this time, in each language, private or not."""
        self._advance(time)
        if shown := max(self._playlist.pictures(time), key=lambda one: one.weight, default=None):
            with self._guarded(time, playback := shown.layer.playback):
                context, languages = self._context(playback), self.programme.exhibits[playback.index].words
                return [shown.sentence(time, replace(context, words=words)) for words in languages]
        return [""] * len(self.programme.control_words)

    @property
    def sentence(self) -> str:
        """What the piece that is on is saying, in the visitor's language. It is empty while the piece is private."""
        if playback := self._playlist.current:
            passing = (one for one in self._playlist.pictures(self._now) if one.layer.playback is playback)
            speaker = next(passing, playback)
            with self._guarded(self._now, playback):
                return "" if self._is_private(playback) else speaker.sentence(self._now, self._context(playback))
        return ""

    def numbers(self) -> dict[str, float]:
        """The main numbers of the piece that is on. There are none while it is private."""
        if playback := self._playlist.current:
            with self._guarded(self._now, playback):
                frame = playback.frame(self._now, self._context(playback))
                return {} if self._is_private(playback) else playback.performance.numbers(playback.state, frame)
        return {}

    def upcoming(self, time: PlayerTime) -> Scene | None:
        """The first scene of the next piece, in the seconds before it is due."""
        index = self._playlist.upcoming(time)
        self._upcoming = None if index is None else self._upcoming or self._preview(index, 0.0)
        return self._upcoming

    def warm_up_scenes(self) -> Iterator[Scene | None]:
        """How each of the other pieces opens, or None for as long as one is still being prepared."""
        for index in range(len(self.programme.exhibits)):
            for time in _WARM_UP_TIMES if index != self._first else ():
                while self._playlist.queues[index].preparing:
                    yield None
                yield self._preview(index, time)

    def rehearsal_scenes(self) -> Iterator[Scene | None]:
        """Moments from all through each of the other pieces, but none of a user's file. None while it must wait."""
        for index, queue in enumerate(self._playlist.queues):
            if index != self._first and queue.piece.source is None:
                while queue.preparing:
                    yield None
                with suppress(Exception):  # The piece answers for it when its turn comes.
                    playback = Playback.of(index, queue.peek())
                    for moment in range(1, _REHEARSED_MOMENTS):
                        yield playback.view(playback.seconds * moment / _REHEARSED_MOMENTS, self._context(playback))

    def handle(self, event: Event, time: PlayerTime) -> None:
        """Answer an event. A tap on the row of controls stands for that button's gesture."""
        self._advance(time)
        if isinstance(event, Gesture) and (playback := self._playlist.current):
            with self._guarded(time, playback):
                event = self._overlays.interpret(event, playback, time)
        self._dispatch(event, time, self.aspect)

    def piece_named(self, name: str | None) -> Piece:
        """The piece of this name in the exhibition, with its parameters as they have been changed."""
        return self._playlist.queues[self.programme.index_of(name or "")].piece

    def is_eased(self, gesture: Gesture) -> bool:
        """Whether this would now go straight to a sketch that keeps the flash limit itself, and not to the player."""
        playback = self._playlist.current
        if not (playback and self.eases_gestures and isinstance(gesture, Tap | Hold | Drag)) or self.visitor.reading:
            return False
        with self._guarded(self._now, playback):
            return not self._overlays.is_on_button(gesture, self._now)
        return False

    def extend(self, programme: Programme) -> None:
        """Go on with a programme that holds the same pieces and more, without disturbing the one that is on."""
        first = self.programme.exhibits[self._first].name
        self.programme, self._first, self._upcoming = programme, programme.index_of(first), None
        self._playlist.extend(programme)
        self._overlays = Overlays(programme, self._playlist, self.visitor, self._live, self._running_context)

    def close(self) -> None:
        """Let go at once of the clip and the readers behind its `sights`, which may be large. No more will come."""
        self._replay.close()

    def forget(self) -> None:
        """Drop what sketches have carried and kept of earlier visitors."""
        with self._guarded(self._now):
            self._playlist.forget(self._now)

    def drop_pictures(self) -> None:
        """Let go of all that a camera has shown. It cuts, so call it only while the screen is black."""
        if self._has_seen:
            with self._guarded(self._now):
                self._playlist.drop_pictures(self._now)

    def fail(self, error: BaseException, time: PlayerTime) -> None:
        """Blame the piece that is on for an error in drawing it."""
        with self._guarded(time, self._playlist.current):
            raise error

    def _is_private(self, playback: Playback) -> bool:
        piece = playback.performance.piece
        if piece.sketch.private is None:
            return self._has_seen and piece.sketch.camera is not None
        with blamed_on(piece.source):
            return piece.sketch.private(playback.state, playback.frame(self._now, self._context(playback)))

    def _keep_numbers(self, name: str, performance: Performance) -> None:
        key = (name, performance.number)
        if not self._live and key not in self.starting_numbers and (numbers := performance.starting_numbers()):
            self.starting_numbers[key] = numbers

    def _preview(self, index: int, time: PlayerTime) -> Scene | None:
        if self._playlist.queues[index].preparing or self._playlist.suspended(index, self._now):
            return None
        with self._guarded(self._now):
            playback = self._playlist.preview(index)
            return playback.view(time, self._context(playback))
        return None

    def _rewind(self) -> None:
        self._now, self._upcoming = self._start, None
        self._recorder = Recorder()
        self._replay.rewind()
        self.visitor = Visitor((self._recording or self.programme.exhibition).idle)
        self._overlays = Overlays(self.programme, self._playlist, self.visitor, self._live, self._running_context)
        with self._guarded(self._start):
            self._playlist.begin(self._start, self._first)

    def _advance(self, time: PlayerTime) -> None:
        """Go to this time, replaying the recording's events and the sights on the way."""
        if time < self._now:
            self._rewind()
        for event, due, aspect in self._replay.until(time, self._run_clock, lambda: self.recipient):
            self._dispatch(event, due, aspect or self.aspect)
        self._run_clock(time)

    def _run_clock(self, time: PlayerTime) -> None:
        self._now = time
        if (gone := self.visitor.leaves) is not None and time >= gone:
            self.visitor.leave(gone)
            if (paused := self._playlist.current) and paused.paused_at is not None and paused.resumes is None:
                with self._guarded(time, paused):
                    self._playlist.advance(gone)  # A change of parameters may be due first.
                    playback = self._playlist.current or paused
                    playback.resumes = gone + HOMING
                    playback.react(Leave(), gone, self._context(playback))
        with self._guarded(time):
            self._playlist.advance(time)

    def _dispatch(self, event: Event, time: PlayerTime, aspect: float) -> None:
        if not (playback := self._playlist.current):
            return
        if isinstance(event, SetParameter) and not self._set_parameter(playback, event, time):
            return
        if isinstance(event, Sight):
            self._has_seen |= event.picture is not None or event.reading is not None
        elif self._records:
            self._recorder.add(event, time, aspect)
        with self._guarded(time, playback):
            if isinstance(event, Stay):
                playback.stays = True
            elif isinstance(event, ChoosePiece):
                self.visitor.read(False, time)
                self._playlist.switch(event.by, time, self.programme.index_of(event.piece) if event.piece else None)
            elif isinstance(event, ChooseLanguage):
                self.visitor.language = self.visitor.usual_language = event.language % len(self.programme.control_words)
            elif isinstance(event, Gesture):
                self._answer(playback, event, time, aspect)
            elif isinstance(event, Signal):
                playback.react(event, time, self._context(playback, aspect))

    def _set_parameter(self, current: Playback, change: SetParameter, time: PlayerTime) -> bool:
        """Whether the change was accepted. One that the piece cannot prepare or show is not."""
        try:
            index = current.index if change.piece is None else self.programme.index_of(change.piece)
            self._playlist.change(index, change, time, lambda trial: trial.view(time, self._context(trial)))
        except Exception as error:
            reason = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
            message = f"Cannot set {change.name!r} at {time:g} s. {reason}"
            if self._on_rejected is None:
                raise UserError(message) from error
            self._on_rejected(message)
            return False
        finally:
            self._playlist.running(None)
        return True

    def _answer(self, playback: Playback, gesture: Gesture, time: PlayerTime, aspect: float) -> None:
        visitor, exhibit = self.visitor, self.programme.exhibits[playback.index]
        match gesture:
            case Press():
                playback.drags.pop(gesture.finger, None)
            case SetLanguage(language=language):
                visitor.language = language % len(exhibit.words)
            case SwitchPiece(by=by):
                visitor.read(False, time)
                self._playlist.switch(by, time)
            case _ if visitor.reading:
                visitor.read(isinstance(gesture, Drag | Pinch), time)
            case About():
                if exhibit.words[visitor.language].about:
                    visitor.read(True, time)
                    playback.pause(time)
            case _ if exhibit.piece.sketch.react:
                playback.pause(time)
                playback.react(gesture, time, self._context(playback, aspect))
        if playback.paused_at is not None:
            self._playlist.hurry(time)
        visitor.touch(time, exhibit.words[visitor.language].about)

    def _context(self, playback: Playback, aspect: float | None = None) -> Frame:
        """A frame that lacks only its times."""
        words = self.programme.exhibits[playback.index].words[self.visitor.language]
        return Frame(aspect=aspect or self.aspect, live=self._live, words=words, thrifty=self._thrifty)

    def _running_context(self, playback: Playback) -> Frame:
        """The same, for a piece whose code is about to run, and which is then the one to blame."""
        self._playlist.running(playback.index)
        return self._context(playback)

    @contextmanager
    def _guarded(self, time: PlayerTime, playback: Playback | None = None) -> Iterator[None]:
        """Blame an error on the piece whose code ran last, and suspend it."""
        if playback:
            self._playlist.running(playback.index)
        try:
            yield
        except BaseException as error:
            if self._on_failure is None or not self.programme.exhibits:
                raise
            self._on_failure(self.programme.exhibits[self._playlist.last_run].name, as_error(error))
            self._playlist.suspend(self._playlist.last_run, time)
        finally:
            self._playlist.running(None)
