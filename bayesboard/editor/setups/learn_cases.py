"""The set-up of Learn's Cases tab. Uploaded and pasted cases are no part of it, unless the user keeps them there."""

from bayesboard.editor.fields import Choice, Names, Number, Text, incidental, of_model, typed
from bayesboard.editor.view import Setup
from inference import limits

SOURCES = {"upload": "Upload", "paste": "Paste", "generate": "Generate"}
MOST_GENERATED = 1_000_000


def _observable(setup: Setup) -> list[str]:
    model = setup.session.document.model
    return [name for name in model.variables if name not in model.utilities]


class LearnCases(Setup, page="learn", prefix="cases."):
    kept = of_model(typed(Text()))
    """As CSV."""
    corrections = of_model(Text())
    """Those of the kept cases, as JSON."""
    generated = of_model(Number(0, 0, MOST_GENERATED))
    """So many are drawn from the open model, as the fields below say."""
    missing = Number(0.0, 0, 1)
    hidden = Names(_observable)
    seed = Number(1, 0, 2**31)
    slices = Number(2, 1, 100)
    source = incidental(Choice(SOURCES))
    column = incidental(of_model(Number[int | None](None, 0, limits.COLUMNS)))
    """The place of the one that is being looked at."""
