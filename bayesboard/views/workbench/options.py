"""Which methods race on which variables, and the samplers' rarer settings."""

import streamlit as st

from bayesboard.board.palette import METHOD_COLOURS
from bayesboard.editor.view import Choice, Names, Number, Several, Switch
from bayesboard.views.binding import bind, choose
from bayesboard.views.player import RunSetup
from inference.query import METHODS
from inference.sampling.settings import MOST_BURN_IN, MOST_CHAINS, MOST_THINNING, ORDERS, Settings
from inference.variational.belief_propagation import DAMPING

MOST_WATCHED = 12
_RIVALS = {name: method.title for name, method in METHODS.items() if name != "exact"}
_SWATCHES = "".join(
    f".st-key-methods button:nth-of-type({place}) {{ --method: {METHOD_COLOURS[method]}; }}"
    for place, method in enumerate(_RIVALS, 1)
)


class RaceSetup(RunSetup, page="workbench"):
    methods = Several(_RIVALS, ("rejection", "likelihood-weighting", "gibbs"))
    watched = Names(most=MOST_WATCHED)
    form = Choice(["Bars", "Numbers"])
    # Not the library's default, which is so near the posterior on small models that all weights are equal.
    proposal = Choice({"uniform": "Uniform", "prior": "The prior", "bp": "Belief propagation"})
    damping = Number(DAMPING, 0.0, 0.95)
    order = Choice({order: order.capitalize() for order in ORDERS})
    chains = Number[int | None](None, 1, MOST_CHAINS)
    burn_in = Number[int | None](None, 0, MOST_BURN_IN)
    thinning = Number(1, 1, MOST_THINNING)
    singly = Switch(False)

    @property
    def field(self) -> tuple[str, ...]:
        """The methods, in their usual order."""
        chosen = self.methods
        return tuple(method for method in _RIVALS if method in chosen)

    @property
    def settings(self) -> Settings:
        chosen = {name: self.get(name) for name in ("proposal", "order", "burn_in", "thinning", "chains")}
        return Settings(**chosen, blocks=not self.singly)


def methods_and_variables(setup: RaceSetup) -> None:
    st.html(f"<style>{_SWATCHES}</style>")
    with st.container(key="methods"):
        bind(
            st.pills,
            "Methods",
            setup["methods"],
            selection_mode="multi",
            label_visibility="collapsed",
            size="small",
            wrap=True,
        )
    row = st.container(horizontal=True, gap="xsmall", wrap=False)
    bind(
        row.multiselect,
        "Variables to watch",
        setup["watched"],
        select_all=False,
        placeholder="Choose the variables to watch",
        label_visibility="collapsed",
        wrap=False,
    )
    choose(row, "Show as", setup["form"])


def sampler_settings(setup: RaceSetup) -> None:
    # Drawn only while open: a class of thirty would otherwise pay for these controls with every click.
    folded = st.expander("The methods' own settings", key="sampler-settings", on_change="rerun", type="compact")
    if not folded.open:
        return
    bind(folded.selectbox, "Importance sampling proposes from", setup["proposal"])
    bind(folded.slider, "Damping of belief propagation", setup["damping"], step=0.05)
    folded.markdown("**Gibbs and Metropolis**")
    with folded.container(horizontal=True):
        bind(st.selectbox, "Order", setup["order"])
        bind(st.number_input, "Chains", setup["chains"], placeholder="Automatic")
    with folded.container(horizontal=True):
        bind(st.number_input, "Burn-in", setup["burn_in"], placeholder="Automatic")
        bind(st.number_input, "Thinning", setup["thinning"])


def blocks_switch(setup: RaceSetup) -> None:
    bind(st.toggle, "One variable at a time, as in the textbook", setup["singly"])
