"""How a set-up speaks of the cases' columns without quoting them."""

from collections.abc import Container, Iterable
from zlib import crc32

from bayesboard.editor.setups.learn_structure import Alias
from inference import limits


class Aliases:
    """A variable of the document goes by its name, and any other column by a number.

    The number has the column's place, and two digits that depend on all headings, so it is unlikely to fit other cases.
    """

    def __init__(self, columns: Iterable[str], variables: Container[str]) -> None:
        names = sorted(columns)
        first = crc32(ascii(names).encode()) % 100 * limits.COLUMNS
        self._names: dict[Alias, str] = {name: name for name in names}
        self._names |= dict(enumerate(names, first))
        self._aliases = {name: name if name in variables else number for number, name in enumerate(names, first)}

    def of(self, column: str) -> Alias:
        return self._aliases[column]

    def column(self, alias: Alias) -> str | None:
        """None if the cases have no such column."""
        return self._names.get(alias)
