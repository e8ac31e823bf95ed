"""How a set-up speaks of the cases' columns without quoting them."""

from collections.abc import Container, Iterable
from itertools import count
from zlib import crc32

from bayesboard.editor.setups.learn_structure import Alias

_NUMBERS = 100_000


class Aliases:
    """A variable of the document goes by its name, and any other column by a short checksum of its heading.

    So a wish still holds when other columns come or go.
    """

    def __init__(self, columns: Iterable[str], variables: Container[str]) -> None:
        self._names: dict[Alias, str] = {}
        self._aliases: dict[str, Alias] = {}
        for name in sorted(columns):
            number = next(n for n in count(crc32(ascii(name).encode()) % _NUMBERS) if n not in self._names)
            self._names |= {name: name, number: name}
            self._aliases[name] = name if name in variables else number

    def of(self, column: str) -> Alias:
        return self._aliases[column]

    def column(self, alias: Alias) -> str | None:
        """None if the cases have no such column."""
        return self._names.get(alias)
