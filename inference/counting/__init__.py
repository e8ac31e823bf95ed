"""Satisfiability, and the number of assignments of positive weight as an exact integer."""

from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal

from inference import budget
from inference.counting import dynamic
from inference.counting.components import count_by_components
from inference.counting.constraints import Problem, support
from inference.counting.propagation import State
from inference.errors import TooLarge
from inference.evidence import check_evidence
from inference.model import Model

_CELLS_PER_CHECK = 50
"""Tables get through about this many cells while a search checks one domain."""


def count(model: Model, evidence: Mapping[str, object] | None = None) -> int:
    """The size of the support: how many assignments have positive weight and agree with the evidence."""
    return count_solutions(support(model, check_evidence(model, evidence)))


def count_solutions(problem: Problem) -> int:
    """By tables if they fit in memory, and by search if not. A search first gets as long as large tables would take."""
    state = State(problem)
    if state.propagate(sorted(state.open)).conflict is not None:
        return 0
    problem = problem.restricted(state.domains)
    try:
        job = dynamic.tabulate(problem)
        budget.check(dynamic.memory(job), "Counting")
    except TooLarge:
        return count_by_components(problem)
    if job.plan.cells > 1_000_000:
        with suppress(TooLarge):
            return count_by_components(problem, job.plan.cells // _CELLS_PER_CHECK)
    return dynamic.run(job).total


def digits(number: int) -> str:
    """In full, also past the 4,300 digits at which `str` refuses."""
    return str(Decimal(number))
