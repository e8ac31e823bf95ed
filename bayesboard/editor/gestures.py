"""What each gesture on the canvas does to the document."""

from collections.abc import Callable
from typing import Any

from bayesboard.editor import actions, layout
from bayesboard.editor.selection import node_of
from bayesboard.editor.session import Session
from inference import edits
from inference.document import Document
from inference.evidence import Do, Finding, OneOf
from inference.kinds import kind_of

Event = dict[str, Any]


def _select(session: Session, event: Event) -> None:
    session.selection.chosen = node_of(event["node"])


def _find(session: Session, event: Event) -> None:
    actions.find(session, event["text"])


def _focus(session: Session, event: Event) -> None:
    session.selection.focus = node_of(event["node"]) if event["node"] else None


def _hide_unary(session: Session, event: Event) -> None:
    session.selection.hide_unary = not session.selection.hide_unary


def _pick(session: Session, event: Event) -> None:
    if session.on_pick:
        session.on_pick(node_of(event["node"]).name)


def clicked(document: Document, name: str, state: str, mode: str) -> Document:
    """A plain click observes or retracts; "or" adds to a set of states or takes from it; "do" intervenes."""
    old = document.evidence.get(name)
    new: Finding = Do(state) if mode == "do" else state
    if mode == "or" and isinstance(old, str | OneOf):
        new = OneOf(tuple({state} ^ set([old] if isinstance(old, str) else old.states)))
    if old == new or new == OneOf(()) or (mode == "observe" and old == Do(state)):
        return edits.retract(document, [name])
    return edits.observe(document, name, new)


def _observe(session: Session, event: Event) -> None:
    session.edit(clicked, node_of(event["node"]).name, event["state"], event["mode"])


def _move(session: Session, event: Event) -> None:
    moved = {node_of(node): (round(x), round(y)) for node, (x, y) in event["positions"].items()}
    session.edit(edits.move, {node: point for node, point in moved.items() if node in session.document.positions})


def _add(session: Session, event: Event) -> None:
    parent = node_of(event["from"]) if event.get("from") else None
    actions.add_variable(session, node_of(event["node"]).name, (event["x"], event["y"]), parent)


def _add_factor(session: Session, event: Event) -> None:
    near = (event["x"], event["y"]) if "x" in event else None
    actions.add_factor(session, [node_of(node).name for node in event["nodes"]], near)


def _link(session: Session, event: Event) -> None:
    actions.link(session, node_of(event["from"]), node_of(event["to"]))


def _rename(session: Session, event: Event) -> None:
    actions.rename(session, node_of(event["node"]), event["name"])


def _remove(session: Session, event: Event) -> None:
    kind = kind_of(session.document.model)
    links = [kind.link((node_of(start), node_of(end))) for start, end in event["edges"]]
    actions.remove(session, list(map(node_of, event["nodes"])), links)


def _arrange(session: Session, event: Event) -> None:
    session.edit(lambda document: edits.move(document, layout.arranged(document).positions))
    session.selection.focus = None
    session.selection.fits += 1


def _convert(session: Session, event: Event) -> None:
    session.edit(lambda document: layout.with_factors(document, edits.to_factor_graph(document)))
    session.selection.fits += 1


GESTURES: dict[str, Callable[[Session, Event], None]] = {
    "select": _select,
    "find": _find,
    "focus": _focus,
    "hide-unary": _hide_unary,
    "pick": _pick,
    "observe": _observe,
    "retract": lambda session, _: session.edit(lambda document: edits.retract(document, document.evidence)),
    "move": _move,
    "add": _add,
    "add-factor": _add_factor,
    "link": _link,
    "rename": _rename,
    "remove": _remove,
    "arrange": _arrange,
    "convert": _convert,
    "undo": lambda session, _: session.undo(),
    "redo": lambda session, _: session.redo(),
}
