"""What `inspect` reports of a LENS study."""

from dataclasses import dataclass, replace
from typing import Any

from pellucid.explainers.lens.contents import Lens, LensClass, read_lens
from pellucid.explainers.lens.schema import KIND
from pellucid.explainers.naming.suggestions import read_alternatives
from pellucid.explainers.study import Provenance, Study

_SIMILAR_CONCEPTS = 3
"""How many concepts of other classes the JSON lists for each concept."""


@dataclass(frozen=True)
class Findings:
    """A study's classes and concepts, and how it was made."""

    lens: Lens
    """Without its hidden concepts."""
    provenance: Provenance

    @classmethod
    def of(cls, study: Study) -> "Findings":
        """The findings in a study, under the names that it has now."""
        return cls(read_lens(study), study.provenance)

    def as_json(self) -> dict[str, Any]:
        """What `inspect --json` prints."""
        lens, provenance, alternatives = self.lens, self.provenance, read_alternatives(self.lens.study)
        whole = replace(lens, classes=tuple(group.whole for group in lens.classes))
        return {
            "kind": KIND,
            "model": provenance.model,
            "fitted_head": lens.fitted_head,
            "seed": provenance.seed,
            "settings": provenance.settings,
            "credits": provenance.credits,
            "colour_from": lens.colour_from,
            "layout": lens.layout,
            "classes": [_class_json(whole, group, alternatives) for group in lens.classes],
        }


def _class_json(lens: Lens, shown: LensClass, alternatives: dict[str, tuple[str, ...]]) -> dict[str, Any]:
    """Hidden concepts are listed with their own numbers, and `unexplained` includes their shares."""
    group = shown.whole
    return {
        "name": group.name,
        "photos": group.photos,
        "unexplained": shown.unexplained,
        "shares_of_logit": group.shares_of_logit,
        "concepts": [_concept_json(lens, group, rank, alternatives) for rank in range(len(group.concepts))],
        "cosines": lens.cosines(group.index, group.index).tolist(),
        "bias": group.bias,
        "each_photo": {
            "name": [group.photo_name(row) for row in range(group.photos)],
            "logit": group.logits.tolist(),
            "values": group.values.tolist(),
            "importance": group.importance.tolist(),
            "dominant": group.dominant.tolist(),
            "place": group.places.tolist(),
        },
        **group.edits.photos_as_json(group.photo_keys, group.photo_name),
    }


def _concept_json(lens: Lens, group: LensClass, rank: int, alternatives: dict[str, tuple[str, ...]]) -> dict[str, Any]:
    concept = group.concepts[rank]
    return {
        "key": concept.key,
        "name": concept.name,
        "source": concept.source,
        "hidden": concept.hidden,
        "alternatives": list(alternatives.get(concept.key, ())),
        "share": concept.share,
        "sobol": concept.sobol,
        "dominant": concept.dominant,
        "coloured": concept.coloured,
        "reliability": concept.reliability,
        "aligned": [{"name": to.name, "output": to.output, "cosine": to.cosine} for to in concept.aligned],
        "similar": [
            {"class": lens.classes[other.class_index].name, "key": other.key, "cosine": other.cosine}
            for other in lens.similar_concepts(group.index, rank)[:_SIMILAR_CONCEPTS]
        ],
        "place": group.proximity[rank].tolist(),
        "place_among_all": lens.proximity[group.index][rank].tolist(),
        "picture": concept.picture,
        "picture_size": concept.portrait.size if concept.portrait else 0,
        "patches": list(concept.patches),
    }


def concept_photos(study: Study) -> dict[str, list[str]]:
    """For each concept's key, the files of the photos in which it adds most: featured, then strongest, first."""
    found = {}
    for group in read_lens(study, with_hidden=True).classes:
        for rank, concept in enumerate(group.concepts):
            order = dict.fromkeys([*group.featured, *(-group.importance[:, rank]).argsort().tolist()])
            rows = (row for row in order if group.dominant[row] == rank)
            found[concept.key] = [file for row in rows if (file := group.thumbnail(row))]
    return found
