"""The pages, and what becomes of their set-ups as documents are edited, opened and shared.

A page about the document declares its set-up in the module of its name. A lesson's topics declare their own.
"""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from bayesboard.editor.setups import ask, count, eliminate, messages, sample, workbench  # noqa: F401
from bayesboard.editor.view import Setup
from inference.model import Model

if TYPE_CHECKING:
    from bayesboard.editor.session import Session

PAGES = {
    "workbench": "Workbench",
    "ask": "Ask",
    "eliminate": "Eliminate",
    "messages": "Messages",
    "sample": "Sample",
    "count": "Count",
}
LESSONS = {
    "random-numbers": "Random numbers",
    "monte-carlo": "Monte Carlo",
    "metropolis": "Metropolis",
    "variational": "Variational",
}
"""Both give titles by the names that addresses and views use."""


def _declared(session: "Session") -> Iterator[Setup]:
    return (kind(session) for kind in Setup.declared if kind.page in PAGES)


def shared(session: "Session") -> dict[str, Any]:
    """The view for a link or a file: of the open lesson, or else of all the pages about the document."""
    view = session.view
    if view.page in LESSONS:
        return {"page": view.page, "setups": {view.page: dict(view.setups.get(view.page, {}))}}
    setups = {page: dict(view.setups.get(page, {})) for page in PAGES}
    count.Count(session).share(setups["count"])
    return {"page": view.page, "predict": view.predict, "setups": {page: s for page, s in setups.items() if s}}


def adopt(session: "Session", data: Mapping[str, Any]) -> None:
    """Take up the view of a document that has just been opened. It can turn Predict on, but not off.

    Without set-ups of its own, it gets the present ones, less whatever spoke of the last model.
    """
    view = session.view
    session.predict.switch(view.predict or data.get("predict") is True)
    if isinstance(data.get("setups"), dict):
        view.load(data, PAGES)
        return
    for address in [address for address in view.subjects if address[0] in PAGES]:
        view.put(*address, None)
    for setup in _declared(session):
        for name, field in setup.fields.items():
            if field.of_model:
                setup.reset(name)


def page_of(data: Mapping[str, Any]) -> str | None:
    """None for a page that this version does not have."""
    page = data.get("page")
    return page if isinstance(page, str) and page in PAGES | LESSONS else None


def follow_renaming(session: "Session", before: Model) -> None:
    """After any step through the history. A new name is the one edit that replaces a variable in its place."""
    after = session.document.model
    if after is before or len(after.variables) != len(before.variables):
        return
    changes = [(old, new) for old, new in zip(before.variables, after.variables, strict=True) if old != new]
    if len(changes) != 1:
        return
    for setup in _declared(session):
        for name, field in setup.fields.items():
            if (stored := session.view.stored(*setup.address(name))) is not None:
                session.view.put(*setup.address(name), field.renamed(stored, before, *changes[0]))
