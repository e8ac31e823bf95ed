"""Backward induction on the numbers, stage by stage as `stages.py` plans it."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import numpy as np

from inference import budget
from inference.axes import Scope
from inference.decisions import unseen
from inference.decisions.expectation import Valuation, expectation
from inference.decisions.order import Schedule
from inference.decisions.stages import Chance, Diagram, Stage, plan_stages, rows_refusal
from inference.evidence import Evidence
from inference.exact.problem import Problem, impossible, sliced
from inference.factor import Table
from inference.model import Model

JOB = "Solving the decision network"


class Term(NamedTuple):
    """A part of the total utility, with the evidence put in."""

    scope: Scope
    table: Table


class Solved(NamedTuple):
    """A stage: the expected sum of `terms`, with an axis for each of `kept`."""

    kept: Scope
    utilities: Table
    terms: Mapping[str, Term]


class Induction(NamedTuple):
    decisions: Sequence[Solved]
    """In the order in which they are made."""
    end: Solved
    log_z: float

    @property
    def expected_utility(self) -> float:
        return float(self.end.utilities)


def induce(network: Model, evidence: Evidence, schedule: Schedule) -> Induction:
    """No finding may be on a consequence of a decision in the schedule."""
    problem = sliced(network, evidence, network.variables, dict(network.factors))
    chances = _chances(network, problem)
    terms = {name: Term(problem.scopes[name], problem.tables[name]) for name in network.utilities}
    scopes = tuple((name, term.scope) for name, term in terms.items())
    titles = tuple((name, network.titles[name]) for name, _ in schedule if network.variables[name].label)
    diagram = Diagram(tuple(problem.sizes.items()), tuple(chance for chance, _ in chances), scopes, schedule, titles)
    shared = unseen.shared_parts(diagram)
    parts = {name: part for part in shared for name in part.utilities}
    scopes = tuple((name, parts[name].averaged_scope(scope) if name in parts else scope) for name, scope in scopes)
    stages = plan_stages(diagram._replace(utilities=scopes))
    with _reserve(diagram, stages, network.cells), np.errstate(divide="ignore"):
        used = {i for stage in stages for i in stage.chances}
        logs = {i: Valuation(chances[i][0].scope, np.log(chances[i][1])) for i in used}
        averaged = {
            name: Term(part.averaged_scope(terms[name].scope), table)
            for part in shared
            for name, table in unseen.average(part, chances, terms).items()
        }
        solved = []
        for stage in stages:
            at_stake = {name: terms.pop(name) for name in stage.terms}
            summed = (averaged.get(name, term) for name, term in at_stake.items())
            tables = [*map(logs.__getitem__, stage.chances), *(Valuation(s, None, t) for s, t in summed)]
            found = expectation(tables, stage.plan, stage.kept[::-1])
            utilities = np.zeros([problem.sizes[name] for name in stage.kept], order="F")
            utilities += 0.0 if found.utility is None else found.utility.T
            solved.append(Solved(stage.kept, utilities, at_stake))
            if stage.kept:
                terms[stage.kept[-1]] = Term(stage.kept[:-1], np.asarray(np.maximum.reduce(utilities, -1)))
    if (log_z := 0.0 if found.logs is None else float(found.logs)) == -np.inf:
        raise impossible(evidence)
    return Induction(solved[-2::-1], solved[-1], log_z if any(chance.head is None for chance, _ in chances) else 0.0)


def _chances(network: Model, problem: Problem) -> list[tuple[Chance, Table]]:
    chances = []
    for name, scope in problem.scopes.items():
        if name in network.cpts and len(network.variables[name]) > 1:
            chance = Chance(scope, None) if name in problem.observed else Chance(scope[:-1], name)
            chances.append((chance, problem.tables[name]))
    for name, weights in problem.findings.items():
        chances.append(
            (Chance((name,), None), weights) if len(weights) > 1 else (Chance((), None), weights.reshape(()))
        )
    return chances


def _reserve(diagram: Diagram, stages: Sequence[Stage], given_cells: int) -> AbstractContextManager[None]:
    """Each stage's result is kept, and its working is not."""
    size = 8 * (given_cells + 2 * sum(stage.cells for stage in stages) + max(s.scratch_cells for s in stages))
    largest = max(stages, key=lambda stage: stage.cells)
    if 32 * largest.cells > budget.memory_limit() and largest.kept:
        raise rows_refusal(diagram, largest.kept, size)
    return budget.reserve(size, JOB)
