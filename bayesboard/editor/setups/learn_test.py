"""The set-up of Learn's Test tab."""

from bayesboard.editor.fields import Choice, Name, Number, incidental, of_model
from bayesboard.editor.view import Setup
from inference import limits

TESTED = {
    "tables": "These arcs, tables learned",
    "structure": "Arcs and tables learned",
    "network": "This network as it stands",
}


class HeldOut(Setup, page="learn", prefix="test."):
    target = Name(lambda setup: ["", *setup.session.document.model.variables])
    column = of_model(Number(0, 0, limits.COLUMNS))
    """A target that the document lacks, by its place among the cases' variables from 1: a link must not quote them."""
    tested = Choice(TESTED)
    share = Number(30, 5, 95)
    """Held out, in percent."""
    seed = Number(1, 0, 2**32 - 1)
    calibrated = incidental(of_model(Number(0, 0, limits.STATES)))
    """Of a target with more than two states: the one whose calibration shows, from 1. 0 is each case's likeliest."""
