"""The table of pages."""

from fastapi import Request
from nicegui import ui

from pellucid.studio.pages import (
    add_piece,
    arrange,
    curate,
    export,
    languages,
    new_study,
    piece,
    show,
    studies,
    style,
    venue,
)
from pellucid.studio.pages.shell import Build, Page
from pellucid.studio.session import Session

_PAGES: dict[str, tuple[str, str, Build]] = {
    "": ("Exhibition", "", arrange.build),
    "add": ("Add a piece", "", add_piece.build),
    "piece": ("Piece", "", piece.build),
    "studies": ("Studies", "studies", studies.build),
    "new-study": ("New study", "studies", new_study.build),
    "study": ("Study", "studies", curate.build),
    "style": ("Style", "style", style.build),
    "languages": ("Languages", "languages", languages.build),
    "venue": ("Venue", "venue", venue.build),
    "export": ("Export", "export", export.build),
    "show": ("Show", "show", show.build),
}
"""Each address, with its title, the tab that it belongs to, and what builds it."""
_HEAD = '<link rel="stylesheet" href="./own/studio.css"><script src="./own/studio.js"></script>'
_BUILD_SECONDS = 120.0


def add_pages(session: Session) -> None:
    """Register every page, for this session."""
    ui.add_head_html(_HEAD, shared=True)

    def add(path: str, title: str, tab: str, build: Build) -> None:
        @ui.page(f"/{path}", title=f"{title} · Pellucid", response_timeout=_BUILD_SECONDS)
        async def page(request: Request) -> None:
            await Page(session, tab, build, request.query_params).rebuild()

    for path, details in _PAGES.items():
        add(path, *details)
