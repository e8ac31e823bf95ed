"""DPLL for problems too wide for tables: parts that share no open variable are counted apart, and remembered."""

import marshal
import math
from collections.abc import Collection, Generator, Iterator
from hashlib import blake2b
from itertools import chain
from typing import Any, NamedTuple

from inference import budget
from inference.counting.constraints import Problem, members
from inference.counting.propagation import State
from inference.errors import TooLarge

WORK = 200_000_000
"""Checks of a variable's states: up to about a minute."""
_REMEMBERED = 20 * budget.MIB
_ENTRY_BYTES = 130

Task = Generator[Any, int, int]
"""Yields the tasks whose counts it needs, so that depth is not bounded by Python's stack."""


class OutOfWork(TooLarge):
    """More work might have finished the count."""


class Part(NamedTuple):
    """Open constraints that are joined by undecided variables."""

    undecided: int
    constraints: list[int]
    domains: list[int]
    """Of all the constraints' variables, in order."""

    def fingerprint(self) -> bytes:
        """128 bits stand for a part of any size. The chance that a count confuses two is below 1 in 10²⁵."""
        written = marshal.dumps((self.constraints, self.domains), 2)  # Later versions write equal lists differently.
        return blake2b(written, digest_size=16).digest()


def count_by_components(problem: Problem, work: float = WORK) -> int:
    """Its progress is the share of `work` that is spent: nothing tells how much of a search is left."""
    state = State(problem, work)
    if state.propagate(sorted(state.open)).conflict is not None:
        return 0
    tasks = [_Counter(state).whole(range(len(state.domains)))]
    result: Any = None
    while tasks:
        try:
            tasks.append(tasks[-1].send(result))
            result = None
        except StopIteration as done:
            tasks.pop()
            result = done.value
    return int(result)


class _Counter:
    def __init__(self, state: State) -> None:
        self.state = state
        self.known: dict[bytes, int] = {}
        self.size = 0

    def whole(self, variables: Collection[int]) -> Task:
        """The ways to complete these variables and all that is joined to them."""
        state = self.state
        total = math.prod([state.domains[v].bit_count() for v in variables if state.open.isdisjoint(state.watching[v])])
        parts = sorted(self._parts(variables), reverse=True)  # A small one with no solution spares us the large.
        while parts and total:
            total *= yield self._part(parts.pop())
        return total

    def _parts(self, variables: Collection[int]) -> Iterator[Part]:
        state, domains = self.state, self.state.domains
        seen = set[int]()
        for first in state.open.intersection(chain.from_iterable(map(state.watching.__getitem__, variables))):
            if first in seen:
                continue
            seen.add(first)
            constraints, scope, undecided = [first], set[int](), 0
            for constraint in constraints:
                for variable in state.scopes[constraint]:
                    if variable not in scope:
                        scope.add(variable)
                        if domains[variable].bit_count() > 1:
                            undecided += 1
                            joined = state.open.intersection(state.watching[variable]) - seen
                            seen |= joined
                            constraints += joined
            yield Part(undecided, sorted(constraints), [domains[v] for v in sorted(scope)])

    def _part(self, part: Part) -> Task:
        state, key = self.state, part.fingerprint()
        state.spend(2 * sum([1 + len(state.scopes[c]) for c in part.constraints]))
        if key in self.known:
            return self.known[key]
        if state.work > state.limit:
            raise OutOfWork(f"Counting stopped at the limit of {state.limit:,.0f} checks of a variable's states.")
        total, variable, mark = 0, state.most_constrained(part.constraints), state.mark()
        del part  # Or each level of a deep search would hold nearly the whole problem.
        for chosen in members(state.domains[variable]):
            if state.choose(variable, chosen).conflict is None:
                total += yield self.whole(state.touched_since(mark))
            state.undo(mark)
        self._remember(key, total)
        return total

    def _remember(self, key: bytes, ways: int) -> None:
        if self.size > _REMEMBERED:
            self.known, self.size = {}, 0
        self.known[key] = ways
        self.size += _ENTRY_BYTES + ways.bit_length() // 7
