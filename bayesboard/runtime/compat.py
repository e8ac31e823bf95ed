"""Callbacks that run to their end."""

from collections.abc import Callable
from functools import cache
from typing import Any

from streamlit.runtime.state import SafeSessionState


@cache
def protect() -> None:
    """Streamlit abandons a callback at any use of `st.session_state` once a newer request waits, and never repeats it.

    That would lose a click or an edit. There is no switch, so the request is made to wait for the callbacks.
    """
    call_back: Callable[..., None] = SafeSessionState.on_script_will_rerun

    def uninterrupted(state: SafeSessionState, *arguments: Any, **options: Any) -> None:
        give_way = state._yield_callback
        vars(state)["_yield_callback"] = lambda: None
        try:
            call_back(state, *arguments, **options)
        finally:
            vars(state)["_yield_callback"] = give_way

    SafeSessionState.on_script_will_rerun = uninterrupted  # type: ignore[method-assign, assignment]
