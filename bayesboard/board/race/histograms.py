"""Every watched variable's histogram in one chart. Its spec never changes, so a click costs only new data."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import altair as alt

from bayesboard.board import charts
from bayesboard.board.palette import EXACT, INK, METHOD_COLOURS
from bayesboard.board.race.race import Race
from bayesboard.text import percent
from inference.model import Variable

_MOST_STATES = 24
_HEIGHT = 226
_GUTTER = 0.55
"""Between panels, in states."""


class _Mark(NamedTuple):
    """x runs from 0 to 1 across the chart; y is in pixels from its top."""

    kind: str
    x: float
    x2: float
    y: float
    y2: float = 0.0
    colour: str = INK
    opacity: float = 1.0
    text: str = ""


@cache
def _spec(height: int, scale: float) -> charts.Spec:
    x = alt.X("x:Q", scale=alt.Scale(domain=[0, 1], nice=False), axis=None)
    y = alt.Y("y:Q", scale=alt.Scale(domain=[height, 0], nice=False), axis=None)
    room = alt.ExprRef("(datum.x2 - datum.x) * 2 * width")

    def of(kind: str) -> Any:
        # With a key, Vega moves last frame's marks; without, it makes new ones and holds on to the old.
        return (
            alt.Chart()
            .transform_filter(alt.datum.kind == kind)
            .encode(x, y, key="row:Q", opacity=alt.Opacity("opacity:Q", scale=None))
        )

    chart = alt.layer(
        of("bar").mark_rect().encode(x2="x2", y2="y2", color=alt.Color("colour:N", scale=None), tooltip="text:N"),
        of("line").mark_rule(color=INK, strokeWidth=1.2 * scale).encode(x2="x2", y2="y2"),
        of("title").mark_text(fontWeight=600, fontSize=13 * scale, limit=room).encode(text="text:N"),
        of("label").mark_text(fontSize=11.5 * scale, limit=room).encode(text="text:N"),
        data=charts.LIVE,
    )
    return charts.to_spec(chart.properties(height=height), scale)


def _rows(variables: Sequence[Variable]) -> list[list[Variable]]:
    """Rows of about equal length, each with some ten states."""
    widths = [min(len(variable), _MOST_STATES) + _GUTTER for variable in variables]
    count = min(len(variables), math.ceil(sum(widths) / 10.5))
    rows: list[list[Variable]] = [[] for _ in range(count)]
    for i, variable in enumerate(variables):
        rows[int((sum(widths[:i]) + widths[i] / 2) / sum(widths) * count)].append(variable)
    return [row for row in rows if row]


def _panel(
    race: Race, variable: Variable, left: float, slot: float, top: float, bottom: float, scale: float
) -> Iterator[_Mark]:
    states, start = (variable.state_labels or variable.states)[:_MOST_STATES], race.offsets[variable.name]
    cells, right = slice(start, start + len(states)), left + slot * len(states)
    series: list[tuple[str, str, Any, Any, float]] = []
    if race.exact is not None:
        series.append(("Exact", EXACT, race.exact[cells].tolist(), None, 1.0))
    for entrant in race.standings():
        values, estimate = entrant.probabilities, entrant.estimate
        bounds = None
        if estimate and estimate.lower is not None and estimate.upper is not None and not entrant.problem:
            bounds = (estimate.lower[cells].tolist(), estimate.upper[cells].tolist())
        heights = [] if values is None else values[cells].tolist()
        series.append(
            (
                entrant.title,
                METHOD_COLOURS[entrant.method],
                heights,
                bounds,
                0.5 if entrant.problem else 1.0,
            )
        )
    floor, ceiling = bottom - (34 if race.exact is not None else 20) * scale, top + 20 * scale
    # Small probabilities get a taller axis, in steps, so that it does not quiver from frame to frame.
    highest = max((p for _, _, heights, _, _ in series for p in heights), default=1.0)
    tallest = min(1.0, 2.0 ** math.ceil(math.log2(max(highest, 0.01) * 1.1))) if len(states) > 4 else 1.0

    def level(p: float) -> float:
        return floor - (floor - ceiling) * min(p / tallest, 1.0)

    title = (variable.label or variable.name) + f" (first {_MOST_STATES} states)" * (len(variable) > _MOST_STATES)
    yield _Mark("title", (left + right) / 2, right + slot * _GUTTER / 2, top + 9 * scale, text=title)
    yield _Mark("bar", left, right, ceiling, floor, "#8890a0", 0.08, title)
    width = slot * 0.86 / max(len(series), 2)
    for i, state in enumerate(states):
        middle, edge = left + slot * (i + 0.5), left + slot * (i + 1)
        first = middle - width * len(series) / 2
        yield _Mark("label", middle, edge, floor + 9 * scale, text=state)
        for place, (name, colour, heights, bounds, opacity) in enumerate(series):
            x = first + place * width
            if heights:
                text = f"{name}: {state} {heights[i]:.4g}"
                yield _Mark("bar", x + width * 0.05, x + width * 0.95, level(heights[i]), floor, colour, opacity, text)
            if bounds:
                yield _Mark("line", x + width / 2, x + width / 2, level(bounds[0][i]), level(bounds[1][i]))
        if race.exact is not None:
            exact = series[0][2][i]
            yield _Mark("line", first, first + width * len(series), level(exact), level(exact), opacity=0.55)
            if slot > 0.06 * scale:
                yield _Mark("label", middle, edge, floor + 22 * scale, opacity=0.65, text=percent(exact))


def show(race: Race, names: Sequence[str], scale: float) -> None:
    rows = _rows([race.model.variables[name] for name in names])
    height = round(scale * max(_HEIGHT, 105 * len(rows)))
    widths = [sum(min(len(variable), _MOST_STATES) + _GUTTER for variable in row) - _GUTTER for row in rows]
    slot = 1 / max([*widths, 3.5])
    marks: list[_Mark] = []
    for number, row in enumerate(rows):
        left, top = (1 - widths[number] * slot) / 2, height * number / len(rows)
        for variable in row:
            marks += _panel(race, variable, left, slot, top, top + height / len(rows), scale)
            left += slot * (min(len(variable), _MOST_STATES) + _GUTTER)
    columns = {"row": range(len(marks)), **dict(zip(_Mark._fields, zip(*marks, strict=True), strict=True))}
    charts.show(_spec(height, scale), columns, "Histograms of each method beside the exact answer", "histograms")
