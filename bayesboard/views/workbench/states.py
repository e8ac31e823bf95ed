"""A variable's name, description and states."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from bayesboard.editor import actions
from bayesboard.editor.selection import Handle
from bayesboard.editor.session import Session
from bayesboard.editor.view import Setting
from bayesboard.views.binding import act, bind, clear, pager
from inference import edits
from inference.document import Document, Node
from inference.errors import InvalidModel
from inference.model import Variable, fresh_name

_STATES_A_PAGE = 8


def name_box(session: Session, node: Node) -> None:
    handle = session.selection.inspect(node)

    def rename(name: str) -> None:
        actions.rename(session, handle.node, name)
        clear("label")  # Tab has just put the focus there.

    bind(st.text_input, "Name", Setting("name", node.name, rename, handle))


def _change(session: Session, handle: Handle, edit: Callable[..., Document], *arguments: object) -> None:
    """Names are looked up only now: the click that asks for this may also have ended the typing of a new one."""
    session.edit(edit, session.document.model.variable(handle.node.name), *arguments)


def _annotate(document: Document, variable: Variable, field: Literal["label", "description"], text: str) -> Document:
    return edits.annotate(document, variable.name, field, text)


def _add_state(document: Document, variable: Variable) -> Document:
    return edits.add_state(document, variable.name, fresh_name(variable.states, "state"))


def _state(variable: Variable, index: int) -> str:
    if index >= len(variable):
        raise InvalidModel("That state has just been removed.")
    return variable.states[index]


def _rename_state(document: Document, variable: Variable, index: int, text: str) -> Document:
    return edits.rename_state(document, variable.name, _state(variable, index), text.strip())


def _move_state(document: Document, variable: Variable, index: int, to: int) -> Document:
    others = [*variable.states[:index], *variable.states[index + 1 :]]
    return edits.reorder_states(document, variable.name, [*others[:to], _state(variable, index), *others[to:]])


def _remove_state(session: Session, handle: Handle, index: int) -> None:
    variable = session.document.model.variable(handle.node.name)
    actions.remove_state(session, variable.name, _state(variable, index))


def show(session: Session, node: Node) -> None:
    variable, handle = session.document.model.variables[node.name], session.selection.inspect(node)
    about, listing = st.columns([2, 3])
    with about.container(gap="xsmall"):
        name_box(session, node)
        for field in ("label", "description"):
            text = getattr(variable, field)
            change = partial(_change, session, handle, _annotate, field)
            bind(st.text_input, field.capitalize(), Setting(field, text, change, handle))
    with listing.container(gap="xxsmall"):
        st.caption("States")
        pages = -(-len(variable) // _STATES_A_PAGE)
        first = (pager("states", pages) - 1) * _STATES_A_PAGE if pages > 1 else 0
        for index in range(first, min(first + _STATES_A_PAGE, len(variable))):
            _state_row(session, handle, variable, index)
        add = act(_change, session, handle, _add_state)
        st.button("Add a state", "add-state", on_click=add, icon=":material/add:", size="small")


def _state_row(session: Session, handle: Handle, variable: Variable, index: int) -> None:
    state, change = variable.states[index], partial(_change, session, handle)
    with st.container(horizontal=True, gap="xxsmall", vertical_alignment="center", wrap=False):
        name = Setting(f"state-{index}", state, partial(change, _rename_state, index), handle)
        bind(st.text_input, f"State {index + 1}", name, label_visibility="collapsed")
        for label, to in (("Up", index - 1), ("Down", index + 1)):
            move = act(change, _move_state, index, to)
            st.button(
                label, f"state-{label}-{index}", on_click=move, disabled=not 0 <= to < len(variable), size="small"
            )
        remove = act(_remove_state, session, handle, index)
        st.button("Remove", f"state-remove-{index}", on_click=remove, disabled=len(variable) == 1, size="small")
