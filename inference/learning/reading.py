"""Cases from a file, in one call. docs/data.md says what is read, and how."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from inference import limits
from inference.errors import BadFile, unknown
from inference.learning.cases import asides, files, grids
from inference.learning.cases.matching import Correction, match
from inference.learning.cases.sheet import Sheet
from inference.learning.dataset import Dataset
from inference.model import Model, Variable


def read_cases(
    path: str | os.PathLike[str] | bytes | Any,
    model: Model | None = None,
    encoding: str | None = None,
    *,
    counts: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    skip: Collection[int] | None = None,
    leave_out: Collection[str] = (),
) -> Dataset:
    """From a file, its bytes, or a pandas DataFrame. Columns that are not the model's variables make new ones.

    `counts` is the heading of a column that weights the rows. `sheet` names one of a workbook's.
    `header` is the number of the row with the headings, or 0 if there is none.
    `skip` has the numbers of the rows that are no cases, in place of those that are found. `leave_out` has headings.
    """
    found = _sheet(path, encoding, sheet, header, skip)
    corrections = dict.fromkeys([leave_out] if isinstance(leave_out, str) else leave_out, Correction("out"))
    corrections |= {} if counts is None else {counts: Correction("counts")}
    headings = [column.heading for column in found.columns]
    for heading in sorted(corrections.keys() - set(headings)):
        raise unknown("a column of the cases", heading, headings)
    if model is None:
        return match(found, (), corrections).dataset()
    return match(found, observable(model), corrections).without_faulty_new().dataset()


def observable(model: Model) -> list[Variable]:
    """The variables that a column can be."""
    return [variable for name, variable in model.variables.items() if name not in model.utilities]


def _sheet(
    source: Any, encoding: str | None, sheet: str | None, header: int | None, skip: Collection[int] | None
) -> Sheet:
    if isinstance(source, bytes):
        return files.read_sheet(source, "", encoding, sheet, header, skip)
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return asides.without(grids.from_frame(source), skip)
    if not isinstance(source, str | os.PathLike):
        raise BadFile(f"Cases come from a file or a pandas DataFrame, and not from a {type(source).__name__}.")
    return files.read_sheet(_contents(Path(source)), Path(source).name, encoding, sheet, header, skip)


def _contents(path: Path) -> bytes:
    try:
        files.check_size(size := path.stat().st_size, limits.CASE_FILE_BYTES)
        with path.open("rb") as file:
            return file.read((size or limits.CASE_FILE_BYTES) + 1)  # A pipe has no size.
    except OSError as error:
        raise BadFile(f"“{path}” cannot be opened: {(error.strerror or 'unknown cause').lower()}.") from None
