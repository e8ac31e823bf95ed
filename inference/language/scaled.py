"""Arithmetic on numbers that may be beyond a float, as Z and the probability of much evidence often are."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inference.errors import TooLarge
from inference.factor import Table
from inference.language.results import NOISE
from inference.language.tree import OPERATORS, RELATIONS

_BASES = {"log": math.e, "ln": math.e, "log2": 2, "log10": 10}
_LN2 = math.log(2)


class Scaled(NamedTuple):
    """`fraction` times 2 to the power of `exponent`. The fraction is NaN where the number is undefined."""

    fraction: Table
    exponent: Table
    rounding: Table
    """The logarithm of how far rounding may have moved it."""

    @property
    def size(self) -> Table:
        """The logarithm of its absolute value."""
        return np.asarray(np.log(2 * np.abs(self.fraction)) + (self.exponent - 1) * _LN2)

    @property
    def logs(self) -> Table:
        return np.where(self.fraction < 0, np.nan, self.size)

    def over(self, exponent: Table | float) -> Table:
        """Divided by 2 to that power."""
        return np.asarray(np.ldexp(self.fraction, np.clip(self.exponent - exponent, -2000, 2000).astype(np.intc)))

    def floats(self) -> Table:
        values = self.over(0)
        if (np.isinf(values) | ((values == 0) & (self.fraction != 0))).any():
            raise TooLarge("The calculation has a number past the limits of 1e-323 and 1e308. Ask for its log instead.")
        return values


def scaled(values: ArrayLike, exponent: ArrayLike = 0.0) -> Scaled:
    """What is infinite is undefined."""
    fraction, more = np.frexp(np.where(np.isfinite(values), values, np.nan))
    # The exponent of zero must never be the largest of a sum's.
    exact = Scaled(fraction, np.where(np.abs(fraction) > 0, np.add(exponent, more, dtype=float), -1e15), np.zeros(()))
    return exact._replace(rounding=exact.size + math.log(NOISE))


def from_information(bits: Table) -> Scaled:
    """A small mutual information is the square of a small dependence, and is rounded as much as that is."""
    return scaled(bits)._replace(rounding=scaled(np.maximum(bits, np.sqrt(bits))).rounding)


def from_logs(logs: Table | float) -> Scaled:
    exponent = np.where(np.isfinite(logs) & (np.abs(logs) > 700), np.rint(logs / _LN2), 0)
    return scaled(np.exp(logs - exponent * _LN2), exponent)


def apply(operator: str, *operands: Scaled) -> Scaled:
    """Any operator or function of the language. One that takes any number of operands is given two at a time."""
    result = _apply(operator, *operands)
    return result._replace(rounding=np.fmax(result.rounding, _inherited(operator, result, *operands)))


def order(a: Scaled, b: Scaled) -> Table:
    """The sign of a - b, which is 0 if rounding could be all that parts them."""
    difference = apply("+", a, apply("-", b))
    return np.where(difference.size <= difference.rounding, 0.0, np.sign(difference.fraction))


def _apply(operator: str, *operands: Scaled) -> Scaled:
    a, b = operands[0], operands[-1]
    match operator:
        case "+":
            return _add(a, b)
        case "*":
            return scaled(a.fraction * b.fraction, a.exponent + b.exponent)
        case "/":
            return scaled(a.fraction / b.fraction, a.exponent - b.exponent)
        case "-" | "abs":
            return a._replace(fraction=OPERATORS[operator].apply(a.fraction))
        case "^" | "pow":
            return _power(a, b.floats())
        case "sqrt":
            return _power(a, np.array(0.5))
        case "exp":
            return from_logs(a.floats())
        case _ if operator in _BASES:
            return scaled(np.where(np.abs(logs := a.logs) < NOISE, 0, logs) / math.log(_BASES[operator]))
        case _ if operator in RELATIONS:
            return scaled(OPERATORS[operator].apply(order(a, b), np.zeros(())))
    return scaled(OPERATORS[operator].apply(*(operand.floats() for operand in operands)))


def _add(a: Scaled, b: Scaled) -> Scaled:
    exponent = np.maximum(a.exponent, b.exponent)
    total = a.over(exponent) + b.over(exponent)
    return scaled(np.where(np.abs(total) < NOISE, 0.0, total), exponent)


def _power(base: Scaled, power: Table) -> Scaled:
    size = from_logs(np.where(power == 0, 0, power * base.size))
    sign = np.power(np.sign(base.fraction), power) + 0 * base.fraction  # The undefined stays so, to any power.
    return scaled(sign * size.fraction, size.exponent)


def _inherited(operator: str, result: Scaled, *operands: Scaled) -> Table | float:
    """The operands' rounding times the operator's slope. A small difference keeps the rounding of its large terms."""
    a, b = operands[0], operands[-1]
    match operator:
        case "+" | "-" | "abs":
            return np.maximum(a.rounding, b.rounding)
        case "min" | "max":
            return np.where(order(result, a) == 0, a.rounding, b.rounding)
        case "*":
            return np.maximum(a.rounding + b.size, b.rounding + a.size)
        case "/":
            return np.maximum(a.rounding, b.rounding + result.size) - b.size
        case "^" | "pow" | "sqrt":
            return np.where(a.fraction == 0, -math.inf, a.rounding - a.size + result.size)
        case "exp":
            return a.rounding + result.size
        case _ if operator in _BASES:
            return a.rounding - a.size
    return -math.inf
