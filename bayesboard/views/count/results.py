"""The count, and the work that each method did for it."""

import math
from typing import NamedTuple

import streamlit as st

from bayesboard.editor.session import Session
from bayesboard.editor.setups.count import Count
from bayesboard.text import plural
from bayesboard.views import quiz
from bayesboard.views.count import long_count
from bayesboard.views.steps import tables
from bayesboard.views.steps.integers import brief
from inference import budget
from inference.counting import digits, dpll, dynamic
from inference.counting.constraints import Problem
from inference.errors import TooLarge

_KEPT_MEMORY = 32 * budget.MIB
"""The tables stay in memory for as long as the user steps through them."""
_STYLE = "font-size: 1.15rem; line-height: 1.35; max-height: 5.5rem; overflow-y: auto; overflow-wrap: anywhere"


class Results(NamedTuple):
    search: dpll.Search
    counted: dynamic.Counted | None

    @property
    def complete(self) -> dynamic.Counted | dpll.Search | None:
        """A method that knows every solution."""
        return self.counted or (self.search if self.search.finished else None)


def solve(session: Session, problem: Problem, in_order: bool) -> Results:
    def tabulate() -> dynamic.Counted | None:
        try:
            with budget.allow(min(_KEPT_MEMORY, budget.memory_limit())):
                return dynamic.run(dynamic.tabulate(problem))
        except TooLarge:
            return None

    search = session.memo("dpll", (problem, in_order), lambda: dpll.search(problem, in_order=in_order))
    return Results(search, session.memo("dynamic count", problem, tabulate))


def show(session: Session, results: Results) -> bool:
    """Whether counts may be shown."""
    problem = results.search.problem
    total = results.complete.total if results.complete else long_count.on_request(session, results.search)
    setup = Count(session)  # The question is known by its text, so that a score counts it only once.
    revealed = quiz.predict("the number of solutions", total, ("count", setup.source == "typed" and setup.texts[0]))
    if revealed and total is not None:
        space = math.prod(map(len, problem.variables))
        share = f"{'solution' if total == 1 else 'solutions'} among {brief(space)} assignments"
        verdict = f"<b>{digits(total)}</b> {share}, so <b>Z &gt; 0</b>." if total else "No solution, so <b>Z = 0</b>."
        st.html(f'<div class="count-verdict" style="{_STYLE}">{verdict}</div>')
    rows = [_search_row(results.search), _table_row(results.counted)]
    rows = [(method, work, count if revealed else tables.HIDDEN) for method, work, count in rows]
    tables.show_rows("work", ["method", "work", "count"], len(rows), rows.__getitem__, labels=2)
    return revealed


def _search_row(search: dpll.Search) -> tuple[str, str, str]:
    tally = search.tally
    work = f"{plural(tally['choice'], 'choice')}, {tally['forced']:,} forced, {plural(tally['conflict'], 'conflict')}"
    return "DPLL", work, brief(search.total) if search.finished else "stopped unfinished"


def _table_row(counted: dynamic.Counted | None) -> tuple[str, str, str]:
    if not counted:
        return "Dynamic programming", f"tables of more than {budget.format_bytes(_KEPT_MEMORY)}", "not run"
    plan = counted.tabulated.plan
    return "Dynamic programming", f"{plural(plan.cells, 'cell')}, width {plan.width}", brief(counted.total)
