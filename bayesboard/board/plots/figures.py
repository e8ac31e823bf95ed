"""What stands under the plots: estimates beside exact values, and a sentence on how it is going."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple

from bayesboard import text
from bayesboard.board import tables

NOTHING = "–"


def number(value: Any, digits: int = 4) -> str:
    """NaN stands for "no estimate yet"."""
    value = float(value)
    if math.isnan(value):
        return NOTHING
    if math.isinf(value):
        return "∞"
    written = f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e7 else f"{value + 0.0:.{digits}g}"
    return written.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def position(value: Any, spread: float) -> str:
    """With the decimals that matter for a distribution of this spread, so that an exact 0 is not 3e−17."""
    decimals = max(0, 2 - math.floor(math.log10(spread)))
    return NOTHING if math.isnan(value) else f"{round(float(value), decimals) + 0.0:.{decimals}f}".replace("-", "−")


def percent(share: Any) -> str:
    return NOTHING if math.isnan(share) else text.percent(float(share))


class Row(NamedTuple):
    label: str
    colour: str
    cells: Sequence[str]


class Verdict(NamedTuple):
    works: bool | None
    """None while it is too early to say, or neither."""
    sentence: str


@dataclass(frozen=True)
class Figures:
    progress: str
    headings: Sequence[str]
    rows: Sequence[Row]
    verdict: Verdict

    def html(self) -> str:
        rows = (tables.Row([tables.Cell(label, swatch=colour), *cells]) for label, colour, cells in self.rows)
        tone = {True: "works", False: "fails", None: ""}[self.verdict.works]
        table = tables.table([self.progress, *self.headings], rows, css_class="figures")
        return f'{table}<p class="{tone}">{escape(self.verdict.sentence)}</p>'
