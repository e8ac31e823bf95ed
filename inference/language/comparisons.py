"""The two sides of a comparison between answers, and how they stand to each other."""

import math
from typing import NamedTuple

import numpy as np

from inference.factor import Table
from inference.language.results import Cell
from inference.language.scaled import Scaled, order
from inference.language.tree import Apply
from inference.numbers import format_exp


class Comparison(NamedTuple):
    claim: Apply
    left: Scaled
    right: Scaled
    signs: Table
    """Of left - right, allowing for rounding."""

    @classmethod
    def of(cls, claim: Apply, shape: tuple[int, ...], left: Scaled, right: Scaled) -> "Comparison":
        """With a cell for each of the answer's."""
        sides = (Scaled(*(np.broadcast_to(part, shape) for part in side)) for side in (left, right))
        return cls(claim, next(sides), next(sides), np.broadcast_to(order(left, right), shape))

    def at(self, cell: Cell) -> tuple[str, str, str] | None:
        """Such as ("0.05", ">", "0.0275"), with as many digits past six as it takes to part them. None if undefined."""
        if math.isnan(sign := self.signs[cell]):
            return None
        if not sign:
            return _printed(self.left, cell, 6), "=", _printed(self.left, cell, 6)
        for digits in range(6, 16):
            left, right = (_printed(side, cell, digits) for side in (self.left, self.right))
            if left != right:
                break
        return left, "<" if sign < 0 else ">", right


def _printed(side: Scaled, cell: Cell, digits: int) -> str:
    number = Scaled(*(part[cell] for part in side))
    if number.fraction and abs(number.size) > 700:
        return "-" * bool(number.fraction < 0) + format_exp(float(number.size), digits)
    return f"{float(number.over(0)) + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e+")
