"""Which methods race, and the samplers' rarer settings."""

from typing import Any

import streamlit as st

from bayesboard.board.palette import METHOD_COLOURS
from inference.query import METHODS
from inference.sampling.settings import MOST_BURN_IN, MOST_CHAINS, MOST_THINNING, ORDERS, PROPOSALS, Settings
from inference.variational.belief_propagation import DAMPING

_PROPOSALS = {"uniform": "Uniform", "prior": "The prior", "bp": "Belief propagation"}
_FIRST_PROPOSAL = "uniform"
"""The library's default is so near the posterior on small models that all weights are equal."""
_FIRST_METHODS = ["rejection", "likelihood-weighting", "gibbs"]
_RIVALS = [method for method in METHODS if method != "exact"]
_SWATCHES = "".join(
    f".st-key-methods button:nth-of-type({place}) {{ --method: {METHOD_COLOURS[method]}; }}"
    for place, method in enumerate(_RIVALS, 1)
)


def methods() -> tuple[str, ...]:
    st.html(f"<style>{_SWATCHES}</style>")
    picked = st.pills(
        "Methods",
        _RIVALS,
        selection_mode="multi",
        default=_FIRST_METHODS,
        format_func=lambda method: METHODS[method].title,
        key="methods",
        label_visibility="collapsed",
        persist_state="session",
        size="small",
        wrap=True,
    )
    return tuple(method for method in _RIVALS if method in picked)


def sampler_settings() -> Settings:
    # Drawn only while open: a class of thirty would otherwise pay for these controls with every click.
    folded = st.expander("The methods' own settings", key="sampler-settings", on_change="rerun", type="compact")
    if folded.open:
        with folded:
            _sampler_controls()
    names = ("proposal", "order", "burn_in", "thinning", "chains")
    chosen = {name: st.session_state[name] for name in names if name in st.session_state}
    return Settings(**{"proposal": _FIRST_PROPOSAL, **chosen}, blocks=not st.session_state.get("singly", False))


def damping() -> float:
    return st.session_state.get("race-damping", DAMPING)


def _sampler_controls() -> None:
    kept: dict[str, Any] = {"persist_state": "session"}
    first = PROPOSALS.index(_FIRST_PROPOSAL)
    st.selectbox("Importance sampling proposes from", PROPOSALS, first, _PROPOSALS.__getitem__, "proposal", **kept)
    st.slider("Damping of belief propagation", 0.0, 0.95, DAMPING, 0.05, key="race-damping", **kept)
    st.markdown("**Gibbs and Metropolis**")
    with st.container(horizontal=True):
        st.selectbox("Order", ORDERS, 0, str.capitalize, "order", **kept)
        st.number_input("Chains", 1, MOST_CHAINS, None, key="chains", placeholder="Automatic", **kept)
    with st.container(horizontal=True):
        st.number_input("Burn-in", 0, MOST_BURN_IN, None, key="burn_in", placeholder="Automatic", **kept)
        st.number_input("Thinning", 1, MOST_THINNING, 1, key="thinning", **kept)


def blocks_switch() -> None:
    st.toggle("One variable at a time, as in the textbook", key="singly", persist_state="session")
