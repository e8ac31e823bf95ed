"""Which number matters most: the bars of a tornado, and the single changes that meet a goal.

Both work on an entry's odds, x / (1 - x), in which its weights are base + odds * slope up to a common factor.
A factor's entry is its own odds.
"""

import math
from typing import NamedTuple

import numpy as np

from inference.analysis.curves import crossings, from_odds
from inference.analysis.entries import Entries
from inference.analysis.logs import Integers, log_add, share
from inference.factor import Table

SPAN = 2
"""A tornado's bar runs from an entry's odds divided by this to its odds times this."""


class Entry(NamedTuple):
    """A bar of the tornado: the entry at `low` makes the target `at_low`, and at `high` it makes it `at_high`."""

    table: str
    index: tuple[int, ...]  # type: ignore[assignment]
    value: float
    derivative: float
    low: float
    high: float
    at_low: float
    at_high: float


class Change(NamedTuple):
    """The entry goes from `value` to `new`, and the rest of its row follows in proportion."""

    table: str
    index: tuple[int, ...]  # type: ignore[assignment]
    value: float
    new: float


def ranked(entries: Entries, count: int) -> list[Entry]:
    places = _one_a_pair(entries, np.flatnonzero(entries.moving & np.isfinite(entries.log_odds)))
    ends = [entries.log_odds[places] + step for step in (-math.log(SPAN), math.log(SPAN))]
    weights = [log_add(entries.base[:, places], entries.slope[:, places] + end) for end in ends]
    # A bar is as long for the target's complement, and the smaller of the two has the more digits.
    low, high = (share(each if entries.target.probability <= 0.5 else each[::-1]) for each in weights)
    best = _least(-np.abs(high - low), count)
    places = places[best]
    columns = [
        entries.derivatives[places],
        *(from_odds(end[best], entries.in_row[places]) for end in ends),
        *(share(each[:, best]) for each in weights),
    ]
    return [Entry(*cell, *row) for cell, row in zip(entries.cells(places), np.array(columns).T.tolist(), strict=True)]


def changes(entries: Entries, goal: float, count: int) -> list[Change]:
    """The smallest first: by the difference in a CPT, and by the ratio in a factor, whose scale means nothing."""
    places, rounding = np.flatnonzero(entries.moving), entries.target.rounding
    base, slope, in_row = entries.base[:, places], entries.slope[:, places], entries.in_row[places]
    log_odds, met = crossings(goal, base, slope, in_row, rounding)
    new = from_odds(log_odds, in_row)
    with np.errstate(invalid="ignore"):
        steps = np.abs(np.where(in_row, new - entries.values[places], log_odds - entries.log_odds[places]))
    listed = np.searchsorted(places, _one_a_pair(entries, places[met]))
    best = listed[_least(steps[listed], count)]
    return [Change(*cell, x) for cell, x in zip(entries.cells(places[best]), new[best].tolist(), strict=True)]


def _one_a_pair(entries: Entries, places: Integers) -> Integers:
    """Where two entries have a row to themselves, moving one is moving the other, so only one is listed.

    That is the state that the reader has in mind, the target's or an observed one, or else the first.
    """
    target, widths = entries.target, entries.row_widths
    starts = np.cumsum(widths) - widths
    rows = np.searchsorted(starts, places, "right") - 1
    positive = np.add.reduceat(entries.values > 0, starts, dtype=np.intp)
    paired = (widths[rows] == 2) | ((positive[rows] == 2) & (entries.values[places] > 0))
    pairs, rows = places[paired], rows[paired]
    seen = {name: target.model.variables[name].index(s) for name, s in target.evidence.items() if isinstance(s, str)}
    seen[target.name] = target.index
    in_mind = np.array([seen.get(name, 0) for name in entries.tables], np.intp)[entries.table_numbers(pairs)]
    order = np.argsort(pairs - starts[rows] != in_mind, kind="stable")
    _, firsts = np.unique(rows[order], return_index=True)
    return np.sort(np.concatenate([places[~paired], pairs[order[firsts]]]))


def _least(keys: Table, count: int) -> Integers:
    return np.argsort(keys, kind="stable")[:count]
