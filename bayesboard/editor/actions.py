"""Edits that also place or select a node, or tell what else they changed. The canvas and the panel share them."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from bayesboard.editor import layout
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.text import plural
from inference import edits
from inference.document import Document, Node, Point
from inference.errors import InvalidModel, unknown
from inference.formats.text import quote, some
from inference.kinds import kind_of
from inference.model import fresh_name


def _linked(document: Document, source: Node, target: Node) -> tuple[Document, Node]:
    """With an arc, a wider scope or a new factor; and the node whose table that changed."""
    if source.kind == target.kind == "factor":
        raise InvalidModel("Two factors cannot be joined. Join a factor to a variable.")
    if source.kind == "factor":
        source, target = target, source
    if kind_of(document.model).has_table(target):
        return edits.extend_scope(document, target.name, source.name), target
    return _with_factor(document, [source.name, target.name], None)


def _with_factor(document: Document, scope: Sequence[str], near: Point | None) -> tuple[Document, Node]:
    node = Node("factor", fresh_name(document.model.factors, "f"))
    edited = edits.add_factor(document, node.name, scope)
    if near is None and scope:
        near = tuple(np.mean([document.positions[Node("variable", name)] for name in scope], axis=0))
    spot = layout.free_spot(document, near or (0, 0), layout.FACTOR_SIZE)
    return edits.move(edited, {node: spot}), node


def link(session: Session, source: Node, target: Node) -> None:
    document, session.selection.chosen = _linked(session.document, source, target)
    session.commit(document)


def add_factor(session: Session, scope: Sequence[str], near: Point | None = None) -> None:
    document, session.selection.chosen = _with_factor(session.document, scope, near)
    session.commit(document)


def add_variable(session: Session, name: str, at: Point | None = None, parent: Node | None = None) -> None:
    node, document = Node("variable", name), edits.add_variable(session.document, name)
    if at:
        document = edits.move(document, {node: (round(at[0]), round(at[1]))})
    if parent:
        document, _ = _linked(document, parent, node)
    session.commit(document)
    session.selection.chosen, session.selection.focus = node, None


def rename(session: Session, node: Node, name: str) -> None:
    renamed = Node(node.kind, name.strip())
    change = edits.rename_variable if node.kind == "variable" else edits.rename_factor
    label = session.document.model.variable(node.name).label if node.kind == "variable" else ""
    document = change(session.document, node.name, renamed.name)
    session.commit(edits.annotate(document, renamed.name, "label", "") if label else document)
    if label not in ("", renamed.name):
        keep = partial(session.edit, edits.annotate, renamed.name, "label", label)
        session.notice = Notice(f"“{renamed.name}” replaces the label “{label}” too.", "info", ("Keep the label", keep))
    session.selection.chosen = renamed if session.selection.chosen == node else session.selection.chosen
    session.selection.focus = renamed if session.selection.focus == node else session.selection.focus
    if session.selection.inspected and session.selection.inspected.node == node:
        session.selection.inspected.node = renamed


def remove(session: Session, nodes: Sequence[Node], links: Sequence[tuple[str, str]] = ()) -> None:
    before = session.document.model
    session.commit(edits.remove(session.document, nodes, links))
    averaged = []
    for name, factor in session.document.model.factors.items():
        old = before.factors[name]
        if factor is not old and (factor.aligned(old.scope) != old.table).any():
            averaged.append(quote(name))
    if averaged:
        tables = "table of {} was" if len(averaged) == 1 else "tables of {} were"
        session.tell([f"The {tables.format(some(averaged))} averaged over what was removed."])


def remove_state(session: Session, name: str, state: str) -> None:
    before = session.document
    session.commit(edits.remove_state(before, name, state))
    notes = []
    if name in before.model.cpts:
        table, index = before.model.factors[name].table, before.model.variables[name].index(state)
        if table[..., index].any():
            notes.append(f"Without {quote(state)}, the table of {quote(name)} was rescaled so that each row sums to 1.")
        if emptied := np.count_nonzero(~np.delete(table, index, axis=-1).any(axis=-1)):
            notes.append(f"{plural(int(emptied), 'row')} had nothing left and became uniform.")
    if name in before.evidence and name not in session.document.evidence:
        notes.append(f"The evidence on {quote(name)} was retracted.")
    session.tell(notes)


def find(session: Session, text: str) -> None:
    """Jump to the node of this name or label or, failing that, to the first that contains it."""
    document, wanted = session.document, text.strip().casefold()
    labels = {Node("variable", name): v.label for name, v in document.model.variables.items() if v.label}
    names = [*((node, node.name) for node in sorted(document.positions, reverse=True)), *labels.items()]
    matches = [(name != text, len(name), name, node) for node, name in names if wanted in name.casefold()]
    if not matches:
        raise unknown("a variable of this model", text, document.model.variables)
    session.selection.jump_to(min(matches, key=lambda match: match[:3])[-1])
