"""A sum of products on the page: the tables multiplied, their product, the new table and one cell's arithmetic."""

import math
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence

import numpy as np
import streamlit as st

from bayesboard.editor.view import position
from bayesboard.runtime.connection import current
from bayesboard.views import quiz
from bayesboard.views.steps import frame, maths, tables
from bayesboard.views.steps.terms import Cell, SumProduct, Term
from inference.factor import Table
from inference.model import Model

MOST_TABLES = 6
MOST_PRODUCT_CELLS = 2**20


def formula(latex: str) -> None:
    """Set within a paragraph, where a long one breaks into lines."""
    st.markdown(maths.inline(rf"\displaystyle {latex}"))


def predict(label: str, log_value: float, question: Hashable, uses: Collection[Hashable] = ()) -> bool:
    """Whether a number known by its logarithm may be shown. One beyond a float can only be revealed."""
    typeable = log_value == -math.inf or abs(log_value) < 700
    return quiz.predict(label, math.exp(log_value) if typeable else None, question, uses)


def show_term(
    key: str,
    model: Model,
    term: Term,
    cell: Cell | None = None,
    *,
    extra: Mapping[str, Table] | None = None,
    header: str = "value",
    hidden: bool = False,
    on_pick: Callable[[Cell], object] | None = None,
) -> None:
    """The rows that agree with `cell` are marked. `extra` holds the logarithms of further columns."""
    variables = [model.variables[name] for name in term.scope]
    tables.show_table(
        key,
        variables,
        {header: term.potential.logs, **(extra or {})},
        title=maths.inline(f"{{{term}}}"),
        logs=True,
        marked=None if cell is None else tables.matching(variables, cell),
        hidden=hidden,
        on_pick=(lambda index: on_pick(dict(zip(term.scope, index, strict=True)))) if on_pick else None,
    )


def show_terms(
    key: str, model: Model, terms: Sequence[Term], cell: Cell | None = None, most: int = MOST_TABLES
) -> None:
    """Inside a horizontal container. A table that an earlier step still hides is hidden here too."""
    for place, index in enumerate(tables.side_by_side(key, len(terms), most)):
        hidden = terms[index].source is not None and not current().predict.is_revealed(terms[index].source)
        show_term(f"{key}-{place}", model, terms[index], cell, hidden=hidden)


def show(step: SumProduct, question: Hashable, extra: Mapping[str, Table] | None = None) -> bool:
    """The numbers of a step whose formula stands above. Returns whether its result is revealed.

    `question` tells this step from every other on the same model and evidence. The first column of `extra`, if there
    is one, is what to predict.
    """
    session, model = current(), step.model
    cell, pick = _picked(step, question)
    with st.container(key="arithmetic"):
        sources = [term.source for term in step.used if term.source is not None]
        revealed = predict(*_asked(step, cell, extra or {}), question, sources)
        if revealed:
            formula(step.arithmetic(cell))
    # Where the tables will not all fit on the screen, the result must.
    crowded = session.projector and len(step.used) + bool(extra) > 2 and step.cells > 4
    with st.container(horizontal=True, gap="small", key="result-first" if crowded else "working"):
        with st.container(horizontal=True, gap="small", key="used-tables"):
            show_terms("used", model, step.used, cell)
        if step.has_product and step.cells > MOST_PRODUCT_CELLS:
            st.caption(f"The product has {step.cells:,} rows, too many to list.", width="content")
        elif step.has_product:
            product = session.memo("product", (session.subject, question), step.product)
            show_term("product", model, product, cell, header="product", hidden=not revealed, on_pick=pick)
        header = "sum" if step.summed else "product"
        show_term("made", model, step.made, cell, extra=extra, header=header, hidden=not revealed, on_pick=pick)
    if revealed and step.cells > 1:
        frame.hint("Click a row of a framed table to see its arithmetic.")
    return revealed


def _picked(step: SumProduct, question: Hashable) -> tuple[Cell, Callable[[Cell], object]]:
    """The cell whose arithmetic is shown, and how to pick another. The product's rows follow the new table's."""
    session, made = current(), math.prod(step.model.shape(step.made.scope))
    listed = step.cells if step.has_product and step.cells <= MOST_PRODUCT_CELLS else 0
    row = position(session, "row", made + listed, (session.subject, question))

    def pick(cell: Cell) -> None:
        first, scope = (made, step.scope) if len(cell) > len(step.made.scope) else (0, step.made.scope)
        index = np.ravel_multi_index([cell[name] for name in scope], step.model.shape(scope)) if scope else 0
        row.change(first + int(index))

    first, scope = (made, step.scope) if row.value >= made else (0, step.made.scope)
    return dict(zip(scope, map(int, np.unravel_index(row.value - first, step.model.shape(scope))), strict=True)), pick


def _asked(step: SumProduct, cell: Cell, extra: Mapping[str, Table]) -> tuple[str, float]:
    """What is to be predicted at this cell, and its logarithm."""
    in_product = len(cell) > len(step.made.scope)
    what, value = "sum" if step.summed and not in_product else "product", step.log_value(cell)
    if extra and not in_product:
        what, logs = next(iter(extra.items()))
        value = float(logs[tuple(cell[name] for name in step.made.scope)])
    where = ", ".join(f"{name} = {state}" for name, state in step.states(cell).items())
    return f"“{what}” at {where}" if where else f"the {what}", value
