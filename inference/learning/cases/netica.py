"""Netica's case files: columns lined up with spaces or tabs, among comments."""

import re

from inference.errors import BadFile
from inference.formats.text import quote
from inference.learning.cases import delimited
from inference.learning.cases.sheet import Sheet

MARK = b"~->[CASE-1]->~"

_COMMENT = re.compile(rb"//[^\r\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_UNCERTAIN = re.compile(rb"~?\{[^}\r\n]{0,200}\}?|~?\[[^\]\r\n]{0,200}\]|[\d.]{1,20}\+-[\d.]+")


def read(data: bytes, header: int | None = None) -> Sheet:
    """From UTF-8. Rows keep the numbers of their lines."""
    data = _COMMENT.sub(lambda comment: b" " + b"\n" * comment[0].count(b"\n"), data)
    if any(sign in data for sign in (b"{", b"[", b"+-")) and (found := _UNCERTAIN.search(data)):
        number = data.count(b"\n", 0, found.start()) + 1
        raise BadFile(
            f"Row {number}: {quote(found[0].decode(errors='replace'))} is an uncertain finding, which cannot be "
            "learned from. Put one state there, or * for a gap."
        )
    lines = [line for line in data[: 2**16].splitlines()[:-1] or data.splitlines() if line.strip()]
    if lines and re.search(rb"[,;]", lines[0]):
        return delimited.read(data, header)
    # With one tab between headings, a title may have spaces, and a gap may be blank.
    is_tabbed = len({line.count(b"\t") for line in lines}) == 1 and re.fullmatch(rb"\S+(\t\S+)+\s*", lines[0])
    return delimited.read(data, header, "\t" if is_tabbed else " ")
