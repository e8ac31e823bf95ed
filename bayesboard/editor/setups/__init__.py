"""The pages, and what becomes of their set-ups as documents are edited, opened and shared.

A page about the document declares its set-up in the module of its name. A lesson's topics declare their own.
"""

import json
from collections.abc import Collection, Iterator, Mapping
from hashlib import sha256
from typing import TYPE_CHECKING, Any

from bayesboard.editor.fields import Field, Position
from bayesboard.editor.renaming import Renaming
from bayesboard.editor.setups import (  # noqa: F401
    ask,
    cases,
    count,
    decide,
    eliminate,
    learn,
    learn_cases,
    learn_converge,
    learn_structure,
    learn_tables,
    learn_test,
    matters,
    messages,
    sample,
    sensitivity,
    simulate,
    slices,
    time,
    time_race,
    time_steps,
    workbench,
)
from bayesboard.editor.view import Setup

if TYPE_CHECKING:
    from bayesboard.editor.session import Session

PAGES = {
    "workbench": "Workbench",
    "ask": "Ask",
    "eliminate": "Eliminate",
    "messages": "Messages",
    "sample": "Sample",
    "count": "Count",
    "decide": "Decide",
    "time": "Time",
    "learn": "Learn",
}
LESSONS = {
    "planning": "Planning",
    "random-numbers": "Random numbers",
    "monte-carlo": "Monte Carlo",
    "metropolis": "Metropolis",
    "variational": "Variational",
}
"""Both give titles by the names that addresses and views use."""
SECTIONS = {"Step by step": ("eliminate", "messages", "sample", "count"), "Lessons": tuple(LESSONS)}
"""The menus of the navigation. Other pages have a link of their own. All stand in the order of the titles above."""


def _declared(session: "Session") -> Iterator[tuple[Setup, tuple[str, str], Field[Any]]]:
    """Each value about the document, once."""
    setups = [kind(session) for kind in Setup.declared if kind.page in PAGES]
    found = {setup.address(name): (setup, field) for setup in setups for name, field in setup.fields.items()}
    return ((setup, address, field) for address, (setup, field) in found.items())


def _of_document(session: "Session") -> dict[str, dict[str, Any]]:
    setups = {page: dict(session.view.setups.get(page, {})) for page in PAGES}
    count.Count(session).share(setups["count"])
    return setups


def shared(session: "Session") -> dict[str, Any]:
    """The view for a link or a file: of the open lesson, or else of all the pages about the document."""
    view = session.view
    if view.page in LESSONS:
        return {"page": view.page, "setups": {view.page: dict(view.setups.get(view.page, {}))}}
    setups = {page: values for page, values in _of_document(session).items() if values}
    return {"page": view.page, "predict": view.predict, "setups": setups}


def digest(session: "Session") -> dict[str, str]:
    """By these the browser tells apart exercises on one model, and what was typed in them. Defaults give ""."""
    setups = _of_document(session)
    fields = {(page, name): field for _, (page, name), field in _declared(session) if name in setups[page]}

    def of(addresses: list[tuple[str, str]]) -> str:
        values = [(page, name, setups[page][name]) for page, name in sorted(addresses)]
        return sha256(json.dumps(values).encode()).hexdigest()[:16] if values else ""

    return {
        "exercise": of([address for address, field in fields.items() if not field.incidental]),
        "typed": of([address for address, field in fields.items() if field.typed]),
    }


def adopt(session: "Session", data: Mapping[str, Any]) -> None:
    """Take up the view of a document that has just been opened. It can turn Predict on, but not off.

    Without set-ups of its own, it gets the present ones, less whatever spoke of the last model.
    """
    view = session.view
    session.predict.switch(view.predict or data.get("predict") is True)
    if isinstance(data.get("setups"), dict):
        view.load(data, PAGES)
        return
    restart_positions(session)
    for _, address, field in _declared(session):
        if field.of_model:
            view.put(*address, None)


def restart_positions(session: "Session", sparing: Collection[tuple[str, str]] = ()) -> None:
    """When the answers change. Waiting until their pages are drawn would leave old steps in links, files and saves."""
    declared = [address for _, address, field in _declared(session) if isinstance(field, Position)]
    for page, name in {*declared, *session.view.subjects}.difference(sparing):
        if page in PAGES:
            session.view.put(page, name, None)


def page_of(data: Mapping[str, Any]) -> str | None:
    """None for a page that this version does not have."""
    page = data.get("page")
    return page if isinstance(page, str) and page in PAGES | LESSONS else None


def shows_network(data: Mapping[str, Any]) -> bool:
    """Lessons and typed constraints show nothing of the document."""
    match data:
        case {"page": "count", "setups": {"count": {"source": "typed"}}}:
            return False
    return page_of(data) not in LESSONS


def follow_renaming(session: "Session", renaming: Renaming) -> None:
    for setup, address, field in _declared(session):
        if (stored := session.view.stored(*address)) is not None:
            session.view.put(*address, field.renamed(stored, renaming, setup))
