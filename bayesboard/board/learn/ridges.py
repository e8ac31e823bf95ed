"""One table as it is learned: a lane for each entry, with its Beta posterior, its interval and its true value."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayesboard.board.palette import ACCENT, EXACT, VERMILION
from bayesboard.board.plots import marks
from bayesboard.board.plots.plot import Axis, Layer, Plot
from bayesboard.text import cut_short, states_of
from inference.factor import Table
from inference.learning import dirichlet
from inference.learning.convergence import Checked, Counting, Truth
from inference.learning.counting import estimate
from inference.learning.dataset import Indices

FOLLOWED_CASES = 100
"""After so many, they come too fast for the last one to be pointed out."""
_LANES, _FEWER_LANES = 16, 12
"""A projector has room for fewer, and so has a table with headings."""
_LETTERS, _HEADING_LETTERS = 20, 42
_HEADING = 0.8
"""The height of one, in lanes."""
_NUMBERED_LANES = 8
"""On a projector, more have no room for their numbers."""
_HEIGHT, _FULL_DENSITY = 0.72, 4.0
"""A ridge grows with its density until it fills this share of its lane, and from then on it only narrows."""
_DEVIATIONS = 4.5
_ALONG = np.linspace(0, 1, 41)
_ACROSS = Axis("", -0.02, 1.24, ticks=(0, 0.5, 1, 1.24), labels=("0", "0.5", "1", "cases"))
"""With room on the right for the counts."""


@dataclass(frozen=True, eq=False)
class Lanes:
    """One page of a table's entries. Of two states, only the first has a lane."""

    truth: Truth
    name: str
    scale: float
    page: int = 0

    @cached_property
    def _per_row(self) -> int:
        width = len(self.truth.model.variables[self.name])
        return width if width > 2 else 1

    @property
    def has_all_states(self) -> bool:
        return self._per_row > 1

    @cached_property
    def _count(self) -> int:
        return len(self.truth.table(self.truth.entries, self.name)) * self._per_row

    @cached_property
    def _per_page(self) -> int:
        """Whole rows, if one fits."""
        most = _FEWER_LANES if self.scale > 1 or self.has_headings else _LANES
        return most - most % self._per_row or most

    @property
    def pages(self) -> int:
        return -(-self._count // self._per_page)

    @cached_property
    def cells(self) -> tuple[Indices, Indices]:
        """Each lane's row and state."""
        first = self.page * self._per_page
        return np.divmod(np.arange(first, min(first + self._per_page, self._count)), self._per_row)

    @cached_property
    def has_headings(self) -> bool:
        """Whether the parents' states stand over each row's lanes, since those are named by the variable's own."""
        return self.has_all_states and bool(self.truth.model.parents(self.name))

    @cached_property
    def levels(self) -> Table:
        """Each lane's foot. The first is on top."""
        rows = self.cells[0]
        return np.arange(len(rows))[::-1] + _HEADING * self.has_headings * (rows[-1] - rows).astype(float)

    @cached_property
    def row_starts(self) -> Indices:
        """The first lane of each row."""
        return np.unique(self.cells[0], return_index=True)[1]

    @cached_property
    def title(self) -> str:
        model, rows = self.truth.model, self.cells[0]
        child = cut_short(model.titles[self.name], 24)
        if not self.has_all_states:
            child += f" = {cut_short(states_of(model.variables[self.name])[0], 14)}"
        given = ", ".join(cut_short(model.titles[parent], 20) for parent in model.parents(self.name))
        shown = f"row {rows[0] + 1:,}" if rows[0] == rows[-1] else f"rows {rows[0] + 1:,}–{rows[-1] + 1:,}"
        part = f", {shown} of {self._count // self._per_row:,}" * (self.pages > 1)
        return f"P({child}{' | ' * bool(given)}{cut_short(given, 70)}){part}"

    @cached_property
    def row_names(self) -> list[str]:
        """The parents' states, with their names too where there is room."""
        model, names = self.truth.model, []
        parents = model.parents(self.name)
        for row in self.cells[0][self.row_starts] if parents else ():
            places = np.unravel_index(row, model.shape(parents))
            names.append([states_of(model.variables[name])[i] for name, i in zip(parents, places, strict=True)])
        whole = [", ".join(f"{model.titles[n]} = {s}" for n, s in zip(parents, row, strict=True)) for row in names]
        letters = _HEADING_LETTERS if self.has_headings else _LETTERS
        return whole if all(len(text) <= letters for text in whole) else [_abridged(row, letters) for row in names]

    @cached_property
    def axis(self) -> Axis:
        own = states_of(self.truth.model.variables[self.name])
        states = [cut_short(own[state], 14) for state in self.cells[1]]
        labels = states if self.has_all_states else self.row_names or states
        top = max(self.levels[0] + 0.8 + _HEADING * self.has_headings, 1.8)
        return Axis("", -0.2, top, ticks=tuple((self.levels + 0.1).tolist()), labels=tuple(labels), lanes=True)


def _abridged(states: list[str], letters: int) -> str:
    """The longest are cut first."""
    tries = (", ".join(cut_short(state, most) for state in states) for most in range(letters, 2, -1))
    return next((text for text in tries if len(text) <= letters), "") or cut_short(
        ",".join(state[0] for state in states), letters
    )


def plot(lanes: Lanes, run: Counting, pseudocount: float) -> Plot:
    truth, (rows, states), levels = lanes.truth, lanes.cells, lanes.levels
    part, cells = slice(rows[0], rows[-1] + 1), (rows - rows[0], states)
    counts, true, joint = (truth.table(flat, lanes.name)[part] for flat in (run.counts, truth.entries, truth.joint))
    a, b = (one[cells] for one in dirichlet.beta(counts, pseudocount))
    low, high = (end[:, 0] for end in dirichlet.interval(np.column_stack([a, b]), 0))
    now = Checked(true[cells], estimate(counts, pseudocount)[cells], low, high)
    possible = (joint.sum(1) > 0) | (not truth.is_exact)
    missed = ~now.inside & (now.true > 0) & (now.true < 1) & possible[cells[0]]
    reached = [f"{total:,.0f}" if can else "impossible" for total, can in zip(counts.sum(1), possible, strict=True)]
    heads = levels[lanes.row_starts] + (0.8 + 0.45 * _HEADING if lanes.has_headings else 0.1)
    return Plot(
        lanes.title,
        _ACROSS,
        lanes.axis,
        *marks.latest(_last_row(lanes, run)),
        marks.segments(0, levels, 1, levels, "#8884"),
        marks.filled(*_ridges(a, b, levels), ACCENT, "posterior", 0.3),
        marks.segments(now.true, levels - 0.14, now.true, levels + _HEIGHT + 0.04, EXACT, "true", width=3),
        marks.segments(low, levels, high, levels, ACCENT, "95% interval", width=3.5),
        marks.dots(now.learned, levels, ACCENT, "learned", size=8),
        marks.dots(np.where(missed, now.learned, np.nan), levels, VERMILION, size=8.5),
        marks.words(_ACROSS.high - 0.01, heads, reached),
        *([marks.words(_ACROSS.low, heads, lanes.row_names, align="left", bold=True)] if lanes.has_headings else []),
        *(_numbers(now, levels) if lanes.scale == 1 or len(levels) <= _NUMBERED_LANES else []),
    )


def _numbers(now: Checked, levels: Table) -> list[Layer]:
    """They go on narrowing after the marks are too close to tell apart. Each stands at the end far from the truth."""
    texts = []
    for learned, low, high in zip(now.learned, now.low, now.high, strict=True):
        places = int(np.clip(1 - np.floor(np.log10(high - low or 1)), 2, 5))
        texts.append(f"{learned:.{places}f} ({low:.{places}f}–{high:.{places}f})")
    ends = {"left": np.where(now.true > 0.5, 0, np.nan), "right": np.where(now.true > 0.5, np.nan, 1)}
    y = levels + min(0.1 + 0.02 * len(levels), 0.4)
    return [marks.words(x, y, texts, align=align) for align, x in ends.items()]


def _last_row(lanes: Lanes, run: Counting) -> Layer:
    """A band behind the row that the last case reached."""
    model, levels = lanes.truth.model, np.empty(0)
    if 0 < run.samples <= FOLLOWED_CASES:
        parents, case = model.parents(lanes.name), run.latest
        row = np.ravel_multi_index([case[name] for name in parents], model.shape(parents)) if parents else 0
        levels = lanes.levels[lanes.cells[0] == row]
    top = levels[:1] + 0.8 + _HEADING * lanes.has_headings
    return marks.boxes(ACCENT, opacity=0.1, x=_ACROSS.low, x2=_ACROSS.high, y=levels[-1:] - 0.2, y2=top)


def _ridges(a: Table, b: Table, levels: Table) -> tuple[Table, Table]:
    """The outline of each Beta(a, b), over the stretch where it has its mass. An improper one stays flat."""
    x, y = np.full((2, len(a), len(_ALONG) + 3), np.nan)
    for lane, (own, rest) in enumerate(zip(a.tolist(), b.tolist(), strict=True)):
        mean = own / (own + rest) if own else 0.0
        reach = _DEVIATIONS * (mean * (1 - mean) / (own + rest + 1)) ** 0.5
        low, high = max(mean - reach, 0), min(mean + reach, 1)
        points, heights = low + (high - low) * _ALONG, np.zeros(len(_ALONG))
        if own and rest:
            heights = dirichlet.density(own, rest, points.clip(low + reach / 200, high - reach / 200))  # Not at a pole.
        x[lane, :-1] = np.r_[low, points, high]
        y[lane, :-1] = levels[lane] + _HEIGHT * np.r_[0, heights / max(heights.max(), _FULL_DENSITY), 0]
    return x.ravel(), y.ravel()
