"""The bytes of a file of cases, as a sheet of text."""

import codecs
import gzip
import io
import zlib
from collections.abc import Collection
from dataclasses import replace

from inference import budget, limits
from inference.errors import BadFile, TooLarge
from inference.formats import own_name
from inference.formats.decoding import decoded
from inference.learning.cases import asides, delimited, margins, netica, workbook
from inference.learning.cases.sheet import Sheet

_MEMORY_PER_BYTE = 5


def check_size(size: int, most: int, subject: str = "The file of cases") -> None:
    if size > most:
        raise TooLarge(f"{subject} is larger than the limit of {most // 10**6} MB.")


def read_sheet(
    data: bytes,
    filename: str = "",
    encoding: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    skip: Collection[int] | None = None,
    most: int | None = None,
) -> Sheet:
    """`header` is the number of the row with the headings, or 0 for none. `skip` has those of rows to leave out.

    `most` bytes are allowed.
    """
    most = most or limits.CASE_FILE_BYTES
    check_size(len(data), most)
    if header is not None and header < 0:
        raise BadFile("The row of the headings is counted from 1. Give 0 if there is none.")
    if data.startswith(b"\x1f\x8b"):
        data = _inflated(data, most)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadFile("This workbook is an old .xls, or has a password. In the spreadsheet, save it as .xlsx or CSV.")
    with budget.reserve(min(_MEMORY_PER_BYTE * len(data), budget.memory_limit()), "The file of cases"):
        found = _read(data, filename, encoding, sheet, header, most)
        if header is None and asides.headings_are_below(found):
            found = _read(data, filename, encoding, sheet, header := int(found.rows[0]), most)
        if header is not None or not margins.headings_recur(found):
            return asides.without(found, skip)
        note = f"Row {found.header} was read as the headings. If it is a case, give 0 as their row."
        if margins.headings_repeat(found):
            note = f"Row {found.header} looks like a case and not like headings, so the columns are numbered."
            found = _read(data, filename, encoding, sheet, 0, most)
    return asides.without(replace(found, notes=(note, *found.notes)), skip)


def _read(data: bytes, filename: str, encoding: str | None, sheet: str | None, header: int | None, most: int) -> Sheet:
    if data.startswith(b"PK\x03\x04"):
        return workbook.read(data, most, header, sheet)
    data, notes = _utf8(data, encoding)
    is_netica = own_name(filename).suffix.lower() == ".cas" or netica.MARK in data[:500]
    found = netica.read(data, header) if is_netica else delimited.read(data, header)
    return replace(found, notes=(*notes, *found.notes))


def _utf8(data: bytes, encoding: str | None) -> tuple[bytes, tuple[str, ...]]:
    """Most files are that already, and decoding one would take as long as parsing it."""
    bare = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if encoding is None and bare.isascii() and b"\0" not in bare:
        return bare, ()
    text, notes = decoded(data, encoding)
    return text.encode(), notes


def _inflated(data: bytes, most: int) -> bytes:
    try:
        inflated = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most + 1)
    except (OSError, EOFError, zlib.error):
        raise BadFile("The compressed file is damaged or truncated.") from None
    check_size(len(inflated), most, "The unpacked file of cases")
    return inflated
