"""Predict, then reveal, on the workbench: each guess uncovers one variable."""

import math

import streamlit as st

from bayesboard.editor.session import Session
from bayesboard.editor.setups.workbench import question_key
from bayesboard.views import quiz
from bayesboard.views.binding import bind
from inference.answer import Answer

_MOST_QUESTIONS = 2000


def show(session: Session, exact: Answer | None, normaliser: str) -> None:
    document = session.document
    given = " | evidence" if document.evidence else ""
    questions: dict[str, tuple[str, str | None, float | None]] = {}
    for name, variable in document.model.variables.items():
        if not isinstance(document.evidence.get(name), str) and len(questions) < _MOST_QUESTIONS:
            for state in variable.states:
                answer = exact.marginals[name][state] if exact else None
                questions[question_key(name, state)] = (f"P({name} = {state}{given})", name, answer)
    log_z = exact.log_z if exact else None
    questions["Z"] = (normaliser, None, math.exp(log_z) if log_z is not None and abs(log_z) < 700 else None)
    labels = {key: label for key, (label, _, _) in questions.items()}
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            asked = bind(
                st.selectbox, "Question", session.selection["question"], options=labels, label_visibility="collapsed"
            )
            st.button(
                "Reveal all",
                "reveal-all",
                on_click=session.predict.reveal_all,
                disabled=session.predict.is_revealed("everything"),
            )
        if not session.predict.is_revealed("everything"):
            label, subject, answer = questions[asked]
            quiz.predict(label, answer, ("marginal", subject))
