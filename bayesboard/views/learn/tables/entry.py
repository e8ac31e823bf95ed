"""One entry of a learned table: its fraction, its posterior and the rows behind it."""

from collections.abc import Hashable
from itertools import accumulate
from typing import NamedTuple

import streamlit as st

from bayesboard.board.learn import curves
from bayesboard.board.learn.counts import amount, digits_of
from bayesboard.editor.learn.tables import Learned
from bayesboard.editor.session import Session
from bayesboard.text import enough_digits, plain, plural, states_of, title_of
from bayesboard.views import quiz
from bayesboard.views.steps import maths, tables
from bayesboard.views.steps.chart import show_chart
from inference.factor import Table
from inference.learning import dirichlet, sources
from inference.learning.dataset import GAP

_ROWS, _EVERY = 8, 12
"""Of the cases, at a time."""
_LETTERS = 36
"""Of their headings. More would push what each row adds out of sight."""


class Entry(NamedTuple):
    learned: Learned
    name: str
    number: int
    place: tuple[int, ...]

    @property
    def cell(self) -> sources.Cell:
        return dict(zip(self.learned.network.factors[self.name].scope, self.place, strict=True))

    @property
    def value(self) -> float:
        return float(self.learned.network.factors[self.name].table[self.place])

    @property
    def row(self) -> Table:
        """The counts of its row."""
        return self.learned.counts[self.name][self.place[:-1]]

    @property
    def is_expected(self) -> bool:
        return self.name in self.learned.task.expectation.inferred

    def events(self) -> list[tuple[str, str]]:
        """Each variable's title and state, the child's last."""
        variables = self.learned.network.variables
        return [(title_of(variables[name]), states_of(variables[name])[i]) for name, i in self.cell.items()]


def _question(learned: Learned, name: str, number: int) -> Hashable:
    return "learned entry", learned.subject, name, number


def is_revealed(session: Session, learned: Learned, name: str, number: int) -> bool:
    return any(map(session.predict.is_revealed, ("everything", _question(learned, name, number))))


def show(session: Session, entry: Entry) -> None:
    if is_shown := _predict(session, entry):
        _show_fraction(entry)
    _show_rows(session, entry, every=not is_shown)


def _predict(session: Session, entry: Entry) -> bool:
    """An expected count is asked for first."""
    if session.predict.is_revealed("everything"):
        return True
    *given, own = (f"{name} = {state}" for name, state in entry.events())
    question = _question(entry.learned, entry.name, entry.number)
    count, label = float(entry.row[entry.place[-1]]), f"the expected count of {', '.join([*given, own])}"
    if entry.is_expected and not quiz.predict(label, count, (question, "count")):
        return False
    return quiz.predict(f"P({own}{' | ' * bool(given)}{', '.join(given)})", entry.value, question)


def _event(name: str, state: str) -> str:
    """A bin such as “< 9” needs no equals sign."""
    return maths.name(f"{name} {state}") if state[0] in "<>≤≥" else maths.assignment(name, state)


def _show_fraction(entry: Entry) -> None:
    *given, own = (_event(*event) for event in entry.events())
    count, total, k, size = (
        float(entry.row[entry.place[-1]]),
        float(entry.row.sum()),
        entry.learned.pseudocount,
        len(entry.row),
    )
    if total + k:
        digits = enough_digits(lambda n: (n(count) + k) / (n(total) + size * k), entry.value, 4) if total else 4
        top, bottom = (maths.number(n, 15 if n.is_integer() else digits) for n in (count, total))
        if k:
            top, bottom = f"{top} + {maths.number(k)}", rf"{bottom} + {size} \times {maths.number(k)}"
        working = rf"= \dfrac{{{top}}}{{{bottom}}} = {maths.number(entry.value, digits_of(entry.value))}"
    else:
        working = r"= \dfrac{0}{0}"
    with st.container(key="arithmetic", gap="xxsmall"):
        st.markdown(f"{maths.inline(maths.probability(own, maths.joined(given, most=4)))} {maths.inline(working)}")
    if not total:
        st.markdown(f"No case reaches this row, so {'the pseudocount alone sets it' if k else 'it is made uniform'}.")
    elif entry.is_expected:
        before = plain(float(entry.learned.before.factors[entry.name].table[entry.place]), 4)
        st.markdown(f"Before this iteration it was {before}. Each case adds its probability of being in this cell.")
    elif k:
        st.markdown(f"The counts alone give {amount(count)} / {amount(total)} = {plain(count / total, 4)}.")


def show_posterior(session: Session, entry: Entry) -> None:
    if not is_revealed(session, entry.learned, entry.name, entry.number) or len(entry.row) < 2:
        return
    k, state = entry.learned.pseudocount, entry.place[-1]
    a, b = (float(side[state]) for side in dirichlet.beta(entry.row, k))
    if not (a and b):
        st.caption("With a count of 0 and no pseudocount, there is no posterior to draw.")
        return
    low, high = (float(end[state]) for end in dirichlet.interval(entry.row, k))
    weights = maths.joined([amount(float(weight)).replace(",", "") for weight in entry.row + k], most=6)
    said = "The row’s posterior is " + maths.inline(rf"\mathrm{{Dirichlet}}({weights})") + "."
    digits = next((n for n in range(3, 12) if plain(low, n - 1) != plain(high, n - 1)), 12)
    st.markdown(f"{said} With probability 95%, this entry lies from {plain(low, digits)} to {plain(high, digits)}.")
    show_chart(
        curves.posterior_spec(session.scale),
        curves.posterior(a, b, low, high),
        "The entry’s posterior density",
        "posterior",
    )


def _show_rows(session: Session, entry: Entry, every: bool = False) -> None:
    """Those behind the count or else, for working it out, `every` one."""
    learned, cell = entry.learned, entry.cell
    data = learned.task.data
    family = [name for name in cell if name in data.variables]
    others = [name for name in data.variables if name not in cell and entry.is_expected]
    widths = accumulate(len(title_of(data.variables[name])) + 2 for name in (*family, *others))
    names = [*family, *others][: max(len(family), sum(width <= _LETTERS for width in widths))]
    wanted = {} if every else cell
    places = session.memo("rows behind", (data, wanted), lambda: sources.agreeing(data, wanted))
    shares = entry.is_expected and not every

    def row(i: int) -> list[str]:
        place = int(places[i])
        codes = ((data.variables[name], data.codes[name][place]) for name in names)
        cells = [
            str(data.rows[place]),
            *("?" if code == GAP else states_of(variable)[code] for variable, code in codes),
        ]
        weight = 1.0 if data.weights is None else float(data.weights[place])
        cells += [amount(weight)] * (data.weights is not None)
        return [*cells, amount(weight * sources.share(learned.before, data, place, cell))] if shares else cells

    head = [
        "Row",
        *(title_of(data.variables[name]) for name in names),
        *["Cases"] * (data.weights is not None),
        *["Adds"] * shares,
    ]
    title = "The cases" if every else f"{plural(len(places), 'row')} behind the count"
    if len(places):
        tables.show_rows(
            "behind",
            head,
            len(places),
            row,
            title=f"**{title}**",
            labels=1 + len(names),
            page_rows=_EVERY if every else _ROWS,
        )
