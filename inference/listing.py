"""The first rows of any of the engine's values, as text in columns. The terminal and the notebook both show these."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from inference import budget
from inference.analysis import Sensitivity
from inference.answer import Answer
from inference.decisions.order import is_open
from inference.decisions.solution import Policy, Row, Solution
from inference.decisions.working import waits_for
from inference.document import Document, Scene
from inference.errors import TooLarge
from inference.evidence import Evidence, describe
from inference.exact.queries import Explanation
from inference.factor import Factor, Utility, cpt_name
from inference.formats.text import count
from inference.language.probabilities import Probability
from inference.language.results import Quantity
from inference.model import UTILITY_STATES, Model, Variable, holders, previous
from inference.numbers import format_amount, format_exp, interval
from inference.query import METHODS, title
from inference.temporal.tracking import Series, Track

LONGEST_NAME, LONGEST_LINE = 40, 200
WIDEST_CPT = 8
"""States of a child, or options of a decision, that each get a column."""
VALUED = 5
"""Decisions whose options are valued unasked. Each costs a solve."""
MOST_VALUED = 50
"""As many in an exported file."""
WIDEST_SERIES = 12
"""States that each get a column over time. Of more, only the likeliest is shown."""
TRACKED = 4
"""Side by side over time: so many observed variables and so many others, with so many states each."""

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Line(NamedTuple):
    cells: Sequence[str]
    share: float | None = None
    """A probability, for a bar."""


class Listing(NamedTuple):
    title: str
    head: Sequence[str]
    labels: int
    """How many of the columns hold names. Numbers follow."""
    lines: Iterable[Line]
    """Made as they are taken, so a huge table costs only what is shown."""
    length: int
    notes: Sequence[str] = ()
    line_at: Callable[[int], Line] | None = None
    """For slices, of which the last matter as much as the first."""

    def shortened(self, most: int) -> tuple[list[Line], str]:
        """So many lines, and what to say of the rest."""
        left = self.length - most
        if self.line_at and left > 0:
            start, end = range(most // 2), range(most // 2 + left, self.length)
            lines = [*map(self.line_at, start), Line(["…"] * len(self.head)), *map(self.line_at, end)]
            return lines, f"… {count(left, 'slice')} left out"
        return list(islice(self.lines, most)), f"… {count(left, 'more row')}" if left > 0 else ""


def clip(text: object, most: int = LONGEST_NAME) -> str:
    """On one line, and with nothing that a terminal would obey."""
    shown = _UNPRINTABLE.sub("\ufffd", " ".join(str(text)[: 4 * most].split()))
    return shown if len(shown) <= most and len(str(text)) <= 4 * most else shown[: most - 1] + "…"


def few(items: Iterable[str], length: int, most: int = 6) -> str:
    return ", ".join(map(clip, islice(items, most))) + (f" and {length - most:,} more" if length > most else "")


def findings(evidence: Evidence) -> str:
    return few((describe(name, finding) for name, finding in evidence.items()), len(evidence))


def _given(evidence: Evidence) -> str:
    return f", given {findings(evidence)}" if evidence else ""


def listing(value: object) -> Listing:
    match value:
        case Variable():
            return _variable(value)
        case Factor():
            return table(value, _holder(value))
        case Model():
            return _model(value)
        case Document():
            return _document(value)
        case Scene():
            return _document(value.document)._replace(title=f"Scene “{clip(value.title)}”")
        case Answer():
            return _answer(value)
        case Quantity():
            return _quantity(value)
        case Sensitivity():
            return _sensitivity(value)
        case Solution():
            return option_values(value, value.order[:VALUED])
        case Policy():
            return _policy(value)
        case Series():
            return beliefs_over_time(f"Beliefs about {clip(value.variable.name)}", value)
        case Track():
            return _track(value)
    assert isinstance(value, Explanation)
    lines = (Line([clip(name), clip(state)]) for name, state in value.assignment.items())
    chance = f"Probability {format_exp(value.log_probability)}"
    return Listing("Most probable states", ["variable", "state"], 2, lines, len(value.assignment), [chance])


def _variable(variable: Variable) -> Listing:
    columns = [variable.states, *filter(None, [variable.state_labels])]
    lines = (Line(list(map(clip, names))) for names in zip(*columns, strict=True))
    notes = [clip(text, LONGEST_LINE) for text in (variable.label, variable.description) if text]
    if variable.states == UTILITY_STATES:
        return Listing(f"Utility node {clip(variable.name)}", [], 0, [], 0, notes)
    head = ["state", "label"][: len(columns)]
    return Listing(f"Variable {clip(variable.name)}", head, len(head), lines, len(variable), notes)


def _model(model: Model) -> Listing:
    if model.decisions or model.utilities:
        return _decision_network(model)
    head = ["variable", "states", *["parents"] * bool(model.cpts)]

    def line(variable: Variable) -> Line:
        parents = [*model.parents(variable.name), *map(previous, model.temporal_parents.get(variable.name, ()))]
        cells = [clip(variable.name), few(variable.states, len(variable), 4), few(parents, len(parents), 4)]
        return Line(cells[: len(head)])

    size = f"{count(len(model.variables), 'variable')} and {count(len(model.factors), 'table')}"
    heading = f"{type(model).__name__} of {size} ({count(model.cells, 'cell')})"
    notes = [f"Outside time: {few(model.outside_time, len(model.outside_time))}"] * bool(model.outside_time)
    return Listing(heading, head, len(head), map(line, model.variables.values()), len(model.variables), notes)


def nodes(network: Model) -> str:
    """How many a decision network has of each role."""
    chance, utility = count(len(network.cpts), "chance node"), count(len(network.utilities), "utility node")
    return f"{chance}, {count(len(network.decisions), 'decision')} and {utility}"


def _decision_network(network: Model) -> Listing:
    def line(variable: Variable) -> Line:
        role, parents = network.role(variable.name), network.parents(variable.name)
        states = "" if role == "utility" else few(variable.states, len(variable), 4)
        return Line([clip(variable.name), role, states, few(parents, len(parents), 4)])

    heading, lines = f"{type(network).__name__} of {nodes(network)}", map(line, network.variables.values())
    return Listing(heading, ["node", "role", "states", "parents"], 4, lines, len(network.variables), _order(network))


def _order(network: Model) -> list[str]:
    order = network.decision_order
    others = " The arcs allow other orders." * is_open(network)
    return [f"Order of decisions: {few(order, len(order))}.{others}"] * (len(order) > 1)


def _document(document: Document) -> Listing:
    model, scenes = _model(document.model), document.scenes
    notes = [f"Evidence: {findings(document.evidence)}"] if document.evidence else []
    notes += [f"Timeline: {timeline_of(document)}"] if document.model.temporal_parents else []
    notes += [f"Scenes: {few((scene.title for scene in scenes), len(scenes))}"] if scenes else []
    return model._replace(title=f"{clip(document.title)}: {model.title}", notes=[*model.notes, *notes])


def timeline_of(document: Document) -> str:
    observed = document.timeline.observed
    return count(document.timeline.slices, "slice") + f", observing {few(observed, len(observed))}" * bool(observed)


def _holder(factor: Factor) -> tuple[Model, str] | None:
    """A factor has no names for its states. The models that hold it lend theirs, if they agree."""
    found = holders(factor)
    namings = {tuple(model.variable(name).states for name in factor.scope) for model, _ in found}
    return max(found, key=lambda place: (place[1] in place[0].cpts, place[1])) if len(namings) == 1 else None


def states_of(factor: Factor) -> list[Sequence[str]] | None:
    holder = _holder(factor)
    return holder and [holder[0].variable(name).states for name in factor.scope]


def _cells(shape: Sequence[int]) -> Iterator[tuple[int, ...]]:
    return (tuple(map(int, np.unravel_index(i, shape))) for i in range(math.prod(shape)))


def table(factor: Factor, holder: tuple[Model, str] | None) -> Listing:
    """A CPT has a row for each setting of the parents, as in a textbook. Any other table has one for each cell."""
    scope, numbers = factor.scope, factor.table
    over = few(scope, len(scope))

    def labels(cell: tuple[int, ...]) -> list[str]:
        if holder is None:
            return [f"#{i}" for i in cell]
        return [clip(holder[0].variable(name).states[i]) for name, i in zip(scope, cell, strict=False)]

    if holder is None:
        heading, notes = (
            f"{type(factor).__name__}({over})",
            ["States are numbered from 0: only a model names them."] * bool(scope),
        )
    elif holder[1] in holder[0].cpts:
        heading, notes = clip(cpt_name(factor), LONGEST_LINE), []
        if len(child := holder[0].variable(scope[-1])) <= WIDEST_CPT:
            head = [*map(clip, scope[:-1]), *(f"{clip(child.name)} = {clip(state)}" for state in child.states)]
            rows = (Line(labels(row) + [f"{p:.6g}" for p in numbers[row]]) for row in _cells(numbers.shape[:-1]))
            return Listing(heading, head, len(scope) - 1, rows, numbers.size // len(child))
    else:
        heading, notes = clip(holder[1], LONGEST_LINE) + f"({over})" * (not holder[1].endswith(")")), []
    lines = (Line([*labels(cell), entry(factor, numbers[cell])]) for cell in _cells(numbers.shape))
    return Listing(heading, [*map(clip, scope), quantity_of(factor)], len(scope), lines, numbers.size, notes)


def entry(factor: Factor, number: float) -> str:
    return format_amount(number) if isinstance(factor, Utility) else f"{number:.6g}"


def quantity_of(factor: Factor) -> str:
    return "utility" if isinstance(factor, Utility) else "value"


def _answer(answer: Answer) -> Listing:
    def lines() -> Iterator[Line]:
        for name, marginal in answer.marginals.items():
            for i, (state, p) in enumerate(marginal.items()):
                figures = [f"{p:.6g}"]
                if answer.intervals:
                    figures = [f"{p:.4f}", interval(*answer.intervals[name][state])]
                yield Line(["" if i else clip(name), clip(state), *figures], p)

    method = title(answer.method, answer.blocks) if answer.method in METHODS else clip(answer.method)
    if answer.samples:
        method += f", {count(answer.samples, 'sample')}"
    elif answer.converged is not None and answer.log_z is None:
        method += ", approximate"
    figures = {
        "ln Z": answer.log_z,
        "lower bound on ln Z": answer.log_z_bound,
        "acceptance rate": answer.acceptance_rate,
        "effective samples": answer.effective_samples and round(answer.effective_samples),
        "R-hat": answer.r_hat,
    }
    notes = [
        ", ".join(f"{name} = {value:.6g}" for name, value in figures.items() if value is not None),
        f"Did not converge in {count(answer.iterations or 0, 'round')}." * (answer.converged is False),
        clip(answer.check, 2 * LONGEST_LINE),
    ]
    head = ["variable", "state", "probability", *["95% interval"] * bool(answer.intervals)]
    length = sum(map(len, answer.marginals.values()))
    return Listing(f"Marginals by {method}", head, 2, lines(), length, list(filter(None, notes)))


def _quantity(result: Quantity) -> Listing:
    variables = result.variables

    def line(cell: tuple[int, ...]) -> Line:
        labels = [clip(variable.states[i]) for variable, i in zip(variables, cell, strict=True)]
        log = result.log_at(cell) if isinstance(result, Probability) and result.question.kind == "P" else math.nan
        return Line([*labels, result.printed(cell)], None if math.isnan(log) else math.exp(log))

    shape = [len(variable) for variable in variables]
    heading = clip(result.question.text, LONGEST_LINE) + _given(result.evidence)
    head = [*map(clip, result.headings), result.quantity]
    return Listing(heading, head, len(variables), map(line, _cells(shape)), math.prod(shape))


def _sensitivity(result: Sensitivity) -> Listing:
    heading = f"P({clip(result.target)} = {clip(result.state)}) = {result.probability:.6g}{_given(result.evidence)}"
    more = "See also .ranked(), .changes(goal) and .left_out."
    try:
        telling = {name: bits for name, bits in result.findings.items() if bits}
    except TooLarge as refusal:
        return Listing(heading, [], 0, [], 0, [str(refusal), more])

    def line(name: str) -> Line:
        span = result.ranges[name]
        ends = [(span.low, span.low_state), (span.high, span.high_state)]
        cells = [f"{p:.6g}" + (f" if {clip(state)}" if state else "") for p, state in ends]
        return Line([clip(name), f"{telling[name]:.4g}", *cells])

    silent = len(result.findings) - len(telling)
    notes = [f"Observing {few((n for n in result.findings if n not in telling), silent)} would tell nothing."]
    head = ["observing", "bits", "lowest", "highest"]
    return Listing(heading, head, 1, map(line, telling), len(telling), [*notes * bool(silent), more])


def _called(network: Model, name: str) -> str:
    """As its card has it, and by the name that code and the command line take."""
    label = network.variables[name].label
    return f"{clip(label)} ({clip(name)})" if label and label != name else clip(name)


def option_values(solution: Solution, decisions: Sequence[str]) -> Listing:
    network = solution.network

    def lines(decision: str) -> Iterator[Line]:
        try:
            values, best, missing = solution.options[decision], solution.best(decision), "ruled out"
            seen = waits_for(solution, decision)
        except TooLarge:
            values, best, missing, seen = {}, (), "too large to work out", []
        for i, option in enumerate(network.variables[decision].states):
            marks = ["best fixed" if seen else "best"] * (option in best and len(values) > 1)
            marks += ["taken"] * (solution.evidence.get(decision) == option)
            value = format_amount(values[option]) if option in values else missing
            choice = "always " * bool(seen) + clip(option)
            yield Line(["" if i else _called(network, decision), choice, value, ", ".join(marks)])
        if seen:
            titles = few((network.titles[name] for name in seen), len(seen), 3)
            yield Line(["", f"by {titles}", format_amount(solution.expected_utility), "best"])

    heading = f"Maximum expected utility {format_amount(solution.expected_utility)}{_given(solution.evidence)}"
    rows: list[Line] = []
    for done, decision in enumerate(decisions):
        with budget.part(done, len(decisions)):
            rows += lines(decision)
    meaning = ["An option’s value is that of taking it whatever is seen, with any other open decisions at their best."]
    notes = [*meaning * any(policy.given for policy in solution.policy.values()), *_order(network)]
    if left := len(solution.order) - len(decisions):
        notes.insert(0, f"… {count(left, 'more decision')}")
    return Listing(heading, ["decision", "option", "expected utility", ""], 2, rows, len(rows), notes)


def _policy(policy: Policy) -> Listing:
    network = policy.solution.network
    heading = f"Policy for {_called(network, policy.decision)}{_given(policy.solution.evidence)}"
    try:
        _ = policy.possible, policy.chances
    except TooLarge as refusal:
        return Listing(heading, [], 0, [], 0, [str(refusal)])
    is_narrow = len(policy.options) <= WIDEST_CPT
    values = [f"EU({clip(option)})" for option in policy.options] if is_narrow else ["EU"]
    head = [*(_called(network, name) for name in policy.given), "best", *values, *["probability"] * bool(policy.given)]

    def line(row: Row) -> Line:
        utilities = row.utilities.values() if is_narrow else map(row.utilities.__getitem__, row.best[:1])
        best = "tie: " * (len(row.best) > 1) + few(row.best, len(row.best), 4)
        figures = [*map(format_amount, utilities), f"{row.chance:.6g}"]
        return Line([*map(clip, row.history.values()), best, *figures][: len(head)])

    length = int(policy.possible.sum())
    notes = ["Every other history is impossible."] * (length < policy.choices.size)
    notes += ["EU leaves out the utilities that this choice cannot change."] * (not policy.is_whole)
    return Listing(heading, head, len(policy.given) + 1, map(line, policy.rows(impossible=False)), length, notes)


class Column(NamedTuple):
    heading: str
    cell: Callable[[int], str]
    """By slice."""


def over_time(heading: str, slices: int, labels: Sequence[Column], numbers: Sequence[Column] = ()) -> Listing:
    columns = [Column("slice", str), *labels, *numbers]

    def line(t: int) -> Line:
        return Line([column.cell(t) for column in columns])

    head = [column.heading for column in columns]
    return Listing(heading, head, 1 + len(labels), map(line, range(slices)), slices, line_at=line)


def beliefs_over_time(heading: str, series: Series, beside: Sequence[Column] = ()) -> Listing:
    return over_time(heading, len(series), beside, _belief_columns(series, WIDEST_SERIES))


def _belief_columns(series: Series, widest: int) -> list[Column]:
    name, states, table = clip(series.variable.name), series.variable.states, series.table
    prefix = f"{name} = " * (len(states) <= TRACKED)

    def column(i: int) -> Column:
        return Column(prefix + clip(states[i]), lambda t: f"{table[t, i]:.4f}")

    if len(states) <= widest:
        return list(map(column, range(len(states))))
    return [Column(f"likeliest {name}", lambda t: f"{clip(states[table[t].argmax()])} ({table[t].max():.4f})")]


def observed_columns(track: Track) -> list[Column]:
    observations = track.observations

    def column(name: str) -> Column:
        def cell(t: int) -> str:
            return clip(describe("", observations.findings(t).get(name, "")).removeprefix(" = "))

        return Column(clip(name), cell)

    return list(map(column, islice(observations.codes, TRACKED)))


def path_columns(path: Mapping[str, Sequence[str]], names: Iterable[str]) -> list[Column]:
    def column(name: str) -> Column:
        return Column(clip(name), lambda t: clip(path[name][t]))

    return list(map(column, names))


def in_doubt(track: Track) -> list[str]:
    """The variables that the evidence does not fix in every slice or, if it fixes them all, all."""
    observations = track.observations

    def is_fixed(name: str) -> bool:
        if name not in observations.codes:
            return isinstance(observations.once.get(name), str)
        return bool((np.count_nonzero(observations.rows[name], axis=1)[observations.codes[name]] == 1).all())

    return [name for name in track.network.variables if not is_fixed(name)] or list(track.network.variables)


def _track(track: Track) -> Listing:
    """Only what filtering gives, since the rest is worked out when it is read."""
    names, is_exact = in_doubt(track), track.method == "exact"
    beliefs = [c for name in names[:TRACKED] for c in _belief_columns(track.filtered[name], TRACKED)]
    heading = f"Filtered beliefs{' by a particle filter' * (not is_exact)}{_given(track.observations.once)}"
    notes = [f"… {count(len(names) - TRACKED, 'more variable')}"] * (len(names) > TRACKED)
    notes += [f"ln P(evidence) = {track.log_z:.6g}", *["See also .smoothed and .most_likely."] * is_exact]
    return over_time(heading, track.slices, observed_columns(track), beliefs)._replace(notes=notes)
