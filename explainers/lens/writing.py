"""Assembling a LENS study from each class's arrays. It needs no torch."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pellucid.common.identity import Identity
from pellucid.explainers.lens import schema
from pellucid.explainers.lens.concepts import Floats, importance, unit_rows
from pellucid.explainers.study import Name, Provenance, Study, class_key
from pellucid.explainers.vision.name_digests import NameDigests
from pellucid.explainers.vision.running.cache import digest

_ALIGNED_OUTPUTS = 5
"""How many of the network's outputs are stored for each concept."""


@dataclass(frozen=True, kw_only=True)
class ClassFit:
    """What was computed for one class. Its concepts are in order of importance."""

    name: str
    bank: Floats
    """Concepts x channels, in rows of length 1."""
    weights: Floats
    """The head's weight for each channel."""
    bias: float
    heat: Floats
    """Photos x concepts x rows x columns: each concept's value at each cell of the last feature map."""
    logits: Floats
    """Each photo's logit for this class."""
    right: NDArray[np.bool_]
    """For each photo, whether the network's top answer is this class."""
    places: Floats
    """Photos x 2: positions at which photos with similar importances lie together."""
    photo_names: Sequence[str] = ()
    thumbnails: Sequence[bytes] = ()
    """Each photo in its own shape, as WebP, or none at all."""

    @property
    def importance(self) -> Floats:
        """Photos x concepts: what each concept adds to each photo's logit."""
        return importance(self.heat.mean(axis=(2, 3)), self.bank, self.weights)


def concept_keys(fits: Sequence[ClassFit]) -> list[list[str]]:
    """For each class, its concepts' keys, such as `sea_turtle-2`: easy to type, safe as file names, and unique."""
    taken, keys = {"class", "output"}, []
    for index, fit in enumerate(fits):
        stem = "_".join(re.findall("[a-z0-9]+", _without_accents(fit.name)))[:40]
        while not stem or stem in taken:
            stem = f"{stem or 'class'}{index + 1}"
        taken.add(stem)
        keys.append([f"{stem}-{rank + 1}" for rank in range(len(fit.bank))])
    return keys


def build_study(
    fits: Sequence[ClassFit],
    head_weights: Floats,
    output_names: Sequence[str] | None,
    provenance: Provenance,
    *,
    colour_from: int = 10,
    layout: schema.LayoutMethod = "umap",
    name_digests: NameDigests | None = None,
    facts: Mapping[str, Any] | None = None,
    arrays: Mapping[str, NDArray[Any]] | None = None,
) -> Study:
    """A study without concept pictures. `facts` and `arrays` are stored beside its own.

    `head_weights` is outputs x channels. `output_names` is None where the outputs are the classes. A concept gets a
    colour if it leads in `colour_from` photos. `name_digests` covers every photo, class after class.
    """
    names, stored, classes = {}, dict(arrays or {}), []
    files: dict[str, bytes] = {}
    identities: dict[str, Identity] = {}
    outputs = unit_rows(head_weights)
    for index, (fit, keys) in enumerate(zip(fits, concept_keys(fits), strict=True)):
        names[class_key(index)] = Name(text=fit.name.replace("_", " "), source="folder")
        names |= {key: Name(text=f"concept {rank + 1}", source="numbered") for rank, key in enumerate(keys)}
        identities |= {
            key: Identity.of_concept(direction, names[key].text, fit.name)
            for key, direction in zip(keys, fit.bank, strict=True)
        }
        concepts = [
            schema.LensConceptFacts(key=key, aligned=_best_aligned(cosines))
            for key, cosines in zip(keys, fit.bank @ outputs.T, strict=True)
        ]
        classes.append(schema.ClassFacts(bias=fit.bias, concepts=tuple(concepts), photo_names=tuple(fit.photo_names)))
        floats = {"bank": fit.bank, "weights": fit.weights, "logits": fit.logits, "places": fit.places}
        floats |= {"values": fit.heat.mean(axis=(2, 3)), "heat": fit.heat}
        stored |= {schema.array_name(index, part): array.astype(np.float32) for part, array in floats.items()}
        stored[schema.array_name(index, "right")] = fit.right
        files |= {schema.thumbnail_name(index, row): content for row, content in enumerate(fit.thumbnails)}
    if output_names:
        named = sorted({entry.output for group in classes for concept in group.concepts for entry in concept.aligned})
        names |= {schema.output_key(output): Name(text=output_names[output], source="network") for output in named}
    lens_facts = schema.Facts(colour_from=colour_from, layout=layout, classes=tuple(classes), name_digests=name_digests)
    return Study(
        kind=schema.KIND,
        provenance=provenance,
        facts={**(facts or {}), schema.KIND: lens_facts.model_dump(mode="json")},
        arrays=stored,
        files=files,
        names=names,
        identities=identities,
        # The fit's fingerprint is coarse, so that rounding on another machine seldom changes it.
        fit=digest([[fit.name, np.argmax(fit.bank, axis=1).tolist(), _rounded_sums(fit.bank)] for fit in fits]),
    )


def with_umap_places(study: Study, places: Sequence[Floats]) -> Study:
    """A copy whose photos lie where UMAP put them. `places` holds photos x 2 for each class."""
    arrays = {schema.array_name(index, "places"): each.astype(np.float32) for index, each in enumerate(places)}
    facts = {**study.facts, schema.KIND: {**study.facts[schema.KIND], "layout": "umap"}}
    return replace(study, facts=facts, arrays={**study.arrays, **arrays})


def _without_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())


def _rounded_sums(bank: Floats) -> list[int]:
    return [round(float(total)) for total in bank.sum(axis=1)]


def _best_aligned(cosines: Floats) -> tuple[schema.Alignment, ...]:
    best = np.argsort(-cosines, kind="stable")[:_ALIGNED_OUTPUTS]
    return tuple(schema.Alignment(output=int(output), cosine=round(float(cosines[output]), 4)) for output in best)
