"""The set-up of the workbench's graph, panel and race."""

from typing import Any

from bayesboard.editor.setups.run import RunSetup
from bayesboard.editor.view import Choice, Field, Names, Number, Setup, Several, Switch, Text, of_model
from inference.document import Node
from inference.model import Model
from inference.query import METHODS
from inference.sampling.settings import MOST_BURN_IN, MOST_CHAINS, MOST_THINNING, ORDERS, Settings
from inference.variational.belief_propagation import DAMPING

TABS = {"table": "Table", "fill": "Fill", "states": "States", "evidence": "Evidence", "graph": "Graph"}
MOST_WATCHED = 12
RIVALS = {name: method.title for name, method in METHODS.items() if name != "exact"}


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


class RaceSetup(RunSetup, page="workbench"):
    methods = Several(RIVALS, ("rejection", "likelihood-weighting", "gibbs"))
    watched = Names(most=MOST_WATCHED)
    form = Choice(["Bars", "Numbers"])
    # Not the library's default, which is so near the posterior on small models that all weights are equal.
    proposal = Choice({"uniform": "Uniform", "prior": "The prior", "bp": "Belief propagation"})
    damping = Number(DAMPING, 0.0, 0.95)
    order = Choice({order: order.capitalize() for order in ORDERS})
    chains = Number[int | None](None, 1, MOST_CHAINS)
    burn_in = Number[int | None](None, 0, MOST_BURN_IN)
    thinning = Number(1, 1, MOST_THINNING)
    singly = Switch(False)

    @property
    def field(self) -> tuple[str, ...]:
        """The methods, in their usual order."""
        chosen = self.methods
        return tuple(method for method in RIVALS if method in chosen)

    @property
    def settings(self) -> Settings:
        chosen = {name: self.get(name) for name in ("proposal", "order", "burn_in", "thinning", "chains")}
        return Settings(**chosen, blocks=not self.singly)
