"""An assignment of positive weight, or proof that there is none. Approximations cannot tell by themselves."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from inference.counting.constraints import Allowed
from inference.counting.solving import solve
from inference.errors import NoEstimate, TooLarge
from inference.evidence import Evidence
from inference.exact.elimination import eliminate, log_total, reserve
from inference.exact.plan import plan_elimination
from inference.exact.problem import Problem, impossible, reduce, require_possible
from inference.exact.queries import best_states
from inference.model import Model

MOST_CELLS = 50_000_000


def best_assignment(problem: Problem) -> dict[str, int] | None:
    """The assignment of greatest weight; None if it would take long to find."""
    try:
        plan = plan_elimination(problem.scopes.values(), problem.sizes)
        if plan.cells > MOST_CELLS:
            return None
        with reserve(problem, plan):
            done = eliminate(problem, plan, maximise=problem.sizes)
    except TooLarge:
        return None
    require_possible(log_total(done), problem)
    return best_states(reversed(done.steps))


def possible_assignment(model: Model, evidence: Evidence, guess: Mapping[str, int] | None = None) -> dict[str, int]:
    """States that avoid every zero that bears on the evidence. `guess` is tried first.

    Raises ImpossibleEvidence if there are none, and NoEstimate if it cannot tell.
    """
    problem = reduce(model, evidence, ())
    if not all(table.any() for table in (*problem.tables.values(), *problem.findings.values())):
        raise impossible(evidence)
    tables = {name: table for name, table in problem.tables.items() if not table.all()}
    scopes = {name: problem.scopes[name] for name in tables}
    involved = set(problem.findings).union(*scopes.values())
    sizes = {name: size for name, size in problem.sizes.items() if name in involved}
    problem = replace(problem, sizes=sizes, scopes=scopes, tables=tables)
    if (found := best_assignment(problem)) is not None:
        return found
    names, place = list(sizes), {name: i for i, name in enumerate(sizes)}
    allowed = [Allowed(p.name, tuple(map(place.__getitem__, p.scope)), p.logs > -np.inf) for p in problem.potentials()]
    try:
        states = solve(list(map(model.variable, names)), allowed, [(guess or {}).get(name, 0) for name in names])
    except TooLarge:
        raise NoEstimate("The evidence may be impossible: a search found no assignment of positive weight.") from None
    if states is None:
        raise impossible(evidence)
    return dict(zip(names, states, strict=True))
