"""Beside a tab, a large network would be too small to read. So the canvas shows the part that the tab is about."""

from bayesboard.board.graph.overlay import Link, Overlay
from bayesboard.editor import layout
from bayesboard.editor.learn.structure import unconnected
from bayesboard.editor.session import Session
from bayesboard.text import markdown
from bayesboard.views.learn.shared import Picture
from inference.document import Document, Node
from inference.kinds import kind_of
from inference.model import Model

_MOST_WHOLE = 20
_MOST_NEIGHBOURS = 10


def readable(session: Session, picture: Picture) -> Picture:
    """The picture itself, unless it is of a large open network with one variable in focus."""
    model, old = session.document.model, picture.overlay
    focus = [node.name for node, role in old.roles.items() if role == "focus"]
    is_own = picture.document is None or picture.document.model is model
    if len(model.variables) <= _MOST_WHOLE or len(focus) != 1 or not is_own or not kind_of(model).has_only_cpts:
        return picture
    [name] = focus
    neighbours = [*model.parents(name), *model.children[name]]
    names = name, *neighbours[:_MOST_NEIGHBOURS]
    document, links = session.memo("neighbours", (model, names), lambda: _drawing(model, names))
    roles = {node: role for node, role in old.roles.items() if node.name in names}
    badges = {node: badge for node, badge in old.badges.items() if node.name in names}
    overlay = Overlay(roles, badges, links, bare=True, plain=True, status="", on_pick=old.on_pick)
    which = "its neighbours" if len(neighbours) < len(names) else "some of its neighbours"
    caption = f"{markdown(model.titles[name])} and {which}, of {len(model.variables):,} variables."
    return Picture(overlay, document, names, caption if old.beliefs else f"{caption} {picture.caption}")


def _drawing(model: Model, names: tuple[str, ...]) -> tuple[Document, list[Link]]:
    arcs = [(Node("variable", a), Node("variable", b)) for b in names for a in model.parents(b) if a in names]
    part = unconnected(model.variables[name] for name in names)
    positions = layout.arrange(layout.node_sizes(part, plain=True), arcs, True)
    return Document(part, positions=positions), [Link(*arc, "arc") for arc in arcs]
