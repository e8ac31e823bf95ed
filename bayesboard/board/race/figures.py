"""The race in numbers."""

from collections.abc import Callable, Iterator, Sequence
from html import escape

from bayesboard.board.palette import EXACT, METHOD_COLOURS
from bayesboard.board.race.race import Entrant, Race
from bayesboard.board.tables import Cell, Note, Row, table
from bayesboard.text import percent, plural, states_of, title_of
from inference.numbers import format_exp, interval
from inference.query import METHODS
from inference.sampling.estimate import NO_SAMPLES
from inference.sampling.run import TOO_FEW

_MOST_NAMES = 6
_MOST_STATES = 200
_EXACT = Cell("Exact", swatch=EXACT)


def _name(entrant: Entrant) -> Cell:
    return Cell(entrant.title, swatch=METHOD_COLOURS[entrant.method])


def _blocks(blocks: Sequence[Sequence[str]]) -> str:
    listed = ["{" + ", ".join(block[:_MOST_NAMES]) + ", …" * (len(block) > _MOST_NAMES) + "}" for block in blocks[:2]]
    return f"Moved together: {' '.join(listed)}{f' and {len(blocks) - 2} more' * (len(blocks) > 2)}."


def _is_early(entrant: Entrant) -> bool:
    return entrant.problem.startswith(TOO_FEW)


def _remarks(entrant: Entrant, race: Race, brief: bool, diagnostics: bool) -> Iterator[str]:
    if diagnostics or not _is_early(entrant):
        yield entrant.problem
    if run := entrant.run:
        if entrant.problem or not race.samples:
            yield run.stuck
        elif race.exact is None:
            yield run.check.description(run.estimate())
        if not brief:
            yield run.proposal
        if run.blocks:
            yield _blocks(run.blocks)
        if entrant.problem and entrant.method == "importance" and race.settings.proposal == "uniform":
            yield "Settings has better ones."
        if entrant.method == "importance" and entrant.estimate and entrant.estimate.log_z is not None:
            yield f"Its estimate of Z is {format_exp(entrant.estimate.log_z, 4)}."
    elif (answer := entrant.answer) and answer.converged is not None:
        yield "Approximate." if answer.log_z is None else "Exact, since the graph has no loop."
        outcome = "Converged after" if answer.converged else "Did not converge in"
        yield f"{outcome} {plural(answer.iterations or 0, 'round')}."
        if answer.log_z_bound is not None:
            yield f"ln Z ≥ {answer.log_z_bound:.5g}."


def _figures(race: Race, entrant: Entrant) -> dict[str, tuple[float | None, Callable[[float], str]]]:
    estimate = entrant.estimate or NO_SAMPLES
    return {
        "Accepted": (estimate.acceptance_rate, percent),
        "Effective": (estimate.effective_samples, "{:,.0f}".format),
        "R-hat": (estimate.r_hat, lambda r_hat: f"{r_hat:.2f}" if r_hat < 100 else ">100"),
        "Error": (race.error(entrant), "{:.4f}".format),
    }


def standings(race: Race, hidden: bool, diagnostics: bool) -> str:
    rows, columns = [], [*["Accepted", "Effective", "R-hat"] * diagnostics, "Error"]
    for entrant in race.standings():
        figures = map(_figures(race, entrant).__getitem__, columns)
        cells = ["–" if value is None else "?" if hidden else form(value) for value, form in figures]
        samples = f"{race.samples:,}" if METHODS[entrant.method].is_sampler else "–"
        rows.append(Row([_name(entrant), samples, *cells], data={"method": entrant.method}))
    return table(["" if race.exact is None else _EXACT, "Samples", *columns], rows, css_class="figures")


def remarks(race: Race, hidden: bool, brief: bool, diagnostics: bool) -> str:
    if hidden:
        return "<p>These figures would give answers away. They show once all are revealed.</p>"
    early = [] if diagnostics else [entrant.title for entrant in race.standings() if _is_early(entrant)]
    who = "" if len(early) == len(race.entrants) else f" from {', '.join(early)}"
    return f"<p>Too few samples so far to trust the estimates{who}.</p>" * bool(early) + "".join(
        f"<p>{_name(entrant).html()}. {escape(remark)}</p>"
        for entrant in race.standings()
        if (remark := " ".join(filter(None, _remarks(entrant, race, brief, diagnostics))))
    )


def numbers(race: Race, names: Sequence[str]) -> str:
    entrants = race.standings()
    rows: list[Row | Note] = []
    for name in names:
        variable = race.model.variables[name]
        for i, state in enumerate(states_of(variable)[:_MOST_STATES], race.offsets[name]):
            exact = [] if race.exact is None else [f"{race.exact[i]:.6g}"]
            rows.append(Row([f"{title_of(variable)} = {state}", *exact, *(_number(one, i) for one in entrants)]))
        if (more := len(variable) - _MOST_STATES) > 0:
            left_out = f"{plural(more, 'more state')} of {title_of(variable)}"
            rows.append(Note(f"{left_out}: Save, Results as CSV has them all."))
    return table(["", *[_EXACT] * (race.exact is not None), *map(_name, entrants)], rows, css_class="figures")


def _number(entrant: Entrant, i: int) -> str | Cell:
    estimate = entrant.estimate
    if entrant.probabilities is None or entrant.problem:
        return "–"
    if estimate and estimate.lower is not None and estimate.upper is not None:
        return Cell(f"{entrant.probabilities[i]:.4f}", small=interval(estimate.lower[i], estimate.upper[i]))
    return f"{entrant.probabilities[i]:.6g}"
