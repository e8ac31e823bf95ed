"""One solution of a problem too wide for tables: local repair finds one quickly, backtracking can prove none."""

import random
from collections import Counter, deque
from collections.abc import Sequence
from itertools import compress, count

from inference import budget
from inference.counting.constraints import Allowed, Problem, members
from inference.counting.propagation import Mark, State
from inference.errors import TooLarge
from inference.model import Variable

REPAIR_WORK = 1_000_000
SEARCH_WORK = 4_000_000


def solve(variables: Sequence[Variable], tables: Sequence[Allowed], guess: Sequence[int]) -> list[int] | None:
    """A state for each variable, starting from `guess`. None if there is no solution; TooLarge if it cannot tell."""
    state = State(Problem(tuple(variables), tuple(tables)))
    if (repaired := _repair(tables, state.watching, list(guess))) is not None:
        return repaired
    if state.propagate(sorted(state.open)).conflict is not None:
        return None
    # In proportion to the first pass, so that a large but easy problem is not given up for its size alone.
    limit, blame = SEARCH_WORK + 4 * state.work, Counter[int]()
    for restart in count():
        if (solved := _backtrack(state, guess, blame, 10 * 1.5**restart, limit)) is not None:
            break
    return [_preferred(domain, wish) for domain, wish in zip(state.domains, guess, strict=True)] if solved else None


def _repair(tables: Sequence[Allowed], watching: Sequence[list[int]], states: list[int]) -> list[int] | None:
    """Morris's breakout: make the change that best mends a broken table, and if none helps, weigh that table more."""

    def costs(variable: int) -> list[int]:
        """For each of its states, the weight of the tables that it would break."""
        rows = [
            tables[c].table[tuple([slice(None) if v == variable else states[v] for v in tables[c].scope])].tolist()
            for c in watching[variable]
        ]
        own = [weights[c] for c in watching[variable]]
        return [sum(own) - sum(compress(own, column)) for column in zip(*rows, strict=True)]

    def holds(c: int) -> bool:
        return bool(tables[c].table[tuple([states[v] for v in tables[c].scope])])

    weights, rng, work = [1] * len(tables), random.Random(0), 0
    suspects = deque(range(len(tables)))
    while suspects:
        if holds(c := suspects.popleft()):
            continue
        budget.report()
        moves = []
        for variable in tables[c].scope:
            row = costs(variable)
            moves += [(cost - row[states[variable]], rng.random(), variable, s) for s, cost in enumerate(row)]
            work += len(watching[variable]) * (2 + len(row) // 8)
        if work > REPAIR_WORK:
            return None
        change, _, variable, chosen = min(moves)
        if change < 0:
            states[variable] = chosen
            suspects += [other for other in watching[variable] if not holds(other)]
        else:
            weights[c] += 1
            suspects.append(c)
    return states


def _preferred(domain: int, wish: int) -> int:
    return wish if domain >> wish & 1 else members(domain)[0]


def _backtrack(
    state: State, guess: Sequence[int], blame: Counter[int], conflicts_left: float, limit: int
) -> bool | None:
    """Whether there is a solution, which `state` then holds; None once `conflicts_left` is used up.

    Variables to `blame` for earlier conflicts go first, so a contradiction is met before choices that are beside it.
    """
    order = sorted(range(len(guess)), key=lambda v: (-blame[v], -len(state.watching[v])))
    state.spend(len(order))
    start, position = state.mark(), 0
    pending: list[tuple[Mark, int, int]] = []
    while state.open:
        while state.domains[variable := order[position]].bit_count() == 1:
            position += 1
        first = _preferred(state.domains[variable], guess[variable])
        pending += [(state.mark(), position, s) for s in sorted(members(state.domains[variable]), key=first.__eq__)]
        while True:
            if not pending:
                return False
            if state.work > limit:
                raise TooLarge(f"The search needs more than the limit of {limit:,} checks of a variable's states.")
            mark, position, chosen = pending.pop()
            state.undo(mark)
            state.spend(10)
            if (conflict := state.choose(order[position], chosen).conflict) is None:
                break
            blame.update(state.scopes[conflict])
            if (conflicts_left := conflicts_left - 1) < 0:
                state.undo(start)
                return None
    return True
