"""How an answer comes about: the joint table with its rows marked, the two sums, the division."""

import math
from collections.abc import Hashable, Sequence

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from bayesboard.editor.setups.ask import Asked
from bayesboard.text import markdown
from bayesboard.views.ask import typeset, working
from bayesboard.views.ask.working import DerivationStep, Pick
from bayesboard.views.steps import maths, tables
from inference.evidence import Evidence
from inference.kinds import kind_of
from inference.language.probabilities import JOINT_CELLS, Joint, Probability
from inference.language.results import Cell
from inference.model import Model


class CellDerivation:
    """The formulas for one cell of an answer. Weights are probabilities if they add up to 1, else parts of Z."""

    def __init__(self, model: Model, result: Probability, evidence: Evidence, cell: Cell) -> None:
        self.result, self.cell, self.normalised = result, cell, _is_normalised(model)
        self.states = working.states_at(result, cell)
        self.context, self.background = typeset.context(evidence, result.question), typeset.context(evidence)
        self.varied = result.question.varied
        self.joint = result.joint and _in_model_order(model, result.joint, self.varied)

    def asked(self, states: dict[str, str]) -> list[str]:
        named = [maths.assignment(v.name, states.get(v.name)) for v in self.result.asked]
        return named + list(map(typeset.formula, self.result.question.asked.events))

    def given(self, states: dict[str, str]) -> list[str]:
        return [maths.assignment(v.name, states.get(v.name)) for v in self.result.given if v.name not in self.varied]

    def done(self, states: dict[str, str]) -> list[str]:
        """The interventions that take each state in turn."""
        return [rf"\mathrm{{do}}({maths.assignment(name, states.get(name))})" for name in self.varied]

    def weight(self, parts: Sequence[str], states: dict[str, str]) -> str:
        if self.normalised:
            done = typeset.listed([*self.done(states), *self.context.done])
            return maths.probability(typeset.listed(parts) or maths.name("anything"), done)
        return f"Z({typeset.listed(parts)})" if parts else "Z"

    def answer(self, states: dict[str, str]) -> str:
        if self.result.question.kind == "Z":
            return self.weight([*self.asked(states), *self.context.seen], states)
        return self.context.probability(self.asked(states), [*self.done(states), *self.given(states)])

    def steps(self) -> list[DerivationStep]:
        result, cell = self.result, self.cell
        condition = [*self.given(self.states), *self.context.seen]
        top, bottom = float(result.log_numerator[cell]), float(result.log_denominator[cell[: len(result.given)]])
        divides = result.question.kind == "P" and bool(condition or not self.normalised)
        steps = [DerivationStep(self._opening())]
        if divides:
            rows = self._rows(len(result.given), self.joint and self.joint.condition)
            words = "**Add the rows that meet the condition.**" if condition else "**Add all the rows** to get Z."
            steps.append(DerivationStep(words, self._sum(condition, rows, bottom), rows))
        rows = self._rows(len(cell), self.joint and self.joint.event)
        words = f"**Add the rows that match the question**{', condition and all' * bool(condition)}."
        steps.append(DerivationStep(words, self._sum([*self.asked(self.states), *condition], rows, top), rows))
        if divides:
            fraction = rf"\frac{{{maths.number_exp(top)}}}{{{maths.number_exp(bottom)}}}"
            if bottom == -math.inf:
                words, ending = (
                    "The condition has probability zero, so **the answer is undefined**.",
                    r"\text{ is undefined}",
                )
            else:
                words, ending = "**Divide** the second sum by the first.", f"= {maths.number_exp(top - bottom)}"
            steps.append(DerivationStep(words, f"{self.answer(self.states)} = {fraction} {ending}", rows))
        return steps

    def _opening(self) -> str:
        if not self.joint:
            return "**No joint table is listed**: it would be too large. Variable elimination adds its rows unseen."
        words = "**Start from the joint table**: the product of the model’s tables, summed over any other variables."
        if self.varied:
            names = markdown(", ".join(self.varied))
            words += f" Each way to set {names} has a table of its own, with the arcs into {names} cut."
        return words

    def _rows(self, fixed: int, marks: NDArray[np.bool_] | None) -> NDArray[np.bool_] | None:
        if not self.joint or marks is None:
            return None
        names = (variable.name for variable in self.result.variables[:fixed])
        return np.asarray(marks & tables.matching(self.joint.variables, dict(zip(names, self.cell, strict=False))))

    def _sum(self, parts: Sequence[str], rows: NDArray[np.bool_] | None, log_total: float) -> str:
        terms = self.joint.logs[rows].tolist() if self.joint else []
        added = [maths.joined(terms, " + ", maths.number_exp, most=9)] if len(terms) > 1 else []
        return " = ".join([self.weight(parts, self.states), *added, maths.number_exp(log_total)])


def _is_normalised(model: Model) -> bool:
    """A Bayes net, or a joint probability table written as one factor."""
    if kind_of(model).normalised:
        return True
    if len(model.factors) != 1:
        return False
    [factor] = model.factors.values()
    return len(factor.scope) == len(model.variables) and factor.table.max() <= 1 and math.isclose(factor.table.sum(), 1)


def _in_model_order(model: Model, joint: Joint, first: Sequence[str]) -> Joint:
    place = {name: i for i, name in enumerate(dict.fromkeys([*first, *model.variables]))}
    axes = sorted(range(len(joint.variables)), key=lambda axis: place.get(joint.variables[axis].name, len(place)))
    variables = tuple(joint.variables[axis] for axis in axes)
    return Joint(variables, joint.logs.transpose(axes), joint.condition.transpose(axes), joint.event.transpose(axes))


def show(setup: Asked, derivation: CellDerivation, pick: Pick, revealed: bool, subject: Hashable) -> None:
    steps, log = derivation.steps(), derivation.result.log_at(derivation.cell)
    index = working.show_steps(setup, steps, revealed, subject)
    with st.container(horizontal=True, gap="medium"):
        if joint := derivation.joint:
            names = (maths.name(v.name) for v in joint.variables if v.name not in derivation.varied)
            title = derivation.weight([*names, *derivation.background.seen], {})
            last = steps[-1].rows
            gives_it_away = last is not None and last.sum() == 1 and np.isclose(joint.logs[last], log).all()
            tables.show_table(
                "joint",
                joint.variables,
                {"probability" if derivation.normalised else "weight": joint.logs},
                title=maths.inline(title),
                logs=True,
                marked=steps[index].rows,
                hidden=bool(gives_it_away) and not revealed,
            )
        show_answer(derivation, pick, hidden=not revealed or index < len(steps) - 1)
    working.hint_at_rows(derivation.result)
    if not joint:
        st.caption(f"Joint tables are listed up to {JOINT_CELLS:,} rows, where they are cheap to form.")


def show_answer(derivation: CellDerivation, pick: Pick | None, hidden: bool = False) -> None:
    working.show_answer(derivation.result, maths.inline(derivation.answer({})), derivation.cell, pick, hidden)
