"""The set-up of Learn's Tables tab."""

from bayesboard.editor.fields import Choice, Name, Names, Number, Position, incidental
from bayesboard.editor.view import Setup

STARTS = {"own": "The network’s tables", "random": "Random tables"}


def _most_to_show(setup: Setup) -> str:
    tables = setup.session.document.model.cpts
    return max(tables, key=lambda name: min(tables[name].table.size, 8), default="")


class LearnTables(Setup, page="learn", prefix="tables."):
    table = incidental(Name(default=_most_to_show))
    cell = Position()
    keep = Names()

    start = Choice(STARTS)
    restarts = Number[int | None](None, 0, 20)
    """None leaves it to whether any variable is hidden."""
    most = Number(200, 1, 1000)
    """Of EM's iterations."""
    seed = Number(1, 0, 2**32 - 1)
    ascent = Position()
    iteration = Position()
