"""What a step picks out in the graph, by position in the problem."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bayesboard.board.graph.overlay import Role


@dataclass(frozen=True)
class Lighting:
    variables: Mapping[int, Role] = field(default_factory=dict)
    constraints: Mapping[int, Role] = field(default_factory=dict)
    states: Mapping[int, int] = field(default_factory=dict)
