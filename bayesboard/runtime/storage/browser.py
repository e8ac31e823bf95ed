"""Saving to the browser after each change, and taking up what it had saved."""

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from bayesboard.editor import opening, packing, presentation, setups
from bayesboard.editor.history import Work
from bayesboard.editor.learn import source, storing
from bayesboard.editor.likeness import same_but_for_evidence
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.thumbnail import thumbnail
from bayesboard.runtime import launch
from bayesboard.runtime.components import component
from bayesboard.runtime.connection import Connection
from bayesboard.text import plural
from inference.errors import BadFile, TooLarge
from inference.examples import EXAMPLES, example_document
from inference.formats.native import view_from_json, view_to_json
from inference.kinds import kind_of

_outbox = component("runtime/storage/outbox.js")
_keeper = component("runtime/storage/view.js")
_cases = component("runtime/storage/cases.js")
_recents = component("runtime/storage/recents.js")


def _saved(work: Work) -> dict[str, Any]:
    model, scenes = work.document.model, work.document.scenes
    network = f"{kind_of(model).heading}, {plural(len(model.variables), 'variable')}"
    if model.temporal_parents:
        network += f", {plural(work.document.timeline.slices, 'slice')}"
    if findings := len(work.document.evidence) + work.document.timeline.count:
        network += f", {plural(findings, 'finding')}"
    try:
        body = packing.to_save(work)
    except TooLarge:
        body = None  # The browser lists it and warns. Only this session has it.
    return {
        "slot": work.slot,
        "body": body,
        "pristine": work.pristine,
        "title": work.document.title,
        "summary": f"Deck of {plural(len(scenes), 'scene')}" if scenes else network,
        "picture": thumbnail(work.document),
        "file": work.file,
    }


def has_own_work(session: Session) -> bool:
    """More than evidence on an example."""
    first, document = session.history.past[0][0] if session.history.past else session.work, session.document
    if first.pristine:
        return not same_but_for_evidence(first.document, document)
    return not any(same_but_for_evidence(example, document) for example in map(example_document, EXAMPLES))


def save(tab: Connection) -> None:
    session = tab.author
    left = tuple(session.left.values())
    data = {
        "save": session.memo("save", session.work, lambda: _saved(session.work) | {"digest": setups.digest(session)}),
        "left": session.memo("left", left, lambda: list(map(_saved, left))),
        "own": session.memo("own work", session.work, lambda: has_own_work(session)),
        "constraints": session.constraints,
        "presented": tab.presented,
        # What a new server process needs in order to carry on as if nothing had happened.
        "resume": {"acknowledged": tab.acknowledged, "fits": session.selection.fits},
    }
    _outbox(key="outbox", data=data)
    _cases(key="held-cases", data=storing.for_reload(session))
    save_view(session, "before-page")


def save_view(session: Session, place: str) -> None:
    """The shell does this for whole pages. A fragment that changes the view must do it itself."""
    view = session.view
    kept = {page: values for page, values in view.setups.items() if values}
    text = view_to_json({"predict": view.predict, "projector": session.projector, "setups": kept})
    data = {
        "text": text,
        "digest": setups.digest(session),
        "lessons": {page: json.dumps(kept.get(page, {}), sort_keys=True) for page in setups.LESSONS},
        "slot": session.work.slot,
        "session": view.token,
        "revision": view.revision,
    }
    _keeper(key=f"view-{place}", data=data)


def mark_end(tab: Connection) -> None:
    """By this the browser knows that it has the whole page, which table editor is on it, and if that is up to date."""
    marks = {"page": tab.pages, "grids": tab.grids, "echoes": st.session_state.get("echoes", 0)}
    attributes = " ".join(f'data-{name}="{value}"' for name, value in marks.items())
    st.html(f'<span class="page-end" {attributes}></span>')


def show_recents() -> None:
    _recents(key="recents")


def _view(text: str | None) -> dict[str, Any]:
    """Storage that is damaged costs the view, but not the document."""
    with suppress(BadFile):
        return view_from_json(text or "")
    return {}


def reopen(session: Session, saved: dict[str, Any] | None) -> None:
    """With the set-ups that it had, but on the page that is open now."""
    if saved and saved["slot"] == session.work.slot:
        return  # Asked for twice.
    if saved and saved["slot"] in session.left:
        work = session.left[saved["slot"]]
    elif saved and saved["body"]:
        work = packing.from_save(saved["body"], saved["slot"])
        work = replace(work, pristine=bool(saved.get("pristine")), file=str(saved.get("file") or ""))
    else:
        raise BadFile("That document is not in this browser any more.")
    if view := _view(saved.get("view")):
        work = replace(work, document=replace(work.document, view=view))
    session.open(work)
    session.destination = None


def release(session: Session, slots: list[str]) -> None:
    for slot in slots:
        session.left.pop(slot, None)


def warn_of_unkept_cases(session: Session) -> None:
    """Added to what was said as they were opened, which may offer a way back."""
    notice = session.notice or Notice("", "info")
    warning = "This browser has no room to store the cases, so a reload will lose them."
    session.notice = replace(notice, text=f"{notice.text} {warning}".strip())


def restore(tab: Connection, hello: dict[str, Any]) -> None:
    """This tab's own work comes first, then what the app was started with, then the latest work in this browser."""
    session = tab.author
    with session.refusals():
        if isinstance(hello.get("cases"), str):
            session.held = storing.from_reload(session, hello["cases"])
    with session.refusals():
        if hello.get("own"):
            reopen(session, hello["own"])
            if isinstance(index := hello.get("presented"), int):
                presentation.start(session, index)
        elif starting := launch.starting_document(st.query_params.get(launch.HANDED)):
            opening.open_file(session, *starting)
            if session.view.page != "workbench":  # The address asked for a page.
                session.destination = None
        elif hello.get("latest"):
            reopen(session, hello["latest"])
    session.constraints = hello.get("constraints")
    if view := _view(hello.get("view")):
        session.view.load(view, setups.PAGES | setups.LESSONS)
        session.view.predict, session.projector = view.get("predict") is True, view.get("projector") is True
    else:
        for page in setups.LESSONS:
            with suppress(ValueError, KeyError):
                session.view.load({"setups": {page: json.loads(hello["lessons"][page])}}, [page])
    with session.refusals():
        if not session.held and (held := launch.starting_cases()):
            source.take_held(session, held)
            if not hello.get("own"):
                Learn(session).tab, session.destination = "cases", "learn"
    if resume := hello.get("resume"):
        tab.acknowledged = (resume["acknowledged"][0], resume["acknowledged"][1])
        tab.grids, session.selection.fits = int(resume.get("grids", 0)), resume["fits"]
    tab.restored = True
