"""Every HTML table is built here. All text is escaped, and only strings are joined, since keyframes carry tables."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from bayesboard.board.palette import ACCENT


class Cell(NamedTuple):
    """For a cell that is more than plain text."""

    text: str
    swatch: str = ""
    """A colour to show before the text."""
    small: str = ""
    """A second line."""
    bar: float | None = None
    """A share from 0 to 1, to show before the text."""
    shade: float = 0.0
    """How strongly to tint its background, from 0 to 1."""
    css_class: str = ""
    data: Mapping[str, object] = {}
    """As a row's. A cell that has any can take the focus."""

    def html(self) -> str:
        swatch = self.swatch and f'<span class="swatch" style="background:{escape(self.swatch)}"></span>'
        small = self.small and f"<br><small>{escape(self.small)}</small>"
        bar = "" if self.bar is None else f'<span class="bar"><span style="width:{self.bar:.1%}"></span></span>'
        return swatch + bar + escape(self.text) + small


class Row(NamedTuple):
    cells: Sequence[str | Cell]
    css_class: str = ""
    data: Mapping[str, object] = {}
    """`{"method": "gibbs"}` gives `data-method="gibbs"`. The keys are ours, the values anybody's."""
    focusable: bool = False


class Note(NamedTuple):
    """A sentence across a whole row."""

    text: str


def table(head: Sequence[str | Cell], rows: Iterable[Row | Note], *, labels: int = 0, css_class: str = "") -> str:
    """The cells of the first `labels` columns get the class `label`. A style sheet can make the `thead` sticky."""
    body = "".join([_row(row, labels) if isinstance(row, Row) else _note(row, len(head)) for row in rows])
    return (
        f"<table{_class(css_class)}><thead><tr>{_cells('th', head, labels)}</tr></thead><tbody>{body}</tbody></table>"
    )


def _row(row: Row, labels: int) -> str:
    focus = ' tabindex="0"' if row.focusable else ""
    return f"<tr{_data(row.data)}{focus}{_class(row.css_class)}>{_cells('td', row.cells, labels)}</tr>"


def _note(note: Note, columns: int) -> str:
    return f'<tr class="note"><td colspan="{columns}">{escape(note.text)}</td></tr>'


def _cells(tag: str, cells: Sequence[str | Cell], labels: int) -> str:
    return "".join(f"<{tag}{_rest(cell, 'label' * (i < labels))}</{tag}>" for i, cell in enumerate(cells))


def _rest(cell: str | Cell, css_class: str) -> str:
    """From the name in its opening tag."""
    if not isinstance(cell, Cell):
        return f"{_class(css_class)}>{escape(cell)}"
    shade = f' style="background:{ACCENT}{round(150 * cell.shade):02x}"' if cell.shade else ""
    picked = f'{_data(cell.data)} tabindex="0"' if cell.data else ""
    return f"{_class(f'{css_class} {cell.css_class}'.strip())}{shade}{picked}>{cell.html()}"


def _data(values: Mapping[str, object]) -> str:
    return "".join([f' data-{name}="{escape(str(value))}"' for name, value in values.items()])


def _class(name: str) -> str:
    return name and f' class="{escape(name)}"'
