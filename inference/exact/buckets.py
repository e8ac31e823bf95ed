"""Bucket elimination, for any kind of table: each waits in the bucket of the first of its variables to go."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from inference.exact.plan import Plan


class Scoped(Protocol):
    @property
    def scope(self) -> Iterable[Any]: ...


V = TypeVar("V", bound=Hashable)
T = TypeVar("T", bound=Scoped)
P = TypeVar("P")


class Buckets(Generic[V, T]):
    """Gives each variable in turn with its bucket. `place` what is made of that before asking for the next."""

    def __init__(self, order: Sequence[V], tables: Iterable[T] = ()) -> None:
        self.rank = {variable: i for i, variable in enumerate(order)}
        self.waiting: list[list[T]] = [[] for _ in range(len(order) + 1)]
        self.left = self.waiting[-1]
        """The tables that mention no variable of the order."""
        for table in tables:
            self.place(table)

    def place(self, table: T) -> None:
        rank = self.rank
        first = len(rank)
        for variable in table.scope:
            if rank.get(variable, first) < first:
                first = rank[variable]
        self.waiting[first].append(table)

    def in_order(self, variables: Iterable[V]) -> tuple[V, ...]:
        """As they will go. Any that stay come last."""
        return tuple(sorted(variables, key=lambda variable: self.rank.get(variable, len(self.rank))))

    def __iter__(self) -> Iterator[tuple[V, list[T]]]:
        return zip(self.rank, self.waiting, strict=False)


@dataclass(frozen=True, eq=False)
class Eliminated(Generic[V, T]):
    """`used`, combined and with `variable` collapsed, is `made`."""

    variable: V
    used: tuple[T, ...]
    made: T

    @property
    def scope(self) -> tuple[V, ...]:
        return (self.variable, *self.made.scope)


@dataclass(frozen=True, eq=False)
class Elimination(Generic[V, T]):
    """The steps taken, and the tables that none of them used: those over the variables kept, and constants."""

    steps: tuple[Eliminated[V, T], ...]
    left: tuple[T, ...]


def bucket_elimination(
    tables: Iterable[T],
    plan: Plan[V],
    combine: Callable[[Sequence[T], tuple[V, ...]], P],
    collapse: Callable[[P, tuple[V, ...]], T],
) -> Elimination[V, T]:
    """`combine` joins a bucket's tables over a scope, and `collapse` takes the first variable of that scope out."""
    buckets, steps = Buckets(plan.order, tables), []
    for planned, (variable, used) in zip(plan.reporting(plan.steps), buckets, strict=True):
        scope = (variable, *buckets.in_order(planned.neighbours))
        buckets.place(made := collapse(combine(used, scope), scope))
        steps.append(Eliminated(variable, tuple(used), made))
    return Elimination(tuple(steps), tuple(buckets.left))
