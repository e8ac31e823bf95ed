"""How a mean, a variance, an entropy or a mutual information comes about: its definition, then a term for each row."""

import math
from collections.abc import Callable, Hashable, Sequence

import numpy as np
import streamlit as st

from bayesboard.editor.setups.ask import Asked
from bayesboard.views.ask import typeset, working
from bayesboard.views.ask.working import DerivationStep, Pick
from bayesboard.views.steps import maths, tables
from inference.exact.potential import log_sum
from inference.factor import Table
from inference.language import spreading
from inference.language.measures import Information, Measure, Moment
from inference.language.results import NOISE, Cell
from inference.language.tree import Node

_MOST_TERMS = 4

Working = tuple[list[DerivationStep], dict[str, Table]]
"""The steps, and the columns of the table of terms."""


class _Rows:
    """The distribution that one cell of a measure is a sum over."""

    def __init__(self, result: Measure, cell: Cell) -> None:
        self.states, self.answer = working.states_at(result, cell), float(result.table[cell])
        self.question = typeset.question(result, self.states)
        self.names = [variable.name for variable in result.distribution.asked]
        self.logs = np.asarray(result.distribution.logs[cell])
        self.chances = np.asarray(np.exp(self.logs))
        self._context = typeset.context(result.evidence, result.question)
        self._conditions = typeset.conditions(result, self.states)

    def probability(self, names: Sequence[str], known: Sequence[str] = ()) -> str:
        given = [*map(maths.name, known), *self._conditions]
        return self._context.probability(list(map(maths.name, names)), given) if names else "1"

    def heading(self, names: Sequence[str], known: Sequence[str]) -> str:
        """The same as plain text, with dots for what every row takes as given."""
        given = [*known, *["…"] * any([self._conditions, *self._context])]
        return f"P({', '.join(names)}{' | ' * bool(given)}{', '.join(given)})" if names else "1"

    @property
    def sum(self) -> str:
        """The sign, and the probability that weights each term."""
        sign = rf"\sum_{{{maths.joined(self.names, show=maths.name, most=4)}}} " if self.names else ""
        return sign + self.probability(self.names)

    def added(self, weighted: Callable[..., str], *columns: Table) -> str:
        """Each row that can happen: its probability, then what `weighted` makes of its numbers in `columns`."""
        rows = np.flatnonzero(self.chances > 0)

        def term(i: int) -> str:
            numbers = (float(column.flat[rows[i]]) for column in columns)
            return f"{{{maths.number(self.chances.flat[rows[i]])} {weighted(*numbers)}}}"

        return maths.joined(range(len(rows)), " + ", term, _MOST_TERMS)

    def terms(self, values: Table) -> Table:
        return np.where(self.chances == 0, 0, self.chances * values)

    def given(self, names: Sequence[str], known: Sequence[str]) -> Table:
        """ln P(names | known), in every row."""
        return np.broadcast_to(self._marginal([*names, *known]) - self._marginal(known), self.logs.shape)

    def _marginal(self, names: Sequence[str]) -> Table:
        others = tuple(axis for axis, name in enumerate(self.names) if name not in names)
        return np.expand_dims(log_sum(self.logs, others), others) if others else self.logs


def show(setup: Asked, result: Measure, cell: Cell, pick: Pick, revealed: bool, subject: Hashable) -> None:
    steps, columns = setup.session.memo("ask terms", (result, cell), lambda: derive(result, cell))
    index = working.show_steps(setup, steps, revealed, subject)
    finished = revealed and index == len(steps) - 1
    hidden = [] if finished else ["term"]
    if not revealed and isinstance(result, Moment):  # The mean of an event is its probability.
        hidden += ["probability"] * bool(np.isclose(columns["probability"], result.table[cell], atol=0).any())
        hidden += ["s²"]
    with st.container(horizontal=True, gap="medium"):
        tables.show_table("terms", result.distribution.asked, columns, title="The terms", hidden=hidden, page_rows=8)
        working.show_answer(result, maths.inline(typeset.question(result)), cell, pick, hidden=not finished)
    working.hint_at_rows(result)


def derive(result: Measure, cell: Cell) -> Working:
    rows = _Rows(result, cell)
    with np.errstate(all="ignore"):
        if isinstance(result, Moment):
            steps, columns = (_mean if result.question.kind == "E" else _variance)(result, cell, rows)
        else:
            assert isinstance(result, Information)
            steps, columns = (_entropy if result.question.kind == "H" else _information)(result, rows)
    if math.isnan(rows.answer):
        words = "The condition has probability zero, so **the answer is undefined**."
        steps = [steps[0], DerivationStep(words, rf"{rows.question} \text{{ is undefined}}")]
    return steps, {"probability": rows.chances, **columns}


def _value(result: Moment, bracketed: Callable[[Node], str]) -> tuple[str, str]:
    """What is averaged, and what there is to say of it."""
    [formula] = result.question.asked.items
    if spreading.amounts(formula):
        return rf"\overline{{{typeset.formula(formula)}}}", " The bar averages over a row’s ranges."
    return bracketed(formula), " An event is 1 where it holds, and else 0." * formula.is_truth


def _weighted_values(result: Moment, cell: Cell, rows: _Rows) -> str:
    return rows.added(lambda value: rf"\cdot {typeset.number(value)}", result.values[cell])


def _mean(result: Moment, cell: Cell, rows: _Rows) -> Working:
    (value, remark), values = _value(result, typeset.factor), result.values[cell]
    definition = rf"{rows.question} = {rows.sum} \cdot {value}"
    total = f"= {_weighted_values(result, cell, rows)} {typeset.equals(rows.answer)}"
    steps = [
        DerivationStep(f"**The mean** weights each value by its probability.{remark}", definition),
        DerivationStep(f"**Multiply in each row, and add.**{remark}", total),
    ]
    return steps, {"value": values, "term": rows.terms(values)}


def _variance(result: Moment, cell: Cell, rows: _Rows) -> Working:
    (value, remark), values, spreads = _value(result, typeset.summand), result.values[cell], result.spreads[cell]
    mean, of_ranges = float(result.means[cell]), bool(spreading.amounts(result.question.asked.items[0]))
    remark += " Within them, the variance is s²." * of_ranges

    def square(value: str, mean: str, spread: str) -> str:
        return rf"\cdot [({value} - {mean})^2 + {spread}]" if of_ranges else rf"\cdot ({value} - {mean})^2"

    definition = f"{rows.question} = {rows.sum} " + square(value, r"\mu", "s^2")
    the_mean = rf"\mu = {typeset.question(result, rows.states, 'E')} = {_weighted_values(result, cell, rows)}"
    added = rows.added(lambda value, spread: square(*map(typeset.number, (value, mean, spread))), values, spreads)
    steps = [
        DerivationStep(f"**The variance** is the average squared distance from the mean μ.{remark}", definition),
        DerivationStep("**Find the mean** first.", f"{the_mean} = {maths.number(mean)}"),
        DerivationStep(
            f"**Weight each squared distance from the mean, and add.**{remark}",
            f"{rows.question} = {added} {typeset.equals(rows.answer)}",
        ),
    ]
    columns = {"value": values, "s²": spreads} if of_ranges else {"value": values}
    return steps, columns | {"term": rows.terms((values - mean) ** 2 + spreads)}


def _entropy(result: Information, rows: _Rows) -> Working:
    logs = rows.given(result.first, result.known)
    words = "**Entropy** is the average surprise, in bits."
    if result.known:
        words = "**Conditional entropy** is the average surprise that is left once the condition is known, in bits."
    definition = rf"{rows.question} = -{rows.sum} \allowbreak \log_2 {rows.probability(result.first, result.known)}"
    added = rows.added(lambda chance: rf"\log_2 {typeset.number(chance)}", np.exp(logs))
    columns = {rows.heading(result.first, result.known): logs} if result.known else {}
    return _in_bits(rows, DerivationStep(words, definition), f"-({added})", columns, -logs)


def _information(result: Information, rows: _Rows) -> Working:
    sides = list(dict.fromkeys(result.first + result.second)), result.first, result.second
    together, first, second = (rows.given(side, result.known) for side in sides)
    words = "**Mutual information** compares the joint distribution with the product of its marginals, in bits."
    ratio = r"\frac{{{}}}{{{}\, {}}}".format(*(rows.probability(side, result.known) for side in sides))
    opening = DerivationStep(words, rf"{rows.question} = {rows.sum} \allowbreak \log_2 {ratio}")
    added = rows.added(
        lambda top, bottom: rf"\log_2 \frac{{{maths.number_exp(top)}}}{{{maths.number_exp(bottom)}}}",
        together,
        first + second,
    )
    joint, *marginals = (rows.heading(side, result.known) for side in sides)
    columns = ({joint: together} if result.known else {}) | {" × ".join(marginals): first + second}
    return _in_bits(rows, opening, added, columns, together - first - second)


def _in_bits(rows: _Rows, opening: DerivationStep, added: str, logs: dict[str, Table], nats: Table) -> Working:
    """`logs` are the logarithms of further columns, and `nats` what each row's probability weights."""
    total = f"= {added} {typeset.equals(rows.answer, 'bit')}"
    steps = [opening, DerivationStep("**Add a term for each row.** A row of probability zero adds nothing.", total)]
    columns = {name: np.exp(column) for name, column in logs.items()}
    return steps, columns | {"term": rows.terms(np.where(np.abs(nats) < NOISE, 0, nats) / math.log(2))}
