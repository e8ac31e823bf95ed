"""The answer to a question that ranges over conditions, as bars side by side."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.board import comparison
from bayesboard.board.panels import MOST_STATES
from bayesboard.runtime import styles
from bayesboard.runtime.connection import current
from bayesboard.text import markdown, percent
from bayesboard.views.ask import controls
from bayesboard.views.steps.chart import show_chart
from inference.evidence import Do, describe
from inference.factor import Table
from inference.language.probabilities import Probability
from inference.model import Variable
from inference.probability import TOLERANCE

MOST_CONDITIONS = 24
_LEAST_HEIGHT = 360


def can_show(result: Probability) -> bool:
    conditions, outcomes = (math.prod(map(len, side)) for side in (result.given, result.asked))
    return result.question.kind == "P" and 1 < conditions <= MOST_CONDITIONS and outcomes <= MOST_STATES


def show(result: Probability) -> DeltaGenerator:
    """Returns the place beside the chart."""
    conditions = list(product(*(variable.states for variable in result.given)))
    outcome, table = _outcome(result), result.table.reshape(len(conditions), -1)
    controls.verdict().markdown(_verdict(result, outcome, [_condition(result, c) for c in conditions], table))
    left, right = st.columns([68, 32])
    spec, data, _ = comparison.chart(compared := _compared(result, outcome, conditions, table), 1.15 * current().scale)
    with left:
        styles.add(comparison.STYLE)
        st.html(comparison.legend(compared))
        spec["height"] = max(spec["height"], _LEAST_HEIGHT)
        show_chart(spec, data, f"Bars for {outcome.name} under each condition", "answer-chart")
        if np.isnan(table).any():
            st.caption("A condition of probability zero has no bars.")
    return right


def _compared(
    result: Probability, outcome: Variable, conditions: Sequence[Sequence[str]], table: Table
) -> comparison.Comparison:
    """A bar for each outcome and condition. When colours run out, the first given variable splits it into panels."""
    names = [_condition(result, states) for states in conditions]
    split = len(result.given) > 1 and len(conditions) > len(comparison.COLOURS)
    panels = [outcome]
    if split:
        panels = [
            Variable(f"{outcome.name} | {_condition(result, [s])}", outcome.states) for s in result.given[0].states
        ]
        names = [_condition(result, states, 1) for states in conditions[: len(conditions) // len(panels)]]
    columns = []
    for name, rows in zip(names, table.reshape(len(panels), len(names), -1).swapaxes(0, 1), strict=True):
        defined = [(panel, row) for panel, row in zip(panels, rows.tolist(), strict=True) if not math.isnan(row[0])]
        beliefs = {panel.name: dict(zip(panel.states, row, strict=True)) for panel, row in defined}
        columns.append(comparison.Column(name, beliefs))
    return comparison.Comparison(panels, columns)


def _outcome(result: Probability) -> Variable:
    """All that is asked about, as one variable."""
    events = [result.question.excerpt(event) for event in result.question.asked.events]
    name = ", ".join([*(variable.name for variable in result.asked), *events])
    states = [", ".join(states) or "true" for states in product(*(variable.states for variable in result.asked))]
    return Variable(name, tuple(states))


def _condition(result: Probability, states: Sequence[str], first: int = 0) -> str:
    varied = result.question.varied
    findings = list(zip(result.given, states, strict=False))[first:]
    return ", ".join(describe(v.name, Do(state) if v.name in varied else state) for v, state in findings)


def _verdict(result: Probability, outcome: Variable, conditions: Sequence[str], table: Table) -> str:
    """On the outcome that the conditions move most."""
    if np.isnan(table).all():
        return "**The answer is undefined**: every condition has probability zero."
    spreads = np.nanmax(table, axis=0) - np.nanmin(table, axis=0)
    if np.allclose(np.nanmax(table, axis=0), np.nanmin(table, axis=0), rtol=TOLERANCE, atol=0):
        return f"**The condition makes no difference** to {markdown(outcome.name)}."
    most = int(spreads.round(12).argmax())
    event = f"{outcome.name} = {outcome.states[most]}" if result.asked else outcome.name
    low, high = (int(end(table[:, most])) for end in (np.nanargmin, np.nanargmax))
    ends = [f"**{markdown(percent(table[i, most]))}** with {markdown(conditions[i])}" for i in (low, high)]
    return f"**{markdown(event)}** goes from {ends[0]} to {ends[1]}."
