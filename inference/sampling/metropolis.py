"""Metropolis-Hastings: propose a move, and accept it with the probability that leaves the posterior unchanged."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from inference.factor import Table
from inference.sampling.gibbs import Update
from inference.sampling.terms import States, Term, Uniforms, merge


class DirectDraw(Update, Protocol):
    """A Gibbs update, of one variable or of a block."""

    order: list[int]

    def choices(self, states: States) -> Iterator[tuple[int, Table]]:
        """Each variable in the `order` of drawing, with its thresholds. Set it before asking for the next."""


def acceptance(before: Table, after: Table, power: float = 0.0) -> Table:
    """min(1, P(x') Q(x) / (P(x) Q(x'))), from the log weights of x and x', where Q is P raised to `power`."""
    return np.exp(np.minimum((1 - power) * (after - before), 0.0))


class Move:
    """The `proposal` draws in proportion to the `tables` raised to `power`. With the power 0 it is uniform."""

    def __init__(self, proposal: DirectDraw, tables: Sequence[Term], power: float = 0.0) -> None:
        self.proposal, self.power, self.tables = proposal, power, merge(tables)
        self.variables, self.width = proposal.variables, proposal.width

    def log_weight(self, states: States) -> Table:
        return reduce(np.add, (table(states) for table in self.tables), np.zeros(states.shape[1]))

    def acceptance(self, before: Table, after: Table) -> Table:
        return acceptance(before, after, self.power)

    def draw(self, states: States, uniforms: Uniforms) -> NDArray[np.bool_]:
        current, before = states[self.variables], self.log_weight(states)
        self.proposal.draw(states, uniforms)
        accepted = uniforms(states.shape[1]) < self.acceptance(before, self.log_weight(states))
        states[self.variables] = np.where(accepted, states[self.variables], current)
        return accepted
