"""The updates that make up one sweep of Gibbs or Metropolis."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from inference import budget
from inference.sampling import gibbs
from inference.sampling.adaptive.block import Block
from inference.sampling.adaptive.blocking import NO_BLOCKS, Blocking
from inference.sampling.chromatic import by_colour
from inference.sampling.gibbs import Redraw
from inference.sampling.metropolis import Move
from inference.sampling.target import Target
from inference.sampling.terms import Conditional, States, Term, Uniforms, terms_by_variable


class Kernel:
    """A sweep makes the `updates`, which leave the `tail` summed out, and then draws the tail given its parents.

    With no `blocking` it is the textbook's: an update for each variable, and no tail.
    """

    def __init__(self, target: Target, metropolis: bool, order: str, blocking: Blocking = NO_BLOCKS) -> None:
        self.target, self.metropolis, self.order = target, metropolis, order
        self.tail = [Conditional(v, target.sizes[v], [target.cpt(v)]) for v in blocking.tail]
        summed = set(blocking.tail)
        self.core = sorted(set(target.order) - summed)
        self.terms = [term for term in target.terms if term.scope and summed.isdisjoint(term.scope)]
        self._touching = terms_by_variable(self.terms)
        cells = sum(plan.cells for plan in blocking.plans)
        # Blocks are chosen to fit the limit, but may always be of some small size.
        with budget.reserve(min(32 * cells, budget.memory_limit()), "Sampling in blocks"):
            self.updates: list[Redraw | Block | Move] = [self._block(plan.order) for plan in blocking.plans]
        blocked = {variable for plan in blocking.plans for variable in plan.order}
        self.updates += [self._single(variable) for variable in self.core if variable not in blocked]
        self.updates.sort(key=lambda update: update.variables[0])

    def terms_of(self, variables: Sequence[int]) -> list[Term]:
        return list(dict.fromkeys(term for variable in variables for term in self._touching.get(variable, ())))

    def _single(self, variable: int) -> Redraw | Move:
        size, terms = self.target.sizes[variable], self.terms_of([variable])
        return Move(Redraw(variable, size, []), terms) if self.metropolis else Redraw(variable, size, terms)

    def _block(self, order: Sequence[int]) -> Block | Move:
        sizes, terms = self.target.sizes, self.terms_of(order)
        if not self.metropolis:
            return Block(order, sizes, terms)
        # A uniform proposal would seldom find a possible state. This keeps the zeros and flattens the rest.
        power = round(1 - 0.5 / math.sqrt(len(order)), 3)
        return Move(Block(order, sizes, [Term(term.scope, term.table * power) for term in terms]), terms, power)

    @property
    def blocks(self) -> tuple[tuple[str, ...], ...]:
        groups = [*(update.variables for update in self.updates), sorted(step.variable for step in self.tail)]
        return tuple(self.target.named(group) for group in groups if len(group) > 1)

    @property
    def description(self) -> str:
        if not self.metropolis:
            return ""
        blocked = any(isinstance(update, Move) and update.power for update in self.updates)
        more = "; for a block, a draw from a flattened copy of its conditional" if blocked else ""
        return f"Proposal: any state of one variable, all equally likely{more}."

    @cached_property
    def _coloured(self) -> list[gibbs.Update]:
        return by_colour(self.updates)

    def sweep(self, states: States, uniforms: Uniforms) -> Any:
        """Update all but the tail. Returns the number of moves that each chain accepted."""
        # A single chain keeps the model's order, in which a trace and the transition matrix show it.
        together = self.order == "cyclic" and states.shape[1] > 1
        return gibbs.sweep(self._coloured if together else self.updates, self.order, states, uniforms)

    def finish(self, states: States, uniforms: Uniforms) -> None:
        for step in self.tail:
            step.draw(states, uniforms(states.shape[1]))
