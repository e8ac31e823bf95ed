"""The back door of a question with do(): what to adjust for, the paths that this blocks, and the same answer again."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.editor.setups.ask import Asked
from bayesboard.text import markdown
from bayesboard.views.ask import controls, paths, typeset
from bayesboard.views.ask.derivation import CellDerivation, show_answer
from bayesboard.views.ask.working import Pick
from bayesboard.views.binding import bind, refusals_shown
from bayesboard.views.steps import frame, maths, sum_product, tables
from inference.backdoor import Effect, Terms
from inference.structure import Path

_MOST_LISTED = 3


def show(setup: Asked, effect: Effect, answer: CellDerivation, pick: Pick, subject: Hashable) -> Overlay:
    session, sets = setup.session, effect.sets.found
    chosen = setup.position("adjusted", max(len(sets), 1), subject)
    adjusted = sets[chosen.value] if sets else ()
    controls.verdict().markdown(_verdict(effect, adjusted))
    if len(sets) > 1:
        options = {i: markdown(", ".join(names)) for i, names in enumerate(sets)}
        label = "Any of these minimal sets will do" + " (there may be more)" * (not effect.sets.complete)
        bind(st.pills, label, chosen, options=options, required=True)
    doors = session.memo("back doors", (subject, adjusted), lambda: _doors(effect, adjusted))
    for path in doors[:_MOST_LISTED]:
        blockers = frame.some([junction.name for junction in path.blockers], 3)
        state = f":green[blocked at {blockers}]" if blockers else ":red[open]"
        st.markdown(f"{markdown(paths.written(effect.model, path))} is {state}.")
    if len(doors) > _MOST_LISTED:
        st.caption("More back-door paths are lit in the graph.")
    terms = None
    if sets:
        with refusals_shown():
            terms = _show_formula(setup, effect, adjusted, answer, subject)
    with st.container(horizontal=True, gap="medium"):
        if terms and adjusted:
            variables = [effect.model.variables[name] for name in adjusted]
            columns = {"conditional": terms.conditionals, "weight": terms.weights, "product": terms.products}
            tables.show_table("adjustment", variables, columns, title="The terms", logs=True, page_rows=8)
        show_answer(answer, pick)
    roles = frame.lit("related", effect.known) | frame.lit("good", adjusted)
    roles |= frame.lit("focus", [*effect.treatments, *effect.outcomes])
    return Overlay(roles, dict.fromkeys(frame.lit("good", adjusted), "adjust"), paths.links(doors))


def _verdict(effect: Effect, adjusted: Sequence[str]) -> str:
    treatments, outcomes = frame.some(effect.treatments, 4), frame.some(effect.outcomes, 4)
    if adjusted:
        blocks = f"That blocks every back-door path from {treatments} to {outcomes}."
        return f"**Adjust for {frame.some(adjusted)}.** {blocks}"
    if effect.sets.found:
        closed = f"No back-door path from {treatments} to {outcomes} is open"
        return f"**No adjustment is needed.** {closed}, so doing is the same as seeing."
    if effect.given_effects:
        cause = f"The condition names {frame.some(effect.given_effects, 4)}, downstream of {treatments}"
        return f"**No back-door set exists.** {cause}, and the criterion allows no such variable."
    idle = f" But no arcs lead from {treatments} to {outcomes}, so the intervention has no effect there."
    return (
        f"**No back-door set exists.** A path stays open whatever is adjusted for.{idle * (not effect.reaches_outcome)}"
    )


def _doors(effect: Effect, adjusted: Sequence[str]) -> list[Path]:
    """The paths that are open until something is adjusted for. If there are none, a few of those that never were."""
    before = list(effect.paths())
    wanted = {path.nodes for path in before if not path.blockers} or {path.nodes for path in before[:_MOST_LISTED]}
    return [path for path in effect.paths(adjusted) if path.nodes in wanted]


def _show_formula(
    setup: Asked, effect: Effect, adjusted: Sequence[str], answer: CellDerivation, subject: Hashable
) -> Terms:
    cell, states = answer.cell, answer.states
    terms, seeing = setup.session.memo(
        "adjustment", (subject, adjusted, cell), lambda: (effect.terms(adjusted, cell), effect.terms((), cell).total)
    )
    others = {name: finding for name, finding in effect.evidence.items() if name not in effect.treatments}
    context = typeset.context(others, replace(effect.question, interventions={}))
    seen = [maths.assignment(name, state or states[name]) for name, state in effect.question.interventions.items()]
    names, asked, given = list(map(maths.name, adjusted)), answer.asked(states), answer.given(states)
    conditional, weight = context.probability(asked, [*seen, *names, *given]), context.probability(names, given)

    def term(i: int) -> str:
        if terms.weights.flat[i] == -math.inf:
            return "0"
        return rf"{{{maths.number_exp(terms.conditionals.flat[i])} \cdot {maths.number_exp(terms.weights.flat[i])}}}"

    with st.container(key="arithmetic", gap="xxsmall"):
        formula = rf"\sum_{{{typeset.listed(names)}}} {conditional}\, {weight}" if adjusted else conditional
        sum_product.formula(f"{answer.answer(states)} = {formula}")
        if not math.isnan(terms.total):
            added = f"= {maths.joined(range(terms.weights.size), ' + ', term, 4)} " * bool(adjusted)
            sum_product.formula(f"{added}= {maths.number_exp(terms.total)}")
    if math.isnan(answer.result.log_at(cell)):
        st.markdown("The condition has probability zero, so **the answer is undefined**.")
    elif math.isnan(terms.total):
        where = f" with every state of {frame.some(adjusted)}" * bool(adjusted)
        other = " Another set may do." * (len(effect.sets.found) > 1)
        st.markdown(f"**The formula gives no number**: the treatment does not occur by itself{where}.{other}")
    else:
        naive = f" Merely seeing the treatment gives {maths.plain_exp(seeing)}." * bool(adjusted)
        st.markdown(f"**The same answer as cutting the arcs**, from watching alone.{naive}")
    return terms
