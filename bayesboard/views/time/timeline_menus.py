"""The Timeline tab's menus: a sequence in, numbers out, and what Simulate observes."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from bayesboard.editor import timing
from bayesboard.editor.fields import Text
from bayesboard.editor.session import Session
from bayesboard.editor.setups.time import Time
from bayesboard.editor.view import Setup
from bayesboard.export import sheets
from bayesboard.runtime.jobs import later
from bayesboard.text import file_name
from bayesboard.views.binding import act, bind, redraw_page, refusals_shown
from bayesboard.views.shell import menus
from bayesboard.views.uploads import upload_box
from inference.errors import NoEstimate
from inference.formats import sequences


def show(session: Session) -> None:
    with st.container(key="timeline-menus", horizontal=True, gap="small", width="content"):
        menu("Sensors", _choose_sensors, session)
        menu("Paste or upload", _take_sequence, session)
        menu("Download", _give_files, session)


def menu(title: str, fill: Callable[[Session], None], session: Session) -> None:
    popover = st.popover(title, key=f"time-menu-{title}-{menus.generation()}", on_change=redraw_page, type="tertiary")
    if popover.open:
        with popover, st.container(width=400, gap="xsmall"):
            fill(session)


def _choose_sensors(session: Session) -> None:
    model, setup = session.document.model, Time(session)
    options = {name: model.titles[name] for name in model.variables}
    bind(st.multiselect, "Simulate observes", setup["sensors"], options=options, placeholder="Nothing")
    bind(st.number_input, "Seed of the next simulation", setup["seed"])
    st.caption("The other variables stay hidden, and their estimates are held against what really happened.")


def _take_sequence(session: Session) -> None:
    typed = Setup(session, "menus", {"sequence": Text()})

    def read(text: str | bytes) -> None:
        timing.read_sequence(session, text)
        menus.close()

    def take(text: str | bytes) -> None:
        later(session, partial(read, text))

    model = session.document.model
    sensor = model.variables[next((n for n in Time(session).sensors if n in model.in_time), model.in_time[-1])]
    first, last = sensor.states[0], sensor.states[-1]
    bind(st.text_area, "Sequence", typed["sequence"], placeholder=f"{sensor.name}: {first}, {first}, ?, {last}")
    st.button("Observe these", "time-sequence", on_click=act(lambda: take(typed.get("sequence"))), type="primary")
    st.caption("List one variable’s states, or head each column or row with a variable’s name. A blank or ? is a gap.")
    upload_box("Or upload it as CSV or text", "time-upload", lambda data, _: take(data))


def _give_files(session: Session) -> None:
    document = session.document

    def beliefs() -> bytes:
        if not session.predict.is_revealed("everything"):
            raise NoEstimate("The beliefs are hidden. Reveal them all first, or switch Predict off.")
        timing.refuse_unfinished(session)
        return session.memo("beliefs file", session.subject, lambda: sheets.over_time(document, session.track()))

    def sequence() -> str:
        return sequences.write(document.model, document.timeline)

    for noun, write in (("sequence", sequence), ("beliefs", beliefs)):
        with refusals_shown():
            name, label = file_name(f"{document.title} {noun}", ".csv"), f"The {noun}, as CSV"
            st.download_button(label, write(), name, "text/csv", on_click="ignore", icon=":material/download:")
