"""A tiny chain's transition matrix and stationary distribution."""

from collections.abc import Hashable

import streamlit as st

from bayesboard.editor.setups.sample import Sample
from bayesboard.runtime.connection import current
from bayesboard.text import markdown, plain
from bayesboard.views import quiz
from bayesboard.views.binding import bind
from bayesboard.views.sample.words import Words
from bayesboard.views.steps import tables
from inference.errors import TooLarge
from inference.sampling.kernel import Kernel
from inference.sampling.steps import Draw
from inference.sampling.target import listed
from inference.sampling.transitions import Transitions

COLUMNS = 8
PROJECTED_COLUMNS = 6
ROWS = 8


def show(setup: Sample, words: Words, kernel: Kernel, index: int, subject: Hashable) -> None:
    """The row where the chain is, after the step at `index`, is marked."""
    if not kernel.updates:
        st.caption("No variable depends on the previous sweep, so the samples are independent.")
        return
    try:
        chain = current().memo("transitions", kernel, lambda: Transitions(kernel))
    except TooLarge as refusal:
        st.caption(f"{markdown(refusal)} Observe some variables, or open a smaller model.")
        return
    matrices = [("One sweep", chain.sweep), ("One update, chosen at random", chain.random_update)]
    for update, matrix in zip(kernel.updates, chain.updates, strict=True):
        matrices.append((f"The update of {listed(words.target.named(update.variables))}", matrix))
    # Halfway through a block or a proposal, the chain is still where it was.
    while isinstance(step := words.trace.steps[index], Draw) and (step.later or step.proposed):
        index -= 1
    count, now = len(chain.posterior), chain.index(step.states)
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        choice = bind(
            st.selectbox,
            "Transition matrix of",
            setup.position("matrix", len(matrices), tuple(title for title, _ in matrices)),
            options={i: title for i, (title, _) in enumerate(matrices)},
            label_visibility="collapsed",
            filter_mode=None,
            width=round(250 * current().scale),
        )
        columns = PROJECTED_COLUMNS if current().projector else COLUMNS
        shown = tables.page("matrix-columns", count, columns, now, noun="Columns")
    matrix, stationary = matrices[choice][1], chain.limits[chain.index(words.trace.steps[0].states)]
    label = "the probability of going from state 1 to state 1"
    revealed = quiz.predict(label, float(matrix[0, 0]), (subject, "matrix", choice))

    def row(i: int) -> list[str]:
        figures = [plain(p[i], 4) for p in (stationary, chain.posterior)]
        figures += [plain(matrix[i, j], 3) for j in shown]
        names = [words.state(v, chain.states[:, i]) for v in chain.variables]
        return [str(i + 1), *names, *(figures if revealed else [tables.HIDDEN] * len(figures))]

    headers = ["from", *words.target.named(chain.variables), "stationary", "exact", *(f"to {j + 1}" for j in shown)]
    labels = len(chain.variables) + 1
    tables.show_rows("matrix", headers, count, row, labels=labels, marked=[now], focus=now, page_rows=ROWS)
    if chain.classes > 1:
        st.markdown(
            f":orange[:material/warning:] The states fall into **{chain.classes} sets that the chain cannot leave**. "
            "It settles within the one it starts in, so its stationary distribution is not the posterior."
        )
    else:
        st.caption(
            "Every state can reach every other, so the stationary distribution is the posterior, from any start."
        )
    if kernel.tail:
        tail = words.bold(drawn.variable for drawn in kernel.tail)
        st.caption(f"Left out, being drawn afresh in each sweep: {tail}.")
