"""What the workings of all questions share: the steps, the guess, and the table of the answer."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from bayesboard.editor.guesses import State
from bayesboard.editor.setups.ask import Asked
from bayesboard.views import quiz, stepper
from bayesboard.views.steps import frame, sum_product, tables
from inference.language.calculations import Checked
from inference.language.probabilities import Probability
from inference.language.results import Cell, Quantity

Pick = Callable[[Cell], object]


class DerivationStep(NamedTuple):
    words: str
    equation: str = ""
    rows: NDArray[np.bool_] | None = None


def states_at(result: Quantity, cell: Cell) -> dict[str, str]:
    return {variable.name: variable.states[i] for variable, i in zip(result.variables, cell, strict=True)}


def predict(result: Quantity, cell: Cell, subject: Hashable) -> bool:
    """Whether the answer may be shown."""
    where = ", ".join(f"{name} = {state}" for name, state in states_at(result, cell).items())
    label = " ".join(result.question.text.split())[:100] + (f" at {where}" if where else "")
    if isinstance(result, Probability):
        return sum_product.predict(label, result.log_at(cell), ("ask", subject))
    value = float(result.table[cell])
    if isinstance(result, Checked):
        label = f"whether {label}"
    answer = State(("true", "false"), int(not value)) if isinstance(result, Checked) else value
    return quiz.predict(label, None if math.isnan(value) else answer, ("ask", subject))


def show_steps(setup: Asked, steps: Sequence[DerivationStep], revealed: bool, subject: Hashable) -> int:
    """The whole working at first; the stepper goes back through it. The first step holds no numbers."""
    start = len(steps) - 1 if revealed else 0
    index = stepper.stepper(setup, "step", len(steps), (subject, revealed), start=start, brief=True)
    st.markdown(steps[index].words)
    if equations := [step.equation for step in steps[: index * revealed + 1] if step.equation]:
        with st.container(key="arithmetic", gap="xxsmall"):
            for equation in equations:
                sum_product.formula(equation)
    return index


def show_answer(result: Quantity, title: str, cell: Cell, pick: Pick | None, hidden: bool = False) -> None:
    """As a table, if it is more than one number. `title` is Markdown. A click picks another cell."""
    if variables := result.variables:
        marked = tables.matching(variables, {v.name: i for v, i in zip(variables, cell, strict=True)})
        tables.show_table(
            "answer",
            variables,
            {"answer": result.logs if isinstance(result, Probability) else result.table},
            title=title,
            logs=isinstance(result, Probability),
            marked=marked if pick else None,
            hidden=hidden,
            on_pick=pick,
        )


def hint_at_rows(result: Quantity) -> None:
    if result.variables:
        frame.hint("Click a row of the answer to see its working.")
