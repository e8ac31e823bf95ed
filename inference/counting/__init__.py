"""Satisfiability, and the number of assignments of positive weight as an exact integer."""

from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from numbers import Real

from inference import budget
from inference.counting import dynamic
from inference.counting.components import WORK, OutOfWork, count_by_components
from inference.counting.constraints import Problem, support
from inference.counting.propagation import State
from inference.errors import Refusal, TooLarge
from inference.evidence import check_evidence
from inference.model import Model

__all__ = ["WORK", "OutOfWork", "count", "count_solutions", "digits"]

_CELLS_PER_CHECK = 50
"""Tables get through about this many cells while a search checks one domain."""


def count(model: Model, evidence: Mapping[str, object] | None = None, *, work: float = WORK) -> int:
    """The size of the support: how many assignments have positive weight and agree with the evidence.

    Where tables do not fit in memory, a search may make `work` checks of a variable's states. `math.inf` is no limit.
    """
    return count_solutions(support(model, check_evidence(model, evidence)), work)


def count_solutions(problem: Problem, work: float = WORK) -> int:
    """By tables if they fit in memory, and by search if not. A search first gets as long as large tables would take."""
    if not isinstance(work, Real) or not work >= 1:
        raise Refusal(f"The limit on work must be a number, 1 or more, and not “{work}”.")
    state = State(problem)
    if state.propagate(sorted(state.open)).conflict is not None:
        return 0
    problem = problem.restricted(state.domains)
    try:
        job = dynamic.tabulate(problem)
        budget.check(dynamic.memory(job), "Counting")
    except TooLarge:
        return count_by_components(problem, work)
    if job.plan.cells > 1_000_000:
        with suppress(OutOfWork):
            return count_by_components(problem, min(work, job.plan.cells // _CELLS_PER_CHECK))
    return dynamic.run(job).total


def digits(number: int) -> str:
    """In full, also past the 4,300 digits at which `str` refuses."""
    return str(Decimal(number))
