"""The set-up of Learn's Converge tab."""

from bayesboard.editor.fields import Choice, Name, Number, incidental
from bayesboard.editor.setups.learn_tables import telling_table
from bayesboard.editor.setups.run import MOST_SAMPLES, RunSetup
from bayesboard.editor.speeds import SPEEDS
from bayesboard.editor.view import Setup


def _tables(setup: Setup) -> list[str]:
    model = setup.session.document.model
    return [name for name in model.variables if name in model.cpts]


class Converge(RunSetup, page="learn", prefix="converge."):
    table = incidental(Name(_tables, telling_table))
    speed = incidental(Choice(list(SPEEDS), "Slow"))
    limit = Number(1_000_000, 1, MOST_SAMPLES)
