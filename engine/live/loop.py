"""The loop that keeps a window playing."""

import time
from collections.abc import Callable, Iterator, Sequence

import pygame

from pellucid.engine.live.controls import Controls
from pellucid.engine.live.screen import Screen
from pellucid.engine.piece import Piece
from pellucid.engine.player import Player

MOST_FRAMES_PER_SECOND = 60


def play(pieces: Sequence[Piece], screen: Screen, clock: Callable[[], float] = time.perf_counter) -> Iterator[Player]:
    """Draw until the window is closed, yielding after each frame."""
    player = Player(pieces, screen.size[0] / screen.size[1], live=True, start=clock())
    controls, pacer = Controls(), pygame.Clock()
    # Gestures date from the frame that the visitor saw, so the next frame already shows their effect.
    seen = clock()
    while True:
        events, now, size = pygame.event.get(), clock(), screen.size
        player.aspect = size[0] / size[1]
        for event in events:
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE) or key in (pygame.K_ESCAPE, pygame.K_q):
                return
            if key in (pygame.K_f, pygame.K_F11):
                screen.toggle_fullscreen()
            for gesture in controls.gestures(event, size, now):
                player.handle(gesture, seen)
        for gesture in controls.recogniser.tick(now):
            player.handle(gesture, seen)
        screen.draw(player.scenes(now))
        seen = now
        yield player
        pacer.tick(MOST_FRAMES_PER_SECOND)
