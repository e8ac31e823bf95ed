"""The table on show, which may hold cells that the document does not have yet."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

from bayesboard.editor.drafts import Draft
from inference.errors import Refusal


def refuse_paste(_: str) -> NoReturn:
    raise Refusal("Nothing was pasted, since the table had to be drawn again. Paste once more.")


@dataclass
class Cells:
    flush: Callable[[], object] = lambda: None
    """Takes in cells that were typed just before another action."""
    paste: Callable[[str], None] = refuse_paste
    """Takes in a block that was pasted into the table on show."""
    unapplied: list[Draft] = field(default_factory=list)
    """Each entry into a table of parameters on show. They are not yet in the document, so undo takes them first."""
