"""Chromatic Gibbs: variables outside each other's Markov blankets are redrawn at once.

None of them reads another, so that gives just what redrawing them in turn would, in far fewer calls to NumPy.
"""

from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from inference.sampling.gibbs import Redraw, Update
from inference.sampling.terms import MANY_STATES, MERGED_CELLS, Conditional, States, Uniforms, pick

MOST_TOGETHER = 64  # More would gain nothing, and outgrow a processor's cache.
SIZE_BAND = 5
"""Each variable costs as much as the largest beside it, so those of 2 to 4 states go together, of 5 to 9, and so on."""


class Together:
    """The variables' tables of thresholds side by side, so that one look-up serves them all."""

    def __init__(self, conditionals: Sequence[Conditional]) -> None:
        self.variables = [conditional.variable for conditional in conditionals]
        self.width = sum(conditional.width for conditional in conditionals)
        self._drawn = np.array(self.variables)
        starts = np.cumsum([0, *(conditional.rows.count for conditional in conditionals)])
        self._starts = starts[:-1, None]
        # As padding, a stride of 0 reads nothing, and a threshold of 1 is never passed.
        self._blankets = np.zeros((len(conditionals), max(len(c.rows.scope) for c in conditionals)), np.intp)
        self._strides = np.zeros(self._blankets.shape, np.int16)
        self._ends = np.ones((max(c.size for c in conditionals) - 1, starts[-1]))
        for i, conditional in enumerate(conditionals):
            rows = conditional.rows
            self._blankets[i, : len(rows.scope)], self._strides[i, : len(rows.scope)] = rows.scope, rows.strides
            self._ends[: conditional.size - 1, starts[i] : starts[i + 1]] = conditional.tabled

    def draw(self, states: States, uniforms: Uniforms) -> bool:
        rows = np.einsum("vb,vbc->vc", self._strides, states.take(self._blankets, 0)) + self._starts
        states[self._drawn] = pick(self._ends.take(rows, 1), uniforms(rows.size).reshape(rows.shape))
        return True


def by_colour(updates: Iterable[Update]) -> list[Update]:
    """The same updates in another order. Those that read one small table are coloured, and go a colour at a time."""
    small: list[Conditional] = []
    others: list[Update] = []
    for update in updates:
        if isinstance(update, Redraw) and _is_small(update.conditional):
            small.append(update.conditional)
        else:
            others.append(update)
    colours: dict[int, int] = {}
    groups: dict[tuple[int, int], list[Conditional]] = {}
    for conditional in small:
        taken = {colours.get(neighbour) for neighbour in conditional.rows.scope.tolist()}
        colours[conditional.variable] = colour = next(colour for colour in count() if colour not in taken)
        groups.setdefault((colour, conditional.size // SIZE_BAND), []).append(conditional)
    parts = (group[i : i + MOST_TOGETHER] for group in groups.values() for i in range(0, len(group), MOST_TOGETHER))
    return [*map(Together, parts), *others]


def _is_small(conditional: Conditional) -> bool:
    ends = conditional.tabled
    return ends is not None and ends.size <= MERGED_CELLS and conditional.size <= MANY_STATES
