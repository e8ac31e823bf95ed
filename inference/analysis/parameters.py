"""Which number matters most: every table entry's derivative, its bar in a tornado, and the change that meets a goal.

The entries of all the tables stand in one long array, so that a thousand small tables cost no more than one large one.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference import budget
from inference.analysis.curves import ROUNDING, Curve, log_difference, share, weights_at
from inference.analysis.derivatives import differentiate
from inference.analysis.target import Target
from inference.exact.potential import log
from inference.factor import Table

JOB = "Differentiating the tables"
ENTRY_BYTES = 300
SPAN = 2
"""A tornado's bar runs from an entry's odds divided by this to its odds times this. A factor's entry is its odds."""

Places = NDArray[np.intp]


class Entry(NamedTuple):
    """A bar of the tornado: the entry at `low` makes the target `at_low`, and at `high` it makes it `at_high`."""

    table: str
    index: tuple[int, ...]
    value: float
    derivative: float
    low: float
    high: float
    at_low: float
    at_high: float


class Change(NamedTuple):
    """The entry goes from `value` to `new`, and the rest of its row follows in proportion."""

    table: str
    index: tuple[int, ...]
    value: float
    new: float


def log_sums(logs: Table, lengths: Places) -> tuple[Table, Table]:
    """In runs of these lengths along the last axis: each run's sum, and for each term the sum of the others."""
    starts = np.cumsum(lengths) - lengths

    def scaled(terms: Table) -> tuple[Table, Table, Table]:
        peaks = np.maximum(np.maximum.reduceat(terms, starts, -1), -1e300)
        ratios = np.exp(terms - peaks.repeat(lengths, -1))
        return peaks, ratios, np.add.reduceat(ratios, starts, -1)

    peaks, ratios, totals = scaled(logs)
    remainders = totals.repeat(lengths, -1) - ratios
    # Taking away a term that is most of its sum would cancel, so the others are added up afresh without it.
    dominant = remainders < ratios / 2
    lower_peaks, _, lower_totals = scaled(np.where(dominant, -np.inf, logs))
    afresh = (lower_peaks + log(lower_totals)).repeat(lengths, -1)
    return peaks + log(totals), np.where(dominant, afresh, peaks.repeat(lengths, -1) + log(remainders))


class Entries:
    """With an entry at x, the weights are (1 - x) base + x slope, or base + x slope for a factor's. See `curves`."""

    def __init__(self, target: Target) -> None:
        self.target, model = target, target.model
        log_z, logs = differentiate(target)
        # A one-state variable's only entry is 1, whatever is done.
        self.tables = [name for name in logs if name not in model.cpts or len(model.variables[name]) > 1]
        tables = [model.factors[name].table for name in self.tables]
        sizes = np.array([table.size for table in tables], np.intp)
        widths = np.array([len(model.variables[name]) if name in model.cpts else 1 for name in self.tables], np.intp)
        self.starts = np.cumsum(sizes) - sizes
        with budget.reserve(ENTRY_BYTES * int(sizes.sum()), JOB):
            self.widths = widths.repeat(sizes // widths)
            self.in_row = (widths > 1).repeat(sizes)
            self.values = np.concatenate([np.empty(0), *(table.ravel() for table in tables)])
            own = np.concatenate([np.empty((2, 0)), *(logs[name].reshape(2, -1) for name in self.tables)], axis=1)
            total = float(np.logaddexp(*log_z))
            self.rounding = ROUNDING * (1 + abs(total) / 100)
            self._weigh(own - total, log_z - total, sizes // widths)
            self.signs *= np.array([name in target.requisite for name in self.tables], bool).repeat(sizes)

    def _weigh(self, own: Table, present: Table, rows: Places) -> None:
        """`own` is what an entry's state weighs for each unit of it, and `others` the same for the rest of its row."""
        widths, logs = self.widths, log(self.values)
        row_weights, rest_of_row = log_sums(logs + own, widths)
        other_rows = log_sums(row_weights, rows)[1].repeat(widths, -1)
        budget.report()
        left = log_sums(logs, widths)[1]
        with np.errstate(invalid="ignore"):
            others = np.where(self.in_row, rest_of_row - left, -np.inf)
        # An entry of 1 leaves no proportions to keep, so the rest of its row shares evenly.
        whole = self.in_row & (left == -np.inf)
        its_row = np.repeat(np.arange(len(widths)), widths)[whole]
        even = log_sums(own[:, np.isin(np.arange(len(widths)), its_row).repeat(widths)], widths[its_row])[1]
        others[:, whole] = even[:, whole[np.isin(np.arange(len(widths)), its_row).repeat(widths)]] - np.log(
            widths[its_row] - 1
        )
        self.base = np.logaddexp(other_rows, others)
        self.slope = np.where(self.in_row, np.logaddexp(other_rows, own), own)
        self.log_odds = logs - np.where(self.in_row, left, 0)
        budget.report()
        # The quotient rule, A'B - AB', with A' and B' each `own - others`. The other rows drop out before any rounding.
        gain = np.logaddexp(own[0] + present[1], others[1] + present[0])
        loss = np.logaddexp(own[1] + present[0], others[0] + present[1])
        self.signs, self.log_sizes = log_difference(gain, loss, self.rounding)

    @cached_property
    def _derivatives(self) -> Table:
        with np.errstate(over="ignore"):
            return np.asarray(self.signs * np.exp(np.where(self.signs == 0, -np.inf, self.log_sizes)) + 0.0)

    def derivatives(self) -> dict[str, Table]:
        factors = self.target.model.factors
        found = {name: np.zeros(factor.table.shape) for name, factor in factors.items()}
        for name, start in zip(self.tables, self.starts, strict=True):
            found[name].flat = self._derivatives[start : start + found[name].size]
        return found

    def curve(self, table: str, index: tuple[int, ...]) -> Curve:
        model, level = self.target.model, self.target.probability
        if table not in self.tables:
            return Curve(np.zeros(2), np.zeros(2), table in model.cpts, level)
        at = self.starts[self.tables.index(table)] + np.ravel_multi_index(index, model.factors[table].table.shape)
        return Curve(self.base[:, at], self.slope[:, at], table in model.cpts, None if self.signs[at] else level)

    def ranked(self, count: int) -> list[Entry]:
        places = self._one_a_pair(np.flatnonzero((self.signs != 0) & np.isfinite(self.log_odds)))
        ends = [self.log_odds[places] + step for step in (-math.log(SPAN), math.log(SPAN))]
        weights = [np.logaddexp(self.base[:, places], self.slope[:, places] + end) for end in ends]
        # A bar is as long for the target's complement, and the smaller of the two has the more digits.
        low, high = (share(each if self.target.probability <= 0.5 else each[::-1]) for each in weights)
        best = _least(-np.abs(high - low), count)
        places = places[best]
        columns = [
            self._derivatives[places],
            *(self._from_odds(end[best], places) for end in ends),
            *(share(each[:, best]) for each in weights),
        ]
        return [Entry(*cell, *row) for cell, row in zip(self._cells(places), np.array(columns).T.tolist(), strict=True)]

    def changes(self, goal: float, count: int) -> list[Change]:
        places = np.flatnonzero(self.signs)
        base, slope, in_row = self.base[:, places], self.slope[:, places], self.in_row[places]
        # The goal is met where (1 - goal) A = goal B, which is linear in the entry's odds.
        wanted, unwanted = log(np.array([goal, 1 - goal]))
        _, above = log_difference(wanted + base[1], unwanted + base[0], self.rounding)
        _, below = log_difference(unwanted + slope[0], wanted + slope[1], self.rounding)
        with np.errstate(invalid="ignore"):
            log_odds = above - below
        new = self._from_odds(log_odds, places)
        # Trying each value drops those whose odds had to be negative, and those that a float cannot hold.
        met = np.abs(share(weights_at(new, base, slope, in_row)) - goal) <= 1e-7 * min(goal, 1 - goal) + 1e-15 * goal
        kept = np.searchsorted(places, self._one_a_pair(places[met & np.isfinite(new)]))
        places, new, log_odds = places[kept], new[kept], log_odds[kept]
        with np.errstate(invalid="ignore"):
            steps = np.where(in_row[kept], new - self.values[places], log_odds - self.log_odds[places])
        best = _least(np.abs(steps), count)
        return [Change(*cell, x) for cell, x in zip(self._cells(places[best]), new[best].tolist(), strict=True)]

    def _from_odds(self, log_odds: Table, places: Places) -> Table:
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(np.exp(np.where(self.in_row[places], -np.logaddexp(0, -log_odds), log_odds)))

    def _one_a_pair(self, places: Places) -> Places:
        """Where two entries have a row to themselves, moving one is moving the other, so only one is listed."""
        starts = np.cumsum(self.widths) - self.widths
        rows = np.searchsorted(starts, places, "right") - 1
        positive = np.add.reduceat(self.values > 0, starts, dtype=np.intp)
        paired = (self.widths[rows] == 2) | ((positive[rows] == 2) & (self.values[places] > 0))
        pairs, rows = places[paired], rows[paired]
        in_question = pairs - starts[rows] == self._states_in_question[self._table_numbers(pairs)]
        order = np.argsort(~in_question, kind="stable")
        _, firsts = np.unique(rows[order], return_index=True)
        return np.sort(np.concatenate([places[~paired], pairs[order[firsts]]]))

    @cached_property
    def _states_in_question(self) -> Places:
        """For each table, the state that is observed or is the target's: the one that a reader looks for."""
        target = self.target
        seen = {
            name: target.model.variables[name].index(s) for name, s in target.evidence.items() if isinstance(s, str)
        }
        seen[target.name] = target.index
        return np.array([seen.get(name, 0) for name in self.tables], np.intp)

    def _table_numbers(self, places: Places) -> Places:
        return np.searchsorted(self.starts, places, "right") - 1

    def _cells(self, places: Places) -> Iterator[tuple[str, tuple[int, ...], float]]:
        for at, number in zip(places, self._table_numbers(places), strict=True):
            name = self.tables[number]
            index = np.unravel_index(at - self.starts[number], self.target.model.factors[name].table.shape)
            yield name, tuple(map(int, index)), float(self.values[at])


def _least(keys: Table, count: int) -> Places:
    return np.argsort(keys, kind="stable")[:count]
