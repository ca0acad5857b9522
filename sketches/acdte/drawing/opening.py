"""The opening: sparks become a photo, which both machines name. It tears, melts into concepts, and becomes a thread.

`step` counts `OpeningStep`s, with fractions between them. All of it lies on the screen, in picture units.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from pellucid.engine import Batch, Box, Ellipses, Frame, Images, Page, Points, Strokes, ease, mix, rgb, swell
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.drawing.machines import draw_big_machine, draw_small_machine
from pellucid.sketches.acdte.drawing.strays import title_sparks
from pellucid.sketches.acdte.layout.opening import concept_boxes, machine_boxes
from pellucid.sketches.acdte.layout.shot_layout import ShotBlend
from pellucid.sketches.acdte.layout.thread_paths import tangled_paths
from pellucid.sketches.acdte.layout.tree_layout import TreeLayout
from pellucid.sketches.acdte.model import Model
from pellucid.sketches.acdte.pictures import OpeningPictures
from pellucid.sketches.acdte.shot import OpeningStep as Step
from pellucid.sketches.photographs import Placement, draw_cuttings

_MOST_CROPPED, _CROPPED = 1.36, 1.1
"""How much larger than the screen a photo's centre square may be in order to fill it, and how much if it cannot."""
_SHADE_OPACITY = 0.9
_FLOW_DOTS = 14
_THREAD_POINTS = 240
_SETS_OUT, _ARRIVES = 5.35, 6.3
"""The steps between which the photo draws out its thread."""
_RIDING_SIDE = 0.6
"""Its size as it sets out."""


def draw_opening(model: Model, layout: TreeLayout, blend: ShotBlend, frame: Frame, phase: float) -> Iterator[Batch]:
    """All of the opening that shows. `phase` is that of the tangle's sway."""
    steps = blend.shares(lambda each: [] if each.shot.opening is None else [each.shot.opening])
    shown, title = sum(steps.values()), blend.share(lambda shot: shot.is_loose)
    if title:
        yield _sparks(model, layout, title, shown)
    if not shown:
        return
    step = sum(each * share for each, share in steps.items()) / shown
    opacity = ease(shown, 0.45, 1) ** 2 if title else shown**2
    batches = [*_machines(model, layout, step, frame.time), *_thread(model, layout, step, phase)]
    if model.opening and step < Step.THREAD:
        batches += (*_photo(model, layout.page, step, frame.thrifty), *_patches(model, layout, step))
    yield from (batch.faded(opacity) for batch in batches)


@lru_cache(maxsize=4)
def _places(page: Page, bounds: Box) -> list[Placement]:
    """Where a photo with these bounds lies at each step up to `WHOLE`."""
    covering, square = Placement.of(bounds, page.box, cover=True), Box(-1, -1, 1, 1)
    # The words cover its foot, so it is cropped mostly at the top.
    covering = covering._replace(centre=covering.centre + 0.5j * (covering.box(bounds).top - page.box.top))
    cropped = Placement.of(square, Box.about(1j * (_CROPPED - 1), 2 * _CROPPED, 2 * _CROPPED))
    boxes, side = machine_boxes(page), 0.92 * min(page.stage.width, page.stage.height)
    return [
        covering if covering.scale <= _MOST_CROPPED else cropped,
        Placement.of(bounds, boxes.photo_beside_big),
        Placement.of(bounds, boxes.photo),
        Placement.of(square, Box.about(page.stage.centre, side, side)),
    ]


def _place(page: Page, opening: OpeningPictures, step: float) -> Placement:
    places, before = _places(page, opening.whole.box), min(int(step), Step.BOTH_MACHINES)
    return places[before].toward(places[before + 1], min(step - before, 1))


def _sparks(model: Model, layout: TreeLayout, title: float, gathered: float) -> Batch:
    """The sparks round the title, which take the places and colours of the photo's dots as it comes."""
    style, (points, colors) = model.assets.style.opening, title_sparks(model.assets, layout)
    if model.opening and gathered:
        (dots, dot_colors), share = model.opening.dots, ease(gathered, 0, 0.7)
        rows = np.arange(len(points)) * len(dots) // len(points)
        points = points + share * (_place(layout.page, model.opening, 0).point(dots[rows]) - points)
        colors = mix(colors, dot_colors[rows], share)
    opacity = ease(title, 0, 0.3) if gathered else title**3
    radius = mix(*style.spark_radii, gathered)
    return Ellipses(points.real, points.imag, rx=radius, color=colors, opacity=opacity, space="screen")


def _photo(model: Model, page: Page, step: float, thrifty: bool) -> Iterator[Batch]:
    """The whole photo. Where it does not fill the screen it has a backdrop, unless there is no GPU to draw that."""
    assert model.opening is not None
    whole, backdrop, place = model.opening.whole, model.opening.backdrop, _place(page, model.opening, step)
    filling = _place(page, model.opening, 0).box(whole.box)
    fills = filling.width > page.box.width - 0.01 and filling.height > page.box.height - 0.01
    if step < 0.5 and not (fills or thrifty):
        opacity = model.assets.style.opening.backdrop_opacity * ease(step, 0.5, 0)
        yield draw_cuttings(backdrop, Placement.of(backdrop.box, page.box, cover=True), opacity, space="screen")
    # Without patches to tear into, it fades as its thread comes.
    gone = Step.WHOLE + (0.2 if model.opening.patches else 1.5)
    if opacity := ease(step, gone, Step.WHOLE) ** 2:
        yield draw_cuttings(whole, place, opacity, space="screen")
    if page.captions and (opacity := _SHADE_OPACITY * ease(step, 0.5, 0)):
        # Its name must be legible on any photo.
        y = page.stage.bottom + 0.12
        yield Ellipses(0, y, rx=0.75, ry=0.22, blur=0.08, color=page.theme.ground, opacity=opacity, space="screen")


def _machines(model: Model, layout: TreeLayout, step: float, time: float) -> Iterator[Batch]:
    """Each machine, with dots that run to it from the photo."""
    assets, boxes, staying = model.assets, machine_boxes(layout.page), ease(step, 2.6, Step.BOTH_MACHINES) ** 2
    big, small = ease(step, 0.4, Step.BIG_MACHINE) * staying, ease(step, 1.3, Step.BOTH_MACHINES)
    if big:
        yield from (batch.faded(big) for batch in draw_big_machine(assets, boxes.big, time))
    if small and staying:
        branches, *marks = draw_small_machine(assets, boxes.small)
        assert isinstance(branches, Strokes)
        yield branches.between(0, 1.05 * small).faded(staying)
        yield from (batch.faded(staying * ease(small, 0.7, 1)) for batch in marks)
    if model.opening and big:
        start = _place(layout.page, model.opening, step).box(model.opening.whole.box).centre
        for box, gain in ((boxes.big, big), (boxes.small, small * staying)):
            along = (np.arange(_FLOW_DOTS) + time) / _FLOW_DOTS % 1
            dots, opacity = start + along * (box.centre - start), gain * ease(along, 0.85, 0.6)
            yield Ellipses(
                dots.real, dots.imag, rx=0.008, color=assets.params.colors.ink, opacity=opacity, space="screen"
            )


def _patches(model: Model, layout: TreeLayout, step: float) -> Iterator[Batch]:
    """The segments drift apart. Those that answer a question grow and become its concept, and the others blur away."""
    opening, assets, style = model.opening, model.assets, model.assets.style.opening
    if not (opening and opening.patches and step > Step.WHOLE):
        return
    place, apart = _place(layout.page, opening, step), ease(step, Step.WHOLE, 3.6)

    def torn(box: Box) -> Placement:
        where = place.box(box)
        shrunk, middle = 1 - style.tear_gap * apart, layout.page.stage.centre
        moved = middle + (where.centre - middle) * (1 + 0.3 * style.tear_gap * apart)
        return Placement.of(box, Box.about(moved, shrunk * where.width, shrunk * where.height))

    left = ease(step, 3.35, 3.9)
    if opening.dropped and (opacity := mix(1.0, style.dropped_opacity, left) * ease(step, 4.4, Step.TORN)):
        places = [torn(each.box) for each in opening.dropped]
        yield draw_cuttings(opening.dropped, places, opacity, style.dropped_blur * left, space="screen")

    tests = assets.pictures.torn_out(model.followed.photo, model.followed.rule)
    # A patch that answered no is not that concept, so it stays beside it.
    melts = tests[0].present
    boxes, melted = concept_boxes(layout.page, len(tests) + (not melts)), ease(step, Step.TORN, Step.CONCEPTS)
    head, shrunk = _thread_path(layout, model.followed.photo)[0], ease(step, Step.CONCEPTS, _SETS_OUT)
    boxes = [Box(*mix(np.array(box), np.array(Box.about(head, _RIDING_SIDE, _RIDING_SIDE)), shrunk)) for box in boxes]
    remains = ease(shrunk, 1, 0.5)
    if opacity := remains * (ease(melted, 0.95, 0.3) if melts else 1):
        targets = (Box.about(box.centre, 0.75 * box.width, 0.75 * box.height) for box in boxes)
        places = [
            torn(each.box).toward(Placement.of(each.box, target), ease(step, 3.4, Step.TORN))
            for each, target in zip(opening.patches, targets, strict=False)
        ]
        yield draw_cuttings(opening.patches, places, opacity, style.melting_blur * melted * melts, space="screen")
    if melted and remains:
        centres = np.array([box.centre for box in boxes[-len(tests) :]])
        yield Images(
            [assets.pictures.concepts[test.concept] for test in tests],
            centres.real,
            centres.imag,
            size=1.3 * boxes[0].width,
            blur=style.melting_blur * (1 - melted),
            opacity=remains * melted**2,
            space="screen",
        )
    if melts and (opacity := ease(melted, 0.7, 1) * ease(shrunk, 0.2, 0)):
        # The photo stays beside each concept, lit where that was found.
        corners = np.array([box.at((-0.7 if layout.stage.upright else -0.95) - 0.66j) for box in boxes])
        lit = [assets.pictures.photo(model.followed.photo, test.concept) for test in tests]
        yield Images(lit, corners.real, corners.imag, size=0.3 * boxes[0].width, opacity=opacity, space="screen")


def _thread(model: Model, layout: TreeLayout, step: float, phase: float) -> Iterator[Batch]:
    """The photo, whole again, dwindles as it draws out its thread, which is then lost among the others."""
    assets, photo, drawn = model.assets, model.followed.photo, ease(step, _SETS_OUT, _ARRIVES)
    if opacity := swell(step, 5.1, Step.TANGLE, 0.25):
        sway = assets.style.threads.sway * ease(step, _ARRIVES, 6.8)
        yield _thread_batch(assets, layout, photo).between(0, drawn).waving(sway, phase).faded(opacity)
        if model.opening and drawn < 1:
            head = np.interp(drawn, np.linspace(0, 1, _THREAD_POINTS), _thread_path(layout, photo))
            picture, side = assets.pictures.photo(photo, None), _RIDING_SIDE * (1 - drawn)
            yield Images(picture, head.real, head.imag, size=side, opacity=opacity, space="screen")


@lru_cache(maxsize=4)
def _thread_path(layout: TreeLayout, photo: int) -> Points:
    """As it lies in the tangle, but that it begins near enough to the middle to leave room for the photo."""
    path, stage = tangled_paths(layout, np.array([photo]), _THREAD_POINTS, 0)[0], layout.stage
    return np.asarray(path + 0.45 * (stage.centre - path[0]) * ease(np.linspace(0, 1, _THREAD_POINTS), 0.5, 0))


@lru_cache(maxsize=4)
def _thread_batch(assets: Assets, layout: TreeLayout, photo: int) -> Strokes:
    path, color = _thread_path(layout, photo), assets.colors[assets.tree.explanation.answers[photo]]
    color = mix(color, rgb(assets.params.colors.ink), 0.2)
    return Strokes(path.real, path.imag, width=assets.style.opening.thread_width, color=color, space="screen")
