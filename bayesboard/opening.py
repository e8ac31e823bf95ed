"""Bringing a document into the app. A refusal leaves the open one as it was."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from bayesboard import launch, layout
from bayesboard.encoding_menu import read_with_choice
from bayesboard.findings import listed
from bayesboard.history import Work
from bayesboard.session import Notice, Session
from inference import formats
from inference.document import Document
from inference.evidence import Evidence
from inference.examples import example_document
from inference.model import Model


def open_example(session: Session, name: str) -> None:
    session.open(Work(example_document(name), pristine=True))


def open_empty(session: Session, kind: type[Model]) -> None:
    session.open(Work(Document(kind()), pristine=True))


def open_upload(session: Session, data: bytes, filename: str) -> None:
    if filename.lower().endswith(".evid"):
        session.edit(with_findings, formats.read_evidence(data, session.document.model))
    else:
        _open(session, lambda encoding: layout.laid_out(formats.read(data, filename, encoding), filename))


def open_path(session: Session, path: Path) -> None:
    _open(session, lambda encoding: launch.read(path, encoding))


def with_findings(document: Document, findings: Evidence) -> Document:
    return replace(document, evidence={**document.evidence, **findings})


def _open(session: Session, read: Callable[[str | None], formats.Opened]) -> None:
    shown = False

    def show(encoding: str | None) -> None:
        nonlocal shown
        opened = read(encoding)
        if shown:  # In place of the garbled reading, which would otherwise stay under Recent.
            session.commit(opened.document)
        else:
            session.open(Work(opened.document))
        shown = True
        _tell(session, opened)

    read_with_choice(session, show)


def _tell(session: Session, opened: formats.Opened) -> None:
    notes, action = list(opened.notes), None
    if findings := opened.findings:
        notes.append(f"The file has saved findings: {listed(findings)}.")
        action = ("Apply findings", lambda: session.edit(with_findings, findings))
    if notes:
        session.notice = Notice(" ".join(notes), "info", action)
