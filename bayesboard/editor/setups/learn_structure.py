"""The set-up of Learn's Structure tab.

A link must not quote the cases. So a column goes by its name only if the document has that variable, and otherwise by
a number, which editor/learn/columns.py gives.
"""

from typing import Any

from bayesboard.editor.fields import Choice, Field, Number, Position, incidental
from bayesboard.editor.renaming import Renaming
from bayesboard.editor.view import Setup
from inference.learning.structure.climbing import RESTARTS, TABU
from inference.learning.structure.scores import SCORES
from inference.learning.structure.search import METHODS

PANES = {"search": "Search", "arcs": "Require or forbid", "compare": "Compare"}
COMPARED = {"yours": "Your network", "learned": "The learned network", "required": "Only the required arcs"}

Alias = str | int


def _is_alias(stored: object) -> bool:
    return type(stored) in (str, int)


class Column(Field[Alias]):
    of_model = True

    def read(self, stored: Any, setup: Setup) -> Alias | None:
        return stored if _is_alias(stored) else None

    def renamed(self, stored: Any, renaming: Renaming, setup: Setup) -> Any:
        return renaming.name(stored)


class Arcs(Field[tuple[tuple[Alias, Alias], ...]]):
    """Pairs of columns, the parent first."""

    of_model = True

    def read(self, stored: Any, setup: Setup) -> tuple[tuple[Alias, Alias], ...]:
        pairs = [pair for pair in stored if isinstance(pair, list)] if isinstance(stored, list) else []
        return tuple((pair[0], pair[1]) for pair in pairs if len(pair) == 2 and all(map(_is_alias, pair)))

    def stored(self, value: tuple[tuple[Alias, Alias], ...], setup: Setup) -> Any:
        return list(map(list, value)) or None

    def renamed(self, stored: Any, renaming: Renaming, setup: Setup) -> Any:
        pairs: Any = self.read(stored, setup)
        return [list(map(renaming.name, pair)) for pair in pairs] or None


class LearnStructure(Setup, page="learn", prefix="structure."):
    pane = incidental(Choice(PANES))
    method = Choice(METHODS)
    target = Column("")
    """The class of naive Bayes. By default it is the last column."""
    score = Choice(SCORES)
    sample_size = Number(1.0, 0.001, 1e6)
    max_parents: Number[int | None] = Number(None, 0, 100)
    tabu = Number(TABU, 0, 200)
    restarts = Number(RESTARTS, 0, 2000)
    seed = Number(1, 0, 2**32 - 1)
    required = Arcs(())
    forbidden = Arcs(())
    first = Choice(COMPARED)
    second = Choice(COMPARED, "learned")
    step = Position()
