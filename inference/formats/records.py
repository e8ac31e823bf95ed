"""What readers and writers return."""

from collections.abc import Callable
from typing import NamedTuple

from inference.document import Document
from inference.evidence import Evidence


class Opened(NamedTuple):
    document: Document
    findings: Evidence
    """Those that another tool saved in the file: to be offered, not applied."""
    notes: tuple[str, ...]
    """Sentences for the user on whatever was changed or left out."""


class Written(NamedTuple):
    data: bytes
    notes: tuple[str, ...]


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[str], Opened]
    write: Callable[[Document], Written] | None


class FileNote(UserWarning):
    """How `load` and `save` tell a program that something was changed or left out."""
