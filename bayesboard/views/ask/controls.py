"""Controls that the tabs share."""

from collections.abc import Sequence

import streamlit as st

from bayesboard.editor.setups.ask import equation
from bayesboard.editor.view import Setup
from bayesboard.text import markdown
from bayesboard.views.binding import bind
from inference.evidence import Evidence, describe


def evidence(setup: Setup, apart_from: Sequence[str] = ()) -> Evidence:
    """The document's evidence, if the user wants it taken as given too."""
    findings = {n: f for n, f in setup.session.document.evidence.items() if n not in apart_from}
    listed = ", ".join(describe(*item) for item in list(findings.items())[:8]) + ", …" * (len(findings) > 8)
    hint = f"Also take as given what is set in the graph: {markdown(listed)}."
    return findings if findings and bind(st.toggle, "Evidence", setup["evidence"], help=hint) else {}


def condition(setup: Setup, label: str = "Given") -> str:
    model = setup.session.document.model
    example = equation(model, list(model.variables)[-1])
    return bind(st.text_input, label, setup["given"], placeholder=f"Such as {example}", autocomplete="off")
