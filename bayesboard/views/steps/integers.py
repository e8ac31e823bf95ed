"""Exact integers of any size, where there is little room."""

from decimal import Decimal

from bayesboard.views.steps import maths
from inference.counting import digits

_LONGEST = 24


def brief(number: int) -> str:
    text = digits(number)
    return f"{number:,}" if len(text) <= _LONGEST else f"about {Decimal(text):.3e}"


def typeset(number: int) -> str:
    text = digits(number)
    return text if len(text) <= _LONGEST else rf"{text[:4]}\dots{text[-4:]}\,{maths.name(f'({len(text):,} digits)')}"
