"""EM, an iteration at a time, from any of its starts."""

import time
from dataclasses import dataclass

import streamlit as st

from bayesboard.board.learn import curves
from bayesboard.editor.learn import tables as learning
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn_tables import LearnTables
from bayesboard.runtime.connection import is_recorded
from bayesboard.text import markdown, plural, utility
from bayesboard.views.binding import act, bind
from bayesboard.views.stepper import stepper
from bayesboard.views.steps import frame
from bayesboard.views.steps.chart import show_chart
from inference.errors import ImpossibleEvidence
from inference.learning.em import EM, Ascent
from inference.learning.starts import shaken
from inference.learning.task import Task

_QUIET_SECONDS = 0.5


@dataclass(frozen=True)
class Steps:
    session: Session
    em: EM
    ascent: Ascent
    index: int

    @property
    def learned(self) -> learning.Learned:
        return learning.at_iteration(self.ascent, self.index)

    def verdict(self) -> str:
        ascent, now = self.ascent, self.ascent.history[self.index]
        if self.index < ascent.iterations:
            said = f"**After {plural(self.index, 'iteration')} of EM.**"
        elif ascent.converged:
            said = f"**EM converged in {plural(self.index, 'iteration')}.**"
        else:
            said = f"**EM stopped after {plural(self.index, 'iteration')}, before it converged.**"
        first, reached = (utility(one.log_likelihood, 6) for one in (ascent.history[0], now))
        if self.em.pseudocount:  # Then it may fall, which would look like a fault.
            said += f" The log-likelihood is {reached}; EM raises its sum with the log prior."
        else:
            said += f" The log-likelihood went from {first} to {reached}."
        task, is_random = self.em.task, self.em.is_random(self.em.ascents.index(ascent))
        if is_random:
            said += " This start is random."
        elif names := [task.model.titles[name] for name in shaken(task)]:
            said += f" The start was shaken at {frame.some(names, 3)}, to tell the hidden states apart."
        doubt = self.index == ascent.iterations and self.em.disagreement()
        return f"{said} :orange[{markdown(doubt)}]" if doubt else said

    def show_curves(self) -> None:
        ascents, title = self.em.ascents, "Log-likelihood" + " + log prior" * bool(self.em.pseudocount)
        values = [[iteration.objective for iteration in ascent.history] for ascent in ascents]
        columns = curves.ascents(values, ascents.index(self.ascent), self.index)
        show_chart(curves.ascent_spec(title, self.session.scale), columns, f"{title}, by iteration", "ascent")


def choose(session: Session, task: Task) -> Steps:
    """The end of the best start, at first. An exercise begins with the first iteration of the first."""
    setup, is_exercise = LearnTables(session), session.predict.on
    so_far, due = st.empty(), time.monotonic() + _QUIET_SECONDS

    def tell(em: EM) -> None:
        nonlocal due
        if time.monotonic() > due:
            due, now = time.monotonic() + _QUIET_SECONDS, em.ascents[-1]
            place = f"start {len(em.ascents)} of {em.starts}, " * (em.starts > 1) + f"iteration {now.iterations}"
            reached = utility(now.last.log_likelihood, 6)
            so_far.markdown(f"**EM is at {place}.** The log-likelihood is {reached}. Cancel keeps what it has found.")

    try:
        em = learning.em_of(session, task, tell)
        so_far.empty()
    except ImpossibleEvidence:
        if setup.start != "random" and not is_recorded():
            st.button("Start from random tables", "random-start", on_click=act(setup.set, "start", "random"))
        raise
    ascents, best = em.ascents, em.ascents.index(em.best)
    shown = setup.position("ascent", len(ascents), (em, len(ascents), is_exercise), 0 if is_exercise else best)
    ascent = ascents[shown.value]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        subject, count = (ascent, ascent.iterations, is_exercise), ascent.iterations
        first, is_tight = 0 if is_exercise else count - 1, session.projector and len(ascents) > 1
        index = 1 + stepper(setup, "iteration", count, subject, start=first, noun="Iteration", brief=is_tight)
        if len(ascents) > 1:
            titles = {i: f"Start {i + 1}" + " (best)" * (i == best) for i in range(len(ascents))}
            bind(
                st.selectbox,
                "Showing",
                shown,
                options=titles,
                label_visibility="collapsed",
                width=170,
            )
    return Steps(session, em, ascent, index)
