"""The exhibition's languages: adding and removing them, and choosing what to translate."""

import re
from collections.abc import Callable
from functools import partial

from pellucid.common.errors import UserError
from pellucid.common.files import atomic_file
from pellucid.common.validation import validated
from pellucid.engine.venue.exhibition import Language
from pellucid.engine.venue.programme import CONTROLS
from pellucid.engine.venue.translations import shipped_translation
from pellucid.studio.controls import Control, controls_of
from pellucid.studio.files.exhibition import ExhibitionFile
from pellucid.studio.files.folder import Folder, as_stem
from pellucid.studio.files.translation import HEADING, TranslationFile
from pellucid.studio.pages.shell import Page
from pellucid.studio.pages.titles import distinct_titles
from pellucid.studio.pages.translating import Translating
from pellucid.studio.widgets.field import Field
from pellucid.studio.widgets.tags import box, button, call_script, dialog, heading, text

_OWN_LANGUAGE = "English"


async def build(page: Page) -> None:
    """One language and one piece at a time, as the address says."""
    file = page.exhibition(with_pieces=True)
    languages = file.content.get("languages", [])
    with heading("Languages", "One tap switches language. Only what visitors can read is listed here."):
        button("Add a language", partial(_ask_for_a_name, page, file), "" if languages else "main")
    if not languages:
        text(f"The exhibition is in {_OWN_LANGUAGE} alone.", "help")
        return
    index = page.number("language", len(languages), len(languages) - 1)
    language = languages[index]
    sections = {**distinct_titles(file.entries), "The visitors' controls": CONTROLS}
    title = next((one for one in sections if sections[one] == page.query.get("section")), next(iter(sections)))
    with box("toolbar"):
        with box("segments", role="group", aria_label="Language"):
            for number, one in enumerate(languages):
                turn = partial(page.turn_to, language=number)
                button(one["name"], turn, aria_pressed=number == index, dir="auto", data_key=f"language {number}")
        if "words" in language:
            control = Control("part of the exhibition", "choice", default=title, choices=tuple(sections))
            Field(control, title, lambda chosen: page.turn_to(section=sections[chosen], page=None))
        button(
            "Settings…", partial(_settings, page, file, index), "quiet", aria_label=f"Settings of {language['name']}"
        )
    if "words" not in language:
        with box("buttons"):
            is_translated = shipped_translation(language.get("language", ""))
            source = "Pellucid's machine-translated sentences" if is_translated else "the pieces' own sentences"
            text(f"{language['name']} has {source}.")
            button("Reword them", partial(page.act, partial(_give_words, page.session.folder, file, index)))
        return
    try:
        words = TranslationFile(page.session.history, page.session.folder.path(language["words"]), list(file.entries))
    except UserError as error:  # The language's settings must stay within reach.
        text(str(error), "problem")
    else:
        Translating(page, file, page.watch(words), index, sections[title])


def _ask_for_a_name(page: Page, file: ExhibitionFile) -> None:
    shown, body = dialog("Add a language")
    adding = False

    async def add(name: str | None) -> None:
        nonlocal adding
        if name and not adding:
            adding = True
            try:
                await page.save(partial(_add, page.session.folder, file, name))
            finally:
                adding = False
            shown.close()
            await page.turn_to(language=len(file.content["languages"]) - 1, page=None)

    with body:
        field = Field(
            Control("its name", help="As visitors read it on its button, such as Deutsch or 日本語."), None, add
        )
        with box("buttons"):
            # Leaving the field is what adds it.
            button(
                "Add", lambda: None if field.value or field.refused else field.complain("Type its name first."), "main"
            )
    shown.on("show", lambda: call_script(body, "focus", field.input.id), args=[])


def _add(folder: Folder, file: ExhibitionFile, name: str) -> None:
    """The first translation also gives the pieces' own language a button."""
    validated(Language, {"name": name})
    present = list(range(len(file.content.get("languages", []))))
    own = [] if present or name.casefold() == _OWN_LANGUAGE.casefold() else [{"name": _OWN_LANGUAGE}]
    _with_words_file(
        folder,
        name,
        lambda words: file.arrange_sections(
            "languages", f"Add {name}", [*present, *own, {"name": name, "words": words}]
        ),
    )


def _give_words(folder: Folder, file: ExhibitionFile, index: int) -> None:
    name = file.content["languages"][index]["name"]
    _with_words_file(folder, name, partial(file.set, f"Reword {name}", ("languages", index, "words")))


def _with_words_file(folder: Folder, language: str, use: Callable[[str], None]) -> None:
    """Give `use` the name of a language's words file: that from when it was last in the exhibition, or a new one."""
    stem = f"words-{re.sub(r'[ .]+', '-', as_stem(language, 'language')).lower()}"
    path = folder.path(f"{stem}.toml")
    if is_new := not path.exists():
        with atomic_file(path, force=False) as scratch:
            scratch.write_text(HEADING, "utf-8")
    try:
        use(path.name)
    except BaseException:
        if is_new:
            path.unlink()
        raise


def _settings(page: Page, file: ExhibitionFile, index: int) -> None:
    languages = file.content["languages"]
    name, others = languages[index]["name"], [number for number in range(len(languages)) if number != index]
    shown, body = dialog(name)
    shown.on_value_change(lambda: page.rebuild())

    async def change(setting: str, value: object) -> None:
        await page.save(partial(file.set, f"Change {name}", ("languages", index, setting), value))

    async def arrange(label: str, order: list[int]) -> None:
        await page.act(partial(file.arrange_sections, "languages", label, order))
        shown.close()

    with body:
        for control in controls_of(Language):
            value, commit = languages[index].get(control.name), partial(change, control.name)
            Field(control, value, commit, folder=page.session.folder, suffixes=[".toml"])
        with box("buttons"):
            button("Make it the first", partial(arrange, f"Put {name} first", [index, *others]), disabled=index == 0)
            button("Take it out", partial(arrange, f"Take out {name}", others), title="Its translations are kept.")
