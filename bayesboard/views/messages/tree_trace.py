"""The engine's two passes over a junction tree, clique by clique."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from bayesboard.editor import layout
from bayesboard.views.steps import terms
from bayesboard.views.steps.terms import SumProduct, Term
from inference import budget
from inference.answer import Answer
from inference.document import Document
from inference.evidence import Evidence, intervene
from inference.exact.cliques import CliqueTree, Pass
from inference.exact.potential import Potential
from inference.factor import Factor
from inference.model import BayesNet, Model, Variable

KEPT_BYTES = 64 * budget.MIB
"""Past this, the tree and its passes are shown without their numbers."""
MOST_BELIEF_CELLS = 2**22
SEPARATOR_ROOM = 1.5
"""Rows of cliques stand this much further apart than rows of variables."""


def clique_name(index: int) -> str:
    return f"C{index + 1}"


class TreeTrace:
    def __init__(self, model: Model, evidence: Evidence) -> None:
        self.model, evidence = intervene(model, evidence)
        self.tree = CliqueTree(self.model, evidence)
        self.cliques, self.passes = self.tree.cliques, self.tree.passes
        self.messages: Mapping[tuple[int, int], Potential] = {}
        self.answer: Answer | None = None
        if self.tree.message_bytes <= KEPT_BYTES:
            self.messages, self.answer = self.tree.calibrate()

    def cells(self, index: int) -> int:
        return math.prod(self.model.shape(self.cliques[index].scope))

    def separator(self, sent: Pass) -> tuple[str, ...]:
        return self.cliques[sent.source].neighbours[sent.target]

    def calculation(self, sent: Pass) -> SumProduct:
        summed = tuple(name for name in self.cliques[sent.source].scope if name not in self.separator(sent))
        used = self._heard(sent.source, but=sent.target)
        return SumProduct(self.model, used, summed, self._message(sent.source, sent.target))

    def home(self, name: str) -> int:
        """The smallest clique that holds the variable."""
        return min((i for i, clique in enumerate(self.cliques) if name in clique.scope), key=self.cells)

    def belief(self, name: str) -> SumProduct | None:
        """The variable's unnormalised marginal, read off its clique; None if that is too large to form."""
        if self.cells(home := self.home(name)) > MOST_BELIEF_CELLS:
            return None
        used, summed = self._heard(home), tuple(other for other in self.cliques[home].scope if other != name)
        made = terms.named(r"\tilde{P}", terms.summed_onto(self.model, used, [name], summed))
        return SumProduct(self.model, used, summed, made)

    def _heard(self, index: int, but: int | None = None) -> list[Term]:
        clique = self.cliques[index]
        own = [terms.given(self.model, potential, {}) for potential in self.tree.potentials(clique)]
        return own + [self._message(other, index) for other in clique.neighbours if other != but]

    def _message(self, source: int, target: int) -> Term:
        symbol = rf"\delta_{{{source + 1} \to {target + 1}}}"
        scope = self.cliques[source].neighbours[target]
        return terms.named(symbol, self.messages[source, target], scope, ("tree", source, target))

    @cached_property
    def drawing(self) -> Document:
        """The tree as a network for the canvas, with a variable for each clique and the roots on top."""
        labels = [", ".join(clique.scope) for clique in self.cliques]
        cliques = [Variable(clique_name(i), ("clique",), text, text) for i, text in enumerate(labels)]
        above = {clique_name(sent.source): [clique_name(sent.target)] for sent in self.passes if sent.inward}
        scopes = {clique.name: [*above.get(clique.name, ()), clique.name] for clique in cliques}
        network = BayesNet(cliques, {name: Factor(s, np.ones((1,) * len(s))) for name, s in scopes.items()})
        positions = layout.arranged(Document(network), plain=True).positions
        return Document(network, positions={node: (x, SEPARATOR_ROOM * y) for node, (x, y) in positions.items()})
