"""Gibbs sampling: redraw each variable in turn, given the latest values of all the others.

`states` has a row for each variable and a column for each chain, so one draw moves every chain.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

from inference.factor import Table
from inference.sampling.terms import Conditional, States, Term, Uniforms, merge, terms_by_variable


class Update(Protocol):
    variables: list[int]
    width: int
    """The numbers that a draw holds for each chain."""

    def draw(self, states: States, uniforms: Uniforms) -> Any:
        """Move `variables` in place. Returns whether each chain accepted the move."""


U = TypeVar("U", bound=Update)


class Redraw:
    """P(X | all the others) is in proportion to the tables that mention X: in a Bayes net, its own and its children's.

    The other variables in those tables are its Markov blanket.
    """

    def __init__(self, variable: int, size: int, tables: Sequence[Term]) -> None:
        self.conditional = Conditional(variable, size, merge(tables))
        self.variables = self.order = [variable]
        self.width = self.conditional.width

    def draw(self, states: States, uniforms: Uniforms) -> bool:
        self.conditional.draw(states, uniforms(states.shape[1]))
        return True  # Gibbs never rejects.

    def choices(self, states: States) -> Iterator[tuple[int, Table]]:
        """The variable, and where each of its states ends on the unit interval."""
        yield self.conditional.variable, self.conditional.ends(states)


def redraws(variables: Iterable[int], sizes: Sequence[int], tables: Iterable[Term]) -> list[Redraw]:
    mentioning = terms_by_variable(tables)
    return [Redraw(variable, sizes[variable], mentioning.get(variable, [])) for variable in variables]


def scan(updates: Sequence[U], order: str, uniforms: Uniforms) -> Iterator[U]:
    """The updates of one sweep: each in turn or, in random order, as many independent choices among them."""
    for update in updates:
        yield update if order == "cyclic" else updates[int(uniforms(1)[0] * len(updates))]


def sweep(updates: Sequence[Update], order: str, states: States, uniforms: Uniforms) -> Any:
    """Take every chain to its next sample. Returns the number of moves that each accepted."""
    return sum(update.draw(states, uniforms) for update in scan(updates, order, uniforms))
