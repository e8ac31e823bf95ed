"""The search, move by move."""

import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.board.learn import arcs, climb
from bayesboard.editor.learn.structure import Study
from bayesboard.text import markdown
from bayesboard.views import quiz, stepper
from bayesboard.views.learn.structure import words
from bayesboard.views.steps.chart import show_chart
from inference.learning.structure.moves import Move, after

_REASONS = {
    "required": "You require it.",
    "climb": "No other move gains more.",
    "tabu": "No move leads above the last peak. This is the best that is not tabu: it undoes no recent one.",
    "restart": "A restart clears the arcs at both ends of one arc, puts that one back turned, and climbs again.",
    "chow-liu": "The tree takes the pairs with the most mutual information, whatever the penalty.",
    "naive-bayes": "In naive Bayes, the class is every other variable’s parent.",
}


def show(study: Study) -> Overlay:
    found, name = study.found, words.score_name(study)
    made = stepper.stepper(study.setup, "step", len(found.heights), found, start=len(found.moves))
    last = found.moves[made - 1 : made] if made else ()
    with st.container(key="structure-move"):
        st.markdown(_sentence(study, last[0]) if last else _start(study))
    if not quiz.predict(f"the {name} of the learned network", found.score, words.question(study, "learned")):
        st.caption(words.definition(study))
    elif found.moves:
        title = name + " of the filled cases" * bool(study.data.gaps)
        columns = climb.columns(found.heights, made)
        show_chart(climb.spec(title, study.session.scale), columns, f"The {name} after each move", "structure-climb")
    if study.data.gaps and found.em:
        st.caption(
            "Structural EM searches the cases with their gaps filled in by draws. "
            f"The result’s {name} is of the observed cells alone, so it differs from the chart’s."
        )
    for note in found.notes:
        st.caption(markdown(note))
    before = after(found.moves[: made - len(last)])
    now = after(last, before)
    changes = arcs.differences(before, now) if made < len(found.moves) else arcs.Differences()
    return Overlay(links=arcs.links(now, found.search.constraints, changes))


def _start(study: Study) -> str:
    if study.found.moves:
        return "The search starts with no arcs, so that every variable is independent of the others."
    if len(study.data.variables) == 1:
        return "There is only one column, so there is no arc to learn."
    if study.setup.method == "hill-climbing":
        return "No arc that is allowed gains enough fit to pay for its parameters."
    return "No arc is allowed."


def _sentence(study: Study, move: Move) -> str:
    gain = f"{words.score_name(study)} {words.number(move.gain, '+')}."
    if move.kind == "fill":
        return f"**Fill the gaps again:** {gain} They are drawn from this network, given the rest of each case."
    reason = _REASONS[study.setup.method if move.reason == "method" else move.reason]
    if move.reason == "method" and move.kind == "remove":
        reason = "The tree is another, now that the gaps are filled anew."
    if move.kind == "reverse" and move.gain == 0:
        reason = "The network is equivalent, but other moves may now gain."
    return f"**{move.kind.capitalize()} {words.arc(study, move.arc)}:** {gain} {reason}"
