"""Choosing among the sentences of `words.py`, and filling their blanks from the study."""

from pellucid.engine import Words
from pellucid.explainers.lens import percent_decimals
from pellucid.sketches.lens.assets import Assets, ClassAssets
from pellucid.sketches.lens.script import Shot, ShotKind
from pellucid.sketches.lens.visitor_spark import VisitorSpark

HINTS: dict[ShotKind, tuple[str, ...]] = {
    "gathering": ("hint_concept",),
    "sparks": ("hint_spark",),
    "constellation": ("hint_concept", "hint_spark"),
    "map": ("hint_spark",),
    "photo": ("hint_back",),
    "concept": ("hint_steps", "hint_back"),
    "steps": ("hint_close",),
}
"""The keys of the hints that take turns under each kind of shot."""
_PLAIN: tuple[ShotKind, ...] = ("patches", "first_spark", "unexplained", "map")
"""The shots that always say the sentence whose key is their kind."""


def percent(words: Words, share: float) -> str:
    """A fraction as a percentage, in the visitor's language."""
    return words("percent", number=words.number(100 * share, percent_decimals(share)))


def plate_note(words: Words, group: ClassAssets) -> str:
    """What the dots and figures are. The remainder is the fog's figure, or none if that would take the sum past 100."""
    dots = words("plate_dots", count=words.number(sum(concept.photos_led for concept in group.concepts)))
    key = ("plate_shares" if group.found.shares_of_logit else "plate_evidence") + "_alone" * group.shares.more
    return f"{dots} {words(key, rest=percent(words, group.found.unexplained))}"


def is_unnamed(words: Words, group: ClassAssets, rank: int) -> bool:
    """Whether a concept goes only by its number, even in the visitor's language."""
    concept = group.found.concepts[rank]
    return concept.source == "numbered" and words.name(concept.key) == concept.name


def sentence(assets: Assets, words: Words, shot: Shot) -> str:
    """The sentence under a shot that is true of this study. It is empty where the picture speaks alone."""
    group = assets[shot.class_index]
    concept = group.concepts[shot.rank]
    key = _visitor_key(shot, shot.visitor) if shot.visitor else _key(group, words, shot)
    share, count = percent(words, abs(concept.share)), words.number(concept.images.step_count)
    return key and words(
        key, **_names(assets, words, shot), share=share, count=count, others=words.number(len(group) - 1)
    )


def aside(assets: Assets, words: Words, shot: Shot) -> str:
    """The line that stays under a visitor's picture that is not named, so that no mix is taken for an answer."""
    if shot.visitor is None or shot.visitor.verdict == "named" or shot.kind == "visitor_verdict":
        return ""
    return words("visitor_regardless", **_names(assets, words, shot))


def _key(group: ClassAssets, words: Words, shot: Shot) -> str:
    concept, photo = group.concepts[shot.rank], shot.featured
    beads = "_beads" if photo and not photo.real else ""
    match shot.kind:
        case "named" if photo is None:
            return "asking"
        case "named" if photo and not group.named_rightly[photo.row]:
            return "misnamed"
        case "named":
            return f"another{beads}" if shot.brief else "named_again" if shot.again else "named"
        case "wall" if shot.brief:
            return "looks_for" if concept.images.is_drawn else ""
        case _ if shot.brief:
            return ""
        case "photograph":
            return f"again{beads}" if shot.again else f"names{beads}"
        case "torn" if photo:
            return "torn" if group.is_led_by(photo.row, shot.rank) else "torn_lesser"
        case "melting":
            return "melting" if concept.images.is_drawn else "stand_in"
        case "gathering":
            return "concepts" if len(group.concepts) > 1 else ""
        case "sparks" | "constellation" if group.found.led_by_rest.any():
            return "sparks_shown"
        case "sparks" if photo and len(group) > 2 and group.is_led_by(photo.row, int(group.leaders[photo.row])):
            return "shrinks"
        case "sparks" | "constellation":
            return "sparks" if group.album.real else "sparks_unseen"
        case "our_name":
            return "no_name" if is_unnamed(words, group, shot.rank) else "our_name"
        case "reminder":
            return "" if is_unnamed(words, group, shot.rank) else "reminder"
        case "steps" if concept.images.has_steps:
            return "steps"
        case "concept" | "steps":
            of_logit = group.found.shares_of_logit
            keys = ("concept_for", "concept_against") if of_logit else ("evidence_for", "evidence_against")
            return keys[concept.share < 0] if concept.share else "concept_unscored"
        case "photo":
            return _photo_key(group, shot)
    return shot.kind if shot.kind in _PLAIN else ""


def _photo_key(group: ClassAssets, shot: Shot) -> str:
    if not group.is_led_by(shot.row, shot.rank):
        return "photo_rest" if group.found.led_by_rest[shot.row] else "photo_unhelped"
    if shot.row not in group.album.rows:
        return "photo"
    return "photo_shown" if shot.row in group.album.real_rows else "photo_beads"


def _visitor_key(shot: Shot, spark: VisitorSpark) -> str:
    if shot.kind == "visitor_verdict":
        return f"visitor_{spark.verdict}"
    if shot.kind != "visitor_heat":
        return "visitor_apart" if spark.apart else "visitor_among"
    if not spark.lit:
        return "visitor_unhelped"
    if spark.verdict != "named":
        return "visitor_trace"
    return "visitor_first" if shot.rank == spark.leader and not spark.led_by_rest else "visitor_also"


def _names(assets: Assets, words: Words, shot: Shot) -> dict[str, str]:
    group = assets[shot.class_index]
    return {"name": words.name(group.key), "concept": words.name(group.concepts[shot.rank].key)}
