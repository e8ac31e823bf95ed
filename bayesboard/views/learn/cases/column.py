"""One column: what it is read as, and what each of its values means."""

import math

import numpy as np
import streamlit as st

from bayesboard.board.learn.histogram import histogram
from bayesboard.editor.learn import correcting
from bayesboard.editor.learn.correcting import MOST_BINS, Value
from bayesboard.editor.learn.held import Held
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn_cases import LearnCases
from bayesboard.editor.view import Setting
from bayesboard.runtime.components import component, sent
from bayesboard.text import cut_short, markdown, plural, states_of
from bayesboard.views.binding import act, bind
from bayesboard.views.steps import frame, tables
from inference.learning.cases import measurements
from inference.learning.cases.matching import Match
from inference.learning.cases.measurements import UNMATCHED
from inference.learning.dataset import GAP
from inference.learning.reading import observable
from inference.range_text import number_text

_USES = {"new": "A new variable", "counts": "The number of cases in each row", "out": "Left out"}
_ITS = "="
"""Before a variable's or a state's name in a menu, which keeps it apart from the menu's own choices."""
_VALUES = 5

_bins = component("views/learn/cases/bins.js")


def show(session: Session, held: Held, match: Match) -> None:
    _use(session, held, match)
    if match.use == "out":
        shown = ", ".join(cut_short(value, 30) for value in match.column.values[:5].to_pylist() if value.strip())
        why = f"It is left out, as {match.reason}. " if match.reason else ""
        st.caption(
            markdown(why + f"It has {plural(len(match.column.values), 'different value')}: {shown}" * bool(shown))
        )
    elif match.use == "counts":
        st.caption("A row with 5 here counts as five cases that are alike.")
    else:
        if match.numbers is not None and (match.edges or len(match.column.values) > 2):
            _binning(session, held, match, match.numbers)
        _values(session, held, match)


def _use(session: Session, held: Held, match: Match) -> None:
    model, heading = session.document.model, match.column.heading

    def change(use: str) -> None:
        if use == "new":
            correcting.as_new(session, _begin(session, held, match), [heading])
        elif use in _USES:
            (correcting.as_counts if use == "counts" else correcting.leave_out)(
                session, _begin(session, held, match), heading
            )
        else:
            correcting.as_known(session, _begin(session, held, match), heading, use.removeprefix(_ITS))

    options = _USES | {_ITS + one.name: f"The model’s {model.titles[one.name]}" for one in observable(model)}
    use = _ITS + match.variable.name if match.use == "known" and match.variable else match.use
    label = f"The column **{markdown(cut_short(heading, 60))}** is"
    bind(st.selectbox, label, Setting("learn-cases-use", use, change, match.column), options=options)


def _begin(session: Session, held: Held, match: Match) -> Held:
    """A correction, after which this column stays on screen. It builds on any other that came in the same run."""
    LearnCases(session).column = list(held.sheet.columns).index(match.column)
    return session.held if session.held and session.held.sheet is held.sheet else held


def _binning(session: Session, held: Held, match: Match, numbers: np.ndarray) -> None:
    heading, read = match.column.heading, ~np.isnan(numbers)
    values, uses = numbers[read], match.column.uses[read]

    def put(edges: object) -> None:
        if isinstance(edges, list | tuple) and all(isinstance(e, int | float) and math.isfinite(e) for e in edges):
            correcting.set_edges(session, _begin(session, held, match), heading, edges)

    def dragged() -> None:
        if isinstance(told := sent("case-bins", "edges"), dict) and told.get("column") == heading:
            put(told.get("edges"))

    def divide(how: str) -> None:
        bins = len(match.edges) + 1 if match.edges else measurements.BINS
        put(
            measurements.equal_widths(values, bins)
            if how == "widths"
            else measurements.equal_counts(values, uses, bins)
        )

    if not match.edges:
        st.button("Put the numbers into bins", "cases-bin", on_click=act(divide, "counts"))
        return
    if drawn := session.memo("cases: histogram", match, lambda: histogram(values, uses, match.edges)):
        _bins(key="case-bins", data=drawn | {"column": heading}, on_edges_change=act(dragged))
    rows = np.bincount(match.codes[match.codes >= 0], match.column.uses[match.codes >= 0], len(match.edges) + 1)
    st.caption(f"Rows in each bin: {' · '.join(f'{count:,.0f}' for count in rows)}")
    typed = ", ".join(map(number_text, match.edges))
    edges = Setting("learn-cases-edges", typed, lambda text: put(correcting.typed_edges(text)), match.column)
    count = Setting(
        "learn-cases-bins", len(match.edges) + 1, lambda n: put(measurements.equal_counts(values, uses, n)), match
    )
    with frame.row():
        bind(st.number_input, "Bins", count, min_value=2, max_value=max(MOST_BINS, count.value), width=125)
        bind(st.text_input, "Edges", edges, help="A bin has its lower edge. With no edges, each number is a state.")
    with frame.row():
        st.button("Equal counts", "cases-counts", on_click=act(divide, "counts"))
        st.button("Equal widths", "cases-widths", on_click=act(divide, "widths"))


def _values(session: Session, held: Held, match: Match) -> None:
    assert match.variable
    listed = session.memo("cases: values", match, lambda: correcting.values(match, held.sheet.delimiter))
    # A value keeps its place while it is being mended, or the next click would land on another.
    order = session.memo(
        "cases: order of values", match.column, lambda: {value.key: i for i, value in enumerate(listed)}
    )
    listed = sorted(listed, key=lambda value: order.get(value.key, len(order)))
    states = dict(zip(match.variable.states, states_of(match.variable), strict=True))
    if len(set(states.values())) < len(states):
        states = {state: state for state in states}
    if match.use == "known" and correcting.is_measured(match):
        titles = list(states.values())
        tables.show_rows("ranges", ["Range", "Rows"], len(titles), lambda i: [titles[i], f"{match.rows_with(i):,}"])
        st.caption("Each number goes to the range that holds it. For other bins, make it a new variable.")
    with st.container(gap="xxsmall"):
        for place in tables.page("values", len(listed), _VALUES, noun="Values"):
            _value(session, held, match, listed[place], states, place % _VALUES)
    if match.joined or (match.use == "new" and held.said(match.column.heading).apart):
        heading = match.column.heading

        def keep_apart(apart: bool) -> None:
            correcting.keep_apart(session, _begin(session, held, match), heading, apart)

        apart = Setting("learn-cases-apart", held.said(heading).apart, keep_apart, match.column)
        bind(st.toggle, "Letter case matters", apart)
    if sum(value.code == UNMATCHED for value in listed) > 1:
        to_gaps = act(correcting.as_gaps, session, held, match)
        st.button("Read the unmatched values as gaps", "cases-gaps", on_click=to_gaps)


def _value(session: Session, held: Held, match: Match, value: Value, states: dict[str, str], place: int) -> None:
    options = {_ITS + state: title for state, title in states.items()}
    if match.use == "new" and not match.edges and value.text:
        options.setdefault(_ITS + value.text, value.text)
    options["gap"] = "(a gap)"
    chosen = None if value.code == UNMATCHED else "gap" if value.code == GAP else _ITS + list(states)[value.code]

    def change(new: str | None) -> None:
        if new:
            state = None if new == "gap" else new.removeprefix(_ITS)
            correcting.mean(session, _begin(session, held, match), match, value, state)

    text = f"“{markdown(cut_short(value.text, 40))}”" if value.text else "Blank"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text = f":orange-background[{text}]" if chosen is None else text
        st.markdown(f"{text} :gray[:small[in {plural(value.rows, 'row')}]]", width="stretch")
        setting = Setting(f"learn-cases-value{place}", chosen, change, (match.column, value.key))
        look = {"placeholder": "Choose a state", "label_visibility": "collapsed", "width": 170}
        bind(st.selectbox, f"State for {markdown(value.text) or 'blank'}", setting, options=options, **look)
