"""Bringing a document into the app. A refusal leaves the open one as it was."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bayesboard.editor import layout, packing, presentation, setups
from bayesboard.editor.encodings import read_with_choice
from bayesboard.editor.history import Work
from bayesboard.editor.learn import source
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.text import plural, some_findings
from inference import formats
from inference.document import Document
from inference.errors import NeedsUnrolling
from inference.evidence import Evidence
from inference.examples import example_document
from inference.formats.decoding import NAME_IT
from inference.kinds import Kind


def open_work(session: Session, work: Work) -> None:
    """Says so if there are scenes to present, or if a deck's scenes are no longer on show."""
    before = session.document
    session.open(work)
    if count := len(work.document.scenes):
        start = ("Present", partial(presentation.start, session))
        session.notice = Notice(f"This document has {plural(count, 'scene')}.", "info", start)
    elif before.scenes and session.last_deck and not session.last_deck.pristine:
        session.tell([f"“{before.title[:80]}” is under Open, Recent. Present can add this model to it as a scene."])


def open_example(session: Session, name: str) -> None:
    open_work(session, Work(example_document(name), pristine=True))


def open_empty(session: Session, kind: Kind) -> None:
    open_work(session, Work(Document(kind.blank()), pristine=True))
    session.selection.begun_empty = True
    session.selection.reset("pane")
    session.destination = "workbench"


def open_link(session: Session, fragment: str) -> None:
    """A lesson's link leaves the open document as it is."""
    if not fragment.startswith(packing.LESSON_PREFIX):
        open_work(session, Work(packing.from_fragment(fragment)))
        return
    view = packing.from_lesson_fragment(fragment)
    if (page := setups.page_of(view)) and page in setups.LESSONS:
        own = session.view.setups.get(page)
        session.view.load(view, [page])
        session.destination, session.presentation = page, None
        if own and own != session.view.setups[page]:
            back = partial(session.view.load, {"setups": {page: own}}, [page])
            session.notice = Notice(
                "The link has replaced your set-up of this lesson.", "info", ("Go back to mine", back)
            )


def open_upload(session: Session, data: bytes, filename: str) -> None:
    if filename.lower().endswith(".evid"):
        if session.document.model.temporal_parents:
            raise NeedsUnrolling("An evidence file has no slices. Give the Time page a sequence, or unroll first.")
        session.edit(with_findings, formats.read_evidence(data, session.document.model))
    elif formats.holds_cases(filename):
        open_cases(session, data, filename)
    else:
        open_file(session, lambda encoding: layout.laid_out(formats.read(data, filename, encoding), filename), filename)


def open_cases(session: Session, data: bytes, filename: str) -> None:
    """The open document stays, since they may be for its tables."""
    has_own = source.has_cases(session) and not source.is_generated(session)
    replaced = Notice("These cases replace the last ones.", "info", source.way_back(session)) if has_own else None

    def show(encoding: str | None) -> None:
        source.take(session, data, filename, encoding)
        Learn(session).tab, session.destination, session.notice = "cases", "learn", replaced
        session.tell([note for note in source.notes_on_file(session) if NAME_IT in note])

    read_with_choice(session, show)


def with_findings(document: Document, findings: Evidence) -> Document:
    return replace(document, evidence={**document.evidence, **findings})


def open_file(session: Session, read: Callable[[str | None], formats.Opened], filename: str = "") -> None:
    shown = False

    def show(encoding: str | None) -> None:
        nonlocal shown
        opened = read(encoding)
        if shown:  # In place of the garbled reading, which would otherwise stay under Recent.
            session.commit(replace(opened.document, view={}))
        else:
            open_work(session, Work(opened.document, file=filename))
        shown = True
        _tell(session, opened)

    read_with_choice(session, show)


def _tell(session: Session, opened: formats.Opened) -> None:
    notes, action = list(opened.notes), None
    if findings := opened.findings:
        notes.append(f"The file has saved findings: {some_findings(findings)}.")
        action = ("Apply findings", lambda: session.edit(with_findings, findings))
    if notes:
        session.notice = Notice(" ".join(notes), "info", action)
