"""Sums whose terms move in multiples of one step, as dice do."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from inference import limits
from inference.factor import Table
from inference.language.linear import as_fraction


class Grid(NamedTuple):
    counts: list[list[int]]
    """For each term and each of its values, the number of steps above the term's least."""
    totals: dict[int, float]
    """The value of the sum, by every number of steps that the terms can add up to."""


def on_grid(terms: Sequence[Table]) -> Grid | None:
    """Each term is given by its values. None if the sum spans more steps than a variable may have states."""
    distinct = [np.unique(values).tolist() for values in terms]
    if sum(len(values) - 1 for values in distinct) > limits.STATES or not all(np.isfinite(t).all() for t in terms):
        return None
    exact = {value: as_fraction(value) for values in distinct for value in values}
    rises = [{value: exact[value] - exact[values[0]] for value in values} for values in distinct]
    every = {rise for term in rises for rise in term.values()}
    step = Fraction(math.gcd(*(r.numerator for r in every)) or 1, math.lcm(*(r.denominator for r in every)))
    least = sum((exact[values[0]] for values in distinct), Fraction())
    span = sum(max(term.values()) for term in rises)
    if span > step * limits.STATES or abs(least) + span > 1e300:
        return None
    steps = [{value: int(rise / step) for value, rise in term.items()} for term in rises]
    reached = 1  # A bit for each total.
    for term in steps:
        reached = reduce(or_, (reached << count for count in term.values()))
    return Grid(
        [[term[value] for value in values.tolist()] for term, values in zip(steps, terms, strict=True)],
        {count: float(least + count * step) for count in range(reached.bit_length()) if reached >> count & 1},
    )
