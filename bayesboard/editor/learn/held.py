"""Cases that the user has brought, with all that they have said about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from bayesboard.editor.renaming import Renaming
from inference import limits
from inference.learning.cases.files import read_sheet
from inference.learning.cases.matching import Correction, names_of
from inference.learning.cases.sheet import Sheet
from inference.learning.cases.states import folded
from inference.learning.reading import observable
from inference.model import Model, Variable

Signature = tuple[str, tuple[str, ...]]


def signature(variable: Variable) -> Signature:
    return variable.name, variable.states


@dataclass(frozen=True, eq=False)
class Held:
    data: bytes
    """For reading again, with another sheet or header."""
    name: str
    options: Mapping[str, Any]
    sheet: Sheet
    corrections: Mapping[str, Correction] = field(default_factory=dict)
    """By heading."""
    namesakes: frozenset[Signature] = frozenset()
    """Variables that only share a column's name. A network learned from the cases has other states there."""
    kept_as: str = ""
    """Their copy in the set-up, if they have one."""

    @classmethod
    def read(
        cls,
        data: bytes,
        name: str,
        encoding: str | None = None,
        sheet: str | None = None,
        header: int | None = None,
        skip: list[int] | None = None,
    ) -> Self:
        options = {"encoding": encoding, "sheet": sheet, "header": header, "skip": skip}
        return cls(data, name, options, read_sheet(data, name, encoding, sheet, header, skip, limits.FILE_BYTES))

    @property
    def size(self) -> int:
        """In bytes, with the states' indices that will be made from them."""
        return len(self.data) + self.sheet.size + 2 * len(self.sheet.rows) * len(self.sheet.columns)

    def candidates(self, model: Model) -> tuple[Variable, ...]:
        return tuple(variable for variable in observable(model) if signature(variable) not in self.namesakes)

    def said(self, heading: str) -> Correction:
        return self.corrections.get(heading, Correction())

    def corrected(self, heading: str, **changes: Any) -> Self:
        return replace(self, corrections={**self.corrections, heading: replace(self.said(heading), **changes)})

    def renamed(self, change: Renaming) -> Self:
        """The column stays that variable's, and its values those states'."""
        said = {column.heading: self.said(column.heading) for column in self.sheet.columns}
        known = {variable.name: variable for variable in self.candidates(change.before)}
        headings = [heading for heading, name in names_of(said, known).items() if name == change.variable in known]
        if not headings:
            return self
        meanings = {key: state and change.states.get(state, state) for key, state in said[headings[0]].meanings.items()}
        spelt = {folded(old): new for old, new in change.states.items()}
        return self.corrected(headings[0], variable=change.new, meanings=spelt | meanings)
