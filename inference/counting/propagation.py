"""The state of a search: what is still open, narrowed by propagation and restored on backtracking."""

import math
from collections import deque
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from inference import budget
from inference.counting.constraints import Problem, Revision

_REPORT_WORK = 50_000


class Forced(NamedTuple):
    variable: int
    domain: int
    constraint: int


class Propagated(NamedTuple):
    forced: list[Forced]
    conflict: int | None
    """The constraint that can no longer hold."""


class Mark(NamedTuple):
    narrowed: int
    satisfied: int


class State:
    """Variables and constraints go by their positions in the problem."""

    def __init__(self, problem: Problem, limit: float = math.inf) -> None:
        self.scopes = [constraint.scope for constraint in problem.constraints]
        self.domains = [(1 << len(variable)) - 1 for variable in problem.variables]
        self.open = set(range(len(self.scopes)))
        """The constraints that could still fail."""
        self.watching: list[list[int]] = [[] for _ in self.domains]
        for constraint, scope in enumerate(self.scopes):
            for variable in scope:
                self.watching[variable].append(constraint)
        self.work = 0
        """Domains looked at: a measure of time that is the same on every machine."""
        self.limit = limit
        """The work of which progress is a share. It is for the search to stop there."""
        self._next_report = _REPORT_WORK
        self._narrowed: list[tuple[int, int]] = []
        self._satisfied: list[int] = []

        @lru_cache(maxsize=2**17 // max([4, *map(len, self.scopes)]))
        def revise(constraint: int, domains: tuple[int, ...]) -> Revision | None:
            self.spend(100 + 6 * sum(map(int.bit_count, domains)) + problem.constraints[constraint].cells // 100)
            return problem.constraints[constraint].revise(domains)

        self._revise = revise

    def spend(self, work: int) -> None:
        self.work += work
        if self.work >= self._next_report:
            self._next_report = self.work + _REPORT_WORK
            budget.report(min(self.work / self.limit, 1) if self.limit < math.inf else None)

    def mark(self) -> Mark:
        return Mark(len(self._narrowed), len(self._satisfied))

    def undo(self, mark: Mark) -> None:
        for variable, domain in reversed(self._narrowed[mark.narrowed :]):
            self.domains[variable] = domain
        self.open.update(self._satisfied[mark.satisfied :])
        del self._narrowed[mark.narrowed :], self._satisfied[mark.satisfied :]

    def touched_since(self, mark: Mark) -> set[int]:
        """The variables that were narrowed, and the undecided ones that lost a constraint."""
        loosened = {
            variable for constraint in self._satisfied[mark.satisfied :] for variable in self.scopes[constraint]
        }
        narrowed = {variable for variable, _ in self._narrowed[mark.narrowed :]}
        return narrowed.union(variable for variable in loosened if self.domains[variable].bit_count() > 1)

    def choose(self, variable: int, state: int) -> Propagated:
        self._narrowed.append((variable, self.domains[variable]))
        self.domains[variable] = 1 << state
        return self.propagate(self.watching[variable])

    def propagate(self, constraints: Iterable[int]) -> Propagated:
        """Revise these constraints, and those of each variable that is narrowed, until nothing changes."""
        domains, still_open, forced = self.domains, self.open, list[Forced]()
        queue = deque(filter(still_open.__contains__, constraints))
        waiting = set(queue)
        while queue:
            waiting.remove(constraint := queue.popleft())
            scope = self.scopes[constraint]
            before = tuple(map(domains.__getitem__, scope))
            self.work += len(scope)
            if (revision := self._revise(constraint, before)) is None:
                return Propagated(forced, constraint)
            if revision.satisfied:
                still_open.remove(constraint)
                self._satisfied.append(constraint)
            if revision.domains == before:
                continue
            for variable, old, new in zip(scope, before, revision.domains, strict=True):
                if new != old:
                    self._narrowed.append((variable, old))
                    domains[variable] = new
                    forced.append(Forced(variable, new, constraint))
                    affected = [c for c in self.watching[variable] if c in still_open and c not in waiting]
                    queue += affected
                    waiting.update(affected)
        return Propagated(forced, None)

    def undecided(self, constraint: int) -> list[int]:
        domains = self.domains
        return [variable for variable in self.scopes[constraint] if domains[variable] & (domains[variable] - 1)]

    def first(self, start: int) -> int:
        """The earliest undecided variable of an open constraint, which is known not to come before `start`."""
        variable = start
        while self.domains[variable].bit_count() == 1 or self.open.isdisjoint(self.watching[variable]):
            variable += 1
        self.spend(variable - start)
        return variable

    def most_constrained(self, constraints: Iterable[int]) -> int:
        """After Jeroslow and Wang: a constraint counts for more the fewer undecided variables it has."""
        scores: dict[int, float] = {}
        work = 0
        for constraint in constraints:
            undecided = self.undecided(constraint)
            weight, work = 0.25 ** min(len(undecided), 20), work + len(undecided)
            for variable in undecided:
                scores[variable] = scores.get(variable, 0.0) + weight
        self.spend(work)
        return max(scores, key=lambda v: (scores[v] / self.domains[v].bit_count(), -v))
