"""A mirror study, read for its piece and for `inspect`."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pellucid.explainers.mirror import schema
from pellucid.explainers.study import Study


class MirrorStage:
    """The concepts of one stage, as they are shown."""

    def __init__(self, study: Study, facts: schema.MirrorFacts, index: int) -> None:
        self._study, self._facts, self._index = study, facts, index
        self.colors = schema.read_colors(study, facts, index)
        """Each concept's mean colour in the photos, (concepts, 3), as sRGB from 0 to 1."""

    @cached_property
    def pictures(self) -> NDArray[np.uint8]:
        """Each concept's picture, (concepts, size, size, 3), in sRGB. They are decoded when first asked for."""
        return schema.read_pictures(self._study, self._facts, self._index)


class MirrorFindings:
    """A study's vocabulary and its stored readings, checked, in the words that it has now."""

    def __init__(self, study: Study) -> None:
        self.facts = schema.read_facts(study)
        self.provenance = study.provenance
        self.network = study.provenance.model
        """The network's name."""
        self.credits = tuple(study.provenance.credits)
        """Whose photos the concepts were found in."""
        self.stages = tuple(MirrorStage(study, self.facts, index) for index in range(schema.STAGES))
        """From colours and edges to things."""
        self.stored = schema.read_stored(study, self.facts)
        self.words = tuple(dict.fromkeys(schema.read_answers(study, self.facts).words.values()))
        """All that the mirror may say, unless an exhibition gives its own answers."""

    def as_json(self) -> dict[str, Any]:
        """What `inspect --json` prints."""
        stages = [
            {
                "network_stage": facts.stage,
                "concepts": facts.concepts,
                "cells": facts.cells,
                "pictures": schema.sheet_file(index),
                "picture_size": facts.picture_size,
                "colors": [f"#{bytes(color).hex()}" for color in (255 * stage.colors).round().astype(np.uint8)],
            }
            for index, (facts, stage) in enumerate(zip(self.facts.stages, self.stages, strict=True))
        ]
        stored = [
            {
                "aspect": reading.aspect,
                "answer": reading.answer.name if reading.answer else None,
                "probability": reading.answer.probability if reading.answer else None,
            }
            for reading in (each.reading for each in self.stored)
        ]
        return {
            "kind": schema.KIND,
            "model": self.network,
            "seed": self.provenance.seed,
            "settings": self.provenance.settings,
            "credits": list(self.credits),
            "photos": self.facts.photos,
            "stages": stages,
            "stored": stored,
            "answers": list(self.words),
        }
