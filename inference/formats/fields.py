"""`name = value;`, which Hugin and Netica share. A value is a word, a string, or a list of values in parentheses."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from operator import mul

from inference import budget, limits
from inference.errors import BadFile
from inference.factor import Table
from inference.formats.scanner import STRING, Scanner
from inference.formats.text import ROUNDING, at, bad, entries_from, quote, spell_rows

_ESCAPE = re.compile(r"\\(?:[ \t]*\n\s*|(.))")
_LETTERS = {"n": "\n", "t": "\t", "r": "\r"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\0": ""} | {sign: "\\" + key for key, sign in _LETTERS.items()})


def string(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def unescaped(token: str) -> str:
    """A backslash before a line break continues the string."""
    return _ESCAPE.sub(lambda match: _LETTERS.get(match[1], match[1] or ""), token[1:-1])


@dataclass(frozen=True)
class Field:
    """Parentheses only group, so the items are kept flat. A field that is absent has none."""

    line: int = 0
    source: str = ""
    items: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.items)

    @property
    def text(self) -> str:
        return "".join(self.items)

    def entries(self, least: float = -ROUNDING) -> Table:
        return entries_from(self.line, self.source, self.items, least)


class Fields(dict[str, Field]):
    def __missing__(self, name: str) -> Field:
        return Field()


class FieldScanner(Scanner):
    def __init__(self, text: str, comment: str, unquote: Callable[[str], str] = unescaped) -> None:
        super().__init__(text, comment, r'[^\s{}(),;|="%/]++')
        self._unquote = unquote
        self._value = re.compile(rf'(?>(?:[^;"{{}}%/]++|{STRING}|{comment}|%|/(?!\*))*)')
        self._items = re.compile(rf'{comment}|({STRING}|[()=%/]|[^\s,()="%/]++)')

    def name(self, what: str) -> str:
        if not re.match(r'[^{}(),;|="%/]', self.peek()):
            raise self.unexpected(what)
        return self.take()

    def field(self, name: str, into: Fields) -> None:
        """Reads from after the `=` up to the `;`."""
        budget.report()
        found = self.match(self._value)
        source = found[0] if found else ""
        line = self.line - source.count("\n")
        tokens = list(filter(None, self._items.findall(source)))
        depths = [0, *accumulate(1 if token == "(" else -1 for token in tokens if token in "()")]
        with at(line):
            limits.check_nesting(max(depths))
        if self.peek() in {"", '"', "/"}:
            self.take()  # Refuses, with the cause.
        if "=" in tokens and name != "model_data":
            raise bad(line, f"Expected “;” after the value of {quote(name)}.")
        if depths[-1] or min(depths) < 0:
            raise bad(line, f"The parentheses of {quote(name)} do not match.")
        items = tuple(self._unquote(token) if token[0] == '"' else token for token in tokens if token not in "()")
        if into.get(name, Field(items=items)).items != items:
            raise bad(line, f"This block has a duplicate {quote(name)}.")
        into[name] = Field(line, source, items)


def nested_rows(table: Table, separator: str, indent: str) -> Iterator[str]:
    """A line for each row, in one pair of parentheses for each axis."""
    runs = list(accumulate(table.shape[-2::-1], mul))
    for i, row in enumerate(spell_rows(table, separator)):
        opened, closed = (1 + sum(edge % run == 0 for run in runs) for edge in (i, i + 1))
        yield f"{indent}{'(' * opened}{row}{')' * closed}"


def interval_labels(bounds: Field) -> list[str]:
    ends = [re.sub(r"(?i)inf(inity)?", "∞", bound) for bound in bounds.items]
    return [f"{low} to {high}" for low, high in pairwise(ends)]


def no_table(name: str) -> BadFile:
    return BadFile(f"{quote(name)} has a formula but no table. Have its own tool build the table, and save again.")
