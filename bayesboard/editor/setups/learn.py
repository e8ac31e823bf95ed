"""The set-up that the Learn page's tabs share."""

from bayesboard.editor.fields import Choice, Number, incidental
from bayesboard.editor.view import Setup

TABS = {"cases": "Cases", "tables": "Tables", "converge": "Converge", "structure": "Structure", "test": "Test"}
LEARNED_ARCS = "Learned arcs are no proof of cause."
"""Begins a paragraph of a learned network's description, which the next learned structure replaces."""


class Learn(Setup, page="learn"):
    tab = incidental(Choice(TABS))
    pseudocount = Number(1.0, 0, 1e6)
