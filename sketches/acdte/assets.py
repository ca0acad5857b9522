"""What all performances of one study share: its tree, the classes' colours and the pictures."""

import colorsys
from functools import lru_cache

import numpy as np

from pellucid.engine import Floats, Theme, rgb
from pellucid.explainers.acdte import read_explanation
from pellucid.explainers.study import Study
from pellucid.sketches.acdte.params import Params
from pellucid.sketches.acdte.photo_tree import PhotoTree, VisitorThread
from pellucid.sketches.acdte.pictures import Pictures
from pellucid.sketches.acdte.style import STYLES, ClassColors, FollowedStyle
from pellucid.sketches.photographs import album_of
from pellucid.sketches.shots import GOLDEN_TURN


class Assets:
    """One study under one set of parameters. Layouts are cached by its identity, so they are shared too."""

    def __init__(self, tree: PhotoTree, params: Params, pictures: Pictures) -> None:
        self.tree, self.params, self.style = tree, params, STYLES[params.theme]
        self.colors = _class_colors(params, self.style.classes, len(tree.explanation.classes))
        """Each class's colour, (classes, 3)."""
        self.text_colors: list[tuple[float, ...]] = [*map(tuple, params.colors.legible(self.colors).tolist())]
        """The nearest shades of those that are legible on the ground."""
        self.pictures = pictures
        self.shown_strays = [photo for photo in tree.strays.tolist() if self.pictures.has(photo)]
        """The strays that have a picture, in the order of `PhotoTree.strays`."""

    def visitor_color(self, thread: VisitorThread) -> Floats:
        """The colour of the network's answer or, where that is not said, the theme's ink."""
        return rgb(self.params.colors.ink) if thread.answer is None else np.asarray(self.colors[thread.answer])


def assets_of(study: Study, params: Params) -> Assets:
    """The same object each time, until photographs are installed or removed."""
    tree = _tree(study)
    real_photos = album_of(tree.explanation).real_rows
    return _assets(tree, params, _pictures(tree, params.colors, STYLES[params.theme].followed, real_photos))


_assets = lru_cache(maxsize=4)(Assets)


@lru_cache(maxsize=4)
def _pictures(tree: PhotoTree, theme: Theme, style: FollowedStyle, _real_photos: frozenset[int]) -> Pictures:
    """One for each theme, so that a change of other parameters decodes nothing."""
    return Pictures(tree.explanation, theme, style)


@lru_cache(maxsize=4)
def _tree(study: Study) -> PhotoTree:
    """One for all parameters, so that a change of those keeps the tree's layout."""
    return PhotoTree(read_explanation(study))


def _class_colors(params: Params, style: ClassColors, count: int) -> Floats:
    """The user's palette, the house style's or the piece's, continued with hues of its own where it is too short."""
    default = rgb(style.palette.split())[:count]
    palette = params.palette or params.colors.palette(style.palette.split())
    given = rgb(palette)[:count] if palette else default
    further = [
        colorsys.hsv_to_rgb((0.49 + index * GOLDEN_TURN) % 1, *style.further_tones[index % 2])
        for index in range(count - len(given))
    ]
    return np.vstack([given, *further])
