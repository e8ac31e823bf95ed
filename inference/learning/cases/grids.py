"""Rows of Python's values, from a workbook or a data frame, as a sheet of text."""

import datetime
from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from inference import limits
from inference.errors import BadFile
from inference.learning.cases import margins
from inference.learning.cases.sheet import Column, Sheet

_BATCH = 2000


def text(value: object) -> str:
    """As a spreadsheet shows it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"
        case datetime.datetime():
            return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def from_rows(rows: Iterable[Sequence[object]], header: int | None = None) -> Sheet:
    import pyarrow as pa

    spelt = ((cells := list(map(text, row)))[: margins.extent(cells)] for row in rows)
    head = list(islice(spelt, margins.HEAD_ROWS + (header or 0)))
    header = margins.find_header(head) if header is None else header
    if header > len(head):
        raise BadFile(f"There is no row {header:,} to take the headings from.")
    headings, body, height = head[header - 1] if header else [], chain(head[header:], spelt), 0
    chunks: list[list[Any]] = [[] for _ in headings]
    while batch := list(islice(body, _BATCH)):
        width = max(len(chunks), *map(len, batch))
        limits.check_cases(width, height + len(batch))
        chunks += [[pa.repeat("", height)] for _ in range(width - len(chunks))]
        for chunk, down in zip_longest(chunks, zip_longest(*batch, fillvalue="")):
            chunk.append(pa.array(down or [""] * len(batch), pa.string()))
        height += len(batch)
    if not (height and chunks):
        raise BadFile("There are no cases under the headings.")
    columns = [
        Column.of(heading or "", pa.concat_arrays(chunk).dictionary_encode())
        for heading, chunk in zip_longest(headings, chunks)
    ]
    return margins.framed(head, header, columns)


def from_frame(frame: Any) -> Sheet:
    """A pandas DataFrame. Its rows are numbered as in the CSV file that it would save."""
    import pyarrow as pa

    limits.check_cases(len(frame.columns), len(frame))
    if frame.empty:
        raise BadFile("There are no cases: the table is empty.")
    columns = []
    for heading, series in frame.items():
        places, values = series.factorize()
        spelt = [str(value) if isinstance(value, bool) else text(value) for value in values.tolist()]
        encoded = pa.array([*spelt, ""], pa.string()).take(places % (len(spelt) + 1)).dictionary_encode()
        columns.append(Column.of(str(heading), encoded))
    return margins.framed([], 1, columns)
