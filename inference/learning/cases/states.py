"""Which state each value of a column is: of a variable that exists, or of one that the column makes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from inference import budget, ranges
from inference.errors import Refusal, unknown
from inference.formats.sequence_cells import CellReader, NoSuchState
from inference.formats.spreadsheet import THOUSAND
from inference.formats.text import quote
from inference.learning.cases import measurements
from inference.learning.cases.measurements import UNMATCHED
from inference.learning.cases.sheet import Column, trimmed
from inference.learning.dataset import GAP, Codes
from inference.model import Variable
from inference.range_text import read

USUAL_GAPS = frozenset({"", "?", "*", "na"})
_GAPS = USUAL_GAPS | {"n/a", "nan", "null", "<na>", ".", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#null!"}
_DASHES = frozenset("-–—−")
_INDEX = re.compile(r"#([0-9]{1,5})")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+")
_GENOTYPE = re.compile(r"(([a-z])\2)+")
_TRUTHS = ({"true", "yes", "t", "y"}, {"false", "no", "f", "n"})
_SCALES = [
    scale.split(", ")
    for scale in (
        "none, very low, low, medium, normal, average, moderate, high, very high",
        "none, absent, mild, moderate, severe",
        "never, rarely, sometimes, often, always",
        "small, medium, large",
        "cold, cool, mild, warm, hot",
        "poor, bad, fair, average, good, very good, excellent",
        "strongly disagree, disagree, neutral, agree, strongly agree",
    )
]
"""Words whose order is not the alphabet's."""
_HOPELESS = 2000
"""After so many values that are no state, the rest are not tried."""

Meanings = Mapping[str, str | None]
"""By `folded` value: a state, or None for a gap."""


def _spelt(cell: str, delimiter: str) -> str:
    text = unicodedata.normalize("NFC", trimmed(cell))
    is_decimal = _DECIMAL_COMMA.fullmatch(text) and (delimiter == ";" or not THOUSAND.fullmatch(text.lstrip("+-")))
    return text.replace(",", ".") if is_decimal else text


def folded(cell: str, delimiter: str = ",") -> str:
    """What is left without stray spaces, letter case and a decimal comma. 01 is still not 1."""
    return _spelt(cell, delimiter).casefold()


def is_gap(cell: str) -> bool:
    return (key := folded(cell)) in _GAPS or key in _DASHES


def found_in(column: Column, delimiter: str, meanings: Meanings, apart: bool) -> tuple[tuple[str, ...], list[str]]:
    """A new variable's states, in an order that is not that of the rows; and what other spellings were taken for them.

    Each has its commonest spelling, unless they are to be kept `apart`. Genotypes, such as AA and Aa, always are.
    """
    spellings: dict[str, Counter[str]] = {}
    for value, uses in zip(column.values.to_pylist(), column.uses.tolist(), strict=True):
        spellings.setdefault(folded(value, delimiter), Counter())[_spelt(value, delimiter)] += uses
    gaps = _GAPS if "+" in spellings else _GAPS | _DASHES
    own = {key: uses for key, uses in spellings.items() if key not in gaps and key not in meanings}
    apart = apart or all(map(_GENOTYPE.fullmatch, own))
    states, joined = {state for key, state in meanings.items() if state and key in spellings}, []
    for uses in own.values():
        usual, *others = sorted(uses, key=lambda spelling: (-uses[spelling], spelling))
        states |= {usual, *others} if apart else {usual}
        joined += [] if apart else [f"{quote(other)} as {quote(usual)}" for other in others]
    return _ordered(states), sorted(joined)


def _ordered(states: set[str]) -> tuple[str, ...]:
    for scale in _SCALES:
        if all(state.casefold() in scale for state in states):
            return tuple(sorted(states, key=lambda state: (scale.index(state.casefold()), state)))

    def place(state: str) -> tuple[object, ...]:
        with suppress(Refusal):
            if written := read(state):
                return 0, written.low, written.high, state
        return 1, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), state.casefold()), state

    return tuple(sorted(states, key=place))


def codes(
    column: Column, variable: Variable, delimiter: str, meanings: Meanings, is_new: bool = False
) -> tuple[Codes, list[str]]:
    """For each value: its state's index, GAP or UNMATCHED. With them, the readings that took a guess."""
    found, places = np.full(len(column.values), UNMATCHED, np.int16), {s: i for i, s in enumerate(variable.states)}
    examples, guesses = None, list[str]()
    if (scale := ranges.scale_of(variable)) and not scale.values:
        values, _, examples, guesses = measurements.numbers(column, delimiter, any_scale=is_new)
        if scale.unit == "%":
            values[column.having("%")] *= 100
        found[~np.isnan(values)] = measurements.holding(scale, values[~np.isnan(values)])
        for text in (*variable.states, *meanings):
            found[column.spelling(text)] = UNMATCHED  # A name comes before a number.
    keys = Counter(map(folded, places))
    by_key = {folded(state): i for state, i in places.items() if keys[folded(state)] == 1}
    reader, failures = None, 0
    for place in np.flatnonzero(found == UNMATCHED).tolist():
        key = folded(value := column.value(place), delimiter)
        if key in meanings and (meanings[key] is None or meanings[key] in places):
            found[place] = places.get(meanings[key] or "", GAP)
        elif (state := places.get(value, places.get(_spelt(value, delimiter), by_key.get(key)))) is not None:
            found[place] = state
        elif (index := _INDEX.fullmatch(key)) and int(index[1]) < len(variable):
            found[place] = int(index[1])
        elif (state := _truth(key, by_key)) is not None:
            found[place] = state
            guesses.append(f"{quote(trimmed(value))} as {quote(variable.states[state])}")
        elif not key:
            found[place] = GAP
        else:
            budget.report()
            reader = reader or CellReader(variable, examples or column.values[:1000].to_pylist(), delimiter)
            found[place] = code = _loosely(reader, value, places)
            if code == GAP and key not in USUAL_GAPS:
                guesses.append(f"{quote(trimmed(value))} as a gap")
            elif code >= 0 and len(key) == 1 and key.isalpha():
                guesses.append(f"{quote(trimmed(value))} as {quote(variable.states[code])}")
            if (failures := failures + (code == UNMATCHED)) > _HOPELESS:
                break
    return found, sorted(set(guesses))


def _truth(key: str, by_key: Mapping[str, int]) -> int | None:
    """TRUE or yes is the state T. Not 1, which could be a state's place."""
    sides = [(words, own) for words in _TRUTHS if len(own := by_key.keys() & words) == 1]
    return next((by_key[own.pop()] for words, own in sides if key in words and len(sides) == len(by_key) == 2), None)


def _loosely(reader: CellReader, value: str, places: Mapping[str, int]) -> int:
    with suppress(NoSuchState, Refusal):
        return places.get(reader.state(trimmed(value)) or "", GAP)
    return GAP if is_gap(value) else UNMATCHED


def fault(value: str, column: Column, variable: Variable, delimiter: str) -> str:
    """Why this value is unmatched."""
    try:
        CellReader(variable, column.values[:1000].to_pylist(), delimiter).state(trimmed(value))
    except Refusal as refusal:
        return str(refusal)
    except NoSuchState:
        pass
    return str(unknown(f"a state of {quote(variable.name)}", trimmed(value)[:60], variable.states))
