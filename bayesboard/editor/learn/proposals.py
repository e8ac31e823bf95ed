"""A learned network is only shown until it is accepted."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

from bayesboard.editor import layout
from bayesboard.editor.learn import source
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import LEARNED_ARCS
from inference.document import Document, Node
from inference.examples import EXAMPLES, example_document
from inference.formats.native import same_model
from inference.formats.text import some
from inference.kinds import kind_of
from inference.learning.structure.arcs import Arc
from inference.model import Model

GO_ON = "Go to the workbench"
_IN_FULL = " In full: "
_MOST_NAMED = 4


class Accepted(NamedTuple):
    document: Document
    subject: Hashable
    """Stands for the proposal."""


def just_accepted(session: Session) -> Accepted | None:
    """If that was the last step of undo."""
    last = session.memo.kept("accepted")
    return last if isinstance(last, Accepted) and last.document is session.document else None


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
    place = layout.placed if has_skeleton(document.model, kind_of(model).edges(model)) else layout.arranged
    return place(document.with_model(model))


def has_skeleton(model: Model, edges: Iterable[tuple[Node, Node]]) -> bool:
    """Whether it joins just these pairs, in whichever direction."""
    return set(map(frozenset, kind_of(model).edges(model))) == set(map(frozenset, edges))


def with_warning(document: Document, undecided: Collection[Arc]) -> Document:
    """Every arc looks alike on the workbench, so the description names those whose direction means nothing.

    What the user wrote stays. An example's own description spoke of arcs and numbers that are now gone.
    """
    named = [" → ".join(document.model.titles[end] for end in arc) for arc in undecided]
    warning = LEARNED_ARCS + f" The cases did not decide the direction of {some(named, _MOST_NAMED)}." * bool(named)
    warning += f"{_IN_FULL}{', '.join(named)}." * (len(named) > _MOST_NAMED)
    stale = {"", *(example_document(name).description for name in EXAMPLES)}
    parts = document.description.split("\n\n")
    kept = [part for part in parts if part not in stale and not part.startswith(LEARNED_ARCS)]
    description = "\n\n".join([*kept, " ".join(warning.split())])
    return document if description == document.description else replace(document, description=description)


def accept(session: Session, document: Document, subject: Hashable = None) -> None:
    """As one step of undo. The notice repeats a new warning."""
    new = [part for part in document.description.split("\n\n") if part not in session.document.description]
    warnings = [part.partition(_IN_FULL)[0] for part in new if part.startswith(LEARNED_ARCS)]
    source.hold(session)
    before = session.document
    session.commit(document)
    if session.document is not before:
        session.memo.forget("accepted")
        session.memo("accepted", None, lambda: Accepted(session.document, subject))
    go = (GO_ON, lambda: setattr(session, "destination", "workbench"))
    said = ["The learned network is now the open one.", *warnings]
    session.notice = Notice(" ".join(said), "info", go)
