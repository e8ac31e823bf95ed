"""The controls of the Eliminate page, and where its parts stand."""

from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayesboard.editor.notices import Notice
from bayesboard.editor.session import Session
from bayesboard.runtime.connection import current
from bayesboard.text import markdown
from bayesboard.views import canvas, stepper
from bayesboard.views.binding import keyed
from bayesboard.views.eliminate import export, graph, orders, steps
from bayesboard.views.eliminate.derivation import RULES, Derivation, Question
from bayesboard.views.steps import frame
from inference.errors import TooLarge
from inference.evidence import Do
from inference.exact.plan import Plan
from inference.kinds import kind_of

KEY = "eliminate"
MOST_QUERIED = 6
_CLICKS = ("Choose order", "Set evidence")


@dataclass
class Choices:
    query: tuple[str, ...] | None = None
    """None until the user chooses."""
    first: tuple[str, ...] = ()
    rule: str = "min-fill"
    prune: bool = True

    def set_rule(self, rule: str) -> None:
        self.rule, self.first = rule, ()


def show() -> None:
    session = current()
    if not frame.begin("There is nothing to eliminate yet."):
        return
    choices = session.memo("eliminate choices", tuple(session.document.model.variables), Choices)
    left, right = st.columns([36, 64])
    with left, st.container(gap="xsmall"):
        question = _ask(session, choices, frame.row())
        board = st.container()
        first = _order(question, choices, frame.row())
        footer = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    mode = frame.choose(footer, "A click in the graph", _CLICKS, "eliminate-click")
    comparing = footer.toggle("Compare orders", key="compare")
    inputs = (question, choices.rule, first)
    plan, index = Plan[str](()), None
    with right, st.container(gap="xsmall"):
        try:
            derivation = session.memo("derivation", inputs, lambda: Derivation(question, question.plan(*inputs[1:])))
        except TooLarge as refusal:
            st.warning(markdown(refusal))
            orders.show(question, choices.rule, first, choices.set_rule)
        else:
            plan = derivation.plan
            if comparing:
                orders.show(question, choices.rule, first, choices.set_rule)
            else:
                index = _show_step(derivation)
            _offer_export(session, derivation, footer.container(key="chrome-latex", width="content"))
    pick = partial(_pick, session, question, choices, index is not None) if mode == _CLICKS[0] else None
    with board:
        drawing = graph.closed_up(session) if pick else None
        canvas.show(
            graph.overlay(question, plan, index, pick), drawing, height=frame.height(21, 42, least=260), view=mode
        )


def _ask(session: Session, choices: Choices, row: DeltaGenerator) -> Question:
    model, evidence = session.document.model, session.document.evidence
    free = [name for name in model.variables if not isinstance(evidence.get(name), str | Do)]
    query = tuple(name for name in choices.query or () if name in free)
    if choices.query is None and kind_of(model).directed:
        # A cause if something has been seen, else an effect: either way pruning leaves work to do.
        unseen = [name for name in model.order if name not in evidence]
        query = tuple(unseen[:1] if any(not isinstance(f, Do) for f in evidence.values()) else unseen[-1:])
    row.multiselect(
        "Query",
        free,
        query,
        max_selections=MOST_QUERIED,
        placeholder=f"None: find {kind_of(model).normaliser}",
        **keyed("query", list(query), lambda names: setattr(choices, "query", tuple(names)), free),
    )
    if kind_of(model).normalised:
        hint = "Leave out variables with nothing asked or observed below them."
        row.toggle(
            "Prune", choices.prune, help=hint, **keyed("prune", choices.prune, partial(setattr, choices, "prune"))
        )
    inputs = (session.subject, query, choices.prune)
    return session.memo("eliminate question", inputs, lambda: Question(model, evidence, query, choices.prune))


def _order(question: Question, choices: Choices, row: DeltaGenerator) -> tuple[str, ...]:
    first = tuple(name for name in choices.first if name in question.summed)
    row.multiselect(
        "Eliminate first",
        question.summed,
        first,
        placeholder="Click in the graph",
        **keyed("first", list(first), lambda names: setattr(choices, "first", tuple(names)), question.summed),
    )
    row.selectbox(
        "Then by" if first else "Order by",
        list(RULES),
        list(RULES).index(choices.rule),
        RULES.__getitem__,
        filter_mode=None,
        width=round(150 * current().scale),
        **keyed("rule", choices.rule, partial(setattr, choices, "rule")),
    )
    return first


def _show_step(derivation: Derivation) -> int:
    """The place in the order of the variable that is going; past either end for the other steps."""
    position = stepper.stepper(KEY, steps.count(derivation), derivation.question)
    steps.show(derivation, position)
    return position - steps.OPENING


def _offer_export(session: Session, derivation: Derivation, row: DeltaGenerator) -> None:
    hidden = derivation.has_numbers and not session.predict.is_revealed(derivation.prediction(len(derivation)))
    row.download_button(
        "LaTeX",
        partial(export.to_latex, derivation, session.document.title),
        "elimination.tex",
        "application/x-tex",
        key="latex",
        help="Reveal the result first." if hidden else "Save the whole derivation.",
        on_click="ignore",
        icon=":material/download:",
        disabled=hidden,
    )


def _pick(session: Session, question: Question, choices: Choices, stepping: bool, name: str) -> None:
    """A click puts a variable next in the order and turns to its step, or takes it back."""
    first = [other for other in choices.first if other in question.summed]
    if name not in question.summed:
        cause = "in the query" if name in question.query else "observed" if name in question.observed else "pruned"
        session.notice = Notice(f"“{name}” is {cause}, so it is not summed out.", "info")
    elif name in first:
        choices.first = tuple(other for other in first if other != name)
    else:
        choices.first, session.notice = (*first, name), None
        if stepping:
            stepper.go_to(KEY, steps.OPENING + len(first))
