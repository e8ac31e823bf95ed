"""The distribution to draw from: a model with its evidence put in, over numbered variables."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush

import numpy as np
from numpy.typing import NDArray

from inference.errors import TooLarge
from inference.evidence import Do, Evidence, intervene
from inference.exact.plan import Plan, plan_elimination
from inference.exact.potential import log
from inference.exact.problem import Problem, impossible, reduce
from inference.model import Model
from inference.sampling.terms import Conditional, States, Term, terms_by_variable


class Target:
    """Variables are numbered in the model's order. Fixed ones (observed, set, or of one state) are in no term."""

    def __init__(self, model: Model, evidence: Evidence) -> None:
        self.interventions = {name: finding for name, finding in evidence.items() if isinstance(finding, Do)}
        self.model, self.evidence = intervene(model, evidence)
        self.names = list(model.variables)
        self.numbers = {name: i for i, name in enumerate(self.names)}
        self.sizes = [len(variable) for variable in model.variables.values()]
        self.starts = np.cumsum([0, *self.sizes])
        """Where each variable begins in a flat array over all states, and lastly that array's length."""
        problem = reduce(self.model, self.evidence)
        self.fixed = {v: 0 for v, size in enumerate(self.sizes) if size == 1}
        self.fixed |= {self.numbers[name]: state for name, state in problem.observed.items()}
        self.factors = {
            name: Term(map(self.numbers.__getitem__, problem.scopes[name]), log(table))
            for name, table in problem.tables.items()
        }
        self.findings = {
            name: Term([self.numbers[name]], log(vector)).given(self.fixed) for name, vector in problem.findings.items()
        }
        """The likelihoods and sets of states."""
        self.terms = [*self.factors.values(), *self.findings.values()]
        if any(term.table.max() == -np.inf for term in self.terms):
            raise impossible(evidence)

    def blank(self, count: int) -> States:
        """Samples in which only the fixed variables are filled in."""
        states = np.zeros((len(self.names), count), np.int16)
        states[list(self.fixed)] = np.array(list(self.fixed.values()), np.int16)[:, None]
        return states

    @cached_property
    def settled(self) -> NDArray[np.bool_]:
        """Over all states: those of the fixed variables, and those that a finding rules out."""
        known = np.repeat([v in self.fixed for v in range(len(self.names))], self.sizes).astype(bool)
        for term in self.findings.values():
            for variable in term.scope:
                known[self.starts[variable] : self.starts[variable + 1]] = term.table == -np.inf
        return known

    def state_at(self, index: int) -> tuple[str, str]:
        """The variable and the state at that place in a flat array over all states."""
        variable = int(self.starts.searchsorted(index, "right")) - 1
        return self.names[variable], self.model.variables[self.names[variable]].states[index - self.starts[variable]]

    def named(self, variables: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.names[v] for v in variables)

    @cached_property
    def order(self) -> list[int]:
        """The free variables: causes before effects if the tables are CPTs, otherwise each beside earlier ones."""
        if (arcs := _arcs(self.model)) is None:
            return self.spreading_order()
        sorter: TopologicalSorter[int] = TopologicalSorter(dict.fromkeys(range(len(self.names)), ()))
        for parent, child in arcs:
            sorter.add(self.numbers[child], self.numbers[parent])
        try:
            sorter.prepare()
        except CycleError:
            return self.spreading_order()
        ready: list[int] = []
        order = []
        while sorter.is_active():  # As near the model's own order as the arcs allow, which is how exercises go.
            for variable in sorter.get_ready():
                heappush(ready, variable)
            order.append(heappop(ready))
            sorter.done(order[-1])
        return [v for v in order if v not in self.fixed]

    def spreading_order(self, among: Iterable[int] | None = None) -> list[int]:
        """Maximum cardinality search: next comes the variable with most ties to those before it."""
        touching = terms_by_variable(self.terms)
        ties = {v: 0 for v in (range(len(self.names)) if among is None else among) if v not in self.fixed}
        heap, order = sorted((0, v) for v in ties), []
        while ties:
            if (v := heappop(heap)[1]) in ties:
                del ties[v]
                order.append(v)
                for other in (u for term in touching.get(v, ()) for u in term.scope if u in ties):
                    ties[other] += 1
                    heappush(heap, (-ties[other], other))
        return order

    @cached_property
    def barren(self) -> set[int]:
        """The free variables of a Bayes net with no finding at or below them. Their CPTs sum to 1."""
        if not self.model.cpts:
            return set()
        return {v for v in self.order if self.names[v] not in self.relevant}

    def cpt(self, variable: int) -> Term:
        return self.factors[self.names[variable]]

    @cached_property
    def forward(self) -> list[Conditional]:
        """Draws the barren variables given the rest, each from its CPT."""
        return [Conditional(v, self.sizes[v], [self.cpt(v)]) for v in self.order if v in self.barren]

    @cached_property
    def bearing(self) -> list[Term]:
        """The terms that are left when the barren variables are summed out."""
        return [term for term in self.terms if self.barren.isdisjoint(term.scope)]

    @cached_property
    def _pruned(self) -> Problem:
        return reduce(self.model, self.evidence, ())

    @cached_property
    def relevant(self) -> set[str]:
        return {*self._pruned.sizes, *self.evidence}

    @cached_property
    def plan(self) -> Plan[str] | None:
        """The elimination of all that bears on the evidence; None if no memory could hold it."""
        try:
            return plan_elimination(self._pruned.scopes.values(), self._pruned.sizes, heuristic="weighted-min-fill")
        except TooLarge:
            return None


def _arcs(model: Model) -> list[tuple[str, str]] | None:
    """Those of a Bayes net, also in the form of a factor graph whose factors each sum to 1 over some variable."""
    if model.cpts:
        return [(parent, name) for name in model.variables for parent in model.parents(name)]
    arcs = []
    for factor in model.factors.values():
        if len(factor.scope) > 1:
            if factor.table.max() > 1.001:
                return None
            children = [v for axis, v in enumerate(factor.scope) if np.abs(factor.table.sum(axis) - 1).max() < 1e-3]
            if not children:
                return None
            arcs += [(name, children[-1]) for name in factor.scope if name != children[-1]]
    return arcs


def listed(names: Sequence[str], most: int = 5) -> str:
    """“A, B and C”, cut short if there are many."""
    shown = [*names] if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} others"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))
