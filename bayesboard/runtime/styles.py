"""Style sheets for the page."""

from functools import cache
from pathlib import Path

import streamlit as st

from bayesboard.runtime import compat


@cache
def _read(path: Path) -> str:
    return compat.with_selectors(path.read_text("utf-8"))


def add(*sheets: Path) -> None:
    """They may use the selectors of compat.css."""
    st.html(f"<style>{''.join(map(_read, sheets))}</style>")
