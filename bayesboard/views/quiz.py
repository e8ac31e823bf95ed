"""The box in which Predict takes a guess."""

from collections.abc import Collection, Hashable

import streamlit as st

from bayesboard.editor.guesses import Expected, State, is_right
from bayesboard.runtime.connection import current
from bayesboard.text import markdown
from inference.errors import Refusal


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
    if question in revealed:
        hiding.reveal(uses)
        if revealed[question]:
            st.markdown(f":green[:material/check_circle: Right:] {markdown(revealed[question])}")
        return True
    key = f"guess-{hash((question, label, current().subject)):x}"

    def check() -> None:
        if answer is not None and not _objection(st.session_state[key], answer):
            revealed[question] = label

    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        text = ""
        if answer is not None:
            text = st.text_input(
                f"Predict {markdown(label)}", key=key, on_change=check, placeholder=_example(answer), autocomplete="off"
            )
            st.button("Check", f"{key}-check", on_click=check, type="primary")
        st.button("Reveal", f"{key}-reveal", on_click=hiding.reveal, args=[[question]], icon=":material/visibility:")
        offer_earlier(uses, key)
    if text.strip() and answer is not None:
        st.markdown(_objection(text, answer))
    return False


def _example(answer: Expected) -> str:
    if isinstance(answer, State):
        return " or ".join(answer.states[:3]) + " …" * (len(answer.states) > 3)
    return "A whole number" if isinstance(answer, int) else "0.25 or 1/4"


def _objection(text: str, answer: Expected) -> str:
    """As Markdown; empty for a right guess."""
    try:
        if is_right(text, answer):
            return ""
        if is_right(text, answer, rough=True):
            return ":orange[:material/adjust: Close.] Give two significant digits or more."
        if isinstance(answer, float) and answer <= 1 and "%" not in text and is_right(f"{text}%", answer, rough=True):
            return ":orange[:material/adjust: Is that a percentage?] Then end it with %."
    except Refusal as refusal:
        return markdown(refusal)
    return ":orange[:material/cancel: Not right.] Try again."
