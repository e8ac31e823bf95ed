"""The Test tab: how well a network predicts one variable of cases that it has not learned from."""

from dataclasses import replace
from html import escape
from pathlib import Path

import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.board.learn import arcs, calibration, scores
from bayesboard.board.learn.counts import amount
from bayesboard.editor.guesses import State
from bayesboard.editor.learn import trial
from bayesboard.editor.learn.structure import Study
from bayesboard.editor.learn.trial import Trial
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.setups.learn_test import HeldOut, has_learned_arcs
from bayesboard.editor.view import Setting
from bayesboard.runtime import styles
from bayesboard.text import cut_short, markdown, states_of
from bayesboard.views import quiz
from bayesboard.views.binding import bind, refusals_shown
from bayesboard.views.learn import shared
from bayesboard.views.learn.shared import Picture
from bayesboard.views.learn.structure.words import legend
from bayesboard.views.steps import frame
from bayesboard.views.steps.chart import show_chart
from inference.learning.evaluation import Evaluation
from inference.learning.structure.search import METHODS

_TESTED_HELP = (
    "Either the open network’s arcs with tables learned from the cases that are not held out; or arcs learned from "
    "those too, as the Structure tab is set; or the open network on all the cases, which suits a separate test file."
)
_TONES = {True: "works", False: "fails", None: ""}


def show(session: Session) -> Picture:
    if not shared.has_cases(session):
        return Picture()
    styles.add(Path(__file__).with_name("held_out.css"))
    tested, target = _controls(session)
    picture = _picture(session, target)
    with refusals_shown():
        made = trial.prepare(session, tested)
        picture = _picture(session, target, made)
        found = trial.result(session, made, target.value)
        picture = picture._replace(caption=f"{_caption(made, found)}  \n{picture.caption}".strip())
        if _may_show(session, found, tested):
            _show_result(session, made, found)
    return picture


def _controls(session: Session) -> tuple[str, Setting[str]]:
    setup, scale = HeldOut(session), session.scale
    with frame.row():
        first = st.container(width=round(170 * scale))
        ways = trial.ways(session)
        tested = bind(st.selectbox, "Test", setup["tested"], options=ways, width=round(235 * scale), help=_TESTED_HELP)
        bind(first.selectbox, "Target", target := trial.target(session, tested))
        if tested != "network":
            with st.popover(f"{setup.share}% held out", icon=":material/tune:", key="held-out-settings"):
                bind(st.slider, "Held out, %", setup["share"], step=5, width=round(220 * scale))
                shared.pseudocount(session)
                bind(st.number_input, "Seed", setup["seed"], width=round(220 * scale))
    return tested, target


def _may_show(session: Session, found: Evaluation, tested: str) -> bool:
    setup, gain = HeldOut(session), round(found.gain.value, 9)
    answer = State(("network", "baseline"), int(gain < 0), () if gain else (0, 1))
    question = "test", found.target.name, tested, setup.share, setup.seed, Learn(session).pseudocount, found.cases
    label = "which has the lower log-loss: the network, or a baseline that knows only the target’s frequencies"
    return session.predict.is_revealed("everything") or quiz.predict(label, answer, question)


def _show_result(session: Session, made: Trial, found: Evaluation) -> None:
    works, sentence = scores.verdict(found)
    st.html(f'<p class="test-verdict {_TONES[works]}">{escape(sentence)}</p>')
    if not made.structure and has_learned_arcs(HeldOut(session)):
        st.markdown(":orange[These arcs were learned. If it was from these cases, the figures flatter them.]")
    st.html(f'<div class="step-table test-figures">{scores.figures(found)}</div>')
    left, right = st.columns([1.6 if len(found.target) > 4 else 1, 1])
    with left, st.container(gap="xxsmall"), refusals_shown():
        st.markdown("**Confusion:** the likeliest state is the prediction")
        st.html(f'<div class="step-table">{scores.confusion(found)}</div>')
    with right, st.container(gap="xxsmall"):
        _show_calibration(session, found)
    for note in (*found.notes, *made.notes):
        st.caption(markdown(note))


def _show_calibration(session: Session, found: Evaluation) -> None:
    """Of two states, the second's would be the first's turned round."""
    names, number = [cut_short(state, 24) for state in states_of(found.target)], 1
    if len(names) > 2:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown("**Calibration**", width="content")
            options = dict(enumerate(["the likeliest state", *states_of(found.target)]))
            setting = replace(HeldOut(session)["calibrated"], limits={"options": options})
            number = bind(st.selectbox, "For", setting, label_visibility="collapsed")
    else:
        st.markdown(f"**Calibration:** the probability of {markdown(names[0])}")
    bins = found.calibration(found.target.states[number - 1] if number else None)
    description = "Predicted probabilities against how often they came true, with 95% intervals"
    show_chart(calibration.spec(session.scale), calibration.columns(bins), description, "calibration")


def _picture(session: Session, target: Setting[str], made: Trial | None = None) -> Picture:
    """Variables of which the cases say nothing are faded. Learned arcs look as they do on the Structure tab."""
    options, document, links = target.limits["options"], None, []
    if made and (found := made.structure):
        document = Study(session).drawing(found.arcs)
        links = arcs.links(found.arcs, found.search.constraints, arcs.Differences())
    variables = (document or session.document).model.variables

    def pick(name: str) -> None:
        if name in options:
            target.change(name)

    roles = frame.lit("faded", variables.keys() - options) | frame.lit("focus", variables.keys() & {target.value})
    overlay = Overlay(roles, links=links, plain=True, status="", on_pick=pick)
    return Picture(overlay, document, document and id(document), legend(links) if links else "")


def _caption(made: Trial, found: Evaluation) -> str:
    """A case with no value of the target is not tested, nor is one that the network calls impossible."""
    scored, given = amount(float(found.cases)), amount(float(made.cases.total))
    every, tested = ("all ", scored) if scored == given else ("", f"{scored} of {given}")
    if made.training is None:
        return f"Cases tested: {every}{tested}. If the network was learned from them, the figures flatter it."
    method = f"{METHODS[made.structure.search.method]}, as set under Structure. " if made.structure else ""
    return f"{method}Cases learned from: {amount(float(made.training.total))}. Held out and tested: {tested}."
