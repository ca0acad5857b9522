"""One of a study's pictures."""

from pellucid.studio.files.study import StudyFile
from pellucid.studio.widgets.content import image


def study_image(file: StudyFile, name: str, classes: str = "", description: str = "") -> None:
    """The picture of this name in `Study.files`. It can no longer be fetched once the study lacks it."""
    image(lambda: file.study.files[name], description, classes)
