"""Whether a typed guess is right."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from inference import counting
from inference.errors import unknown
from inference.numbers import parse_number

_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:[,\s][0-9]{3})+(?:\.[0-9]*)?")
_NOISE = 1e-11
"""Of an answer's size. It comes by way of logarithms, so an exact half may lie a little to either side."""


class State(NamedTuple):
    """An answer that is one of a variable's states."""

    states: Sequence[str]
    chosen: int


Expected = float | int | State


def is_right(text: str, answer: Expected, digits: int = 2) -> bool:
    """A count must be exact. Another number must round to the guess, at its last digit, either way from a half.

    A guess too short for the answer's first `digits` significant digits is taken to go on with zeros.
    """
    text = text.strip().replace("−", "-")
    if isinstance(answer, State):
        return _state(text, answer.states) == answer.chosen
    if _GROUPED.fullmatch(text) and (isinstance(answer, int) or answer >= 999.5 or "," not in text):
        text = re.sub(r"[,\s]", "", text)  # Below a thousand, 11,532 has a decimal comma.
    if isinstance(answer, int) and text.isascii() and text.isdecimal():
        return (text.lstrip("0") or "0") == counting.digits(answer)
    guess = parse_number(text, decimal_comma=True)
    if isinstance(answer, int) or not answer:
        return guess == answer
    if "/" in text:
        return math.isclose(guess, answer, rel_tol=1e-4)  # Its parts may be copied from the page's rounded tables.
    place = min(_last_place(text), math.floor(math.log10(answer)) + 1 - digits)
    return abs(guess - answer) <= 10.0**place / 2 + _NOISE * answer


def _last_place(number: str) -> float:
    """The power of ten of its last digit: -3 for 0.250, 25.0% and 2.50e-1."""
    mantissa, _, exponent = number.rstrip("%").strip().lower().partition("e")
    decimals = mantissa.replace(",", ".").partition(".")[2]
    return float(exponent or 0) - len(decimals) - 2 * number.endswith("%")


def _state(text: str, states: Sequence[str]) -> int:
    """By its name or, where no name could be taken for one, by the number of its row."""
    rows = [] if any(state.isdecimal() for state in states) else [str(i + 1) for i in range(len(states))]
    for typed, names in ((text, states), (text.casefold(), [state.casefold() for state in states]), (text, rows)):
        if names.count(typed) == 1:
            return names.index(typed)
    raise unknown("one of the states", text[:40], states)
