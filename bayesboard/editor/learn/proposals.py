"""A learned network is only shown until it is accepted."""

from dataclasses import replace

from bayesboard.editor import layout
from bayesboard.editor.learn import source
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from inference.document import Document
from inference.model import Model


def proposed(session: Session, model: Model) -> Document:
    """The document as it would be. With nothing of the open one left, only its scenes stay."""
    document = session.document
    if model.variables.keys().isdisjoint(document.model.variables):
        return layout.arranged(Document(model, title=source.title(session), scenes=document.scenes))
    kept = {node: at for node, at in document.positions.items() if node.name in model.variables}
    return layout.placed(replace(document.with_model(model), positions=kept))


def accept(session: Session, document: Document) -> None:
    """As one step of undo."""
    source.hold(session)
    session.commit(document)
    go = ("Go to the workbench", lambda: setattr(session, "destination", "workbench"))
    session.notice = Notice("The learned network is now the open one. Undo takes it back.", "info", go)
