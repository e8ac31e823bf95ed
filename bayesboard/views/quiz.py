"""The box in which Predict takes a guess."""

from collections.abc import Collection, Hashable

import streamlit as st

from bayesboard.editor.guesses import Expected, example, judge
from bayesboard.runtime.connection import connection, current, presentation
from bayesboard.text import markdown

_MARKS = {"close": "adjust", "wrong": "cancel"}


def offer_earlier(questions: Collection[Hashable], key: str) -> None:
    hiding = current().predict
    if hiding.still_hidden(questions):
        st.button(
            "Reveal earlier steps",
            f"{key}-earlier",
            on_click=hiding.reveal,
            args=[questions],
            icon=":material/history:",
        )


def predict(label: str, answer: Expected | None, question: Hashable = None, uses: Collection[Hashable] = ()) -> bool:
    """Whether the answer may be shown. If not, asks for `label` (plain text); with no `answer`, only offers Reveal.

    `question` is what a right guess uncovers, such as a whole table of which `label` names one row. `uses` are the
    earlier questions whose answers its working shows: they are uncovered with it, or before it on request.
    """
    hiding = current().predict
    if not hiding.on:
        return True
    question, revealed = label if question is None else question, hiding.revealed
    if recorder := connection().recorder:
        recorder(question, label, answer)
        if question not in revealed:
            offer_earlier(uses, f"guess-{hash(question):x}")
            return False
    if question in revealed:
        hiding.reveal(uses)
        if revealed[question]:
            st.markdown(f":green[:material/check_circle: Right:] {markdown(revealed[question])}")
        return True
    if talk := presentation():
        talk.questions.append(question)
    key = f"guess-{hash((question, label, current().subject)):x}"

    def check() -> None:
        if answer is not None:
            hiding.guess(question, label, st.session_state[key], answer)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        text = ""
        if answer is not None:
            text = st.text_input(
                f"Predict {markdown(label)}", key=key, on_change=check, placeholder=example(answer), autocomplete="off"
            )
            st.button("Check", f"{key}-check", on_click=check, type="primary")
        st.button("Reveal", f"{key}-reveal", on_click=hiding.give_up, args=[question], icon=":material/visibility:")
        offer_earlier(uses, key)
    if text.strip() and answer is not None and (verdict := judge(text, answer)).tone != "right":
        mark = f":orange[:material/{_MARKS[verdict.tone]}: {verdict.word}] " if verdict.word else ""
        st.markdown(mark + markdown(verdict.advice))
    return False
