"""Whether a statement about answers, such as an identity, is true: each side's value, then the verdict."""

from collections.abc import Mapping

import numpy as np

from bayesboard.text import latex_number
from bayesboard.views.ask import typeset
from bayesboard.views.ask.working import DerivationStep, Pick
from bayesboard.views.steps import maths, tables
from inference.language.calculations import Checked
from inference.language.results import Cell
from inference.language.tree import Apply


def steps(
    result: Checked, cell: Cell, questions: Mapping[str, str], numbers: Mapping[str, str], revealed: bool
) -> list[DerivationStep]:
    """Those that follow once each answer is found. `questions` and `numbers` are the terms, typeset."""
    sides, findings = {}, []
    for comparison in result.comparisons[: maths.MOST_TERMS]:
        if found := comparison.at(cell):
            left, right = latex_number(found[0]), latex_number(found[2])
            findings.append(f"{{{left} {found[1]} {right}}}")
            for side, value in zip(comparison.claim.operands, (left, right), strict=True):
                if isinstance(side, Apply) and side.names:
                    sides[typeset.summand(side, questions)] = f"{typeset.summand(side, numbers)} = {value}"
    findings += [r"\dots"] * (len(result.comparisons) > maths.MOST_TERMS)
    truth, where = result.truth(cell), " in this row" * bool(cell)
    verdict = r",\allowbreak\ ".join([*findings, rf"\text{{so it is }} \textbf{{{truth}}}"])
    words = "**Compare the sides.**" + f" The statement is **{truth}**{where}." * revealed
    worked = [DerivationStep("**Put the numbers into each side.**", " = ".join(side)) for side in sides.items()]
    return [*worked, DerivationStep(words, verdict)]


def show_answer(result: Checked, cell: Cell, pick: Pick, hidden: bool) -> None:
    """As a table, if it has rows."""
    if not (variables := result.variables):
        return
    shape = result.table.shape

    def cell_at(index: int) -> Cell:
        return tuple(map(int, np.unravel_index(index, shape)))

    def row(index: int) -> list[str]:
        at = cell_at(index)
        states = [variable.states[i] for variable, i in zip(variables, at, strict=True)]
        return states + ([tables.HIDDEN] * 2 if hidden else [result.sides(at), result.truth(at)])

    picked = int(np.ravel_multi_index(cell, shape))
    tables.show_rows(
        "answer",
        [*(variable.name for variable in variables), "the sides", "answer"],
        result.table.size,
        row,
        title="The answer" if hidden else _tally(result),
        labels=len(variables),
        marked=[picked],
        focus=picked,
        on_pick=lambda index: pick(cell_at(index)),
    )


def _tally(result: Checked) -> str:
    rows, true, false = result.table.size, np.sum(result.table == 1), np.sum(result.table == 0)
    if false:
        return "**False** in every row" if false == rows else f"**False** in {false:,} of {rows:,} rows"
    if true:
        return "**True** in every row" + " where it is defined" * bool(true < rows)
    return "**Undefined** in every row"
