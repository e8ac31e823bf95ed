"""Parsed formulas, and their values over whole arrays at once. True is 1, false is 0 and undefined is NaN."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inference import budget, limits
from inference.errors import TooLarge
from inference.factor import Table
from inference.model import Variable
from inference.ranges import ROUNDING as ROUNDING

Span = tuple[int, int]

MAX_WORK = 10**9
_BLOCK = 2**16


@dataclass(frozen=True, eq=False)
class Node:
    """`span` is the part of the text that the node was read from."""

    span: Span

    @property
    def names(self) -> tuple[str, ...]:
        """The variables that the value depends on, in order of appearance."""
        return ()

    @property
    def is_truth(self) -> bool:
        return False

    @property
    def depth(self) -> int:
        return 0

    @property
    def size(self) -> int:
        return 1


@dataclass(frozen=True, eq=False)
class Number(Node):
    value: float
    truth: bool = False
    percent: bool = False
    """Whether it was typed as a percentage."""

    @property
    def is_truth(self) -> bool:
        return self.truth


@dataclass(frozen=True, eq=False)
class Label(Node):
    """A state of the child, as the outcome of a formula for a CPT."""

    state: str


@dataclass(frozen=True, eq=False)
class Argument(Node):
    """A continuous variable, or an answer within a calculation."""

    name: str

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)


@dataclass(frozen=True, eq=False)
class Name(Node):
    """A discrete variable on its own. Where a number or a truth value is wanted, it becomes a `Lookup`."""

    variable: Variable

    @property
    def names(self) -> tuple[str, ...]:
        return (self.variable.name,)


@dataclass(frozen=True, eq=False)
class Lookup(Node):
    """One value for each state of a variable: `X` as a number, or `X = a` as ones and zeros."""

    variable: Variable
    values: tuple[float, ...]
    truth: bool = False

    @cached_property
    def array(self) -> Table:
        return np.array(self.values, dtype=float)

    @property
    def names(self) -> tuple[str, ...]:
        return (self.variable.name,)

    @property
    def is_truth(self) -> bool:
        return self.truth


@dataclass(frozen=True, eq=False)
class Amount(Node):
    """A variable whose states are ranges, as a number somewhere within its range."""

    variable: Variable

    @staticmethod
    def key(variable: Variable) -> str:
        """Where `evaluate` looks for that number."""
        return f"\0{variable.name}"

    @property
    def names(self) -> tuple[str, ...]:
        return (self.variable.name,)


@dataclass(frozen=True, eq=False)
class Apply(Node):
    """Runs of `+`, `*`, `and`, `or` and `xor` are one node. `if` takes the condition, then the two values."""

    operator: str
    operands: tuple[Node, ...]

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for operand in self.operands for name in operand.names))

    @property
    def is_truth(self) -> bool:
        return self.operator in LOGIC or self.operator in RELATIONS

    @cached_property
    def depth(self) -> int:
        return 1 + max(operand.depth for operand in self.operands)

    @cached_property
    def size(self) -> int:
        return 1 + sum(operand.size for operand in self.operands)


class Draw(Apply):
    """A distribution and its parameters, as the outcome of a formula for a CPT."""


def parts(node: Node) -> Iterator[Node]:
    """The node and all that is within it."""
    waiting = [node]
    while waiting:
        yield (part := waiting.pop())
        waiting += part.operands if isinstance(part, Apply) else ()


def flattened(node: Node, operator: str) -> Iterator[Node]:
    """The operands of a run of one operator, however it was bracketed."""
    if isinstance(node, Apply) and node.operator == operator:
        for operand in node.operands:
            yield from flattened(operand, operator)
    else:
        yield node


def _add(a: Table, b: Table) -> Table:
    total = a + b
    return np.where(np.abs(total) < ROUNDING * np.abs(a), 0.0, total)  # So that 1 - 0.9 - 0.1 is not negative.


def _sign_of_difference(a: Table, b: Table) -> Table:
    return np.where(a == b, 0.0, np.sign(_add(a, -b)))


def _relation(*signs: int) -> Callable[[Table, Table], Table]:
    def holds(a: Table, b: Table) -> Table:
        sign = _sign_of_difference(a, b)
        return np.where(np.isnan(sign), np.nan, (sign == signs[0]) | (sign == signs[-1]))

    return holds


def _and(a: Table, b: Table) -> Table:
    return np.where((a == 0) | (b == 0), 0.0, a * b)


def _or(a: Table, b: Table) -> Table:
    return np.where((a == 1) | (b == 1), 1.0, a + b)


def _snapped(x: Table) -> Table:
    return np.where(_sign_of_difference(x, np.rint(x)) == 0, np.rint(x), x)


def _elementwise(function: Callable[[float], float]) -> Callable[[Table], Table]:
    def guarded(x: float) -> float:
        try:
            return function(x)
        except OverflowError:
            return math.inf
        except ValueError:
            return math.nan

    def apply(x: Table) -> Table:
        distinct, where = np.unique(x, return_inverse=True)
        return np.array([guarded(value) for value in distinct.tolist()])[where].reshape(np.shape(x))

    return apply


def _normal(x: Table, mean: Table, deviation: Table) -> Table:
    density = np.exp(-0.5 * ((x - mean) / deviation) ** 2) / (deviation * math.sqrt(2 * math.pi))
    return np.where(deviation > 0, density, np.nan)


class Function(NamedTuple):
    apply: Callable[..., Any]
    arguments: int | None = 1
    """None for any number, taken two at a time."""


FUNCTIONS = {
    "abs": Function(np.abs),
    "sign": Function(np.sign),
    "floor": Function(lambda x: np.floor(_snapped(x))),
    "ceil": Function(lambda x: np.ceil(_snapped(x))),
    "round": Function(lambda x: np.sign(x) * np.floor(_snapped(np.abs(x) + 0.5))),
    "sqrt": Function(np.sqrt),
    "exp": Function(np.exp),
    "log": Function(np.log),
    "ln": Function(np.log),
    "log2": Function(np.log2),
    "log10": Function(np.log10),
    "sin": Function(np.sin),
    "cos": Function(np.cos),
    "tan": Function(np.tan),
    "asin": Function(np.arcsin),
    "acos": Function(np.arccos),
    "atan": Function(np.arctan),
    "atan2": Function(np.arctan2, 2),
    "sinh": Function(np.sinh),
    "cosh": Function(np.cosh),
    "tanh": Function(np.tanh),
    "erf": Function(_elementwise(math.erf)),
    "gamma": Function(_elementwise(math.gamma)),
    "factorial": Function(_elementwise(lambda x: math.gamma(x + 1))),
    "sigmoid": Function(lambda x: 1 / (1 + np.exp(-x))),
    "normal": Function(_normal, 3),
    "pow": Function(np.power, 2),
    "min": Function(np.minimum, None),
    "max": Function(np.maximum, None),
    "sum": Function(_add, None),
}
RELATIONS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}
LOGIC = {
    "not": Function(lambda a: 1 - a),
    "and": Function(_and, None),
    "or": Function(_or, None),
    "xor": Function(lambda a, b: np.abs(a - b), None),
}
OPERATORS = {
    **FUNCTIONS,
    **LOGIC,
    **{symbol: Function(_relation(*signs), 2) for symbol, signs in RELATIONS.items()},
    "+": Function(_add, None),
    "-": Function(np.negative),
    "*": Function(np.multiply, None),
    "/": Function(np.divide, 2),
    "%": Function(np.mod, 2),
    "^": Function(np.power, 2),
    "if": Function(lambda test, a, b: np.where(np.isnan(test), np.nan, np.where(test == 1, a, b)), 3),
}


def evaluate(node: Node, at: Mapping[str, Any]) -> Table:
    """`at` holds arrays that broadcast together: state numbers for discrete variables, values for continuous ones."""
    with np.errstate(all="ignore"):
        return _value(node, at)


def _value(node: Node, at: Mapping[str, Any]) -> Table:
    match node:
        case Number(value=value):
            return np.array(value)
        case Argument(name=name):
            return np.asarray(at[name], dtype=float)
        case Lookup(variable=variable, array=array):
            return array[at[variable.name]]
        case Amount(variable=variable):
            return np.asarray(at[Amount.key(variable)])
    assert isinstance(node, Apply)
    function = OPERATORS[node.operator]
    operands = (_value(operand, at) for operand in node.operands)
    if node.operator == "*" and any(operand.is_truth for operand in node.operands):
        return reduce(_and, operands)  # (x > 0) * log(x) is 0, not undefined, where the condition fails.
    return function.apply(*operands) if function.arguments else reduce(function.apply, operands)


def check_work(node: Node, cells: int) -> None:
    if cells * node.size > MAX_WORK:
        raise TooLarge(f"The formula has {node.size:,} parts for {cells:,} cells; the limit is {MAX_WORK:,} in all.")


def tabulate(node: Node, variables: Sequence[Variable], values: Callable[..., ArrayLike] = evaluate) -> Table:
    """The node's `values` with one axis for each variable, computed in blocks so that memory stays small."""
    shape = [len(variable) for variable in variables]
    cells = limits.check_table(shape, "The formula's table")
    check_work(node, cells)
    axes = [variable for variable in variables if len(variable) > 1]
    table = np.empty([len(variable) for variable in axes])
    split = next(i for i in range(len(axes) + 1) if math.prod(table.shape[i:]) <= _BLOCK)
    at: dict[str, Any] = {variable.name: 0 for variable in variables}
    at |= zip((v.name for v in axes[split:]), np.indices(table.shape[split:], sparse=True), strict=True)
    for done, block in enumerate(np.ndindex(table.shape[:split])):
        budget.report(done / math.prod(table.shape[:split]) if split else None)
        at |= zip((v.name for v in axes[:split]), block, strict=True)
        table[block] = values(node, at)
    return table.reshape(shape)


def first_cell(variables: Sequence[Variable], where: ArrayLike) -> str:
    """Words such as " where X = 0, Y = 2" for the first marked cell of a table."""
    cell = np.argwhere(where)[0]
    states = [f"{variable.name} = {variable.states[i]}" for variable, i in zip(variables, cell, strict=True)]
    return f" where {', '.join(states)}" if states else ""
