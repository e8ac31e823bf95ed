"""Text with commas, semicolons, tabs or spaces between its cells. Python reads the first rows, and Arrow the rest."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from inference import budget, limits
from inference.errors import BadFile
from inference.formats.text import count, some
from inference.learning.cases import margins
from inference.learning.cases.sheet import Column, Sheet

_DELIMITERS = "\t;|,"
"""Of two that fit as well, the comma is more likely part of the cells."""
_DECLARED = re.compile(rb'"?sep=([\t -~])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
_MARKDOWN = re.compile(rb"^(?:```\w*|\|(?: ?:?-{3,}:? ?\|)+)(?=\r?$)", re.MULTILINE)
"""A fence around code, or the rule under a table's headings."""
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n|\Z)")
_DECIMAL = re.compile(r"\s*[-+]?\d+(,\d+)?\s*")
_SAMPLE_BYTES = 2**18
_BLOCK_BYTES = 2**20
"""Arrow is quickest on blocks that fit a processor's cache, but no row may be longer."""
_OPEN_QUOTE = "A cell begins with a quotation mark that is never closed."


def read(data: bytes, header: int | None = None, delimiter: str | None = None) -> Sheet:
    """From UTF-8."""
    if data[:100].lstrip()[:1] in (b"`", b"|"):
        data = _MARKDOWN.sub(b"", data)
    if declared := _DECLARED.match(data):  # Excel obeys this line, and does not show it.
        data, delimiter = data[declared.end() :], declared[1].decode()
    if (delimiter := delimiter or _delimiter(data)) == " ":
        data = _single_spaced(data)
    if f'{delimiter} "'.encode() in data[:_SAMPLE_BYTES]:
        data = re.sub(rb'("(?>(?:[^"]++|"")*)")| +(?=")', rb"\1", data)  # Or Arrow would not see the quotes.
    records = list(islice(_records(data, delimiter), margins.HEAD_ROWS + (header or 0)))
    head = [row for row, _ in records]
    header = margins.find_header(head) if header is None else header
    if header > len(head):
        raise BadFile(f"There is no row {header:,} to take the headings from.")
    headings = head[header - 1] if header else []
    if header and margins.has_row_names(head, header):
        headings = ["", *headings]
    usual = Counter(len(row) for row in head[header:] if row).most_common(1)
    width = max(len(headings), usual[0][0] if usual else 1)
    limits.check_cases(width)
    start = records[header - 1][1] if header else 0
    if width * (len(data) - start) > limits.CASE_CELLS:
        limits.check_cases(width, _count(data, start, "\n") or _count(data, start, "\r"))
    if start == len(data):
        raise BadFile("There are no cases under the headings.")
    arrays, notes = _body(data, start, delimiter, width, header + 1)
    headings = [*headings, *[""] * (width - len(headings))]
    columns = list(map(Column.of, headings, arrays))
    _check_quotes(data, columns, header)
    if header and len(head[header - 1]) < width and not margins.has_row_names(head, header):
        _check_unheaded(columns[len(head[header - 1]) :], header)
    return replace(margins.framed(head, header, columns, notes), delimiter=delimiter)


def _count(data: bytes, start: int, character: str) -> int:
    """Several times as fast as `bytes.count`."""
    octets, step = np.frombuffer(data, np.uint8), _SAMPLE_BYTES
    return sum(int(np.count_nonzero(octets[i : i + step] == ord(character))) for i in range(start, len(data), step))


def _single_spaced(data: bytes) -> bytes:
    """Columns that were lined up with spaces or tabs."""
    data = data.replace(b"\t", b" ").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")


def _records(data: bytes, delimiter: str) -> Iterator[tuple[list[str], int]]:
    """Each row, and where it ends."""
    end = number = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(data):
            if line[0]:
                end = line.end()
                yield line[0].decode(errors="replace")

    try:
        for row in csv.reader(lines(), delimiter=delimiter):
            number += 1
            yield row, end
    except csv.Error:
        raise BadFile(f"Row {number + 1}: A cell is far too long. Is a quotation mark left open?") from None


def _delimiter(data: bytes) -> str:
    """The one that gives most rows the same number of cells."""
    sample = data[:_SAMPLE_BYTES].decode(errors="replace")[: csv.field_size_limit() - 1]
    lines = [line for line in sample.splitlines()[: margins.HEAD_ROWS] if line.strip()]
    if len(lines) > 1 and "," not in lines[0] and all(map(_DECIMAL.fullmatch, lines[1:])):
        return ";"

    def widths(delimiter: str) -> Counter[int]:
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
        return Counter(len(row) - (delimiter == " " and not row[-1]) for row in islice(rows, margins.HEAD_ROWS) if row)

    def agreeing(delimiter: str) -> int:
        found = widths(delimiter) if delimiter in sample else Counter()
        single = found.pop(1, 0)
        return max(found.values()) if found and found.total() >= single / 4 else 0

    scores = {delimiter: agreeing(delimiter) for delimiter in _DELIMITERS}
    if any(scores.values()):
        return max(scores, key=scores.__getitem__)
    spaced = widths(" ")
    return " " if spaced and min(spaced) > 1 and max(spaced.values()) >= spaced.total() - 1 else ","


def _parse(source: Any, delimiter: str, width: int, is_quoted: bool, on_ragged: Any = None) -> Any:
    import pyarrow as pa
    import pyarrow.csv as arrow

    names = list(map(str, range(width)))
    try:
        return arrow.read_csv(
            pa.BufferReader(source),
            arrow.ReadOptions(column_names=names, use_threads=False, block_size=_BLOCK_BYTES),
            arrow.ParseOptions(
                delimiter=delimiter,
                quote_char='"' if is_quoted else False,
                newlines_in_values=is_quoted,
                ignore_empty_lines=False,
                invalid_row_handler=on_ragged,
            ),
            arrow.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[],
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        raise BadFile("A row is far too long. Is a quotation mark left open?") from None


def _body(data: bytes, start: int, delimiter: str, width: int, first: int) -> tuple[Iterator[Any], list[str]]:
    """An Arrow array for each column. Arrow takes only rows of one width, so the others are mended and put back."""
    import pyarrow as pa

    ragged: dict[int, tuple[int, str]] = {}

    def set_aside(row: Any) -> str:
        ragged[row.number - 1] = row.actual_columns, row.text
        return "skip"

    budget.report()
    is_quoted = data.find(b'"', start) >= 0
    table = _parse(pa.py_buffer(data).slice(start), delimiter, width, is_quoted, set_aside)
    limits.check_cases(width, len(table) + len(ragged))
    budget.report()
    if not ragged:
        return (column.dictionary_encode().combine_chunks() for column in table.columns), []
    mended = "".join(_mended(first + at, *row, delimiter, width) + "\n" for at, row in ragged.items())
    others = _parse(mended.encode(), delimiter, width, is_quoted)
    places = np.fromiter(ragged, np.intp)
    order = np.argsort(np.concatenate([np.delete(np.arange(len(table) + len(places)), places), places]))
    arrays = (
        column.dictionary_encode().combine_chunks().take(order) for column in pa.concat_tables([table, others]).columns
    )
    short = [
        str(first + at) for at, (cells, text) in ragged.items() if 1 < cells < width and text.strip(delimiter + " ")
    ]
    note = f"{count(len(short), 'row')} ended early, so the last cells are gaps: {some(short)}."
    return arrays, [note] * bool(short)


def _mended(number: int, cells: int, text: str, delimiter: str, width: int) -> str:
    if number % 4096 == 0:
        budget.report()
    if text.count('"') % 2 and re.search(rf'(?:^|{re.escape(delimiter)})"(?>(?:[^"]++|"")*)\Z', text):
        raise BadFile(f"Row {number}: {_OPEN_QUOTE}")
    if cells < width:
        return text + delimiter * (width - cells)
    kept, *extra = text.rsplit(delimiter, cells - width)
    if any(cell.strip() not in ("", '""') for cell in extra):
        raise _too_wide(number)
    return kept


def _too_wide(number: int) -> BadFile:
    return BadFile(
        f"Row {number} has more cells than there are headings. "
        "Text with a comma needs quotation marks, and between commas decimals need a point."
    )


def _check_unheaded(columns: list[Column], header: int) -> None:
    for column in columns:
        for row in np.flatnonzero(~column.spelling("")[column.cells])[:1]:
            raise _too_wide(header + 1 + row)


def _check_quotes(data: bytes, columns: list[Column], header: int) -> None:
    """An open quote in the last column takes all the rows after it into its cell."""
    last = columns[-1].cell(-1)
    if ("\n" in last or "\r" in last) and not data.rstrip().endswith(b'"'):
        raise BadFile(f"Row {header + len(columns[-1].cells)}: {_OPEN_QUOTE}")
