"""How constraints that were typed on the page are drawn."""

import math
from typing import NamedTuple

import numpy as np

from inference.counting.constraints import Allowed, Problem
from inference.document import Document, Node, Point
from inference.factor import Factor
from inference.model import FactorGraph

_RING = 10


class Drawing(NamedTuple):
    document: Document
    factors: list[str]
    """The name of each constraint's factor."""


def as_document(problem: Problem, spacing: float) -> Drawing:
    """A factor graph whose Z is the count, provided that every constraint is a table."""
    factors: dict[str, Factor] = {}
    for number, constraint in enumerate(problem.constraints, 1):
        name = f"{constraint.name} #{number}" if constraint.name in factors else constraint.name
        scope = [problem.variables[v].name for v in constraint.scope]
        factors[name] = Factor(scope, constraint.table) if isinstance(constraint, Allowed) else Factor([], np.ones(()))
    model = FactorGraph(problem.variables, factors)
    return Drawing(Document(model, positions=_positions(problem, spacing), title="Constraints"), list(factors))


def _positions(problem: Problem, spacing: float) -> dict[Node, Point]:
    """A few variables stand in a ring and many in rows, which fill the canvas better than a chain drawn straight."""
    count = len(problem.variables)
    if count <= _RING:
        turns = np.pi * (2 * np.arange(count) - 1) / max(count, 1)
        points = spacing * max(0.7, count / 5) * np.column_stack([1.4 * np.sin(turns), -np.cos(turns)])
    else:
        across = math.ceil(math.sqrt(count))
        rows, columns = np.divmod(np.arange(count), across)
        points = spacing * np.column_stack([1.4 * np.where(rows % 2, across - 1 - columns, columns), rows])
    return {Node("variable", v.name): (x, y) for v, (x, y) in zip(problem.variables, points.tolist(), strict=True)}
