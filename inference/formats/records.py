"""What readers and writers return."""

import warnings
from collections.abc import Callable, Iterable
from typing import NamedTuple

from inference.document import Document
from inference.evidence import Evidence
from inference.kinds import Kind


class Opened(NamedTuple):
    document: Document
    findings: Evidence
    """Those that another tool saved in the file: to be offered, not applied."""
    notes: tuple[str, ...]
    """Sentences for the user on whatever was changed or left out."""


class Written(NamedTuple):
    data: bytes
    notes: tuple[str, ...]


Reader = Callable[[str], Opened]
Writer = Callable[[Document], Written]


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    read: Reader
    write: Writer | None
    kinds: tuple[Kind, ...] = ()
    """Those that can be saved in it. `write` refuses any other."""


class FileNote(UserWarning):
    """How `load` and `save` tell a program that something was changed or left out."""


def warn_of(notes: Iterable[str]) -> None:
    """At the line that called the public function."""
    for note in notes:
        warnings.warn(note, FileNote, stacklevel=3)
