"""A column's values as numbers, and the bins that they fall into."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inference import budget, ranges
from inference.errors import Refusal
from inference.factor import Table
from inference.formats.amounts import amount_reader
from inference.formats.spreadsheet import THOUSAND
from inference.formats.text import quote
from inference.learning.cases.sheet import Column, Strings
from inference.learning.dataset import Codes, Indices
from inference.range_text import number_text

BINS = 4
UNMATCHED = -2
"""In place of a state's index."""

_PLAIN = r"^[-+]?([0-9]{1,30}([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]{1,2})?$"
_SPACES = r" \x{a0}\x{202f}"
_WITH_SUFFIX = rf"^[-+]?[0-9][0-9.,]*[{_SPACES}]*(?P<suffix>[^0-9.,{_SPACES}]{{1,8}})$"
_DRESSED = r"^[-+−–('$€£¥₹ ]*[0-9０-９][0-9０-９.,．'’ \x{a0}\x{202f}]*[%)$€£¥₹ \x{a0}]*$"


class Numbers(NamedTuple):
    values: Table
    """NaN where a value is no number."""
    resembling: int
    """How many values look like numbers."""
    examples: list[str]
    """Enough of them to settle what 1,250 means."""
    guesses: list[str]


def numbers(column: Column, delimiter: str, any_scale: bool = False) -> Numbers:
    """Plain ones are read all at once, and those with a currency or grouped digits one by one.

    A whole column like 1.250 may have two readings. It is read only if `any_scale` will do, as for bins of its own.
    """
    import pyarrow.compute as pc

    texts = pc.utf8_trim_whitespace(column.values)
    texts = _without_unit(texts) if any_scale else texts
    having = replace(column, values=texts).having
    plain, doubtful = having(_PLAIN), having(rf"^[-+]?{THOUSAND.pattern}$")
    point, comma = having(r"\."), having(",")
    sure, dressed = plain & ~doubtful, ~plain & having(_DRESSED)
    examples = [column.value(place) for sign in (point, comma) for place in np.flatnonzero(sure & sign)[:1]]
    examples += texts.take(np.flatnonzero(dressed)[:100]).to_pylist()
    has_point, has_comma = point[plain | dressed].any(), comma[plain | dressed].any()
    point_is_decimal = not has_comma and not dressed.any() and (delimiter != ";" or (sure & point).any())
    if point_is_decimal or (not has_point and (sure & comma).any()):
        sure = plain
    values = np.full(len(texts), math.nan)
    values[sure] = np.asarray(
        pc.cast(pc.replace_substring(pc.utf8_ltrim(texts.take(np.flatnonzero(sure)), "+"), ",", "."), "double")
    )
    read = amount_reader(examples, delimiter)
    for place in np.flatnonzero((plain | dressed) & ~sure).tolist():
        budget.report()
        with suppress(Refusal):
            values[place] = read(column.value(place))
    guesses = []
    # Decimals to three places do not stand among bare whole numbers, nor with a comma between commas.
    is_grouped = delimiter == "," or (plain & ~point & ~comma).any()
    if len(unsettled := np.flatnonzero(doubtful & np.isnan(values))) and (is_grouped or any_scale):
        digits = pc.replace_substring_regex(texts.take(unsettled), r"^\+|[.,]", "")
        values[unsettled] = np.asarray(pc.cast(digits, "double")) / (1 if is_grouped else 1000)
        first = unsettled[values[unsettled].argmin()]
        guesses.append(f"numbers like {quote(column.value(first).strip())} as {number_text(values[first])}")
    return Numbers(values, int((plain | dressed).sum()), examples, guesses)


def _without_unit(texts: Strings) -> Strings:
    """If the numbers that have a unit all have the same."""
    import pyarrow.compute as pc

    suffixes = pc.unique(pc.extract_regex(texts, _WITH_SUFFIX).drop_null().field("suffix")).to_pylist()
    units = [suffix for suffix in suffixes if _is_unit(suffix)]
    if len(units) != 1:
        return texts
    return pc.replace_substring_regex(texts, rf"([0-9])[{_SPACES}]*\Q{units[0]}\E$", r"\1")


def _is_unit(text: str) -> bool:
    """Arrow could tell letters too, but takes longer to compile that pattern than to read a small file."""
    return (text[0].isalpha() or text[0] == "°") and all(letter.isalpha() or letter in "/²³" for letter in text[1:])


def holding(scale: ranges.Scale, values: Table) -> Codes:
    """The one state that holds each value. All between two ends of ranges have the same, so few are looked up."""
    ends, slack = np.unique([one[:2] for one in scale.ranges]), np.abs(values) * ranges.ROUNDING
    places = np.searchsorted(ends, values - slack, "left") + np.searchsorted(ends, values + slack, "right")
    _, first, inverse = np.unique(places, return_index=True, return_inverse=True)
    marks = (scale.holds(value) for value in values[first])
    return np.array([held.argmax() if held.sum() == 1 else UNMATCHED for held in marks], np.int16)[inverse]


def equal_counts(values: Table, uses: Indices, bins: int = BINS) -> tuple[float, ...]:
    """Edges that put about as many rows in each bin. Each is the roundest number that does so."""
    distinct, inverse = np.unique(values, return_inverse=True)
    if len(distinct) < 2:
        return ()
    below = np.cumsum(np.bincount(inverse, uses))[:-1] / uses.sum()
    edges = set()
    for share in np.arange(1, bins) / bins:
        off = np.abs(below - share)
        near = np.flatnonzero(off <= max(off.min(), 0.1 / bins))
        edges.add(_roundest(float(distinct[near[0]]), float(distinct[near[-1] + 1])))
    return tuple(sorted(edges))


def equal_widths(values: Table, bins: int = BINS) -> tuple[float, ...]:
    low, width = float(values.min()), float(np.ptp(values)) / bins
    return tuple(_roundest(low + (i - 0.05) * width, low + (i + 0.05) * width) for i in range(1, bins) if width)


def _roundest(low: float, high: float) -> float:
    """Above `low`, and at most `high`."""
    if not low < high:
        return high
    coarsest = -math.ceil(math.log10(max(abs(low), abs(high)))) - 1
    tried = (round((low + high) / 2, digits) for digits in range(coarsest, coarsest + 17))
    return next((edge + 0.0 for edge in tried if low < edge <= high), high)


def bin_names(edges: Sequence[float]) -> tuple[str, ...]:
    """Each bin has its lower edge. The outer ones are open, so that other cases fit too."""
    texts = list(map(number_text, edges))
    return (f"< {texts[0]}", *(f"{low} to {high}" for low, high in pairwise(texts)), f"≥ {texts[-1]}")
