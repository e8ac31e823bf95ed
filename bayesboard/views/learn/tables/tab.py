"""The controls, the verdict, and one learned table with a cell to choose."""

import math
from contextlib import suppress
from functools import partial
from zlib import crc32

import numpy as np
import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.board.learn import counts
from bayesboard.editor.learn import proposals, source
from bayesboard.editor.learn import tables as learning
from bayesboard.editor.learn.tables import RESTARTS, Learned
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.setups.learn_tables import LearnTables
from bayesboard.runtime.components import component
from bayesboard.runtime.connection import is_recorded
from bayesboard.text import markdown, plural
from bayesboard.views import other_kind
from bayesboard.views.binding import act, bind
from bayesboard.views.learn import shared
from bayesboard.views.learn.shared import Picture
from bayesboard.views.learn.tables import entry, iterations
from bayesboard.views.steps import frame, maths, tables
from inference.answer import Marginals
from inference.document import Document
from inference.errors import Refusal
from inference.kinds import kind_of
from inference.learning.task import Task, is_column_of
from inference.query import infer

_ROWS, _STATES = 6, 6
"""Of a table, at a time."""

_dragging = component("views/learn/tables/dragging.js")


def show(session: Session) -> Picture:
    if not shared.has_cases(session) or not (task := _task(session)):
        return Picture()
    setup = LearnTables(session)
    with frame.row():
        titles = {name: task.model.titles[name] for name in task.model.variables}
        name = bind(st.selectbox, "Table", setup["table"], options=titles, width=200)
        shared.pseudocount(session)
        if not is_recorded():
            _settings(setup, task)
        st.space("stretch")
        accepting = st.container(width="content")
    steps = None if task.is_complete else iterations.choose(session, task)
    learned = steps.learned if steps else learning.counted(session, task)
    is_new = learned.changes(session.document.model)

    def proposal() -> Document:
        return proposals.proposed(session, task.whole(learned.network))

    with accepting:
        shared.offer_to_accept(session, learned.subject, proposal if is_new else None)
    st.markdown(steps.verdict() if steps else _verdict(session, learned, is_new))
    left, right = (column.container(gap="xsmall") for column in st.columns(2, gap="medium"))
    if name in task.free:
        with left:
            chosen = _show_table(session, learned, name)
        with right:
            entry.show(session, chosen)
    else:
        why = "No case informs" if name in task.uninformed else "Settings keeps"
        left.info(f"{why} this table. Choose another.")
    with left:
        if name in task.free and not chosen.is_expected:
            with st.container(key="entry-posterior", gap="xsmall"):
                entry.show_posterior(session, chosen)
        if steps:
            steps.show_curves()
    if remarks := session.memo("learning remarks", task, task.remarks):
        st.caption(markdown(" ".join(remarks)))
    return _picture(session, learned, name, is_new)


def _task(session: Session) -> Task | None:
    """Or else says why there is none."""
    model, data = session.document.model, source.dataset(session)
    if not (kind := kind_of(model)).has_only_cpts:
        why = f"Tables are learned for a Bayes net, and this is a {kind.title}."
    elif not any(is_column_of(model, data, name) for name in data.variables):
        why = (
            "No column of the cases is a variable of the open network. Match some under Cases, or learn a new network."
        )
    else:
        return learning.task_of(session)
    if other_kind.say(why):
        st.button(
            "Learn a network", "to-structure", on_click=act(Learn(session).set, "tab", "structure"), type="primary"
        )
        if model.temporal_parents:
            other_kind.offer_unrolling(session, primary=False)
    return None


def _settings(setup: LearnTables, task: Task) -> None:
    menu = st.popover("Settings", icon=":material/tune:", key="learning-settings")
    with menu.container(width=round(400 * setup.session.scale), gap="xsmall"):
        titles = {name: task.model.titles[name] for name in task.model.variables}
        bind(st.multiselect, "Tables to keep as they are", setup["keep"], options=titles, placeholder="None")
        if not task.is_complete:
            bind(st.selectbox, "EM starts from", setup["start"])
            with frame.row():
                usual = str(RESTARTS * bool(task.hidden))
                bind(st.number_input, "Restarts", setup["restarts"], placeholder=usual, step=1)
                bind(st.number_input, "Most iterations", setup["most"])
                bind(st.number_input, "Seed", setup["seed"])


def _verdict(session: Session, learned: Learned, is_new: bool) -> str:
    said = f"**Counted in {counts.amount(float(learned.task.data.total))} case{'s' * (learned.task.data.total != 1)}.**"
    if not session.predict.on and (unreached := learned.unreached()):
        names = frame.some([learned.task.model.titles[name] for name in unreached], 3)
        said += f" There is no case for {plural(sum(unreached.values()), 'row')} of {names}."
    return said + " The open network has these very tables." * (not is_new)


def _show_table(session: Session, learned: Learned, name: str) -> entry.Entry:
    factor, model = learned.network.factors[name], learned.network
    shape, family = factor.table.shape, [model.variables[each] for each in factor.scope]
    cell = LearnTables(session).position("cell", factor.table.size, (name, shape))
    row, state = divmod(cell.value, shape[-1])
    st.markdown(maths.inline(maths.factor(model, name)))
    slot = st.empty()
    rows = tables.page("learned", math.prod(shape[:-1]), _ROWS, row)
    states = tables.page("learned-states", shape[-1], _STATES, state, "States")
    own = learned.counts[name]
    shows = partial(entry.is_revealed, session, learned, name)
    markup = counts.html(family, factor.table, own, rows, states, cell.value, shows, pickable=not is_recorded())
    about = f"{crc32(markup.encode()):x}"
    slot.html(f'<div class="step-table" data-about="{about}">{markup}</div>')
    if not is_recorded():
        tables.listen(counts.KEY, factor.table.size, cell.change)
    if learned.task.is_complete and not session.predict.on and not is_recorded():
        stops = {f"{k:g}": counts.texts(own, k, rows, states) for k in (*shared.PSEUDOCOUNTS, learned.pseudocount)}
        _dragging(key="dragging", data={"about": about, "stops": stops, "now": f"{learned.pseudocount:g}"})
    frame.hint("Choose a cell. Under each probability is its count.")
    return entry.Entry(learned, name, cell.value, tuple(map(int, np.unravel_index(cell.value, shape))))


def _picture(session: Session, learned: Learned, name: str, is_new: bool) -> Picture:
    def beliefs() -> Marginals:
        with suppress(Refusal):
            return infer(learned.task.whole(learned.network), session.document.evidence).marginals
        return {}

    hidden = session.predict.on or not is_new
    found = {} if hidden else session.memo("learned beliefs", (learned.subject, session.subject), beliefs)
    roles = frame.lit("related", learned.task.model.parents(name)) | frame.lit("focus", [name])
    badges = {session.table_node(each): "hidden" for each in learned.task.hidden}
    overlay = Overlay(roles, badges, beliefs=found, on_pick=partial(LearnTables(session).set, "table"))
    return Picture(
        overlay, caption="Coloured bars use the learned tables, and grey ones the network’s own." * bool(found)
    )
