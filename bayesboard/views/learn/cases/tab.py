"""What the cases are, how they were read, and the way on."""

from functools import partial
from pathlib import Path

import streamlit as st

from bayesboard.editor.learn import correcting, source, storing
from bayesboard.editor.learn.held import Held
from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn import Learn
from bayesboard.editor.setups.learn_cases import LearnCases
from bayesboard.editor.view import Setting
from bayesboard.runtime import styles
from bayesboard.runtime.connection import is_recorded, presentation
from bayesboard.runtime.jobs import later
from bayesboard.text import cut_short, file_name, markdown, percent, plural, utility
from bayesboard.views.binding import act, bind, refusals_shown
from bayesboard.views.learn.cases import column, getting, listing, picture
from bayesboard.views.learn.shared import Picture
from bayesboard.views.steps import frame
from inference.errors import Refusal
from inference.formats.decoding import NAME_IT
from inference.kinds import kind_of
from inference.learning.cases.matching import Matching
from inference.learning.cases.measurements import UNMATCHED
from inference.learning.dataset import Dataset
from inference.learning.writing import write_cases

_OPEN_NOTES = 2


def show(session: Session) -> Picture:
    styles.add(Path(__file__).with_name("tab.css"))
    if not source.has_cases(session):
        if is_recorded():
            st.info("This page was published without its cases.")
        else:
            getting.show(session)
        return picture.of_model(session)
    try:
        held = source.brought(session)
    except Refusal as refusal:
        st.warning(markdown(refusal))
        _offer_others(session)
        return picture.of_model(session)
    return _brought(session, held) if held else _generated(session)


def _offer_others(session: Session) -> None:
    if not is_recorded():
        st.button("Other cases", "cases-remove", on_click=act(_remove, session), icon=":material/close:")


def _remove(session: Session) -> None:
    if not source.has_cases(session):  # The second click of a double one would forget the way back.
        return
    back = source.way_back(session)
    source.remove(session)
    session.notice = Notice("The cases were removed.", "info", back)


def _generated(session: Session) -> Picture:
    top, model = st.container(gap="xsmall"), session.document.model
    getting.recipe(session)
    data = None
    with refusals_shown():
        data = source.dataset(session)
        listing.cases(data)
        frame.hint("They are drawn again whenever the model changes. A link holds only these settings.")
    with top:
        _summary(f"Drawn from {session.document.title}", data)
        with frame.row():
            _ways_on(session, data, True)
            st.space("stretch")
            _download(session, data)
            _offer_others(session)
    return picture.of_model(session, set(model.variables) - set(LearnCases(session).hidden))


def _brought(session: Session, held: Held) -> Picture:
    setup, matching = LearnCases(session), source.matching(session, held)
    try:
        data, fault = source.dataset(session), ""
    except Refusal as refusal:
        data, fault = None, str(refusal)
    known = matching.used_as("known")
    faulty = [i for i, match in enumerate(matching.matches) if match.rows_with(UNMATCHED)]
    chosen = _chosen(setup.column, matching, faulty)
    _summary(held.name, data)
    with frame.row():
        _ways_on(session, data, len(known) > len(matching.used_as("new")), bool(known))
        st.space("stretch")
        if not is_recorded():
            with st.popover("Options", key="cases-options"):
                _options(session, held, data)
        _offer_others(session)
    with st.container(gap="xsmall"):
        if fault:
            _fault(session, held, matching, fault, faulty, chosen)
        _notes(session, matching)
    pick = partial(setup.set, "column")
    if data and (is_recorded() or presentation()):  # An audience wants the cases, and not the means to correct them.
        listing.cases(data)
    else:
        left, right = st.columns(2, gap="medium")
        with left:
            listing.columns(matching, session.document.model, chosen, pick)
        if not is_recorded():
            with right, st.container(gap="xsmall"):
                column.show(session, held, matching.matches[chosen])
        if data:
            with st.expander("The cases as they are read", type="compact"):
                listing.cases(data)
    places = {match.variable.name: i for i, match in enumerate(matching.matches) if match.variable}

    def pick_variable(name: str) -> None:
        if name in places:
            pick(places[name])

    variable = matching.matches[chosen].variable
    lit = [variable.name] if variable and not (is_recorded() or presentation()) else []
    if known:
        seen = {match.variable.name for match in known if match.variable}
        return picture.of_model(session, seen, [name for name in lit if name in seen], pick_variable)
    if not places:
        return picture.of_model(session)
    return picture.of_columns(session, matching, lit, pick_variable)


def _chosen(picked: int | None, matching: Matching, faulty: list[int]) -> int:
    """Until the user picks a column, it is the one that most needs a look."""
    if picked is not None and picked < len(matching.matches):
        return picked
    binned = [i for i, match in enumerate(matching.matches) if match.edges]
    used = [i for i, match in enumerate(matching.matches) if match.variable]
    return (faulty or binned or used or [0])[0]


def _summary(name: str, data: Dataset | None) -> None:
    facts = [f"**{markdown(cut_short(name, 60))}**"]
    if data:
        gaps = sum(data.gaps.values()) / (len(data) * len(data.variables))
        rows = "" if data.weights is None else f" in {plural(len(data), 'row')}"
        cases = plural(int(data.total), "case") if float(data.total).is_integer() else f"{utility(data.total)} cases"
        facts += [cases + rows, plural(len(data.variables), "variable")]
        facts.append(markdown(f"{percent(gaps)} gaps") if gaps else "no gaps")
    st.markdown(" · ".join(facts))


def _ways_on(session: Session, data: Dataset | None, is_for_model: bool, has_known: bool = True) -> None:
    if is_recorded():
        return
    ways = {"structure": "Learn a network"}
    if has_known and kind_of(session.document.model).has_only_cpts:
        tables = {"tables": "Learn the tables"}
        ways = tables | ways if is_for_model else ways | tables
    for i, (tab, label) in enumerate(ways.items()):
        go = act(Learn(session).set, "tab", tab)
        st.button(label, f"learn-to-{tab}", on_click=go, type="secondary" if i else "primary", disabled=not data)


def _download(session: Session, data: Dataset | None, label: str = "Download") -> None:
    if data and not is_recorded():
        name = file_name(f"{source.title(session)} cases", ".csv")
        contents = partial(write_cases, data)
        st.download_button(
            label, contents, name, "text/csv", "cases-csv", on_click="ignore", icon=":material/download:"
        )


def _options(session: Session, held: Held, data: Dataset | None) -> None:
    def read_again(**options: object) -> None:
        later(session, partial(correcting.read_again, session, held, **options))

    with st.container(width=340, gap="xsmall"):
        if len(held.sheet.names) > 1:
            sheet = Setting(
                "learn-cases-sheet", held.sheet.name, lambda name: read_again(sheet=name, header=None, skip=None)
            )
            bind(st.selectbox, "Sheet", sheet, options=held.sheet.names)
        header = Setting(
            "learn-cases-header", held.sheet.header, lambda row: read_again(header=row, skip=None), held.sheet
        )
        bind(st.number_input, "Row of the headings (0 for none)", header, min_value=0, max_value=10_000)
        rows = ", ".join(map(str, held.sheet.skipped))
        skip = Setting("learn-cases-skip", rows, lambda text: read_again(skip=correcting.typed_rows(text)), held.sheet)
        bind(st.text_input, "Rows that are no cases", skip, placeholder="Such as 2, 40-42")
        is_kept = bool(LearnCases(session).kept)
        keep = Setting("learn-cases-keep", is_kept, lambda on: source.put(session, held, on), session.notice)
        bind(st.toggle, "Keep these cases with the document", keep)
        st.caption(
            "Links, saved files, scenes and published pages then hold the columns that are in use."
            if is_kept
            else "They are now in this tab only, and in no link, file, scene or published page."
        )
        _download(session, data, "Download as they are read")


def _fault(session: Session, held: Held, matching: Matching, fault: str, faulty: list[int], chosen: int) -> None:
    others = f" {plural(len(faulty), 'column')} have values to match." if faulty[1:] else ""
    st.warning(markdown(fault + others))
    if not faulty or is_recorded():
        return
    unlike = [matching.matches[i].column.heading for i in faulty if matching.matches[i].use == "known"]
    with frame.row():
        if chosen != faulty[0]:
            st.button("Show that column", "cases-fault", on_click=act(LearnCases(session).reset, "column"))
        heading = matching.matches[faulty[0]].column.heading
        st.button("Leave that column out", "cases-out", on_click=act(correcting.leave_out, session, held, heading))
        if unlike:
            label = "Make new variables of those columns" if unlike[1:] else "Make a new variable of that column"
            st.button(label, "cases-new", on_click=act(correcting.as_new, session, held, unlike))


def _notes(session: Session, matching: Matching) -> None:
    # The table shows what became of the columns, and a notice offers other encodings.
    notes = [note for note in (*matching.sheet.notes, *matching.guesses) if NAME_IT not in note]
    if not (LearnCases(session).kept or session.projector or is_recorded() or storing.for_reload(session)):
        notes.insert(0, "These cases are too many to survive a reload of the page.")
    if len(notes) > _OPEN_NOTES:
        with st.expander(f"{len(notes):,} notes on how the file was read", type="compact"):
            st.caption("\n".join(f"- {markdown(note)}" for note in notes[:50]))
    elif notes:
        st.caption(markdown(" ".join(notes)))
