"""Arcs that the user requires or forbids."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from bayesboard.board.graph.overlay import Overlay
from bayesboard.editor.learn.structure import Rule, Study
from bayesboard.editor.view import Setting
from bayesboard.runtime.connection import is_recorded
from bayesboard.views.binding import act, bind
from bayesboard.views.steps import frame
from inference.document import Node
from inference.learning.structure.arcs import Arc


@dataclass
class _Ends:
    """Of the arc that is being chosen. They are not stored."""

    parent: str | None = None
    child: str | None = None

    def pick(self, name: str) -> None:
        if self.parent is None or self.child is not None:
            self.parent, self.child = name, None
        elif name == self.parent:
            self.parent = None
        else:
            self.child = name


def show(study: Study) -> Overlay:
    ends = study.session.memo("chosen ends", study.data, _Ends)
    if not is_recorded():
        frame.hint("Click two variables in the graph, the parent first, or choose them here.")
        _choose(study, ends)
    rules: tuple[Rule, ...] = "required", "forbidden"
    for rule in rules:
        if listed := study.arcs(rule):
            setting = Setting(f"learn-structure-{rule}", listed, partial(study.set_arcs, rule))
            bind(st.multiselect, rule.capitalize(), setting, options=_titles(study, listed))
    named = {Node("variable", end): word for end, word in [(ends.parent, "from"), (ends.child, "to")] if end}
    return Overlay(roles=dict.fromkeys(named, "good"), badges=named, on_pick=ends.pick)


def _titles(study: Study, arcs: tuple[Arc, ...]) -> dict[Arc, str]:
    return {arc: " → ".join(study.titles[end] for end in arc) for arc in arcs}


def _choose(study: Study, ends: _Ends) -> None:
    with frame.row():
        for label, end in ("From", "parent"), ("To", "child"):
            setting = Setting(f"learn-structure-{end}", getattr(ends, end), partial(setattr, ends, end))
            bind(st.selectbox, label, setting, options=study.titles, placeholder="Choose a variable")

    def add(rule: Rule, both_ways: bool) -> None:
        if ends.parent and ends.child and ends.parent != ends.child:
            study.add(rule, (ends.parent, ends.child), *[(ends.child, ends.parent)] * both_ways)
            ends.parent = ends.child = None

    waiting = not (ends.parent and ends.child) or ends.parent == ends.child
    with frame.row():
        st.button("Require", "require-arc", on_click=act(add, "required", False), disabled=waiting)
        st.button("Forbid", "forbid-arc", on_click=act(add, "forbidden", False), disabled=waiting)
        st.button("Forbid both ways", "forbid-edge", on_click=act(add, "forbidden", True), disabled=waiting)
