"""Controls that show a part of the document, which gestures and undo change too."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from bayesboard.runtime import launch
from bayesboard.runtime.connection import connection, current
from bayesboard.text import markdown
from inference import budget
from inference.errors import Refusal


@contextmanager
def refusals_shown() -> Iterator[None]:
    """A refusal takes the place of what was being drawn. Each fragment needs this: no error passes out of one."""
    try:
        yield
    except Refusal as refusal:
        st.warning(markdown(refusal))


def act(change: Callable[..., object], *arguments: object) -> Callable[[], None]:
    """A widget callback. Cells typed just before it go first, and a refusal becomes a notice."""

    def callback() -> None:
        session = current()
        connection().shortcut = False  # A click on a state may overtake the run that would have drawn this change.
        session.cells.flush()
        with budget.allow(launch.memory()), session.refusals():
            change(*arguments)

    return callback


def bind(name: str, value: Any, change: Callable[[Any], object], owner: object = None) -> dict[str, Any]:
    """The key and callback of a widget whose default is `value`.

    The widget is made anew only when `owner` changes, or `value` does by other means. So it keeps the focus, and
    text that was refused stays to be mended.
    """
    shown = st.session_state.setdefault("shown", {})
    version, old_value, old_owner = shown.get(name, (0, value, owner))
    if owner != old_owner or value not in (old_value, st.session_state.get(f"{name}-v{version}", old_value)):
        version += 1
    shown[name], key = (version, value, owner), f"{name}-v{version}"
    return {"key": key, "on_change": act(lambda: st.session_state[key] == value or change(st.session_state[key]))}


def clear(name: str) -> None:
    """From a callback that has emptied a text box's value: the box is not made anew, so typing in it carries on."""
    version, value, _ = st.session_state["shown"].get(name, (0, "", None))
    if value and st.session_state.get(key := f"{name}-v{version}") == value:
        st.session_state[key] = ""
