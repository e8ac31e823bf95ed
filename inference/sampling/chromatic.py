"""Chromatic sweeps: variables outside each other's Markov blankets are updated at once.

None of them reads another, so that gives just what updating them in turn would, in far fewer calls to NumPy.
"""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference.factor import Table
from inference.sampling.gibbs import Redraw, Update
from inference.sampling.metropolis import Move, acceptance
from inference.sampling.terms import MANY_STATES, MERGED_CELLS, Rows, Slicer, States, Uniforms, pick

MOST_TOGETHER = 64  # More would gain nothing, and outgrow a processor's cache.
SIZE_BAND = 5
"""Each variable costs as much as the largest beside it, so those of 2 to 4 states go together, of 5 to 9, and so on."""


class _Local(NamedTuple):
    """An update of one variable. Each of its tables has a column for each of its rows of the blanket."""

    variable: int
    size: int
    tables: Sequence[tuple[Rows, Table]]

    @property
    def is_small(self) -> bool:
        return self.size <= MANY_STATES and all(table.size <= MERGED_CELLS for _, table in self.tables)


class _Together:
    """The variables' tables side by side, so that one look-up serves them all."""

    def __init__(self, members: Sequence[_Local]) -> None:
        self.variables = [member.variable for member in members]
        self.width = sum(member.size for member in members)
        self._drawn = np.array(self.variables)
        tables = [table for member in members for table in member.tables]
        starts = np.cumsum([0, *(rows.count for rows, _ in tables)])
        self._starts = starts[:-1, None]
        # As padding, a stride of 0 reads nothing, and a threshold of 1 is never passed.
        self._blankets = np.zeros((len(tables), max(len(rows.scope) for rows, _ in tables)), np.intp)
        self._strides = np.zeros(self._blankets.shape, np.int16)
        self._table = np.ones((max(len(table) for _, table in tables), starts[-1]))
        for i, (rows, table) in enumerate(tables):
            self._blankets[i, : len(rows.scope)], self._strides[i, : len(rows.scope)] = rows.scope, rows.strides
            self._table[: len(table), starts[i] : starts[i + 1]] = table

    def _columns(self, states: States) -> NDArray[np.intp]:
        """For each table and each chain."""
        return np.einsum("vb,vbc->vc", self._strides, states.take(self._blankets, 0)) + self._starts


class Redraws(_Together):
    """Gibbs. Each variable has one table, of thresholds."""

    def draw(self, states: States, uniforms: Uniforms) -> bool:
        columns = self._columns(states)
        states[self._drawn] = pick(self._table.take(columns, 1), uniforms(columns.size).reshape(columns.shape))
        return True


class Moves(_Together):
    """Metropolis, with uniform proposals. A variable's tables add up to its log weight."""

    def __init__(self, members: Sequence[_Local]) -> None:
        super().__init__(members)
        self._sizes, counts = np.array([[member.size] for member in members]), [len(m.tables) for m in members]
        self._owners, self._firsts = np.repeat(range(len(members)), counts), np.cumsum(counts) - counts

    def _log_weights(self, columns: NDArray[np.intp], own: States) -> Table:
        logs = self._table.take(columns + own[self._owners] * np.intp(self._table.shape[1]))
        return logs if len(logs) == len(own) else np.add.reduceat(logs, self._firsts)

    def draw(self, states: States, uniforms: Uniforms) -> NDArray[np.intp]:
        columns, current = self._columns(states), states[self._drawn]
        proposing, deciding = uniforms(2 * current.size).reshape(len(current), 2, -1).swapaxes(0, 1)
        proposed = (proposing * self._sizes).astype(np.int16)
        accepted = deciding < acceptance(self._log_weights(columns, current), self._log_weights(columns, proposed))
        states[self._drawn] = np.where(accepted, proposed, current)
        return accepted.sum(axis=0)


def by_colour(updates: Iterable[Update]) -> list[Update]:
    """The same updates in another order. Those that read small tables are coloured, and go a colour at a time."""
    others: list[Update] = []
    colours: dict[int, int] = {}
    groups: dict[tuple[type[Redraws | Moves], int, int], list[_Local]] = {}
    for update in updates:
        if (local := _local(update)) and local.is_small:
            taken = {colours.get(neighbour) for rows, _ in local.tables for neighbour in rows.scope.tolist()}
            colours[local.variable] = colour = next(colour for colour in count() if colour not in taken)
            kind = Moves if isinstance(update, Move) else Redraws
            groups.setdefault((kind, colour, local.size // SIZE_BAND), []).append(local)
        else:
            others.append(update)
    together = (
        kind(group[i : i + MOST_TOGETHER])
        for (kind, *_), group in groups.items()
        for i in range(0, len(group), MOST_TOGETHER)
    )
    return [*together, *others]


def _local(update: Update) -> _Local | None:
    match update:
        case Redraw(conditional=conditional) if conditional.tabled is not None:
            return _Local(conditional.variable, conditional.size, [(conditional.rows, conditional.tabled)])
        case Move(variables=[variable], tables=[first, *_] as terms, power=0):
            cuts = (Slicer(term, [variable]) for term in terms)
            return _Local(variable, first.sizes[variable], [(cut.rows, cut.table) for cut in cuts])
    return None
