"""Cases as text. Each column has its different values once, so that no work in Python grows with the rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inference.formats.spreadsheet import as_text
from inference.learning.dataset import Indices

Strings = Any
"""An Arrow array. A million measurements would take five times the memory as Python's strings."""

_QUOTED = re.compile(r'"([^"]*)"')
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_FEW = 200


def trimmed(cell: str) -> str:
    """Without stray spaces, the quotes that a space hid from the parser, or the apostrophe that marks text."""
    text = " ".join(cell.translate(_INVISIBLE).split())
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[1].strip()
    return text[1:] if text.startswith("'") and as_text(text[1:]) == text else text


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    values: Strings
    cells: NDArray[np.integer[Any]]
    """For each row, the place of its value."""

    @classmethod
    def of(cls, heading: str, encoded: Any) -> "Column":
        """From an Arrow dictionary array."""
        places = np.from_dlpack(encoded.indices)
        return cls(heading, encoded.dictionary, places.astype(np.min_scalar_type(len(encoded.dictionary))))

    def value(self, place: int | np.integer[Any]) -> str:
        return str(self.values[int(place)].as_py())

    def cell(self, row: int) -> str:
        return self.value(self.cells[row])

    @cached_property
    def uses(self) -> Indices:
        """How many rows have each value."""
        return np.bincount(self.cells, minlength=len(self.values))

    def spelling(self, text: str) -> NDArray[np.bool_]:
        """Which values are this text, but for spaces around them."""
        if len(self.values) <= _FEW:
            return np.array([value.strip() == text.strip() for value in self.values.to_pylist()], bool)
        import pyarrow.compute as pc

        return np.asarray(pc.equal(pc.utf8_trim_whitespace(self.values), text.strip()))

    def having(self, pattern: str) -> NDArray[np.bool_]:
        """In which values this regular expression is found."""
        import pyarrow.compute as pc

        return np.asarray(pc.match_substring_regex(self.values, pattern))

    def take(self, kept: NDArray[np.bool_]) -> "Column":
        """These rows, and only the values that they have."""
        cells = self.cells[kept]
        used = np.bincount(cells, minlength=len(self.values)) > 0
        if used.all():
            return Column(self.heading, self.values, cells)
        return Column(
            self.heading, self.values.take(np.flatnonzero(used)), (np.cumsum(used) - 1).astype(cells.dtype)[cells]
        )


@dataclass(frozen=True, eq=False)
class Sheet:
    columns: Sequence[Column]
    """No two have one heading."""
    rows: Indices
    """Their numbers, as a spreadsheet shows them."""
    header: int = 1
    """The number of the row with the headings, or 0 if there is none."""
    delimiter: str = ","
    """Between semicolons, 1,250 is more likely a decimal."""
    notes: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """Of a workbook's sheets."""
    name: str = ""
    skipped: tuple[int, ...] = ()
    """The numbers of the rows under the headings that are filled, but are no cases."""

    @property
    def size(self) -> int:
        """In bytes."""
        return self.rows.nbytes + sum(column.cells.nbytes + column.values.nbytes for column in self.columns)
