"""A learned network is only shown until it is accepted."""

from collections.abc import Collection
from dataclasses import replace

from bayesboard.editor import layout
from bayesboard.editor.learn import source
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from inference.document import Document
from inference.formats.native import same_model
from inference.formats.text import some
from inference.kinds import kind_of
from inference.learning.structure.arcs import Arc
from inference.model import Model

_WARNING = "Learned arcs are no proof of cause."
"""Begins a paragraph of the description, which the next learned structure replaces."""
_IN_FULL = " In full: "
_MOST_NAMED = 4


def proposed(session: Session, model: Model) -> Document:
    """The document as it would be. If the open one is about something else, only its scenes stay.

    Nodes stay where they are, unless other pairs of them are joined.
    """
    document = session.document
    if same_model(model, document.model):  # So a second press of Accept is no second step of undo.
        return document
    old, new = document.model.variables.keys(), model.variables.keys()
    if old.isdisjoint(new) or 2 * len(old & new) < min(len(old), len(new)):
        return layout.arranged(Document(model, title=source.title(session), scenes=document.scenes))
    place = layout.placed if _skeleton(model) == _skeleton(document.model) else layout.arranged
    return place(document.with_model(model))


def _skeleton(model: Model) -> set[frozenset[object]]:
    return set(map(frozenset, kind_of(model).edges(model)))


def with_warning(document: Document, undecided: Collection[Arc]) -> Document:
    """Every arc looks alike on the workbench, so the description names those whose direction means nothing."""
    named = [" → ".join(document.model.titles[end] for end in arc) for arc in undecided]
    warning = _WARNING + f" The cases did not decide the direction of {some(named, _MOST_NAMED)}." * bool(named)
    warning += f"{_IN_FULL}{', '.join(named)}." * (len(named) > _MOST_NAMED)
    kept = [part for part in document.description.split("\n\n") if part and not part.startswith(_WARNING)]
    description = "\n\n".join([*kept, " ".join(warning.split())])
    return document if description == document.description else replace(document, description=description)


def accept(session: Session, document: Document) -> None:
    """As one step of undo. The notice repeats a new warning."""
    new = [part for part in document.description.split("\n\n") if part not in session.document.description]
    warnings = [part.partition(_IN_FULL)[0] for part in new if part.startswith(_WARNING)]
    source.hold(session)
    session.commit(document)
    go = ("Go to the workbench", lambda: setattr(session, "destination", "workbench"))
    said = ["The learned network is now the open one. Undo takes it back.", *warnings]
    session.notice = Notice(" ".join(said), "info", go)
