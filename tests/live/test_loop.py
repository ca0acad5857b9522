"""The real loop, driven through SDL's own event queue."""

import numpy as np
import pytest
from exhibits import kinds, programme, witness
from stage import FRAME, finger, window_pixels

from pellucid.engine import HOMING, Drag, Ellipses, Scene, Tap
from pellucid.engine.live import sdl
from pellucid.engine.live.devices import pygame
from pellucid.engine.playing.player import Player
from pellucid.engine.playing.recording import read_recording
from pellucid.engine.venue.exhibition import IDLE_SECONDS
from pellucid.sketches.perceptron.state import Touchable

DAY = 86_400


def texts(stage):
    ((scene, _),) = stage.player.scenes(stage.loop.time)
    shown = (batch for batch in scene.batches if batch.gain * batch.opacity.max() > 0.5)
    return " | ".join(text for batch in shown for text in getattr(batch, "texts", ()))


def test_fingers_open_read_close_and_teach_the_perceptron(stage):
    screen = stage(programme("perceptron"))
    screen.wait(screen.player.best_moment)
    closed = screen.pixels.astype(int)

    screen.tap(0, 0.7)
    screen.wait(3)
    assert screen.player.state.handling.is_open()
    assert "Each sheet is one guess" in texts(screen) and "Activation" not in texts(screen)
    assert abs(screen.pixels - closed).mean() > 1

    ((scene, _),) = screen.player.scenes(screen.loop.time)
    points = next(batch for batch in scene.batches if batch.name is Touchable.LAYERS).outlines(scene.camera)
    screen.tap(points.x[1], points.y[1])
    screen.wait(2)
    assert "Guess 2 of" in texts(screen)

    screen.tap(0, 0.97)
    screen.wait(3)
    assert not screen.player.state.handling.is_open()
    assert "Activation" not in texts(screen)

    ((scene, _),) = screen.player.scenes(screen.loop.time)
    screen.tap(scene.background.x - 0.3, 0.2, seconds=1)
    trace = screen.player.state.lesson.run.trace
    assert trace.goal[-1] < 0
    assert abs(trace.guess[-1] - trace.goal[-1]) < abs(trace.guess[0] - trace.goal[-1]) / 2

    screen.wait(IDLE_SECONDS + HOMING + 1)
    assert screen.player.visitor.leaves is None and screen.player.state.lesson is None


def test_a_finger_is_answered_in_the_frame_that_it_lands_in(stage):
    screen = stage(programme(witness()), size=(640, 360))
    before = screen.pixels
    finger("down", 0.25, 0.5)
    screen.run()
    rows, columns = np.nonzero(abs(screen.pixels.astype(int) - before).max(axis=2)[:320] > 20)
    assert (columns.mean(), rows.mean()) == pytest.approx((160, 180), abs=2)


@pytest.mark.parametrize("lag", [0, FRAME])
def test_a_tap_that_also_arrives_as_clicks_counts_once(stage, lag):
    screen = stage(programme(witness()))

    def click(touch):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.Event(kind, pos=(80, 45), button=1, touch=touch))

    finger("down", 0.5, 0.5)
    finger("up", 0.5, 0.5)
    if lag:
        screen.run(lag)
    click(touch=True)
    click(touch=False)
    screen.run(0.4)
    assert kinds(screen.player.state) == ["Tap"]
    click(touch=False)
    screen.run()
    assert kinds(screen.player.state) == ["Tap", "Tap"]


def test_a_finger_lost_with_the_focus_leaves_no_pinch_and_idleness_still_comes(stage):
    screen = stage(programme(witness(duration=100), idle=3))
    finger("down", 0.2, 0.2, number=1)
    finger("down", 0.2, 0.2, number=1)
    finger("up", 0.9, 0.9, number=77)
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))
    screen.run()
    finger("down", 0.5, 0.5)
    finger("move", 0.7, 0.5)
    screen.wait(3 + HOMING + 1)
    assert kinds(screen.player.state) == ["Drag", "Leave"]
    assert screen.player.visitor.leaves is None


def marker():
    """A red dot wherever the last gesture was."""

    def view(model, state, frame):
        return Scene([Ellipses(last.x, last.y, rx=0.08, color="#ff0000") for last in state[-1:]], background="#000")

    return witness(view=view)


def red_spot(pixels):
    rows, columns = np.nonzero((pixels[..., 0] > 200) & (pixels[..., 1] < 50))
    return (columns.mean() + 0.5) / pixels.shape[1], (rows.mean() + 0.5) / pixels.shape[0]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_taps_and_drags_land_under_the_finger_in_a_turned_picture(stage, rotation):
    screen = stage(programme(marker(), controls=False, screen={"rotation": rotation}))
    assert screen.player.aspect == pytest.approx(9 / 16 if rotation % 180 else 16 / 9)
    for corner in ((0.1, 0.15), (0.9, 0.15), (0.9, 0.85), (0.1, 0.85)):
        for start, kind in ((corner, Tap), ((0.5, 0.5), Drag)):
            finger("down", *start)
            finger("move", *corner)
            finger("up", *corner)
            screen.wait(1.2)
            assert isinstance(screen.player.state[-1], kind)
            assert red_spot(screen.pixels) == pytest.approx(corner, abs=0.01)


def test_touch_can_be_turned_apart_from_the_picture(stage):
    # The system has turned the picture clockwise, so the sensor's top right is at the picture's top left.
    screen = stage(programme(marker(), controls=False, screen={"touch_rotation": 90}), size=(90, 160))
    finger("down", 0.9, 0.2)
    finger("up", 0.9, 0.2)
    screen.run()
    assert red_spot(screen.pixels) == pytest.approx((0.2, 0.1), abs=0.01)


def test_a_drawable_twice_the_windows_size_is_filled_and_clicks_line_up(stage, monkeypatch):
    screen = stage(programme(marker(), controls=False), size=(320, 180))
    assert sdl.drawable_size() == (320, 180)
    monkeypatch.setattr(type(screen.loop.screen), "size", (160, 90))
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        pygame.event.post(pygame.Event(kind, pos=(144, 18), button=1))
    screen.run()
    assert red_spot(window_pixels((320, 180))) == pytest.approx((0.9, 0.2), abs=0.005)


def test_a_render_scale_keeps_the_picture_whole(stage):
    screen = stage(programme(marker(), controls=False, screen={"render_scale": 0.5}), size=(320, 180))
    screen.tap(1.2, 0.6)
    assert red_spot(screen.pixels) == pytest.approx(screen.share(1.2, 0.6), abs=0.01)


@pytest.mark.parametrize("day", [0, 7, 25, 50, 365])
def test_motion_is_as_smooth_after_months(stage, day):
    def view(model, state, frame):
        return Scene(Ellipses(x=(frame.time % 4) - 1.3, rx=0.2, blur=0.03), background="#000")

    screen = stage(programme(witness(view=view), controls=False), start=day * DAY)
    places = []
    for _ in range(20):
        screen.run(1 / 60, 1 / 60)
        light = (screen.pixels[..., 0] / 255) ** 2.2
        places.append(light.sum(axis=0) @ np.arange(160) / light.sum())
    assert np.diff(places) == pytest.approx(45 / 60, abs=0.03)


def test_the_perceptron_plays_alike_on_day_0_and_day_365(stage):
    shown = programme("perceptron", controls=False)
    screen = stage(shown, start=365 * DAY)
    screen.wait(4)
    young = Player(shown, 16 / 9, live=True)
    for _ in range(3):
        screen.run()
        (old_scene, _), (new_scene, _) = screen.player.scenes(screen.loop.time)[0], young.scenes(screen.now - FRAME)[0]
        assert old_scene.batches[0].opacity == pytest.approx(new_scene.batches[0].opacity, abs=1e-6)


def test_a_sleep_of_the_computer_is_not_caught_up_on(stage):
    screen = stage(programme("perceptron"))
    screen.run(30 * DAY, 30 * DAY)
    assert screen.player.performance.number == 0


def test_a_recorded_visit_replays_to_the_same_state(stage, tmp_path):
    shown = programme("perceptron", witness())
    screen = stage(shown, records=True)
    screen.wait(6)
    screen.tap(-0.4, 0.1, seconds=1)
    screen.wait(2)
    screen.tap(0, 0.8)
    for step in range(8):
        finger("move" if step else "down", 0.5, 0.5 + step / 40)
        screen.run()
    (tmp_path / "visit.json").write_text(screen.player.recorded.as_json())
    state, time = screen.player.state, screen.loop.time

    replay = Player(shown, 9 / 16, recording=read_recording(tmp_path / "visit.json"))
    assert replay.best_moment == time
    replay.scenes(time), replay.scenes(1.0), replay.scenes(time)
    assert replay.state.handling == state.handling
    assert replay.state.lesson.run.trace.goal[-1] == state.lesson.run.trace.goal[-1]


def test_a_picture_that_cannot_be_drawn_costs_only_its_own_piece(stage):
    from pellucid.engine import Images, Picture

    def unreadable():
        raise OSError("the disk has gone")

    broken, failures = witness("broken", view=lambda *_: Scene(Images(Picture(unreadable)))), []
    screen = stage(
        programme(broken, witness(background="#00ff00")), on_failure=lambda *failure: failures.append(failure)
    )
    screen.run()
    assert [name for name, _ in failures] == ["broken"]
    assert tuple(screen.pixels[5, 5]) == (0, 255, 0)
