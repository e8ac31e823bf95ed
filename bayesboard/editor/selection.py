"""Which node is selected, and where the canvas should look. Undo does not cover these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bayesboard.editor.setups.workbench import Workbench
from inference.document import Node, Point


def node_id(node: Node) -> str:
    """How the browser names a node."""
    return f"{node.kind[0]}:{node.name}"


def node_of(identifier: str) -> Node:
    return Node("variable" if identifier.startswith("v:") else "factor", identifier[2:])


@dataclass(eq=False)
class Handle:
    """Follows a node through a change of name, so that its controls carry on."""

    node: Node


class Selection(Workbench, page="workbench"):
    """The session has one, which adds to the set-up what is not worth storing."""

    inspected: Handle | None = None
    fits: int = 0
    """Goes up when the canvas should fit the whole graph again."""
    jumps: int = 0
    """Goes up when the canvas should bring the selected node into view."""
    aims: int = 0
    """Goes up when a target is chosen, so that its pane is brought into view."""
    visits: int = 0
    """Goes up when the table editor should go to its marked cell."""
    made: Sequence[Node] = ()
    """With a jump: all the nodes that the canvas should select."""
    arranged: Mapping[Node, Point] | None = None
    """Where the nodes were last put automatically."""
    copied: str = ""
    for_clipboard: str = ""
    """The same text, until the browser has taken it."""

    def inspect(self, node: Node) -> Handle:
        if self.inspected is None or self.inspected.node != node:
            self.inspected = Handle(node)
        return self.inspected

    def jump_to(self, node: Node) -> None:
        self.chosen, self.made = node, ()
        self.focus = self.focus and node
        self.jumps += 1

    def show(self, nodes: Sequence[Node]) -> None:
        """Nodes that have just been made."""
        self.chosen, self.made, self.focus = nodes[-1], nodes, None
        self.jumps += 1
