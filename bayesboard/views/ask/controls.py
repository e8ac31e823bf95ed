"""Controls that the views share. What is chosen lasts as long as the model has the same variables."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from bayesboard.editor.session import Session
from bayesboard.text import markdown
from bayesboard.views.binding import keyed
from inference.errors import Refusal
from inference.evidence import Evidence, describe
from inference.language.scanner import quote, quote_state
from inference.model import Model


def choices(session: Session) -> dict[str, Any]:
    return session.memo("ask choices", tuple(session.document.model.variables), dict)


def _bound(session: Session, key: str, value: object, owner: object = None) -> dict[str, Any]:
    return keyed(f"ask-{key}", value, partial(choices(session).__setitem__, key), owner)


def text(session: Session, key: str, label: str, default: str = "", **options: Any) -> str:
    value: str = choices(session).get(key, default)
    st.text_input(label, value, autocomplete="off", **options, **_bound(session, key, value))
    return value


def one(session: Session, key: str, label: str, options: Sequence[str], default: str) -> str:
    chosen = choices(session).get(key)
    value = next(option for option in (chosen, default, options[0]) if option is not None and option in options)
    st.selectbox(label, options, options.index(value), **_bound(session, key, value, options))
    return value


def several(session: Session, key: str, label: str, options: Sequence[str], placeholder: str) -> tuple[str, ...]:
    value = [option for option in choices(session).get(key, ()) if option in options]
    st.multiselect(label, options, value, placeholder=placeholder, **_bound(session, key, value, options))
    return tuple(value)


def switch(session: Session, key: str, label: str, default: bool, hint: str) -> bool:
    value: bool = choices(session).get(key, default)
    st.toggle(label, value, help=hint, **_bound(session, key, value))
    return value


def evidence(session: Session, view: str, default: bool = True, apart_from: Sequence[str] = ()) -> Evidence:
    """The document's evidence, if the user wants it taken as given too."""
    findings = {n: f for n, f in session.document.evidence.items() if n not in apart_from}
    listed = ", ".join(describe(*item) for item in list(findings.items())[:8]) + ", …" * (len(findings) > 8)
    hint = f"Also take as given what is set in the graph: {markdown(listed)}."
    return findings if findings and switch(session, f"{view}-evidence", "Evidence", default, hint) else {}


def condition(session: Session, view: str, label: str = "Given") -> str:
    model = session.document.model
    example = equation(model, list(model.variables)[-1])
    return text(session, f"{view}-given", label, placeholder=f"Such as {example}")


def equation(model: Model, name: str, state: str | None = None) -> str:
    return f"{quote(name)}={quote_state(state or model.variables[name].states[0])}"


def cause_and_effect(session: Session) -> tuple[str, str]:
    """Two variables worth starting with."""
    model = session.document.model
    if len(model.variables) < 2:
        raise Refusal("This needs two variables. Add another on the workbench.")
    for effect in [*session.document.evidence, *reversed(model.order)]:
        if parents := model.parents(effect):
            return parents[0], effect
    names = list(model.variables)
    return names[-1], names[0]
