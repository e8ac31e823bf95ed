"""Back, forward and play through a trace, by button or arrow key."""

from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from bayesboard.runtime import pacer
from bayesboard.runtime.connection import current

_PLAY_SECONDS = 1.2


@dataclass
class _Position:
    subject: Hashable
    index: int = 0
    playing: bool = False


def go_to(key: str, index: int) -> None:
    """For callbacks: move a stepper that is on the page."""
    st.session_state[f"{key}-position"].index = index


def stepper(key: str, count: int, subject: Hashable, *, start: int = 0, noun: str = "Step") -> int:
    """The index of the step to show, below `count`. It returns to `start` when `subject` changes."""
    last = max(count - 1, 0)
    position = st.session_state.get(f"{key}-position")
    if position is None or position.subject != subject:
        position = st.session_state[f"{key}-position"] = _Position(subject, start)
    position.index = min(max(position.index, 0), last)

    def move(by: int) -> None:
        position.index, position.playing = min(max(position.index + by, 0), last), False

    def play(on: bool) -> None:
        position.playing = on
        if on:
            position.index = position.index + 1 if position.index < last else 0

    def tick() -> None:
        position.index += position.playing

    def slide() -> None:
        position.index, position.playing = st.session_state[f"{key}-slider"] - 1, False

    for name in current().take_presses():
        if name == "play":
            play(not position.playing)
        else:
            move(1 if name == "forward" else -1)
    position.playing = playing = position.playing and position.index < last
    at_start, at_end = position.index == 0, position.index == last
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"stepper-{key}"):
        first, end = ":material/first_page:", ":material/last_page:"
        st.button(first, f"{key}-first", "First step", move, (-count,), disabled=at_start)
        st.button("Back", f"{key}-back", None, move, (-1,), icon=":material/chevron_left:", disabled=at_start)
        st.button(
            "Next",
            f"{key}-forward",
            on_click=move,
            args=(1,),
            icon=":material/chevron_right:",
            icon_position="right",
            type="primary",
            disabled=at_end,
        )
        st.button(end, f"{key}-last", "Last step", move, (count,), disabled=at_end)
        label, icon = ("Pause", ":material/pause:") if playing else ("Play", ":material/play_arrow:")
        st.button(label, f"{key}-play", on_click=play, args=(not playing,), icon=icon, disabled=not last)
        st.text(f"{noun} {position.index + 1:,} of {last + 1:,}")
        if count > 12 and not current().projector:
            st.session_state[f"{key}-slider"] = position.index + 1
            st.slider(noun, 1, count, key=f"{key}-slider", on_change=slide, label_visibility="collapsed")
        pacer.ask_again(key, _PLAY_SECONDS if playing else None, tick)
    return position.index
