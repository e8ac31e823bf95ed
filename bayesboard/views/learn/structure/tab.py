"""The method, the result and Accept, over one pane at a time."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.board.learn import arcs
from bayesboard.editor.learn import proposals
from bayesboard.editor.learn.structure import Study
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.view import Setting
from bayesboard.runtime import styles
from bayesboard.runtime.connection import is_recorded
from bayesboard.text import plural
from bayesboard.views.binding import bind, choose, refusals_shown
from bayesboard.views.learn import shared
from bayesboard.views.learn.structure import comparison, playing, wishes, words
from bayesboard.views.steps import frame
from inference.document import Document
from inference.kinds import kind_of
from inference.learning.structure.learning import Structure


def show(session: Session) -> shared.Picture:
    if not shared.has_cases(session):
        return shared.Picture()
    study = Study(session)
    styles.add(Path(__file__).with_name("tab.css"))
    _controls(study)
    found = None
    with st.container(gap="xsmall"), refusals_shown():  # The panes stay, since a wish may be what is refused.
        found = study.found
        _result(study, found)
    pane = study.setup.pane if is_recorded() else choose(st.container(), "Show", study.setup["pane"])
    drawing, overlay = None, Overlay()
    with st.container(gap="xsmall"), refusals_shown():
        if pane == "arcs":
            overlay = wishes.show(study)
        elif found and pane == "search":
            overlay = playing.show(study)
            drawing = study.drawing(found.arcs)
        elif found:
            overlay, drawing = comparison.show(study)
    if drawing is None:
        shown = found.arcs if found else study.arcs("required")
        overlay = replace(overlay, links=arcs.links(shown, study.search.constraints, arcs.Differences()))
        drawing = study.drawing(shown)
    overlay = replace(overlay, bare=True, plain=True, status="")
    return shared.Picture(overlay, drawing, hash(tuple(drawing.positions.items())), words.legend(overlay.links))


def _controls(study: Study) -> None:
    setup, scale = study.setup, study.session.scale
    with frame.row():
        method = bind(st.selectbox, "Method", setup["method"], filter_mode=None, width=round(160 * scale))
        if method == "naive-bayes":
            target = Setting("learn-structure-target", study.target, study.set_target)
            bind(st.selectbox, "Class", target, options=study.titles, width=round(160 * scale))
        menu = st.popover("Settings", icon=":material/tune:", key="structure-settings")
    with menu.container(width=round(420 * scale), gap="xsmall"):
        with frame.row():
            if bind(st.selectbox, "Score", setup["score"], filter_mode=None) == "bdeu":
                bind(st.number_input, "Equivalent sample size", setup["sample_size"], step=1.0, format="%g")
        if method == "hill-climbing":
            with frame.row():
                bind(st.number_input, "Most parents", setup["max_parents"], step=1, placeholder="Any number")
                bind(st.number_input, "Tabu", setup["tabu"], help="How many moves it may make past a peak.")
        with frame.row():
            if method == "hill-climbing":
                hint = "Each upsets a part of the best network, and climbs again. Only those that pay are played."
                bind(st.number_input, "Most restarts", setup["restarts"], step=10, help=hint)
            if method == "hill-climbing" or study.data.gaps:
                bind(st.number_input, "Seed", setup["seed"])
        if not is_recorded():
            shared.pseudocount(study.session)


def _result(study: Study, found: Structure) -> None:
    session = study.session
    said = f"**Learned {plural(len(found.arcs), 'arc')}**"
    if dashed := sum(not found.search.constraints.directs(arc) for arc in found.undecided):
        said += f", {dashed:,} of undecided direction"
    if session.predict.is_revealed(words.question(study, "learned")):
        said += f". {words.score_name(study)}&nbsp;{words.number(found.score)}"
    elif study.setup.pane == "compare":
        return  # Even the number of arcs would hint at which network is better.

    def proposal() -> Document:
        study.setup.reset("step")  # The canvas then shows what was accepted.
        return proposals.with_warning(proposals.proposed(session, network), found.undecided)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(f"{said}.", width="stretch")
        if not is_recorded():
            network = study.network(Learn(session).pseudocount)
            shared.offer_to_accept(session, network, proposal)
    if loss := _loss(study):
        frame.hint(loss)


def _loss(study: Study) -> str:
    """What Accept would take from the open network, besides its arcs and tables."""
    model = study.session.document.model
    if model.variables and not (kind := kind_of(model)).has_only_cpts:
        return f"Accepting puts a Bayes net in place of the open {kind.title}."
    if study.hidden and not study.is_unrelated:
        names = frame.some([words.title(study, variable.name) for variable in study.hidden], 3)
        return f"Accepting drops what has no column: {names}."
    return ""
