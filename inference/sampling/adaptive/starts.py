"""States of positive probability for chains to start from."""

from functools import cached_property

import numpy as np

from inference import budget
from inference.errors import NoEstimate
from inference.exact.problem import impossible
from inference.sampling.adaptive.block import Block
from inference.sampling.adaptive.blocking import plan_within, tabled_cells
from inference.sampling.proposals import likelihood_weighting
from inference.sampling.target import Target
from inference.sampling.terms import (
    Conditional,
    Slicer,
    States,
    Uniforms,
    generator,
    joined,
    merge,
    pick,
    support,
    terms_by_variable,
    thresholds,
)

CANDIDATES = 1024
SOLVER_CELLS = 2**22
SEARCH_SWEEPS = 300
SEARCHERS = 128
FEWEST_FOUND = 4
"""Chains that all start from fewer states than this could agree by sharing them."""


class Starts:
    def __init__(self, target: Target) -> None:
        self.target, self.bearing = target, set(target.order) - target.barren
        self.zeros = [term.mapped(support) for term in target.bearing if term.table.min() == -np.inf]
        self.solver = None
        scopes, most = [term.scope for term in self.zeros], min(tabled_cells(), SOLVER_CELLS)
        if plan := plan_within(sorted(self.bearing), scopes, target.sizes, most):
            # By maximum rather than sum, a state that few assignments share is as likely as any.
            self.solver = Block(plan.order, target.sizes, self.zeros, np.max)
            if not self.solver.possible:
                raise impossible(target.evidence)
        barren = filter(target.barren.__contains__, target.order)
        self._forward = [Conditional(v, target.sizes[v], [target.cpt(v).mapped(support)]) for v in barren]

    def scattered(self, count: int, uniforms: Uniforms) -> States:
        """Far apart, whatever their probability, so that chains which cannot meet are seen to disagree."""
        if self.solver is None:
            states = self._found.take(np.arange(count) % self._found.shape[1], 1)
        else:
            self.solver.draw(states := self.target.blank(count), uniforms)
        for step in self._forward:
            step.draw(states, uniforms(count))
        return states

    @cached_property
    def _found(self) -> States:
        """Where the zeros are too tangled to eliminate: forward draws, then annealing on the count of zeros hit."""
        uniforms = generator(0)
        states, log_weights, _ = likelihood_weighting(self.target, self.bearing).draw(CANDIDATES, uniforms)
        found = [states[:, log_weights > -np.inf]]
        states = states[:, :SEARCHERS].copy()
        penalties = [term.mapped(lambda table: np.maximum(table, -1.0)) for term in self.zeros]
        around = {v: [Slicer(term, [v]) for term in merge(terms)] for v, terms in terms_by_variable(penalties).items()}
        for coldness in np.linspace(2, 8, SEARCH_SWEEPS):
            if sum(part.shape[1] for part in found) >= SEARCHERS // 4:
                break
            budget.report()
            for variable, parts in around.items():
                states[variable] = pick(thresholds(coldness * joined(parts, states)), uniforms(states.shape[1]))
            solved = np.logical_and.reduce([term(states) == 0 for term in penalties])
            found.append(states[:, solved])
            states = states.compress(~solved, 1)
        if (states := np.concatenate(found, axis=1)).shape[1] < FEWEST_FOUND:
            raise NoEstimate("The chains cannot start: a search found too few states of positive probability.")
        return states
