"""Exact marginals wherever they are affordable: a model too wide as a whole may have narrow parts."""

from collections import deque
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from inference.answer import Answer
from inference.errors import TooLarge
from inference.evidence import Evidence
from inference.exact import junction_tree
from inference.exact.problem import Problem, reduce, with_observed
from inference.factor import Table
from inference.model import Model

V = TypeVar("V", bound=Hashable)


def scopes_by_variable(scopes: Iterable[Sequence[V]]) -> dict[V, list[Sequence[V]]]:
    touching: dict[V, list[Sequence[V]]] = {}
    for scope in scopes:
        for variable in scope:
            touching.setdefault(variable, []).append(scope)
    return touching


def reachable(start: Iterable[V], touching: Mapping[V, Iterable[Sequence[V]]]) -> Iterator[V]:
    """The variables joined to these by those scopes, nearest first."""
    queue = deque(start)
    seen = set(queue)
    while queue:
        yield (variable := queue.popleft())
        for scope in touching.get(variable, ()):
            queue += (new := [other for other in scope if other not in seen])
            seen.update(new)


def connected_parts(scopes: Iterable[Sequence[V]]) -> Iterator[list[V]]:
    touching = scopes_by_variable(scopes)
    seen: set[V] = set()
    for variable in touching:
        if variable not in seen:
            yield (part := list(reachable([variable], touching)))
            seen.update(part)


def affordable_part(model: Model, evidence: Evidence) -> Answer:
    """The exact answer or, past the memory limit, just the marginals of each connected part that is within it."""
    with suppress(TooLarge):
        return junction_tree.posterior(model, evidence)
    problem = reduce(model, evidence)
    found = _by_parts(problem, ())
    if model.cpts:
        # Unobserved effects can join parts that are apart without them.
        found |= _by_parts(reduce(model, evidence, ()), found)
    found |= with_observed({}, model, {name: evidence[name] for name in problem.observed})
    states = {name: model.variables[name].states for name in found}
    return Answer("exact", {name: dict(zip(states[name], p.tolist(), strict=True)) for name, p in found.items()})


def _by_parts(problem: Problem, known: Collection[str]) -> dict[str, Table]:
    tables: dict[str, list[str]] = {}
    for table, scope in problem.scopes.items():
        if scope:
            tables.setdefault(scope[0], []).append(table)
    found: dict[str, Table] = {}
    for part in connected_parts([*problem.scopes.values(), *((name,) for name in problem.sizes)]):
        if part[0] not in known:
            own = [table for name in part for table in tables.get(name, ())]
            piece = Problem(
                {name: problem.sizes[name] for name in part},
                {table: problem.scopes[table] for table in own},
                {table: problem.tables[table] for table in own},
                {name: problem.findings[name] for name in part if name in problem.findings},
                problem.observed,
            )
            with suppress(TooLarge):
                found |= junction_tree.plan(piece)()[0]
    return found
