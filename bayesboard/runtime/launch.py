"""What the app is told by whoever started it: the command line, through the environment, or a Python program."""

import os
import secrets
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from bayesboard.editor import layout
from bayesboard.editor.learn.held import Held
from inference import formats
from inference.budget import MIB

FILE = "BAYESBOARD_FILE"
ENCODING = "BAYESBOARD_ENCODING"
MEMORY = "BAYESBOARD_MEMORY_MIB"
RUNTIME = "BAYESBOARD_RUNTIME"
APP_MEMORY_MIB = 512
HANDED = "open"
"""The address's parameter that names a document from a program."""

_MOST_HANDED = 20
_handed: dict[str, formats.Opened] = {}


def hand_over(opened: formats.Opened) -> str:
    """Its name cannot be guessed by another user of this machine. The oldest documents make way."""
    _handed[name := secrets.token_hex(8)] = opened
    if len(_handed) > _MOST_HANDED:
        del _handed[next(iter(_handed))]
    return name


def starting_document(handed: str | None) -> tuple[Callable[[str | None], formats.Opened], str] | None:
    """How to read what a new tab opens, in a given encoding; and the name of its file, if it has one."""
    if opened := _handed.get(handed or ""):
        return lambda _: opened, ""
    path = starting_file()
    return (partial(read, path), path.name) if path and not formats.holds_cases(path.name) else None


def starting_cases() -> Held | None:
    path = starting_file()
    return _cases(*_version(path, None)) if path and formats.holds_cases(path.name) else None


def starting_file() -> Path | None:
    return Path(os.environ[FILE]) if os.environ.get(FILE) else None


def prepare(path: Path, encoding: str | None) -> None:
    """A bad file is refused before the server starts, and a good one is ready for the first tab."""
    os.environ[ENCODING] = encoding or ""
    if formats.holds_cases(path.name):
        _cases(*_version(path, None))
    else:
        read(path)


def read(path: Path, encoding: str | None = None) -> formats.Opened:
    """Read once for a whole class, unless it changes: documents are immutable."""
    return _read(*_version(path, encoding))


def _version(path: Path, encoding: str | None) -> tuple[Path, float, str | None]:
    try:
        modified = path.stat().st_mtime
    except OSError:
        modified = 0  # Reading it will name the cause.
    return path.absolute(), modified, encoding or os.environ.get(ENCODING) or None


@lru_cache(maxsize=1)
def _cases(path: Path, modified: float, encoding: str | None) -> Held:
    return Held.read(formats.contents(path), path.name, encoding)


@lru_cache(maxsize=1)
def _read(path: Path, modified: float, encoding: str | None) -> formats.Opened:
    return layout.laid_out(formats.open_file(path, encoding), path.name)


def runtime() -> Path | None:
    """The folder that stands in for the download, when pages are published."""
    return Path(os.environ[RUNTIME]) if os.environ.get(RUNTIME) else None


def memory() -> int:
    return int(os.environ.get(MEMORY, APP_MEMORY_MIB)) * MIB
