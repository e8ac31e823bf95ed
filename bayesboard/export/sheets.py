"""Results and samples as CSV."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from inference import budget
from inference.answer import Answer
from inference.decisions.solution import decide
from inference.distributions import outline
from inference.document import Document
from inference.errors import NoEstimate, TooLarge
from inference.evidence import Finding, describe
from inference.formats.spreadsheet import as_text, to_csv
from inference.kinds import kind_of
from inference.listing import MOST_VALUED
from inference.model import Model
from inference.query import title
from inference.sampling.run import Run
from inference.temporal.tracking import Track
from inference.timeline import States

MOST_ROWS = 1_048_575
"""What a spreadsheet opens, under one row of headings."""
MOST_COLUMNS = 16_384
MOST_BYTES = 64_000_000
MOST_NUMBERS = MOST_BYTES // 20

_FIGURES = {
    "log_z": "ln Z",
    "log_z_bound": "lower bound on ln Z",
    "samples": "samples",
    "acceptance_rate": "acceptance rate",
    "effective_samples": "effective samples",
    "r_hat": "R-hat",
    "iterations": "iterations",
    "converged": "converged",
}


def results(document: Document, answers: Sequence[Answer]) -> bytes:
    """A row for each state and a column for each method. Figures on the whole run follow, with no variable."""
    if not answers:
        raise NoEstimate("There are no results to export yet.")
    rows = _result_rows(document, answers)
    return to_csv(_with_utilities(document, rows) if document.model.utilities else rows)


def _with_utilities(document: Document, rows: Iterator[list[object]]) -> Iterator[list[object]]:
    """A last column for the options' values, and last rows for each utility's and for their sum."""
    solution, headings = decide(document.model, document.evidence), next(rows)
    values: dict[tuple[object, ...], float] = {
        (as_text(name), as_text(option)): value
        for name in solution.order[:MOST_VALUED]
        for option, value in solution.options[name].items()
    }
    yield [*headings, "expected utility"]
    yield from ([*row, values.get(tuple(row[:2]), "")] for row in rows)
    blanks = [""] * (len(headings) - 2)
    yield from ([as_text(name), "", *blanks, share] for name, share in solution.shares.items())
    yield ["", "best policy", *blanks, solution.expected_utility]


def _result_rows(document: Document, answers: Sequence[Answer]) -> Iterator[list[object]]:
    bounds = [("95% from", "95% to") if answer.intervals else () for answer in answers]
    headings: list[object] = ["variable", "state", "evidence"]
    for answer, extra in zip(answers, bounds, strict=True):
        name = title(answer.method, answer.blocks)
        headings += [name, *(f"{name}, {bound}" for bound in extra)]
    yield headings
    for name, variable in outline(document.model).variables.items():
        finding = describe(name, document.evidence[name]) if name in document.evidence else ""
        for state in variable.states:
            row: list[object] = [as_text(name), as_text(state), as_text(finding)]
            for answer in answers:
                row += [answer.marginals[name][state], *(answer.intervals[name][state] if answer.intervals else ())]
            yield row
    figures = {label: [getattr(answer, key) for answer in answers] for key, label in _FIGURES.items()}
    figures["moved together"] = ["; ".join(map(", ".join, answer.blocks)) or None for answer in answers]
    figures["check"] = [answer.check or None for answer in answers]
    for label, values in figures.items():
        if any(value is not None for value in values):
            row = ["", label.replace("Z", kind_of(document.model).normaliser), ""]
            for value, extra in zip(values, bounds, strict=True):
                row += [as_text(value) if isinstance(value, str) else _cell(value), *[""] * len(extra)]
            yield row


def over_time(document: Document, found: Track) -> bytes:
    model = document.model
    width = sum(2 * len(variable) + 3 for variable in model.variables.values())
    if width >= MOST_COLUMNS or width * found.slices > MOST_NUMBERS:
        raise TooLarge(
            f"The results have {found.slices:,} rows of {width:,} columns; "
            f"the limit is {MOST_COLUMNS - 1:,} columns and {MOST_NUMBERS:,} cells."
        )
    return track_table(found, model.variables, document.timeline.truth)


def track_table(found: Track, names: Iterable[str], truth: Mapping[str, States]) -> bytes:
    """A row for each slice. Each variable has its observation, any truth, its most likely path, and its beliefs."""
    columns: list[tuple[str, Iterable[object]]] = [("slice", range(found.slices))]
    states = {"truth": truth, "most likely path": found.most_likely if found.method == "exact" else {}}
    for name in names:
        variable = found.network.variables[name]
        spelt: dict[Finding | None, str] = {None: "", **{state: as_text(state) for state in variable.states}}
        if any(seen := found.observations.sequence(name)):
            spelt |= {finding: as_text(describe(name, finding)) for finding in set(seen) - spelt.keys() if finding}
            columns.append((f"{name}, observed", map(spelt.__getitem__, seen)))
        for label, rows in states.items():
            if name in rows:
                columns.append((f"{name}, {label}", map(spelt.__getitem__, rows[name])))
        for label, series in found.beliefs.items():
            beliefs = zip(variable.states, series[name].table.T, strict=True)
            columns += [(f"{name} = {state}, {label}", column.tolist()) for state, column in beliefs]
    headings, cells = zip(*columns, strict=True)
    return to_csv(itertools.chain([list(map(as_text, headings))], itertools.zip_longest(*cells, fillvalue="")))


def _cell(value: float | None) -> object:
    """A spreadsheet has no infinities, and would take -inf for a formula."""
    return "" if value is None else value if math.isfinite(value) else as_text(str(value))


def samples_that_fit(run: Run) -> int:
    return min(run.samples, MOST_ROWS, max(MOST_BYTES // _row_bytes(run.target.model), 1))


def _row_bytes(model: Model) -> int:
    return 52 + sum(max(len(state.encode()) for state in variable.states) + 4 for variable in model.variables.values())


def samples(run: Run) -> bytes:
    """The run's samples in order, as many as fit: with their chain, or else with their weight (0 if rejected)."""
    model = run.target.model
    if not (count := samples_that_fit(run)):
        raise NoEstimate("There are no samples to export yet.")
    headings = ["sample", *map(as_text, model.variables), *(["chain"] if run.chains else ["weight", "ln weight"])]
    with budget.reserve(2 * count * _row_bytes(model), "The file of samples"):
        return to_csv(itertools.chain([headings], itertools.islice(_sample_rows(model, run), count)))


def _sample_rows(model: Model, run: Run) -> Iterator[Sequence[object]]:
    names = [np.array(list(map(as_text, variable.states)), dtype=object) for variable in model.variables.values()]
    done = 0
    for batch in run.replay():
        numbers = np.arange(done, done := done + len(batch.log_weights))
        columns = [(numbers + 1).tolist(), *(states[row] for states, row in zip(names, batch.states, strict=True))]
        if run.chains:
            columns.append((numbers % run.chains + 1).tolist())
        else:
            with np.errstate(over="ignore"):
                columns.append(map(_cell, np.exp(batch.log_weights).tolist()))
            columns.append(log if log > -math.inf else "" for log in batch.log_weights.tolist())
        yield from zip(*columns, strict=True)
