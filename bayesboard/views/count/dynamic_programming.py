"""The dynamic-programming count, a variable at a time."""

import math
from collections.abc import Callable, Mapping

import numpy as np
import streamlit as st

from bayesboard.board.graph.overlay import Role
from bayesboard.editor.session import Session
from bayesboard.editor.setups.count import Count
from bayesboard.text import markdown
from bayesboard.views import stepper
from bayesboard.views.count.lighting import Lighting
from bayesboard.views.steps import maths, sum_product, tables
from bayesboard.views.steps.integers import brief, typeset
from inference.counting.dynamic import Counted, Counts, Summed

Cell = Mapping[int, int]


class _Names:
    """A constraint is written in square brackets, as 1 or 0; the table made at step i is c with the index i."""

    def __init__(self, counted: Counted) -> None:
        self.variables = counted.tabulated.variables
        self.made = {step.made: i for i, step in enumerate(counted.steps, 1)}

    def __call__(self, counts: Counts, cell: Cell | None = None) -> str:
        if counts not in self.made:
            return f"{{[{maths.name(counts.name)}]}}"
        parts = [
            maths.assignment(self.variables[v].name, self.variables[v].states[cell[v]] if cell else None)
            for v in counts.scope
        ]
        return f"c_{{{self.made[counts]}}}" + f"({maths.joined(parts)})" * bool(parts)


def show(session: Session, counted: Counted, revealed: bool) -> Lighting:
    names = session.memo("count names", counted, lambda: _Names(counted))
    position = stepper.stepper(Count(session), "table_step", len(counted.steps) + 1, counted)
    own = len(counted.tabulated.problem.variables)
    done: dict[int, Role] = dict.fromkeys(
        (step.variable for step in counted.steps[:position] if step.variable < own), "faded"
    )
    if position == len(counted.steps):
        _show_total(counted, names, revealed)
        return Lighting()
    step = counted.steps[position]
    _show_step(session, counted, step, names, revealed)
    if max((step.variable, *step.made.scope)) >= own:
        st.caption("A long sum is split into running totals, so that no table has to hold all its variables.")
    lit: dict[int, Role] = {
        v: "focus" if v == step.variable else "related" for v in (step.variable, *step.made.scope) if v < own
    }
    used = {counts.name for counts in step.used}
    constraints: dict[int, Role] = {
        i: "related" for i, c in enumerate(counted.tabulated.problem.constraints) if c.name in used
    }
    return Lighting(done | lit, constraints)


def _show_total(counted: Counted, names: _Names, revealed: bool) -> None:
    st.markdown("**Multiply what is left**: one number for each part of the problem that is independent of the rest.")
    if revealed:
        numbers = maths.joined(counted.constants, r" \cdot ", lambda counts: typeset(int(counts.table)))
        sides = [r"\text{count}", maths.joined(counted.constants, r" \cdot ", names), numbers, typeset(counted.total)]
        with st.container(key="arithmetic"):
            sum_product.formula(" = ".join(filter(None, dict.fromkeys(sides))))


def _show_step(session: Session, counted: Counted, step: Summed, names: _Names, revealed: bool) -> None:
    variable = names.variables[step.variable]
    picked = tables.picked(Count(session), step.made.table.shape, step.made)
    cell = dict(zip(step.made.scope, picked.value, strict=True))
    action = "For each way to set its neighbours, add up the ways to go on." if step.made.scope else "Add up its ways."
    st.markdown(f"**Sum out {markdown(variable.name)}.** {action if step.used else 'Nothing constrains it.'}")
    with st.container(key="arithmetic", gap="xxsmall"):
        product = maths.joined(step.used, r"\, \allowbreak ", names) or "1"
        sum_product.formula(rf"{names(step.made)} = \sum_{{{maths.name(variable.name)}}} {product}")
        if revealed:
            ways, total = counted.ways(step, cell), step.made.table[tuple(cell[v] for v in step.made.scope)]
            sum_product.formula(
                f"{names(step.made, cell)} = {maths.joined(ways, ' + ', typeset)} = {typeset(int(total))}"
            )
    with st.container(horizontal=True, gap="small"):
        for place, i in enumerate(tables.side_by_side("counts", len(step.used), sum_product.MOST_TABLES)):
            _show_counts(f"used-{place}", step.used[i], names, cell, hidden=not revealed and not step.used[i].name)
        _show_counts(
            "made", step.made, names, cell, hidden=not revealed, on_pick=lambda at: picked.change(tuple(at.values()))
        )


def _show_counts(
    key: str, counts: Counts, names: _Names, cell: Cell, hidden: bool, on_pick: Callable[[Cell], object] | None = None
) -> None:
    shape = counts.table.shape

    def at(index: int) -> dict[int, int]:
        return dict(zip(counts.scope, map(int, np.unravel_index(index, shape) if shape else ()), strict=True))

    def row(index: int) -> list[str]:
        states = [names.variables[v].states[s] for v, s in at(index).items()]
        return [*states, tables.HIDDEN if hidden else brief(int(counts.table[tuple(at(index).values())]))]

    tables.show_rows(
        key,
        [*(names.variables[v].name for v in counts.scope), "allowed" if counts.name else "ways"],
        math.prod(shape),
        row,
        title=maths.inline(names(counts)),
        labels=len(shape),
        marked=lambda index: all(cell.get(v, s) == s for v, s in at(index).items()),
        focus=int(np.ravel_multi_index([cell.get(v, 0) for v in counts.scope], shape)) if shape else 0,
        page_rows=12,
        on_pick=(lambda index: on_pick(at(index))) if on_pick else None,
    )
