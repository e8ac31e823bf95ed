"""What the command line tells the app, by way of the environment."""

import os
from functools import lru_cache
from pathlib import Path

from bayesboard.editor import layout
from inference import formats
from inference.budget import MIB

FILE = "BAYESBOARD_FILE"
ENCODING = "BAYESBOARD_ENCODING"
MEMORY = "BAYESBOARD_MEMORY_MIB"
APP_MEMORY_MIB = 512


def starting_file() -> Path | None:
    return Path(os.environ[FILE]) if os.environ.get(FILE) else None


def prepare(path: Path, encoding: str | None) -> None:
    """A bad file is refused before the server starts, and a good one is ready for the first tab."""
    os.environ[ENCODING] = encoding or ""
    read(path)


def read(path: Path, encoding: str | None = None) -> formats.Opened:
    """Read once for a whole class, unless it changes: documents are immutable."""
    try:
        modified = path.stat().st_mtime
    except OSError:
        modified = 0  # Reading it will name the cause.
    return _read(path.absolute(), modified, encoding or os.environ.get(ENCODING) or None)


@lru_cache(maxsize=1)
def _read(path: Path, modified: float, encoding: str | None) -> formats.Opened:
    return layout.laid_out(formats.open_file(path, encoding), path.name)


def memory() -> int:
    return int(os.environ.get(MEMORY, APP_MEMORY_MIB)) * MIB
