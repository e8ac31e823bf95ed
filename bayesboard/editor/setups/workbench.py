"""The set-up of the workbench's graph and panel."""

from typing import Any

from bayesboard.editor.view import Choice, Field, Setup, Switch, Text, of_model
from inference.document import Node
from inference.model import Model

TABS = {"table": "Table", "fill": "Fill", "states": "States", "evidence": "Evidence", "graph": "Graph"}


class AnyNode(Field[Node | None]):
    """It may not exist: an edit selects the node that it is about to make."""

    of_model = True

    def read(self, stored: Any, setup: Setup) -> Node | None:
        match stored:
            case ["variable" | "factor" as kind, str(name)]:
                return Node(kind, name)
        return None

    def renamed(self, stored: Any, before: Model, old: str, new: str) -> Any:
        return ["variable", new] if stored == ["variable", old] else stored


class Workbench(Setup, page="workbench"):
    tab = Choice(TABS)
    chosen = AnyNode(None)
    focus = AnyNode(None)
    """Only this node and its neighbours are drawn."""
    hide_unary = Switch(False)
    question = of_model(Text())
    """The state that Predict asks about, or the normaliser."""
