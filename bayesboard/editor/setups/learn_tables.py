"""The set-up of Learn's Tables tab."""

from bayesboard.editor.fields import Choice, Name, Names, Number, Position, incidental
from bayesboard.editor.view import Setup

STARTS = {"own": "The network’s tables", "random": "Random tables"}
_TELLING_SIZE = 8


def telling_table(setup: Setup) -> str:
    """One with a few rows, and with numbers to learn other than 0 and 1."""
    cpts = setup.session.document.model.cpts

    def merit(name: str) -> tuple[int, int]:
        table = cpts[name].table
        return min(int(((table > 0) & (table < 1)).sum()), _TELLING_SIZE), -table.size

    return max(cpts, key=merit, default="")


class LearnTables(Setup, page="learn", prefix="tables."):
    table = incidental(Name(default=telling_table))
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
