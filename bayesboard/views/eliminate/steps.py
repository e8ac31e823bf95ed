"""What each step of a derivation shows: the question, the sums moved inward, each variable, the result."""

import math

import streamlit as st

from bayesboard.board import palette
from bayesboard.runtime.connection import current
from bayesboard.text import markdown
from bayesboard.views.eliminate.derivation import Derivation
from bayesboard.views.steps import frame, maths, sum_product
from inference.exact.problem import impossible

OPENING = 2
"""Steps before the first variable goes."""


def count(derivation: Derivation) -> int:
    return OPENING + len(derivation) + 1


def show(derivation: Derivation, position: int) -> None:
    index = position - OPENING
    if position == 0:
        _show_question(derivation)
    elif index < 0:
        st.markdown("**Move each sum inward**, past every table that does not mention its variable.")
        sum_product.formula(derivation.nested(0))
        st.caption(
            "The innermost sum is done first; the numbers on the graph give the order. "
            "Another order gives other tables and other fill edges (dashed), but the same answer."
        )
    elif index < len(derivation):
        _show_elimination(derivation, index)
    else:
        _show_result(derivation)


def _show_question(derivation: Derivation) -> None:
    question = derivation.question
    wanted = maths.inline(question.posterior if question.query else question.normaliser)
    st.markdown(f"**The question** is {wanted}. Multiply the tables and sum over every other variable.")
    sum_product.formula(derivation.flat())
    notes = []
    if question.observed:
        observed = frame.some(list(question.observed))
        notes.append(f"Fixed by the evidence, so only the rows that agree are kept: {observed}.")
    if question.problem.findings:
        notes.append("Each λ holds the weights that a finding gives to its variable’s states.")
    if question.pruned:
        pruned = frame.some(question.pruned)
        notes.append(f"Pruned: {pruned}. A table sums to 1 if nothing below it is asked or observed.")
    if notes:
        st.caption(" ".join(notes))
    if derivation.has_numbers:
        with st.container(horizontal=True, gap="small"):
            sum_product.show_terms("factors", question.model, derivation.factors, most=8)
    else:
        _explain_no_numbers(derivation)


def _show_elimination(derivation: Derivation, index: int) -> None:
    step, planned = derivation.step(index), derivation.plan.steps[index]
    fill = [f"{a}–{b}" for a, b in planned.fill]
    joined = f" New fill {'edge' if len(fill) == 1 else 'edges'}: {frame.some(fill)}." if fill else ""
    tables = f"Multiply its {len(step.used):,} tables and add" if len(step.used) > 1 else "Add"
    made = maths.inline(str(step.made))
    st.markdown(f"**Sum out {markdown(planned.variable)}.** {tables} over its states, to get {made}.{joined}")
    sum_product.formula(derivation.nested(index, colour=palette.ACCENT))
    if derivation.has_numbers:
        sum_product.show(step, derivation.prediction(index))
    else:
        st.markdown(f"This product has {planned.cells:,} cells.")
        _explain_no_numbers(derivation)


def _show_result(derivation: Derivation) -> None:
    query = derivation.question.query
    st.markdown("**The result.** Multiply what is left" + (", and divide by its sum." if query else "."))
    sum_product.formula(derivation.last.formula())
    if not derivation.has_numbers:
        _explain_no_numbers(derivation)
        return
    possible = derivation.log_z > -math.inf
    extra = {"probability": derivation.log_posterior} if query and possible else {}
    if sum_product.show(derivation.last, derivation.prediction(len(derivation)), extra):
        current().predict.reveal(
            map(derivation.prediction, range(len(derivation)))
        )  # The export, now on offer, holds them all.
        for formula in derivation.normalising() if query else ():
            sum_product.formula(formula)
        if not possible:
            st.warning(markdown(impossible(derivation.question.evidence)))


def _explain_no_numbers(derivation: Derivation) -> None:
    cells = derivation.question.cost(derivation.plan)[2]
    st.info(f"The products of this order have {cells:,} cells, too many to work out here. Only their scopes are shown.")
