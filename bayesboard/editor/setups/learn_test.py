"""The set-up of Learn's Test tab."""

from bayesboard.editor.fields import Choice, Number, incidental, of_model
from bayesboard.editor.setups.learn import LEARNED_ARCS
from bayesboard.editor.setups.learn_structure import Column
from bayesboard.editor.view import Setup
from inference import limits

TESTED = {
    "tables": "These arcs, tables learned",
    "structure": "Arcs and tables learned",
    "network": "This network as it stands",
}


def has_learned_arcs(setup: Setup) -> bool:
    """They may have seen the very cases that are held out, and then even noise would seem to predict."""
    return LEARNED_ARCS in setup.session.document.description


class HeldOut(Setup, page="learn", prefix="test."):
    target = Column("")
    tested = Choice(TESTED, lambda setup: "structure" if has_learned_arcs(setup) else "tables")
    share = Number(30, 5, 95)
    """Held out, in percent."""
    seed = Number(1, 0, 2**32 - 1)
    calibrated = incidental(of_model(Number(0, 0, limits.STATES)))
    """Of a target with more than two states: the one whose calibration shows, from 1. 0 is each case's likeliest."""
