"""The mean and variance of a formula within each cell, where a state's probability is spread evenly over its range."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from inference import budget, limits, ranges
from inference.axes import align
from inference.factor import Table
from inference.language.tree import Amount, Apply, Node, evaluate, parts, tabulate
from inference.model import Variable

HIGHEST_POWER = 20
_BYTES_A_CELL = 32


def amounts(node: Node) -> list[Variable]:
    """The variables whose ranges the formula uses as numbers."""
    return list({part.variable.name: part.variable for part in parts(node) if isinstance(part, Amount)}.values())


def degree(node: Node, variable: Variable) -> float:
    """Of the formula as a polynomial in that variable's amount. Infinite if it is no polynomial."""
    if not isinstance(node, Apply):
        return isinstance(node, Amount) and node.variable is variable
    degrees = [degree(operand, variable) for operand in node.operands]
    match node.operator:
        case "*":
            return sum(degrees)
        case "+" | "-":
            return max(degrees)
        case "if" if not degrees[0]:
            return max(degrees)
        case "/" if not degrees[1]:
            return degrees[0]
        case "^" | "pow" if degrees[0] and not node.operands[1].names:
            power = float(evaluate(node.operands[1], {}))
            return degrees[0] * power if power > 0 and power.is_integer() else math.inf
    return math.inf if any(degrees) else 0


def moments(node: Node, variables: Sequence[Variable]) -> tuple[Table, Table]:
    """Each has an axis for each variable. They are exact for a polynomial."""
    rules = {v.name: _gauss(v, int(degree(node, v)) + 1) for v in amounts(node)}
    spread = [variable for variable in variables if variable.name in rules]
    places = [Variable(Amount.key(v), tuple(map(str, range(rules[v.name][0].shape[1])))) for v in spread]

    def at_points(node: Node, at: Mapping[str, Any]) -> Table:
        points = {Amount.key(v): rules[v.name][0][at[v.name], at[Amount.key(v)]] for v in spread}
        return evaluate(node, {**at, **points})

    axes, within = [*variables, *places], tuple(range(-len(places), 0))
    names, cells = [axis.name for axis in axes], limits.check_table(map(len, axes), "The formula's table")
    with budget.reserve(_BYTES_A_CELL * cells, "The formula's table"), np.errstate(all="ignore"):
        values, weights = tabulate(node, axes, at_points), np.ones(())
        for variable in spread:
            weights = weights * align(rules[variable.name][1], [variable.name, Amount.key(variable)], names)
        means = (weights * values).sum(within, keepdims=True)
        variances = np.asarray((weights * (values - means) ** 2).sum(within))
    return np.reshape(means, variances.shape), variances


def _gauss(variable: Variable, count: int) -> tuple[Table, Table]:
    """Points and weights in each range, by Golub and Welsch's method: exact for powers below twice `count`.

    The recurrence is that of Legendre's polynomials or, for ranges of whole numbers, that of Gram's.
    """
    scale = ranges.scale(variable)
    assert scale
    assert scale.closed is not None
    low, high = scale.closed.T[..., None]
    k, matrix = np.arange(1, count), np.zeros((len(variable), count, count))
    thinning = np.clip(1 - (k / (high - low)) ** 2, 0, 1) if scale.is_whole else 1
    matrix[:, k, k - 1] = k * np.sqrt(thinning / (4 * k**2 - 1))
    points, vectors = np.linalg.eigh(matrix)
    return (low + high) / 2 + (high - low) / 2 * points, vectors[:, 0] ** 2
