"""Marking the states of a study that are shown while it is still being computed."""

from dataclasses import replace

from pellucid.explainers.study import Study


def unfinished(study: Study) -> Study:
    """A copy that says so, in case the run is stopped and this is the file that stays."""
    settings = {**study.provenance.settings, "unfinished": True}
    return replace(study, provenance=study.provenance.model_copy(update={"settings": settings}))
