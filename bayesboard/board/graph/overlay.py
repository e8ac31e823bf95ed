"""What a page draws over the graph."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bayesboard.board.palette import ACCENT
from inference.answer import Marginals
from inference.document import Node

Role = Literal["focus", "related", "good", "bad", "faded"]
ArcStyle = Literal["arc", "undecided", "imposed", "removed", "added", "turned"]
"""For arcs that are being learned. The last two are highlights, to go under one of the first three."""


class Link(NamedTuple):
    """A line between two nodes: a highlight, a plain or dashed edge, a message, new or old, as an arrow, or an arc."""

    source: Node
    target: Node
    style: Literal["lit", "plain", "dashed", "message", "old message"] | ArcStyle = "lit"
    label: str = ""


@dataclass(frozen=True)
class Overlay:
    roles: Mapping[Node, Role] = field(default_factory=dict)
    badges: Mapping[Node, str] = field(default_factory=dict)
    """A few characters at a node's corner."""
    links: Sequence[Link] = ()
    marks: Mapping[str, str] = field(default_factory=dict)
    """By variable: the state that it is in, in the current sample or assignment."""
    beliefs: Marginals = field(default_factory=dict)
    """Drawn beside the exact marginals."""
    colour: str = ACCENT
    """Of the marks, beliefs and messages."""
    bare: bool = False
    """Without the model's own edges and factors."""
    plain: bool = False
    """Variables as names alone, without their states."""
    status: str | None = None
    """For another model or other evidence than the document's: what to say in place of the evidence's probability."""
    exact: Marginals = field(default_factory=dict)
    """With a `status`, the marginals for the cards."""
    sampling: bool = False
    """With a `status`: the evidence is the document's, and `exact` holds the rows that a sample is drawn from."""
    on_pick: Callable[[str], object] | None = None
    """Hears the name of a clicked variable, which is then not observed."""
    on_mark: Callable[[str, str], object] | None = None
    """Hears instead, of the variable and its state, if the click was on a state."""


NOTHING = Overlay()
