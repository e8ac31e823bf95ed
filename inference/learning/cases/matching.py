"""What each column of a sheet is: a model's variable, a new one, the rows' counts, or nothing to learn from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from inference import budget, limits
from inference.errors import BadFile
from inference.factor import Table
from inference.formats.table_labels import Labels
from inference.formats.text import count, quote, some
from inference.learning.cases import measurements, states
from inference.learning.cases.margins import UNHEADED
from inference.learning.cases.measurements import UNMATCHED
from inference.learning.cases.sheet import Column, Sheet, trimmed
from inference.learning.dataset import Codes, Dataset
from inference.model import Variable

MOST_NUMBERS = 12
"""A column with more different numbers is binned."""
MOST_WORDS = 100
"""A column with more different texts is left out."""

_COUNTS = re.compile(r"counts?|num(ber)?(of)?cases|freq(uency)?")
_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?id|idnum|index|rownames?|(case|row|record)?[ _]?(no\.?|nr\.?|number|#)|case|row|name|unnamed: 0)"
    r"|.*[a-z]I[Dd]|\.\.\.1"
)
_DATE = r"^\s*([0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}|[0-9]{1,2}:[0-9]{2})"
_MOST_STRAYS = 20
"""With more different texts among its numbers, a column has codes, as of tickets, and not measurements."""
_FEWEST_NAMES = 8
"""So many texts that all differ are names, and not states."""

Use = Literal["known", "new", "counts", "out"]


@dataclass(frozen=True)
class Correction:
    """What the user says of one column."""

    use: Literal["variable", "counts", "out"] | None = None
    variable: str = ""
    """Its name, if not the heading. It is the model's if the model has one of that name."""
    meanings: states.Meanings = field(default_factory=dict)
    edges: tuple[float, ...] | None = None
    """Between a new variable's bins. With none, each number is a state."""
    apart: bool = False
    """Whether a new variable has a state for each spelling, such as “a” and “A”."""


@dataclass(frozen=True, eq=False)
class Match:
    column: Column
    use: Use
    variable: Variable | None = None
    codes: Codes = field(default_factory=lambda: np.zeros(0, np.int16))
    """For each of the column's values: a state's index, GAP or UNMATCHED."""
    numbers: Table | None = None
    """For each value, in a column of counts or a new one of numbers."""
    edges: tuple[float, ...] = ()
    reason: str = ""
    """Why it is left out, unless the user chose that."""
    guesses: Sequence[str] = ()
    joined: Sequence[str] = ()
    """The spellings that were taken for others."""

    def rows_with(self, code: int) -> int:
        return int(self.column.uses[marks].sum()) if (marks := self.codes == code).any() else 0


@dataclass(frozen=True, eq=False)
class Matching:
    sheet: Sheet
    matches: Sequence[Match]

    def used_as(self, *uses: Use) -> list[Match]:
        return [match for match in self.matches if match.use in uses]

    def problem(self, match: Match) -> str | None:
        """The first row of this column that cannot be read."""
        if not (marks := match.codes == UNMATCHED).any():
            return None
        value = match.column.cell(row := int(marks[match.column.cells].argmax()))
        cause = f"{quote(trimmed(value))} is not" if value.strip() else "A blank is not"
        cause += " a count." if match.use == "counts" else " a number, as the others are. Mend it, or make it a gap."
        if match.variable and not match.edges:
            cause = states.fault(value, match.column, match.variable, self.sheet.delimiter)
        return f"Row {self.sheet.rows[row]}, column {quote(match.column.heading)}: {cause}"

    def without_faulty_new(self) -> "Matching":
        """For one who wants a model's variables, and has no use for a refusal about the others."""
        problems = {match: self.problem(match) for match in self.used_as("new")}
        left = {m: Match(m.column, "out", reason="not all of it is numbers") for m, told in problems.items() if told}
        return Matching(self.sheet, [left.get(match, match) for match in self.matches])

    @cached_property
    def notes(self) -> tuple[str, ...]:
        told, reasons = list(self.sheet.notes), dict[str, list[str]]()
        for match in self.matches:
            heading = quote(match.column.heading)
            if match.reason:
                reasons.setdefault(match.reason, []).append(heading)
            if match.use == "counts":
                told.append(f"The column {heading} says how many cases each row stands for.")
        told += [f"Left out, as {reason}: {some(headings)}." for reason, headings in reasons.items()]
        if binned := [match for match in self.matches if match.edges]:
            listed = [f"{quote(match.column.heading)} ({count(len(match.edges) + 1, 'bin')})" for match in binned]
            told.append(f"Numbers were put into bins: {some(listed)}.")
        return (*told, *self.guesses)

    @property
    def guesses(self) -> list[str]:
        """The notes on single values."""
        guessed: dict[str, list[str]] = {}
        for match in self.matches:
            for guess in (*match.guesses, *[some(match.joined, 3)] * bool(match.joined)):
                guessed.setdefault(guess, []).append(quote(match.column.heading))
        return [f"Read {guess} in {some(headings)}." for guess, headings in guessed.items()]

    @property
    def weights(self) -> Table | None:
        """Each row's count, if a column has them."""
        return next((m.numbers[m.column.cells] for m in self.used_as("counts") if m.numbers is not None), None)

    def dataset(self) -> Dataset:
        for problem in filter(None, map(self.problem, self.matches)):
            raise BadFile(problem)
        used = [(match.variable, match) for match in self.matches if match.variable]
        if not used:
            raise BadFile(" ".join(["No column can be a variable.", *self.notes]))
        codes = {variable.name: match.codes.take(match.column.cells) for variable, match in used}
        weights = self.weights
        if weights is not None and not weights.any():
            raise BadFile("There are no cases: every count is 0.")
        return Dataset({variable.name: variable for variable, _ in used}, codes, self.sheet.rows, weights, self.notes)


def match(sheet: Sheet, variables: Iterable[Variable] = (), corrections: Mapping[str, Correction] = {}) -> Matching:
    """`corrections` go by heading. Nothing is refused here, so that all of it can be shown."""
    known = {variable.name: variable for variable in variables}
    said = {column.heading: corrections.get(column.heading, Correction()) for column in sheet.columns}
    names = names_of(said, known)
    counts = _counts(sheet, said, {heading for heading, name in names.items() if name in known})
    matches = []
    for i, column in enumerate(sheet.columns):
        budget.report(i / len(sheet.columns))
        name, correction = names.get(column.heading), said[column.heading]
        if counts and counts.column is column:
            matches.append(counts)
        elif name is None:
            matches.append(Match(column, "out", reason="" if correction.use else "another column is that variable"))
        elif name in known:
            codes, guesses = states.codes(column, known[name], sheet.delimiter, correction.meanings)
            matches.append(Match(column, "known", known[name], codes, guesses=guesses))
        else:
            matches.append(_new(column, name, sheet.delimiter, correction, counts is not None))
    return Matching(sheet, matches)


def _key(text: str) -> str:
    return re.sub(r"[\s_.]+", "", text).casefold()


def names_of(said: Mapping[str, Correction], known: Mapping[str, Variable]) -> dict[str, str]:
    """By heading. A variable goes to the column that the user chose, then to its very name, then to a likeness."""
    open_ = [heading for heading, correction in said.items() if correction.use in (None, "variable")]
    claims = [(heading, said[heading].variable) for heading in open_ if said[heading].variable]
    open_ = [heading for heading in open_ if not said[heading].variable]
    claims += [(heading, heading) for heading in open_ if heading in known]
    if others := [heading for heading in open_ if heading not in known]:
        listed = list(known)
        by_name = Labels([name, _key(name)] for name in known)
        by_label = Labels([v.label or v.name, _key(v.label)] for v in known.values())
        for labels, spell in ((by_name, str), (by_label, str), (by_name, _key), (by_label, _key)):
            claims += [(heading, listed[i]) for heading in others if (i := labels.find(spell(heading))) is not None]
        claims += [(heading, heading) for heading in others]
    names: dict[str, str] = {}
    taken = set()
    for heading, name in claims:
        if heading not in names and name not in taken:
            names[heading] = name
            taken.add(name)
    return names


def _counts(sheet: Sheet, said: Mapping[str, Correction], known: set[str]) -> Match | None:
    chosen = [column for column in sheet.columns if said[column.heading].use == "counts"]
    headed = [
        column
        for column in sheet.columns
        if _COUNTS.fullmatch(_key(column.heading)) and column.heading not in known and not said[column.heading].use
    ]
    if not chosen and len(headed) != 1:
        return None
    column = (chosen or headed)[0]
    values, resembling, _, guesses = measurements.numbers(column, sheet.delimiter)
    if not chosen and resembling <= len(values) / 2:
        return None
    codes = np.where(values >= 0, 0, UNMATCHED).astype(np.int16)
    return Match(column, "counts", codes=codes, numbers=values, guesses=guesses)


def _new(column: Column, name: str, delimiter: str, said: Correction, is_counted: bool) -> Match:
    size, numbers, edges = len(column.values), None, said.edges or ()
    if size > MOST_NUMBERS or said.edges or any(value.strip()[-1:].isdigit() for value in column.values.to_pylist()):
        values, resembling, *_ = measurements.numbers(column, delimiter, any_scale=True)
        is_numeric = resembling > size / 2 and (size - resembling <= _MOST_STRAYS or said.use)
        numbers = values if is_numeric and not np.isnan(values).all() else None
    if not said.use and (reason := _unfit(column, numbers, delimiter, is_counted)):
        return Match(column, "out", reason=reason)
    if (
        numbers is not None
        and said.edges is None
        and len(np.unique(numbers[read := ~np.isnan(numbers)])) > MOST_NUMBERS
    ):
        edges = measurements.equal_counts(numbers[read], column.uses[read])
    if not edges and size > limits.STATES:
        return Match(column, "out", numbers=numbers, reason=f"it has more than {limits.STATES:,} different values")
    found, joined = (
        (measurements.bin_names(edges), []) if edges else states.found_in(column, delimiter, said.meanings, said.apart)
    )
    if not found:
        return Match(column, "out", reason="it has only gaps")
    codes, guesses = states.codes(column, variable := Variable(name, found), delimiter, said.meanings, is_new=True)
    return Match(column, "new", variable, codes, numbers, edges, guesses=guesses, joined=joined)


def _unfit(column: Column, numbers: Table | None, delimiter: str, is_counted: bool) -> str:
    """Why a column that nobody has asked for would make a poor variable."""
    size, rows = len(column.values), len(column.cells)
    if size == rows > 1:
        is_whole = numbers is not None and bool((numbers % 1 == 0).all())
        is_run = is_whole and rows > MOST_NUMBERS and np.ptp(np.asarray(numbers)) == rows - 1
        is_run = is_run and not 1 < np.min(np.asarray(numbers)) < 1000  # Such as ages.
        is_names = numbers is None and rows >= _FEWEST_NAMES
        is_index = is_whole and column.heading == "Column 1"  # As pandas and R write it.
        is_titled = _IDENTIFIER.fullmatch(column.heading) and (is_whole or numbers is None)
        if is_titled or is_index or ((is_run or is_names) and not is_counted):
            return "it only names the rows"
    if UNHEADED.fullmatch(column.heading) and column.uses[column.spelling("")].sum() > rows / 2:
        return "it has no heading and few values"
    if numbers is not None or size <= MOST_NUMBERS:
        return ""
    if column.having(_DATE).mean() > 0.5:
        return "it has dates or times"
    words = size if size > limits.STATES else len({states.folded(v, delimiter) for v in column.values.to_pylist()})
    is_free = words > MOST_WORDS or (words > max(MOST_NUMBERS, rows / 2) and not is_counted)
    return "it has too many different values" if is_free else ""
