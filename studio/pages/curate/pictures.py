"""One concept's dialog: asking for other pictures of it, picking one, and choosing its patches."""

from functools import partial

from pellucid.common.errors import UserError
from pellucid.explainers import editing
from pellucid.explainers.editing.concept_edits import best_first
from pellucid.explainers.portraits import read_portraits
from pellucid.explainers.vision import require_explain_extra
from pellucid.explainers.vision.schema import read_network_facts
from pellucid.studio.controls import Control
from pellucid.studio.files.references import check_option
from pellucid.studio.files.study import Edit, StudyFile
from pellucid.studio.pages.add_piece import PICTURE_SUFFIXES
from pellucid.studio.pages.shell import Page
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.job_view import JobView
from pellucid.studio.widgets.study_image import study_image
from pellucid.studio.widgets.tags import box, button, call_script, dialog, text
from pellucid.studio.widgets.uploads import upload_button

_AT_ONCE = 3


class PictureDialog:
    """It opens at once. The page behind it is built again when it closes."""

    def __init__(self, page: Page, file: StudyFile, key: str) -> None:
        self._page, self._file, self._key = page, file, key
        self._name = file.study.names[key].text
        self._changed = False
        self._network: dict[str, str | None] = {}
        self._views: list[JobView] = []
        shown, self._body = dialog(self._name, "wide")
        shown.on_value_change(lambda: page.rebuild() if self._changed else None)
        self._fill()
        page.on_tick(self._follow)

    def _fill(self) -> None:
        file, key, studies = self._file, self._key, self._page.session.studies
        self._states = self._job_states()
        with self._body.clear():
            if (portrait := read_portraits(file.study).get(key)) is None:
                text("Nothing in the photos shows this concept, so it has neither a picture nor patches.", "help")
                return
            text("The network draws a concept anew from each seed. Pick the picture that visitors see.", "help")
            with box("variants"):
                for variant in editing.variants(file.study, key):
                    choose = partial(editing.choose_variant, wanted=key, choice=variant.number)
                    with box(
                        "pick",
                        "button",
                        type="button",
                        aria_pressed=variant.current,
                        aria_label=f"Picture {variant.number}",
                    ) as pick:
                        study_image(file, variant.picture, "concept")
                    pick.on("click", partial(self._edit, "Choose a picture of", choose), args=[])
            jobs = list(studies.variant_jobs(file.path, key))
            shown = [job for job in jobs if job.is_active] or [job for job in jobs[-1:] if job.state == "failed"]
            self._views = [JobView(studies.queue, job) for job in shown]
            self._ask_for_the_network()
            with box("buttons"):
                button(f"Draw {_AT_ONCE} more", self._draw_more, aria_label=f"Draw {_AT_ONCE} more")
                upload_button("Use a picture of your own…", self._page.session.folder, PICTURE_SUFFIXES, self._import)
            self._problem = text("", "problem", role="alert")
            if patches := sorted((*portrait.patches, *portrait.spare_patches), key=best_first):
                text("Patches", tag="h3")
                text(
                    "The parts of photos that show it best. Those that you switch off are not shown to visitors.",
                    "help",
                )
            with box("variants small"):
                for number, patch in enumerate(patches, 1):
                    shown_now = patch in portrait.patches
                    others = [one for one in portrait.patches if one != patch]
                    choice = partial(
                        editing.choose_patches, wanted=key, files=others if shown_now else [*others, patch]
                    )
                    with box(
                        "pick", "button", type="button", aria_pressed=shown_now, aria_label=f"Patch {number}"
                    ) as pick:
                        study_image(file, patch)
                    pick.on("click", partial(self._edit, "Choose the patches of", choice), args=[])
        call_script(self._body, "refocus")

    def _ask_for_the_network(self) -> None:
        """A study holds neither a user's own model nor their checkpoint, so drawing needs them named again."""
        origin, folder = read_network_facts(self._file.study).origin, self._page.session.folder

        async def keep(name: str, value: str | None) -> None:
            check_option(folder, value)
            self._network[name] = value

        wanted = []
        if origin and not origin.stock:
            wanted.append(Control("model", help=f"The study's model, {origin.model}, as a folder or file.py:function."))
        if origin and origin.weights:
            wanted.append(Control("weights", "file", f"The study's checkpoint, {origin.weights}."))
        for control in wanted:
            Field(control, self._network.get(control.name), partial(keep, control.name), folder=folder)

    def _job_states(self) -> list[str]:
        return [job.state for job in self._page.session.studies.variant_jobs(self._file.path, self._key)]

    async def _edit(self, label: str, edit: Edit) -> None:
        try:
            await self._page.save(partial(self._file.edit, f"{label} “{self._name}”", edit))
        except UserError as error:
            self._problem.set_text(str(error))
            return
        self._changed = True
        if self._body.is_deleted:
            await self._page.rebuild()
        else:
            self._fill()

    async def _import(self, name: str) -> None:
        path = self._page.session.folder.path(name)
        await self._edit("Choose a picture of", partial(editing.choose_variant, wanted=self._key, choice=path))

    def _draw_more(self) -> None:
        file, studies = self._file, self._page.session.studies
        try:
            require_explain_extra()
        except UserError as error:
            self._problem.set_text(str(error))
            return
        seeds = [variant.seed or 0 for variant in editing.variants(file.study, self._key)]
        last = max([0, *seeds, *studies.variant_jobs(file.path, self._key).values()])
        options = [f"--{name}={value}" for name, value in self._network.items() if value]
        for seed in range(last + 1, last + 1 + _AT_ONCE):
            studies.draw_variant(file.path, self._key, self._name, seed % 2**63, options)
        self._fill()

    async def _follow(self) -> None:
        if self._body.is_deleted:
            return
        if self._job_states() != self._states:
            await self._page.save(self._file.catch_up)
            if not self._body.is_deleted:
                self._fill()
        for view in self._views:
            view.update()
