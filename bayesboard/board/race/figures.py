"""The race in numbers."""

from collections.abc import Callable, Iterator, Sequence
from html import escape

import streamlit as st

from bayesboard.board.palette import EXACT, METHOD_COLOURS
from bayesboard.board.race.race import Entrant, Race
from bayesboard.text import interval, percent, plural
from inference.numbers import format_exp
from inference.query import METHODS
from inference.sampling.estimate import NO_SAMPLES

_MOST_NAMES = 6
_MOST_STATES = 200
_EXACT = f'<span class="swatch" style="background:{EXACT}"></span>Exact'


def _row(cells: Sequence[str], tag: str = "td", **attributes: str) -> str:
    opening = "".join(f' data-{name}="{value}"' for name, value in attributes.items())
    return f"<tr{opening}>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"


def _name(entrant: Entrant) -> str:
    return f'<span class="swatch" style="background:{METHOD_COLOURS[entrant.method]}"></span>{entrant.title}'


def _blocks(blocks: Sequence[Sequence[str]]) -> str:
    listed = ["{" + ", ".join(block[:_MOST_NAMES]) + ", …" * (len(block) > _MOST_NAMES) + "}" for block in blocks[:2]]
    return f"Moved together: {' '.join(listed)}{f' and {len(blocks) - 2} more' * (len(blocks) > 2)}."


def _remarks(entrant: Entrant, race: Race) -> Iterator[str]:
    yield entrant.problem
    if run := entrant.run:
        if entrant.problem or not race.samples:
            yield run.stuck
        elif race.exact is None:
            yield run.check.description(run.estimate())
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


def show_standings(race: Race) -> None:
    rows = [_row([_EXACT * (race.exact is not None), "Samples", "Accepted", "Effective", "R-hat", "Error"], "th")]
    for entrant in race.standings():
        estimate = entrant.estimate or NO_SAMPLES
        figures: list[tuple[float | None, Callable[[float], str]]] = [
            (estimate.acceptance_rate, percent),
            (estimate.effective_samples, "{:,.0f}".format),
            (estimate.r_hat, lambda r_hat: f"{r_hat:.2f}" if r_hat < 100 else ">100"),
            (race.error(entrant), "{:.4f}".format),
        ]
        cells = ["–" if value is None else escape(form(value)) for value, form in figures]
        samples = f"{race.samples:,}" if METHODS[entrant.method].is_sampler else "–"
        rows.append(_row([_name(entrant), samples, *cells], method=entrant.method))
    # After all the figures, so that a remark that comes or goes does not move them.
    remarks = [
        f"<p>{_name(entrant)}. {escape(remark)}</p>"
        for entrant in race.entrants
        if (remark := " ".join(filter(None, _remarks(entrant, race))))
    ]
    table = f'<table class="figures">{"".join(rows)}</table>'
    st.html(f'<div class="standings">{table}<div class="remarks">{"".join(remarks)}</div></div>')


def show_numbers(race: Race, names: Sequence[str]) -> None:
    entrants = race.standings()
    rows = [_row(["", *[_EXACT] * (race.exact is not None), *(_name(entrant) for entrant in entrants)], "th")]
    for name in names:
        variable = race.model.variables[name]
        for i, state in enumerate((variable.state_labels or variable.states)[:_MOST_STATES], race.offsets[name]):
            exact = [] if race.exact is None else [f"{race.exact[i]:.6g}"]
            label = escape(f"{variable.label or name} = {state}")
            rows.append(_row([label, *exact, *(_number(entrant, i) for entrant in entrants)]))
        if (more := len(variable) - _MOST_STATES) > 0:
            words = f"{plural(more, 'more state')} of {variable.label or name}: Save, Results as CSV has them all."
            rows.append(f'<tr><td colspan="{len(entrants) + 2}">{escape(words)}</td></tr>')
    st.html(f'<div class="numbers"><table class="figures">{"".join(rows)}</table></div>')


def _number(entrant: Entrant, i: int) -> str:
    estimate = entrant.estimate
    if entrant.probabilities is None or entrant.problem:
        return "–"
    if estimate and estimate.lower is not None and estimate.upper is not None:
        return f"{entrant.probabilities[i]:.4f}<br><small>{interval(estimate.lower[i], estimate.upper[i])}</small>"
    return f"{entrant.probabilities[i]:.6g}"
