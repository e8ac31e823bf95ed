"""What stands beside the graph: one of the panes, or only Run where they are folded away."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from bayesboard.editor.session import Session
from bayesboard.editor.setups.workbench import FOLDED, panes_of
from bayesboard.views.binding import act, choose
from bayesboard.views.workbench import cases, matters, methods

_DRAW: dict[str, Callable[[Session], None]] = {
    "run": methods.show,
    "cases": cases.show,
    "matters": matters.show,
    FOLDED: methods.show_folded,
}
"""By the names in `PANES`. A click on a state draws the whole page again, unless the pane calls `redraw.offer`."""


def show(session: Session) -> None:
    setting, offered = session.selection["pane"], panes_of(session)
    folded = setting.value == FOLDED
    if len(offered) > 1 and not folded:
        choose(st.container(key="panes"), "Pane", replace(setting, limits={"options": offered}))
    else:
        st.empty()  # What follows keeps its place, and so is not remounted.
    label, icon = ("Unfold", ":material/unfold_more:") if folded else ("Fold", ":material/unfold_less:")
    with st.container(gap="xsmall"):
        _DRAW[setting.value](session)
    change = act(setting.change, "run" if folded else FOLDED)
    st.button(label, "chrome-fold", on_click=change, icon=icon, type="tertiary")
