"""What the step pages' layouts share."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.board.graph.overlay import Role
from bayesboard.runtime import styles
from bayesboard.runtime.connection import current, is_recorded
from bayesboard.text import markdown
from inference.document import Node

_STYLE = Path(__file__).with_name("frame.css")
_BAR_REM = 4


def load_style() -> None:
    styles.add(_STYLE)


def begin(nothing: str) -> bool:
    """Whether the model has variables to work on. If not, says `nothing` and what to do about it."""
    load_style()
    if not (variables := current().document.model.variables):
        st.info(f"{nothing} Add variables on the workbench, or open an example.")
    return bool(variables)


def height(taken: float, most: int, least: int = 320) -> str:
    """For the canvas: the window less `taken` rem, from `least` px to `most` vw. The projector has no bar to fit."""
    return f"clamp({least}px, var(--window) - {taken - _BAR_REM * current().projector}rem, {most}vw)"


def row() -> DeltaGenerator:
    """For labelled controls, side by side."""
    return st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")


def hint(text: str) -> None:
    """On how to use the page, which an audience need not read."""
    if not current().projector and not is_recorded():
        st.caption(text)


def how(sentence: str) -> str:
    """To end a text with, on using the page's controls. A published page has none."""
    return "" if is_recorded() or not sentence else f" {sentence}"


def some(names: Sequence[str], most: int = 8) -> str:
    """The first few, and how many more, as Markdown."""
    return markdown(", ".join(names[:most])) + f" and {len(names) - most:,} more" * (len(names) > most)


def lit(role: Role, names: Iterable[str]) -> dict[Node, Role]:
    return {Node("variable", name): role for name in names}
