"""What the user can say about a column of their cases."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from bayesboard.editor.learn import source
from bayesboard.editor.learn.held import Held, signature
from bayesboard.editor.session import Session
from bayesboard.editor.setups.learn_cases import LearnCases
from inference import ranges
from inference.errors import Refusal
from inference.formats.text import quote
from inference.learning.cases.matching import MOST_NUMBERS, Correction, Match
from inference.learning.cases.measurements import UNMATCHED
from inference.learning.cases.sheet import trimmed
from inference.learning.cases.states import folded
from inference.range_text import read

MOST_BINS = 20
_MOST_VALUES = _MOST_SKIPPED = 2000


class Value(NamedTuple):
    """All the spellings that differ only in spaces and letter case."""

    key: str
    text: str
    rows: int
    code: int


def is_measured(match: Match) -> bool:
    """Whether its values are many numbers that fall into ranges."""
    scale = match.variable and ranges.scale_of(match.variable)
    return bool(match.edges or (scale and not scale.values and len(match.codes) > len(scale.states) + MOST_NUMBERS))


def values(match: Match, delimiter: str) -> list[Value]:
    """By state, and then the gaps. Of a column with very many, those that are no state."""
    column, found = match.column, dict[tuple[str, int], Value]()
    listed = (match.codes < 0) | (len(match.codes) <= _MOST_VALUES and not is_measured(match))
    places = np.flatnonzero(listed | np.isnan(match.numbers) if match.numbers is not None else listed)
    for place in places[np.argsort(-column.uses[places], kind="stable")][:_MOST_VALUES].tolist():
        text, code = trimmed(column.value(place)), int(match.codes[place])
        first = found.get((key := folded(text, delimiter), code), Value(key, text, 0, code))
        found[key, code] = first._replace(rows=first.rows + int(column.uses[place]))
    return sorted(found.values(), key=lambda value: (value.code != UNMATCHED, value.code < 0, value.code, value.key))


def read_again(session: Session, held: Held, **options: Any) -> None:
    """With another sheet or header. What was said of headings that are still there stays."""
    again = Held.read(held.data, held.name, **{**held.options, **options})
    session.admit_cases(again.sheet, again.size)
    source.put(session, replace(again, corrections=held.corrections, namesakes=held.namesakes))
    LearnCases(session).reset("column")


def _without(held: Held, heading: str, correction: Correction) -> Held:
    """No other column can then be the counts, or that variable."""
    others = {
        other: said
        for other, said in held.corrections.items()
        if not (said.use == correction.use == "counts" or said.variable == correction.variable != "")
    }
    return replace(held, corrections={**others, heading: correction})


def as_known(session: Session, held: Held, heading: str, name: str) -> None:
    held = replace(held, namesakes=held.namesakes - {signature(session.document.model.variable(name))})
    source.put(session, _without(held, heading, Correction("variable", name)))


def as_new(session: Session, held: Held, headings: Iterable[str]) -> None:
    variables = session.document.model.variables
    for heading in headings:
        namesakes = held.namesakes | ({signature(variables[heading])} if heading in variables else set())
        correction = Correction("variable", heading, edges=held.said(heading).edges)
        held = _without(replace(held, namesakes=namesakes), heading, correction)
    source.put(session, held)


def as_counts(session: Session, held: Held, heading: str) -> None:
    source.put(session, _without(held, heading, Correction("counts")))


def leave_out(session: Session, held: Held, heading: str) -> None:
    source.put(session, _without(held, heading, replace(held.said(heading), use="out", variable="")))


def mean(session: Session, held: Held, match: Match, value: Value, state: str | None) -> None:
    """A value that was no state is mended in every column that has the same trouble, as 0 and 1 for no and yes."""
    alike = [match]
    if value.code == UNMATCHED and match.variable:
        alike += [
            other
            for other in source.matching(session, held).used_as("known")
            if other is not match
            and other.variable
            and other.variable.states == match.variable.states
            and (other.codes[other.column.spelling(value.text)] == UNMATCHED).any()
        ]
    for one in alike:
        heading = one.column.heading
        held = held.corrected(heading, meanings={**held.said(heading).meanings, value.key: state})
    source.put(session, held)
    if len(alike) > 1:
        session.tell([f"{quote(value.text)} is now read so in all {len(alike):,} columns with these states."])


def as_gaps(session: Session, held: Held, match: Match) -> None:
    """All the values that are no state."""
    heading = match.column.heading
    gaps = {value.key: None for value in values(match, held.sheet.delimiter) if value.code == UNMATCHED}
    source.put(session, held.corrected(heading, meanings={**held.said(heading).meanings, **gaps}))


def set_edges(session: Session, held: Held, heading: str, edges: Iterable[float]) -> None:
    distinct = tuple(sorted({edge + 0.0 for edge in edges}))
    if len(distinct) >= MOST_BINS:
        raise Refusal(f"A column can have up to {MOST_BINS} bins.")
    source.put(session, held.corrected(heading, use="variable", edges=distinct))


def keep_apart(session: Session, held: Held, heading: str, apart: bool) -> None:
    source.put(session, held.corrected(heading, apart=apart))


def typed_rows(text: str) -> list[int]:
    rows: list[int] = []
    for word in filter(None, re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text))):
        if not (ends := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", word)):
            raise Refusal(f"{quote(word)} is not the number of a row. Type them like 2, 40-42.")
        first, last = sorted((int(ends[1]), int(ends[2] or ends[1])))
        if len(rows) + last - first >= _MOST_SKIPPED:
            raise Refusal(f"Up to {_MOST_SKIPPED:,} rows can be left out here. Delete more in the spreadsheet.")
        rows += range(first, last + 1)
    return rows


def typed_edges(text: str) -> list[float]:
    """A comma within a number is a decimal one between semicolons or spaces, or if it is the only one."""
    is_spaced = re.search(r"[;\s]", text.strip()) or text.count(",") == 1
    edges = []
    for word in filter(None, re.split(r",?[;\s]+|,$" if is_spaced else ",", text.strip())):
        if not (written := read(word)) or written.low != written.high or written.unit:
            raise Refusal(f"{quote(word)} is not a number. Type the edges like 18, 40, 65.")
        edges.append(written.low)
    return edges
