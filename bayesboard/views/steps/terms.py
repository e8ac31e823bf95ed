"""Tables with the names that they have in formulas, and the sum of their product: one step of any exact method."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bayesboard.views.steps import maths
from inference.exact.potential import Potential, log_sum, product
from inference.factor import Table
from inference.model import Model

States = Mapping[str, str]
Cell = Mapping[str, int]


@dataclass(frozen=True, eq=False)
class Term:
    potential: Potential
    write: Callable[[States], str]
    """Its name and arguments, with the states of those variables that have one."""
    source: Hashable = None
    """The question of the earlier step that made it, if any did."""

    def __str__(self) -> str:
        return self.write({})

    @property
    def scope(self) -> tuple[str, ...]:
        return self.potential.scope

    def at(self, cell: Cell) -> float:
        """The logarithm of one entry."""
        return float(self.potential.logs[tuple(cell[name] for name in self.scope)])


def named(symbol: str, potential: Potential, scope: Sequence[str] | None = None, source: Hashable = None) -> Term:
    """`scope` puts the variables in another order."""
    scope = potential.scope if scope is None else tuple(scope)
    return Term(
        Potential(scope, potential.aligned(scope)),
        lambda states: f"{symbol}({maths.arguments(scope, states)})" if scope else symbol,
        source,
    )


def given(model: Model, potential: Potential, observed: States) -> Term:
    """One of the model's tables, at the observed states, or the weights of a finding."""
    if potential.origin == "finding":
        return named(r"\lambda", potential)
    return Term(potential, lambda states: maths.factor(model, potential.name, {**observed, **states}))


def sum_sign(names: Sequence[str]) -> str:
    return rf"\sum_{{{maths.joined(names, ',', maths.name, most=4)}}}" if names else ""


def multiplied(terms: Sequence[object], most: int = maths.MOST_TERMS) -> str:
    """A line may break between terms, but not within one."""
    return maths.joined(terms, r"\, \allowbreak ", lambda term: f"{{{term}}}", most) or "1"


def log_product(model: Model, terms: Sequence[Term], scope: Sequence[str]) -> Table:
    return product([term.potential for term in terms], scope, dict(zip(scope, model.shape(scope), strict=True)))


def summed_onto(model: Model, terms: Sequence[Term], kept: Sequence[str], summed: Sequence[str] = ()) -> Potential:
    logs = log_product(model, terms, [*kept, *summed])
    return Potential(tuple(kept), log_sum(logs, tuple(range(len(kept), logs.ndim))))


@dataclass(frozen=True, eq=False)
class SumProduct:
    """`made` is the product of `used`, summed over `summed`."""

    model: Model
    used: Sequence[Term]
    summed: tuple[str, ...]
    made: Term

    @property
    def scope(self) -> tuple[str, ...]:
        """Of the product. The summed variables come last, so that the rows to be added are neighbours."""
        return (*self.made.scope, *self.summed)

    @property
    def cells(self) -> int:
        return math.prod(self.model.shape(self.scope))

    @property
    def has_product(self) -> bool:
        """Whether the product is a table of its own, and not just the one used or the one made."""
        return bool(self.summed) and len(self.used) > 1

    def product(self) -> Term:
        return named(r"\psi", Potential(self.scope, log_product(self.model, self.used, self.scope)))

    def formula(self, most: int = maths.MOST_TERMS) -> str:
        return f"{self.made} = {sum_sign(self.summed)} {multiplied(self.used, most)}"

    def states(self, cell: Cell) -> dict[str, str]:
        return {name: self.model.variables[name].states[index] for name, index in cell.items()}

    def log_value(self, cell: Cell) -> float:
        """Of a cell of the new table or, if it fixes the summed variables too, of the product."""
        return self.made.at(cell) if len(cell) == len(self.made.scope) else sum(term.at(cell) for term in self.used)

    def arithmetic(self, cell: Cell) -> str:
        """How that cell's number comes about."""
        states, value = self.states(cell), maths.number_exp(self.log_value(cell))
        if len(cell) > len(self.made.scope):
            return rf"\psi({maths.arguments(self.scope, states)}) = {self._numbers(cell)} = {value}"
        shape = self.model.shape(self.summed)

        def addend(index: int) -> str:
            return self._numbers(
                {**cell, **dict(zip(self.summed, map(int, np.unravel_index(index, shape)), strict=True))}
            )

        addends = maths.joined(range(math.prod(shape)), " + ", addend)
        return " = ".join(dict.fromkeys([self.made.write(states), addends, value]))

    def _numbers(self, cell: Cell) -> str:
        return maths.joined(self.used, r" {\,\cdot\,} ", lambda term: maths.number_exp(term.at(cell))) or "1"
