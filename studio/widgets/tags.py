"""Plain HTML elements. The browser's own are quick, and work with a keyboard and a screen reader as they are."""

import json
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

Element = ui.element


def box(classes: str = "", tag: str = "div", **attributes: Any) -> Element:
    """An element to put others into. In an attribute's name, _ stands for -."""
    element = ui.element(tag).classes(classes)
    element.props.update(_attributes(attributes))
    return element


def text(content: str, classes: str = "", tag: str = "div", **attributes: Any) -> TextElement:
    """An element that shows this text exactly as it is."""
    element = TextElement(text=content, tag=tag).classes(classes)
    element.props.update(_attributes(attributes))
    return element


def button(label: str, on_click: Callable[[], Any] | None, classes: str = "", **attributes: Any) -> TextElement:
    """A button. Of the classes, `main` is for a page's chief action and `quiet` for minor ones."""
    element = text(label, f"button {classes}", "button", type="button", **attributes)
    return element.on("click", lambda: on_click(), args=[]) if on_click else element


def link(label: str, href: str, classes: str = "", **attributes: Any) -> TextElement:
    """A link to one of the studio's pages."""
    return text(label, classes, "a", href=href, **attributes)


def address(page: str, **query: object) -> str:
    """A page's address, relative to any other's."""
    given = {name: value for name, value in query.items() if value is not None}
    return f"./{page}?{urlencode(given)}" if given else f"./{page}"


def heading(title: str, lead: str = "") -> Element:
    """A page's title with a sentence below it. Returns the place beside them, for its buttons."""
    with box("heading"):
        with box():
            text(title, tag="h1", dir="auto")
            if lead:
                text(lead, "lead", "p")
        return box("buttons")


def set_attribute(element: Element, name: str, value: object) -> None:
    """Change an attribute. Each update redraws the page, so none is sent if nothing changes."""
    if element.props.get(name) != value:
        element.props[name] = value


def call_script(element: Element, function: str, *arguments: object) -> None:
    """Call a function of studio.js in this element's page. The arguments travel as JSON."""
    if not element.is_deleted:
        element.client.run_javascript(f"studio.{function}(...{json.dumps(arguments)})")


def dialog(title: str, classes: str = "") -> tuple[ui.dialog, Element]:
    """An open dialog, which is removed when it is closed, and the place for its content."""
    with ui.context.client.content, ui.dialog(value=True) as shown:
        shown.props.update({"transition-duration": 120, "aria-label": title})
        with box(f"dialog {classes}"):
            with box("heading"):
                text(title, tag="h2", dir="auto")
                button("Close", shown.close, "quiet")
            body = box("stack")
    shown.on("hide", shown.delete, args=[])
    return shown, body


def _attributes(given: dict[str, Any]) -> dict[str, Any]:
    return {name.strip("_").replace("_", "-"): value for name, value in given.items() if value is not None}
