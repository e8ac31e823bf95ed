"""The set-up of Learn's Converge tab."""

from bayesboard.editor.fields import Choice, Name, Number, incidental
from bayesboard.editor.setups.run import MOST_SAMPLES, RunSetup
from bayesboard.editor.speeds import SPEEDS
from bayesboard.editor.view import Setup

_TELLING_SIZE = 8


def _tables(setup: Setup) -> list[str]:
    model = setup.session.document.model
    return [name for name in model.variables if name in model.cpts]


def _telling(setup: Setup) -> str:
    """A table with a few rows, and with numbers to learn other than 0 and 1."""
    cpts = setup.session.document.model.cpts

    def merit(name: str) -> tuple[int, int]:
        table = cpts[name].table
        return min(int(((table > 0) & (table < 1)).sum()), _TELLING_SIZE), -table.size

    return max(_tables(setup), key=merit, default="")


class Converge(RunSetup, page="learn", prefix="converge."):
    table = incidental(Name(_tables, _telling))
    speed = incidental(Choice(list(SPEEDS), "Slow"))
    limit = Number(1_000_000, 1, MOST_SAMPLES)
