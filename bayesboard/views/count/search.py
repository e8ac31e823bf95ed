"""DPLL, a step at a time."""

import streamlit as st

from bayesboard.board.graph.overlay import Role
from bayesboard.editor.session import Session
from bayesboard.editor.setups.count import Count
from bayesboard.text import markdown, plural
from bayesboard.views import stepper
from bayesboard.views.count.lighting import Lighting
from bayesboard.views.count.tree import Tree, narrowing
from bayesboard.views.steps import frame
from bayesboard.views.steps.integers import brief
from inference.counting.dpll import Search, SearchNode

_MOST_NAMED = 6


def show(session: Session, search: Search, count_all: bool, revealed: bool) -> Lighting:
    position = stepper.stepper(Count(session), "search_step", len(search.steps) + 1, search)
    step = search.steps[position] if position < len(search.steps) else None
    with st.container(key="arithmetic"):
        if step:
            so_far = sum(earlier.solutions for earlier in search.steps[: position + 1])
            st.markdown(
                _words(search, step, revealed)
                + f" Found so far: {brief(so_far)}." * (revealed and count_all and so_far > 0)
            )
        else:
            st.markdown(
                _conclusion(search, count_all) if revealed else "**The search is over.** Predict the count above."
            )
    session.memo("search tree", search, lambda: Tree(search)).show(position, hidden=not revealed)
    if not step and (steps := search.tally.total()) > len(search.steps):
        st.caption(f"Only the first {len(search.steps):,} of {steps:,} steps can be stepped through.")
    if not (shown := step or (search.found[0] if search.found and not count_all else None)):
        return Lighting()
    states = {v: left[0] for v, left in enumerate(shown.domains(search.problem)) if len(left) == 1}
    reason: dict[int, Role] = (
        {shown.constraint: "bad" if shown.kind == "conflict" else "related"} if shown.constraint >= 0 else {}
    )
    return Lighting({shown.variable: "focus"} if shown.variable >= 0 else {}, reason, states)


def _words(search: Search, step: SearchNode, revealed: bool) -> str:
    problem = search.problem
    if step.kind == "start":
        return "**Start** with every state open, and look for constraints that already leave no choice."
    if step.kind == "choice":
        again = next(other for other in search.steps if other.parent is step.parent) is not step
        return f"**{'Go back and try' if again else 'Choose'} {markdown(narrowing(problem, step))}.**"
    if step.kind == "solution":
        free = [v.name for v, left in zip(problem.variables, step.domains(problem), strict=True) if len(left) > 1]
        named = frame.some(free, _MOST_NAMED)
        worth = f", which makes {brief(step.solutions)} solutions" * revealed
        return "**Every constraint holds.** " + (f"Still free: {named}{worth}." if free else "This is one solution.")
    name = markdown(problem.constraints[step.constraint].name)
    if step.kind == "forced":
        return f"**Unit propagation:** “{name}” leaves only {markdown(narrowing(problem, step))}."
    return f"**Conflict:** “{name}” can no longer hold."


def _conclusion(search: Search, count_all: bool) -> str:
    if not search.finished:
        choices = plural(search.tally["choice"], "choice")
        return f"**Stopped** at this page’s limit, after {choices}. Solutions found by then: {brief(search.total)}."
    if not search.found:
        return "**Every branch ends in a conflict**, so there is no solution: Z = 0."
    if not count_all:
        return "**A solution is found**, so Z > 0. The graph shows it; an unmarked variable is still free."
    terms = [brief(step.solutions) for step in search.found]
    added = f"{' + '.join(terms)} = " if 1 < len(terms) <= 12 else ""
    return f"**Every branch is done.** Add what they found: {added}**{brief(search.total)}**."
