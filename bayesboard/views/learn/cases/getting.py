"""The three ways to cases: a file, pasted text, or the open model."""

from dataclasses import replace
from functools import partial

import streamlit as st

from bayesboard.editor import opening
from bayesboard.editor.learn import source
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn_cases import LearnCases
from bayesboard.runtime.jobs import later
from bayesboard.text import markdown
from bayesboard.views.binding import act, bind, choose
from bayesboard.views.steps import frame
from bayesboard.views.uploads import upload_box
from inference import formats

_FIRST_COUNT = 1000
_EXAMPLE = "Smoker, Age, Cough\nyes, 61, yes\nno, 34, ?\nno, 47, no"


def show(session: Session) -> None:
    setup = LearnCases(session)
    st.markdown("A case is a row, with a column for each variable and the variables’ names at the top.")
    match choose(st.container(), "Where the cases come from", setup["source"]):
        case "upload":
            upload_box("A file of cases", "cases-upload", partial(_upload, session))
            st.caption(r"CSV, Excel’s .xlsx or Netica’s .cas. Blank, ?, \* and NA are gaps.")
        case "paste":
            with st.form("cases-paste", border=False):
                label = "Cells from a spreadsheet, or text with commas"
                st.text_area(label, key="cases-text", height=220, placeholder=_EXAMPLE)
                st.form_submit_button("Read the cases", key="cases-read", on_click=act(_paste, session), type="primary")
        case _ if not session.document.model.variables:
            st.info("The open model has no variables to draw cases of.")
        case _:
            st.markdown(f"Draw cases from **{markdown(session.document.title)}**, and see what can be learned back.")
            st.button(
                "Generate cases", "cases-generate", on_click=act(setup.set, "generated", _FIRST_COUNT), type="primary"
            )


def _upload(session: Session, data: bytes, name: str) -> None:
    read = opening.open_upload if formats.holds_model(name) else opening.open_cases
    later(session, partial(read, session, data, name))


def _paste(session: Session) -> None:
    data = st.session_state["cases-text"].encode(errors="replace")
    later(session, partial(opening.open_cases, session, data, source.PASTED))


def recipe(session: Session) -> None:
    setup, model = LearnCases(session), session.document.model
    width, missing = round(130 * session.scale), setup["missing"]
    in_percent = replace(missing, value=round(100 * missing.value), change=lambda new: missing.change(new / 100))
    with frame.row():
        bind(st.number_input, "Cases", setup["generated"], min_value=1, step=100, width=width + 20)
        bind(st.number_input, "Missing, %", in_percent, min_value=0, max_value=100, step=5, width=width)
        if model.temporal_parents:
            bind(st.number_input, "Slices", setup["slices"], width=width)
        bind(st.number_input, "Seed", setup["seed"], width=width)
        titles = {name: model.titles[name] for name in setup["hidden"].limits["options"]}
        bind(st.multiselect, "Hidden variables", setup["hidden"], options=titles, placeholder="None", width=2 * width)
