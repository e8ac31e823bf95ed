"""Backward induction, planned on scopes alone: what each decision has at stake, and what bears on that.

The last decision's options are valued given what is known by then. The best of them, as a table over what matters of
that, takes the place of the utilities at stake, and the decision before is now the last.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from inference import budget
from inference.axes import Scope, cells_of
from inference.decisions.order import Schedule
from inference.errors import TooLarge
from inference.exact.plan import HOPELESS_BITS, Plan, plan_elimination


class Chance(NamedTuple):
    """A table of probabilities: P(head | tail) or, with no head, how likely some evidence is given the tail."""

    tail: Scope
    head: str | None

    @property
    def scope(self) -> Scope:
        return self.tail if self.head is None else (*self.tail, self.head)


class Diagram(NamedTuple):
    """A decision network with its evidence put in and its numbers left out."""

    sizes: tuple[tuple[str, int], ...]
    chances: tuple[Chance, ...]
    utilities: tuple[tuple[str, Scope], ...]
    schedule: Schedule
    titles: tuple[tuple[str, str], ...] = ()
    """What a refusal calls a decision, if not its name."""


@dataclass(frozen=True)
class Stage:
    """The expected sum of `terms` under `chances`, for each state of `kept`."""

    kept: Scope
    """What matters of the history, then the decision. Empty at the end, when no decision is left."""
    terms: tuple[str, ...]
    """Utility nodes, and later decisions, which stand for their best values."""
    chances: tuple[int, ...]
    plan: Plan[str]
    cells: int
    """Over `kept`."""

    @property
    def scratch_cells(self) -> int:
        """A bucket's probabilities, its utilities and their product, and both parts of each table that is made."""
        return 3 * self.plan.peak_cells + self.plan.cells + 2 * self.cells


@lru_cache(maxsize=16)
def plan_stages(diagram: Diagram) -> tuple[Stage, ...]:
    """The last decision first."""
    return tuple(_Planner(diagram).stages())


def needed_from(diagram: Diagram) -> Mapping[str, float]:
    """For each variable, the first place in the history at which it or a descendant is known.

    That is -1 with evidence below it, and infinity with only a utility. Any other variable bears on nothing.
    """
    tails = {head: tail for tail, head in diagram.chances}
    sources: list[tuple[float, Scope]] = [(-1, tail) for tail, head in diagram.chances if head is None]
    sources += ((moment, (name,)) for name, moment in _history(diagram.schedule).items())
    sources += ((math.inf, scope) for _, scope in diagram.utilities)
    found: dict[str, float] = {}
    for moment, names in sources:
        queue = list(names)
        for name in queue:
            if name not in found:
                found[name] = moment
                queue += tails.get(name, ())
    return found


def _history(schedule: Schedule) -> dict[str, int]:
    names = dict.fromkeys(name for decision, seen in schedule for name in (*seen, decision))
    return {name: moment for moment, name in enumerate(names)}


def rows_refusal(diagram: Diagram, stage: Scope, size: float) -> TooLarge:
    title, rows = dict(diagram.titles).get(stage[-1], stage[-1]), cells_of(stage[:-1], dict(diagram.sizes))
    counted = f"{rows:,}" if rows < 10**18 else f"about 10^{len(str(rows)) - 1}" if rows < 10**999 else "over 10^999"
    return TooLarge(
        f"The policy for “{title}” depends on {len(stage) - 1:,} things seen or decided before it, so it has "
        f"{counted} rows. Solving needs {budget.format_bytes(size)} of memory; "
        f"the limit is {budget.format_bytes(budget.memory_limit())}."
    )


class _Planner:
    def __init__(self, diagram: Diagram) -> None:
        self.diagram, self.sizes = diagram, dict(diagram.sizes)
        self.needed_from = needed_from(diagram)
        self.own = {chance.head: i for i, chance in enumerate(diagram.chances)}
        self.readers: dict[str, list[int]] = defaultdict(list)
        for i, chance in enumerate(diagram.chances):
            for name in chance.tail:
                self.readers[name].append(i)
        self.terms: dict[str, Scope] = {}
        self.stakes: dict[str, list[str]] = defaultdict(list)
        for name, scope in diagram.utilities:
            self.add_term(name, scope)
        self.settled: set[str] = set()
        """The consequences of decisions that are already planned. Nothing that is left depends on them."""

    def add_term(self, name: str, scope: Scope) -> None:
        self.terms[name] = scope
        for variable in scope:
            self.stakes[variable].append(name)

    def stages(self) -> Iterator[Stage]:
        known = _history(self.diagram.schedule)
        for decision, _ in reversed(self.diagram.schedule):
            budget.report()
            while next(reversed(known)) != decision:
                known.popitem()
            affected = self.affected(decision)
            at_stake = dict.fromkeys(term for name in affected for term in self.stakes[name] if term in self.terms)
            terms = {term: self.terms.pop(term) for term in at_stake}
            chances, read = self.requisite((name for scope in terms.values() for name in scope), known)
            given = tuple(sorted(read - {decision}, key=known.__getitem__))
            yield self.stage((*given, decision), terms, chances)
            self.settled.update(affected)
            self.add_term(decision, given)
        evidence = [i for i, chance in enumerate(self.diagram.chances) if chance.head is None]
        chances, _ = self.requisite((name for scope in self.terms.values() for name in scope), (), evidence)
        yield self.stage((), self.terms, chances)

    def affected(self, decision: str) -> list[str]:
        found, queue = {decision}, [decision]
        for name in queue:
            for i in self.readers[name]:
                head = self.diagram.chances[i].head
                if head is not None and head not in found and head not in self.settled:
                    found.add(head)
                    queue.append(head)
        return queue

    def requisite(
        self, targets: Iterable[str], known: Collection[str], tables: Iterable[int] = ()
    ) -> tuple[list[int], set[str]]:
        """Bayes-ball: the tables that P(targets | known) needs, and the known variables that it reads."""
        chances, needed, read = self.diagram.chances, set(), set()
        rising, passed = list(targets), set()
        falling: list[str] = []

        def need(table: int) -> None:
            if table not in needed:
                needed.add(table)
                rising.extend(chances[table].scope)

        for table in tables:
            need(table)
        while rising or falling:
            if rising:
                if (name := rising.pop()) in known:
                    read.add(name)
                else:
                    need(self.own[name])
                    falling.append(name)
            elif (name := falling.pop()) not in passed and self.needed_from.get(name, math.inf) < len(known):
                passed.add(name)
                for table in self.readers[name]:
                    if (head := chances[table].head) is None or head in known:
                        need(table)
                    else:
                        falling.append(head)
        return sorted(needed), read

    def stage(self, kept: Scope, terms: dict[str, Scope], chances: list[int]) -> Stage:
        if (cells := cells_of(kept, self.sizes)) >> HOPELESS_BITS:
            raise rows_refusal(self.diagram, kept, 8 * cells)
        scopes = [*(self.diagram.chances[i].scope for i in chances), *terms.values()]
        # Tables take their axes in this order. A maximum is quickest over the first, which is the decision's.
        sizes = {name: self.sizes[name] for scope in (kept[::-1], *scopes) for name in scope}
        return Stage(kept, tuple(terms), tuple(chances), plan_elimination(scopes, sizes, keep=kept), cells)
