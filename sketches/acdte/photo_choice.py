"""Which photos a performance shows. Successive performances are dealt different ones."""

import numpy as np
from numpy.typing import NDArray

from pellucid.engine import deal, number_of
from pellucid.sketches.acdte.assets import Assets
from pellucid.sketches.acdte.photo_tree import Indices
from pellucid.sketches.photographs import travelling_photo

_MOST_IN_GALLERY = 3
_CHOICES = 3
_ASPECTS = 0.85, 1.55
"""The centre square of a taller or wider photo is likely to cut off a head."""
_CLASS_PACK, _PHOTO_PACK, _STRAY_PACK = 1, 2, 3


def first_photo(assets: Assets, allowed: Indices, rng: np.random.Generator) -> int:
    """The exhibition's travelling photo if it is allowed, and else a telling one, of another class each time."""
    explanation, album = assets.tree.explanation, assets.pictures.album
    travelling = album.row_of(travelling_photo(rng))
    if travelling is not None and travelling in allowed and not len(explanation.featured):
        return travelling
    with_a_yes = [leaf for leaf, rule in explanation.tree.rules.items() if any(test.present for test in rule.tests)]
    photos = _narrowed(
        allowed,
        ~explanation.withdrawn,
        _marked(assets, album.featured),
        _marked(assets, album.rows),
        explanation.agrees,
        np.isin(explanation.leaves, with_a_yes),
    )
    classes = np.unique(explanation.answers[photos])
    photos = photos[explanation.answers[photos] == classes[deal(rng, len(classes), pack=_CLASS_PACK)]]
    return int(photos[deal(rng, len(photos), turn=number_of(rng) // len(classes), pack=_PHOTO_PACK)])


def dealt_stray(assets: Assets, first: int, rng: np.random.Generator) -> int | None:
    """A photo besides the `first` on which the machines disagree, if there is one."""
    explanation, strays = assets.tree.explanation, assets.tree.strays
    featured, pictured = _marked(assets, tuple(explanation.featured)), _marked(assets, assets.pictures.album.rows)
    photos = _narrowed(strays[strays != first], ~explanation.withdrawn, pictured, featured, _telling(assets))
    return int(photos[deal(rng, len(photos), pack=_STRAY_PACK)]) if len(photos) else None


def gallery(assets: Assets, stray: int | None) -> tuple[int, ...]:
    """The strays with which a performance ends: the one it has followed, then the next with other answers."""
    explanation, photos = assets.tree.explanation, _from(assets.shown_strays or assets.tree.strays.tolist(), stray)
    telling = _telling(assets)
    photos = (*photos[:1], *sorted(photos[1:], key=lambda photo: not telling[photo]))
    pairs = [(explanation.answers[photo], explanation.predictions[photo]) for photo in photos]
    firsts = [photos[pairs.index(pair)] for pair in dict.fromkeys(pairs)]
    return tuple(dict.fromkeys([*firsts, *photos]))[:_MOST_IN_GALLERY]


def photos_to_guess(assets: Assets, first: int, stray: int | None) -> tuple[int, ...]:
    """Photos that can be shown, in the order in which they are offered: a stray and one that is agreed on, in turn."""
    agrees, featured = assets.tree.explanation.agrees, assets.pictures.album.featured
    agreed = [photo for photo in np.random.default_rng(first).permutation(featured).tolist() if agrees[photo]]
    lists = _from(assets.shown_strays, stray), agreed
    in_turn = sorted((place, kind, photo) for kind, photos in enumerate(lists) for place, photo in enumerate(photos))
    return tuple(photo for *_, photo in in_turn if photo != first)


def choices_for(assets: Assets, photo: int) -> tuple[int, ...]:
    """Three classes to guess among: both machines' and the photo's folder's, in an order that gives nothing away."""
    explanation, rng = assets.tree.explanation, np.random.default_rng(photo)
    given = explanation.answers[photo], explanation.predictions[photo], explanation.folders[photo]
    classes = dict.fromkeys(int(each) for each in (*given, *rng.permutation(len(explanation.classes))) if each >= 0)
    return tuple(rng.permutation([*classes][:_CHOICES]).tolist())


def _narrowed(photos: Indices, *wishes: NDArray[np.bool_]) -> Indices:
    """The photos that meet each wish in turn, unless that would leave none. A wish has a value for every photo."""
    for wish in wishes:
        photos = photos[wish[photos]] if wish[photos].any() else photos
    return photos


def _telling(assets: Assets) -> NDArray[np.bool_]:
    """For each photo, whether the big machine names it rightly, and it is not known to be badly cropped."""
    explanation, links = assets.tree.explanation, assets.pictures.album.links
    cropped = _marked(
        assets, tuple(photo for photo, link in links.items() if not _ASPECTS[0] < link.aspect < _ASPECTS[1])
    )
    return np.asarray((explanation.answers == explanation.folders) & ~cropped)


def _marked(assets: Assets, photos: tuple[int, ...]) -> NDArray[np.bool_]:
    return np.isin(np.arange(len(assets.tree)), photos)


def _from(photos: list[int], first: int | None) -> tuple[int, ...]:
    """The photos in their order, but beginning at `first` if that is among them."""
    start = photos.index(first) if first in photos else 0
    return (*photos[start:], *photos[:start])
