"""The set-up that the Learn page's tabs share."""

from bayesboard.editor.fields import Choice, Number, incidental
from bayesboard.editor.view import Setup

TABS = {"cases": "Cases", "tables": "Tables", "converge": "Converge", "structure": "Structure", "test": "Test"}


class Learn(Setup, page="learn"):
    tab = incidental(Choice(TABS))
    pseudocount = Number(1.0, 0, 1e6)
