"""The panel beside the canvas: choosing methods and variables, and the race between them."""

from collections.abc import Sequence

import streamlit as st

from bayesboard.board.race.plan import plan
from bayesboard.editor.memo import Cancelled
from bayesboard.editor.session import Session
from bayesboard.editor.setups.workbench import RaceSetup
from bayesboard.runtime import launch, redraw
from bayesboard.text import markdown
from bayesboard.views.binding import act, refusals_shown
from bayesboard.views.player import Player
from bayesboard.views.workbench import options, predictions
from inference import budget, edits
from inference.answer import Answer
from inference.errors import ImpossibleEvidence, Refusal, TooLarge
from inference.evidence import describe
from inference.query import infer


def _way_back(session: Session) -> None:
    model, evidence = session.document.model, session.document.evidence

    def is_possible(without: Sequence[str]) -> bool:
        try:
            infer(model, {name: finding for name, finding in evidence.items() if name not in without})
        except Refusal as refusal:
            return isinstance(refusal, TooLarge)
        return True

    names = list(evidence)
    enough = session.memo("way back", session.subject, lambda: next(filter(is_possible, (names[-1:], names)), None))
    if not enough:
        st.error("**No assignment is possible.** Some factor is 0 for each of them, so Z = 0.")
        st.button("Undo", "way-back", on_click=act(session.undo), type="primary", disabled=not session.history.past)
        return
    listed = ", ".join(describe(name, evidence[name]) for name in names[-8:])
    st.error(f"**The evidence is impossible.** It has probability 0: {markdown('…, ' * (len(names) > 8) + listed)}.")
    label = markdown(describe(names[-1], evidence[names[-1]])) if len(enough) == 1 else "all evidence"
    st.button(f"Retract {label}", "way-back", on_click=act(session.edit, edits.retract, enough), type="primary")


def show(session: Session) -> None:
    document = session.document
    model = document.model
    exact: Answer | None = None
    refusal: Refusal | None = None
    blocked = bool(session.work.drafts) or not model.variables
    try:
        exact = None if blocked else session.exact()
    except Refusal as error:
        refusal = error
    blocked = blocked or isinstance(refusal, ImpossibleEvidence)

    setup = RaceSetup(session)
    player = Player(setup, bar=bool(setup.field) or not session.projector)  # An audience needs no dead controls.
    # On a projector the picture needs the room, so the choices fold away too.
    width = round(340 * session.scale)
    choices = player.settings.container(width=width) if session.projector else st.container(gap="xsmall")
    with choices:
        options.methods_and_variables(setup)
    with player.settings.container(width=width, gap="xsmall"):
        options.sampler_settings(setup)
    with st.container(gap="xsmall", key="race-remarks"):
        if isinstance(refusal, ImpossibleEvidence):
            _way_back(session)
        elif refusal:
            st.info(f"There is no exact answer to compare with. {markdown(refusal)}")
        elif session.work.drafts:
            _unfinished(session)
        elif not model.variables:
            st.caption("Once there is a variable, press Run to watch the samplers close in on the exact answer.")
        if session.predict.on and not blocked:
            predictions.show(session, exact)
    if blocked:
        return

    @st.fragment(key=redraw.RACE)
    def race() -> None:
        memory = budget.LARGE_JOB if isinstance(refusal, Cancelled) else None  # Not the cancelled job again.
        start, subject, picture = plan(session, exact and session.exact(), memory)
        with budget.allow(launch.memory()), refusals_shown():
            run = player.show(start, subject, picture, look=picture, question=session.question)
            if not session.projector and (run.may_have_blocks or setup.singly):
                options.blocks_switch(setup)

    race()
    if session.projector:
        with choices:
            options.blocks_switch(setup)
    if exact and session.selection.tab != "evidence":
        redraw.offer(session)


def _unfinished(session: Session) -> None:
    name = next(iter(session.work.drafts))
    st.warning(f"The table of “{markdown(name)}” is unfinished. Answers return when its marked rows are mended.")
    with st.container(horizontal=True, gap="xsmall"):
        if session.selected != session.table_node(name):
            st.button(
                "Show that table", "show-draft", on_click=session.selection.jump_to, args=[session.table_node(name)]
            )
        rest = {**session.work.drafts, name: {}}
        st.button("Discard what was typed", "discard", on_click=lambda: session.commit(session.document, rest))
