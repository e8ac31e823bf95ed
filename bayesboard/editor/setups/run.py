"""What the set-ups of all runs have."""

from bayesboard.editor.fields import Choice, Number, Position, incidental
from bayesboard.editor.speeds import SPEEDS
from bayesboard.editor.view import Setup

MOST_SAMPLES = 100_000_000


class RunSetup(Setup, page=""):
    speed = incidental(Choice(list(SPEEDS), "Normal"))
    limit = Number(100_000, 1, MOST_SAMPLES)
    seed = Number(1, 0, 2**32 - 1)
    samples = Position(MOST_SAMPLES)
