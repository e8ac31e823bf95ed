"""Typing or picking a question."""

import math
from collections.abc import Iterator

import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.editor.session import Session
from bayesboard.editor.setups.ask import Asked, cause_and_effect, equation, written
from bayesboard.text import markdown, some_findings
from bayesboard.views.ask import cards, controls, derivation, explanation
from bayesboard.views.binding import bind
from bayesboard.views.steps import frame
from inference.evidence import can_intervene
from inference.kinds import kind_of
from inference.language import questions
from inference.language.question_parser import parse_question
from inference.language.scanner import quote
from inference.language.states import state_values

_MOST_OPTIONS = 10_000


def show(session: Session) -> Overlay:
    model, setup = session.document.model, Asked(session)
    rows = math.prod(model.shape(model.variables))
    with frame.row():
        text = bind(st.text_input, "Question", setup["text"], label_visibility="collapsed", autocomplete="off")
        picker = st.popover("Pick", icon=":material/checklist:", key="ask-picker", on_change="rerun")
        if picker.open:
            with picker, st.container(width=round(420 * session.scale), gap="xsmall"):
                _pick(setup)
        evidence = controls.evidence(setup)
        hint = "Give the joint table every variable, not just those in the question."
        whole = rows <= questions.JOINT_CELLS and bind(st.toggle, "Full joint", setup["whole"], help=hint)
    question = session.memo("ask parsed", (model, text), lambda: parse_question(model, text))
    inputs = (model, text, frozenset(evidence.items()))
    if not evidence and not session.document.evidence.keys() <= {*question.given.names, *question.interventions}:
        unused = markdown(some_findings(session.document.evidence))
        how = frame.how(f"Turn on Evidence to add what is set in the graph: {unused}.")
        st.caption(f"The question is answered as typed.{how}")
    if question.kind in ("MAP", "MPE"):
        return explanation.show_best(session, question, evidence, inputs)
    beside = tuple(model.variables) if whole else ()
    result = session.memo(
        "ask answer", (inputs, whole), lambda: questions.probability(model, question, evidence, beside)
    )
    derivation.show(session, result, evidence, inputs)
    known = [*question.given.names, *question.interventions, *evidence]
    overlay = Overlay(frame.lit("related", known) | frame.lit("focus", question.asked.names))
    return cards.given(session, overlay, question, evidence)


def _pick(setup: Asked) -> None:
    model = setup.session.document.model
    with_states = sum(model.shape(model.variables)) <= _MOST_OPTIONS
    options = [
        option
        for name, variable in model.variables.items()
        for option in (quote(name), *(equation(model, name, s) for s in variable.states if with_states))
    ]

    def write() -> None:
        if asked := st.session_state["ask-pick-of"]:
            setup.text = written(asked, st.session_state["ask-pick-given"])

    st.multiselect("The probability of", options, key="ask-pick-of", on_change=write, placeholder="Variables or states")
    st.multiselect("Given", options, key="ask-pick-given", on_change=write, placeholder="Nothing")
    st.caption("Or start from one of these:")
    with st.container(gap=None):
        for i, example in enumerate(dict.fromkeys(_examples(setup))):
            st.button(markdown(example), f"ask-example-{i}", None, setup.set, ("text", example), type="tertiary")


def _examples(setup: Asked) -> Iterator[str]:
    model = setup.session.document.model
    if len(model.variables) > 1:
        cause, effect = cause_and_effect(setup)
        a, b = equation(model, cause), equation(model, effect)
        yield from (f"P({quote(cause)}, {quote(effect)})", f"P({quote(cause)} | {quote(effect)})")
        yield from (f"P({a} | {b})", f"P({a} or not {b})", f"MAP({quote(cause)} | {b})")
        if can_intervene(model, effect):
            yield f"P({a} | do({b}))"
        if state_values(model.variables[cause]) and state_values(model.variables[effect]):
            yield from (f"P({quote(effect)} + {quote(cause)}{test})" for test in ("", " >= 3"))
    yield "MPE()" if kind_of(model).normalised else "Z()"
