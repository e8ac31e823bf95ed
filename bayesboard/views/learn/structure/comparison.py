"""Two networks scored on the same cases, and the arcs in which they differ."""

from collections.abc import Mapping
from typing import NamedTuple

import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.board.learn import arcs
from bayesboard.editor.guesses import State
from bayesboard.editor.learn.structure import Candidate, Study
from bayesboard.editor.setups.learn_structure import COMPARED
from bayesboard.views import quiz
from bayesboard.views.binding import bind
from bayesboard.views.learn.structure import words
from bayesboard.views.steps import frame, tables
from inference.document import Document
from inference.learning.structure.constraints import Constraints
from inference.learning.structure.equivalence import are_equivalent

_TIE = 0.005
"""Scores this close read the same."""


class Compared(NamedTuple):
    overlay: Overlay
    drawing: Document


def show(study: Study) -> Compared:
    titles = COMPARED if study.arcs("required") else COMPARED | {"required": "No arcs"}
    with frame.row():
        one = bind(st.selectbox, "Compare", study.setup["first"], options=titles, filter_mode=None)
        others = {name: title for name, title in titles.items() if name != one}
        other = bind(st.selectbox, "With", study.setup["second"], options=others, filter_mode=None)
    pair = {name: study.candidate(name) for name in (one, other)}
    first, second = pair.values()
    verdict = st.container(gap="xsmall")
    _scores(study, pair, titles)
    with verdict:
        _verdict(study, pair, titles)
    changes = arcs.differences(first.arcs, second.arcs)
    lines = {
        f":green[**Only in {_within(titles[other])}**] (on green):": changes.added,
        f":orange[**Only in {_within(titles[one])}**] (dotted):": changes.removed,
        "**Turned** (on blue):": changes.turned,
    }
    st.markdown("  \n".join(f"{label} {words.arcs(study, own, 4)}" for label, own in lines.items() if own))
    hidden = study.hidden if "yours" in pair else ()
    st.caption(f"{words.definition(study)} {_unshared(study) if 'yours' in pair else ''}")
    if study.data.gaps and not study.found.em:
        st.caption("Both are scored with the gaps filled in by draws from the learned network, which favours it.")
    constraints = Constraints() if other == "yours" else study.search.constraints
    joined = study.found.arcs if not hidden and other == "learned" else second.arcs.union(changes.removed)
    return Compared(Overlay(links=arcs.links(second.arcs, constraints, changes)), study.drawing(joined, hidden))


def _within(title: str) -> str:
    return title.lower().removeprefix("only ")


def _verdict(study: Study, pair: Mapping[str, Candidate], titles: Mapping[str, str]) -> None:
    """Under Predict it asks for the better one, and then for each score."""
    first, second = pair.values()
    lead = second.score.total - first.score.total
    best = 2 if abs(lead) < _TIE else int(lead > 0)
    answer = State([*(_within(titles[name]) for name in pair), "neither"], best)
    if not quiz.predict("which scores better", answer, words.question(study, tuple(pair))):
        return
    for name, candidate in pair.items():
        label = f"the {words.score_name(study)} of {_within(titles[name])}"
        if not quiz.predict(label, candidate.score.total, words.question(study, name)):
            return
    if best < 2:
        st.markdown(f"**Better by {words.number(abs(lead))}:** {_within(titles[list(pair)[best]])}.")
    elif first.arcs == second.arcs:
        st.markdown("**They have the same arcs.**")
    elif are_equivalent(first.arcs, second.arcs):
        st.markdown("**They are equivalent:** they have the same edges and v-structures, so no cases can part them.")
    else:
        st.markdown("**They score the same** on these cases.")


def _scores(study: Study, pair: Mapping[str, Candidate], titles: Mapping[str, str]) -> None:
    rows = []
    for name, (own, score) in pair.items():
        figures = [f"{score.parameters:,}", *map(words.number, (score.fit, score.penalty, score.total))]
        is_shown = study.session.predict.is_revealed(words.question(study, name))
        rows.append([titles[name], f"{len(own):,}", *(figures if is_shown else [tables.HIDDEN] * len(figures))])
    headers = ["", "Arcs", "Parameters", "Fit", "Penalty", words.score_name(study)]
    tables.show_rows("structures", headers, len(rows), rows.__getitem__)


def _unshared(study: Study) -> str:
    known = study.session.document.model.variables
    extra = [words.title(study, name) for name in study.data.variables if name not in known]
    hidden = [words.title(study, variable.name) for variable in study.hidden]
    lacking = f"Your network lacks {frame.some(extra, 3)}, which it is taken to leave unconnected. " * bool(extra)
    return lacking + f"With no column for {frame.some(hidden, 3)}, it is scored by EM." * bool(hidden)
