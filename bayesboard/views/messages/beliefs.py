"""An approximation beside the exact answer: in a table, and as a curve over the steps."""

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import cache

import altair as alt
import numpy as np
import streamlit as st

from bayesboard.board import charts, palette
from bayesboard.runtime.connection import current
from bayesboard.text import plain
from bayesboard.views import quiz
from bayesboard.views.steps import tables
from bayesboard.views.steps.chart import show_chart
from inference.answer import Answer, Marginals
from inference.errors import TooLarge
from inference.variational.belief_propagation import TOLERANCE

_MOST_POINTS = 400
_ROWS = 12


def exact() -> Answer | None:
    """None where the model is too large for it."""
    try:
        return current().exact()
    except TooLarge:
        return None


def predict(beliefs: Marginals, question: Hashable) -> bool:
    """Whether these beliefs may be shown. If not, asks for one of them."""
    evidence = current().document.evidence
    name = next((name for name in beliefs if name not in evidence), next(iter(beliefs)))
    state, value = next(iter(beliefs[name].items()))
    return quiz.predict(f"the belief in {name} = {state}", value, question)


def error_text(value: float) -> str:
    """What is left when an iteration stops reads as 0, or it would be blamed on the method."""
    return plain(value if abs(value) > 10 * TOLERANCE else 0.0, 3)


def largest_error(beliefs: Marginals, truth: Answer) -> float:
    return max(abs(p - truth.marginals[name][state]) for name, row in beliefs.items() for state, p in row.items())


def show_beside_exact(beliefs: Marginals, truth: Answer | None, final: bool) -> None:
    """The row of the largest error is marked, and its page comes first.

    Until the beliefs are `final`, an exact marginal that is still to be predicted stays hidden.
    """
    rows = [(name, state, p) for name, row in beliefs.items() for state, p in row.items()]
    errors = [p - truth.marginals[name][state] for name, state, p in rows] if truth else []
    worst = int(np.abs(errors).round(11).argmax()) if truth else 0

    def row(index: int) -> list[str]:
        name, state, p = rows[index]
        beside = [plain(truth.marginals[name][state], 4), error_text(errors[index])] if truth else []
        hidden = [tables.HIDDEN] * len(beside)
        return [name, state, plain(p, 4), *(beside if final or current().predict.shows(name) else hidden)]

    headers = ["Variable", "State", "Belief", *(["Exact", "Error"] if truth else [])]
    marked = [worst] if truth and error_text(errors[worst]) != "0" else []
    tables.show_rows("beliefs", headers, len(rows), row, labels=2, marked=marked, focus=worst, page_rows=_ROWS)
    if not truth:
        st.caption("This model is too large for exact inference, so there is no exact answer to compare with.")


def show_curves(curves: Mapping[str, Mapping[int, float]], now: int, unit: str, method: str, log: bool = False) -> None:
    """One or two series by step, the first in the method's colour, with a point at `now`."""
    points = []
    for title, values in curves.items():
        stride = len(values) // _MOST_POINTS + 1
        steps = sorted({*list(values)[::stride], *list(values)[-1:], *({now} & values.keys())})
        points += [(title, x, max(values[x], 1e-12) if log else values[x]) for x in steps if math.isfinite(values[x])]
    if points:
        series, steps_shown, heights = zip(*points, strict=True)
        columns = {"series": series, "step": steps_shown, "value": heights, "now": [x == now for x in steps_shown]}
        spec = _spec(tuple(curves), unit, method, log, current().scale)
        show_chart(spec, columns, f"{' and '.join(curves)}, by {unit.lower()}", f"curves-{method}")


@cache
def _spec(titles: Sequence[str], unit: str, method: str, log: bool, scale: float) -> charts.Spec:
    colours = alt.Scale(domain=list(titles), range=[palette.METHOD_COLOURS[method], palette.EXACT])
    base = alt.Chart().encode(
        x=alt.X("step:Q", title=unit, axis=alt.Axis(tickMinStep=1, format="d", tickCount=6)),
        y=alt.Y(
            "value:Q",
            title=None,
            scale=alt.Scale(type="log" if log else "linear"),
            axis=alt.Axis(format="~g" if not log else ".0e", tickCount=5),
        ),
        color=alt.Color("series:N", scale=colours, legend=alt.Legend(title=None, orient="top", labelLimit=400)),
    )
    point = base.mark_circle(size=90 * scale, opacity=1).transform_filter("datum.now")
    return charts.to_spec(alt.layer(base.mark_line(), point, data=charts.LIVE, height=round(150 + 80 * scale)), scale)
