"""Choosing among the sentences of `words.py`, and filling their blanks from the study."""

from pellucid.engine import Words
from pellucid.explainers.lens import percent_decimals
from pellucid.sketches.lens.assets import Assets
from pellucid.sketches.lens.script import Shot, ShotKind
from pellucid.sketches.lens.visitor_spark import VisitorSpark

HINTS: dict[ShotKind, tuple[str, ...]] = {
    "constellation": ("hint_concept", "hint_spark", "hint_map"),
    "drifting": ("hint_concept",),
    "map": ("hint_spark",),
    "photo": ("hint_back",),
    "concept": ("hint_steps", "hint_back"),
    "steps": ("hint_close",),
    "bridge": ("hint_concept",),
}
"""The keys of the hints that take turns under each kind of shot."""
_PLAIN_SENTENCES: dict[ShotKind, str] = {"drifting": "concepts", "constellation": "sparks", "map": "map"}


def percent(words: Words, share: float) -> str:
    """A fraction as a percentage, in the visitor's language."""
    return words("percent", number=words.number(100 * share, percent_decimals(share)))


def sentence(assets: Assets, words: Words, shot: Shot) -> str:
    """The sentence under a shot that is true of this study. The title, the noise and the plate have none."""
    group = assets[shot.class_index]
    concept, name = group.concepts[shot.rank], words.name(group.key)
    if shot.visitor:
        return words(_visitor_key(shot, shot.visitor), **_visitor_blanks(assets, words, shot))
    match shot.kind:
        case "forming":
            return words("forming" if concept.images.has_steps else "asking", name=name)
        case "steps" if concept.images.has_steps:
            return words("steps", concept=words.name(concept.key), count=words.number(concept.images.step_count))
        case "concept" | "steps":
            of_logit = group.found.shares_of_logit
            keys = ("concept_for", "concept_against") if of_logit else ("evidence_for", "evidence_against")
            key = keys[concept.share < 0] if concept.share else "concept_unscored"
            return words(key, share=percent(words, abs(concept.share)), name=name)
        case "photo" if group.found.led_by_rest[shot.other]:
            return words("photo_rest")
        case "photo":
            key = "photo_shown" if group.found.thumbnail(shot.other) else "photo"
            helped = group.found.importance[shot.other, shot.rank] > 0
            return words(key if helped else "photo_unhelped", concept=words.name(concept.key), name=name)
        case "bridge":
            return words("bridge", name=name, other=words.name(assets.keys[shot.other]))
    return words(_PLAIN_SENTENCES[shot.kind]) if shot.kind in _PLAIN_SENTENCES else ""


def aside(assets: Assets, words: Words, shot: Shot) -> str:
    """The line that stays under a visitor's picture that is not named, so that no mix is taken for an answer."""
    if shot.visitor is None or shot.visitor.verdict == "named" or shot.kind == "visitor_verdict":
        return ""
    return words("visitor_regardless", **_visitor_blanks(assets, words, shot))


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


def _visitor_blanks(assets: Assets, words: Words, shot: Shot) -> dict[str, str]:
    group = assets[shot.class_index]
    return {"name": words.name(group.key), "concept": words.name(group.concepts[shot.rank].key)}
