"""Where each variable's bars stand in a chart of several variables."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bayesboard.text import states_of, title_of
from inference.model import Variable

MOST_STATES = 24
GUTTER = 0.55
"""Between panels, in states."""


class Panel(NamedTuple):
    """Places are shares of the chart's width and height."""

    variable: Variable
    left: float
    slot: float
    """The width of one state."""
    top: float
    bottom: float

    @property
    def states(self) -> Sequence[str]:
        return states_of(self.variable)[:MOST_STATES]

    @property
    def title(self) -> str:
        name = title_of(self.variable)
        return name + f" (first {MOST_STATES} states)" * (len(self.variable) > MOST_STATES)


def in_rows(variables: Sequence[Variable], most: int) -> list[list[Variable]]:
    """Rows of about equal length, each with some ten states."""
    widths = [min(len(variable), MOST_STATES) + GUTTER for variable in variables]
    count = min(len(variables), most, math.ceil(sum(widths) / 10.5))
    rows: list[list[Variable]] = [[] for _ in range(count)]
    for i, variable in enumerate(variables):
        rows[int((sum(widths[:i]) + widths[i] / 2) / sum(widths) * count)].append(variable)
    return [row for row in rows if row]


def lay_out(rows: Sequence[Sequence[Variable]]) -> Iterator[Panel]:
    widths = [sum(min(len(variable), MOST_STATES) + GUTTER for variable in row) - GUTTER for row in rows]
    slot = 1 / max([*widths, 3.5])
    for number, row in enumerate(rows):
        left = (1 - widths[number] * slot) / 2
        for variable in row:
            yield Panel(variable, left, slot, number / len(rows), (number + 1) / len(rows))
            left += slot * (min(len(variable), MOST_STATES) + GUTTER)
