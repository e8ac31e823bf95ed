"""The kinds of network. KINDS is the one list that the editor, the formats, the menus and the tests read.

Nothing else tests a model's class. Algorithms do not need even this: they take a model's variables and factors.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from inference.decisions.fixing import with_best_policy
from inference.document import Document, Node
from inference.errors import InvalidModel
from inference.evidence import Do, Evidence, intervene
from inference.factor import Factor, Utility, cpt_name
from inference.model import (
    BayesNet,
    DecisionNetwork,
    DynamicNetwork,
    FactorGraph,
    Model,
    Variable,
    fresh_name,
    later,
    previous,
    refuse_dynamic,
)
from inference.temporal.unrolling import unrolled

Edge = tuple[Node, Node]


class Reduction(NamedTuple):
    """The way to a simpler kind that gives the same answers."""

    kind: "Kind"
    apply: Callable[[Document], Document]


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    """As documents store it."""
    title: str
    """As it reads within a sentence."""
    model: type[Model]
    blank: Callable[[], Model]
    """What a new document starts from: the least that is of this kind."""

    tables_on: Literal["variable", "factor"]
    """The nodes that hold the tables. A table has its node's name."""
    directed: bool
    """Whether edges are arcs, which run to the node whose table they enter. Plain lines run from it."""
    normalised: bool
    """Whether the tables are CPTs, so that their product sums to 1 without a Z."""
    first_tables: Callable[[Variable], dict[str, Factor]]
    """What a new variable brings with it."""
    reduction: Reduction | None
    is_distribution: bool = True
    """Whether the product of its tables is one, as the algorithms assume. If not, its reduction's is."""

    @property
    def heading(self) -> str:
        return self.title[0].upper() + self.title[1:]

    @property
    def has_factor_nodes(self) -> bool:
        return self.tables_on == "factor"

    @property
    def has_only_cpts(self) -> bool:
        """Whether it is one CPT for each variable and nothing else, so that cases can be counted into its tables."""
        return self.normalised and self.is_distribution

    @property
    def normaliser(self) -> str:
        """The name of the total weight of what agrees with the evidence."""
        return "P(evidence)" if self.normalised else "Z"

    def holder(self, table: str) -> Node:
        return Node(self.tables_on, table)

    def has_table(self, node: Node) -> bool:
        return node.kind == self.tables_on

    def table_order(self, model: Model) -> tuple[str, ...]:
        """The tables as a product is written: causes before effects."""
        return (
            tuple(model.factors)
            if self.has_factor_nodes
            else tuple(table for name in model.order for table in model.tables_of(name) if table in model.factors)
        )

    def nodes(self, model: Model) -> Iterator[Node]:
        yield from (Node("variable", name) for name in model.variables)
        if self.has_factor_nodes:
            yield from map(self.holder, model.factors)

    def edges(self, model: Model) -> Iterator[Edge]:
        """One for each input of each table."""
        for table in model.factors if self.has_factor_nodes else model.variables:
            holder = self.holder(table)
            for name in model.inputs(table):
                yield (Node("variable", name), holder) if self.directed else (holder, Node("variable", name))

    def link(self, edge: Edge) -> tuple[str, str]:
        """The table and the variable that an edge joins."""
        start, end = edge
        return (end.name, start.name) if self.directed else (start.name, end.name)


def _uniform_prior(variable: Variable) -> dict[str, Factor]:
    return {variable.name: Factor([variable.name], np.full(len(variable), 1 / len(variable)))}


def _one_choice() -> Model:
    return DecisionNetwork([Variable("Choice", ("yes", "no"))], {"Payoff": Utility(["Choice"], [0, 0])}, {"Choice": []})


def _markov_chain() -> Model:
    tables = {"X": Factor(["X"], [0.5, 0.5]), later("X"): Factor([previous("X"), later("X")], np.full((2, 2), 0.5))}
    return DynamicNetwork([Variable("X", ("T", "F"))], tables)


def _intervenes(evidence: Evidence) -> bool:
    return any(isinstance(finding, Do) for finding in evidence.values())


def _cpts_as_factors(document: Document) -> Document:
    """Interventions are carried out, since a factor graph has no arcs to cut. Cases that this would falsify go."""
    model, evidence = intervene(document.model, document.evidence)
    factors: dict[str, Factor] = {}
    for cpt in model.factors.values():
        name = cpt_name(cpt)
        plain = Factor(cpt.scope, cpt.table) if cpt.recipe else cpt  # Its recipe would mean something else in a factor.
        factors[fresh_name(factors, name) if name in factors else name] = plain
    cases = {
        name: case
        for name, case in document.cases.items()
        if not _intervenes(case) and not _intervenes(document.evidence)
    }
    return replace(document, model=FactorGraph(model.variables.values(), factors), evidence=evidence, cases=cases)


FACTOR_GRAPH = Kind(
    "factor-graph",
    "factor graph",
    FactorGraph,
    blank=FactorGraph,
    tables_on="factor",
    directed=False,
    normalised=False,
    first_tables=lambda variable: {},
    reduction=None,
)
BAYES_NET = Kind(
    "bayes-net",
    "Bayes net",
    BayesNet,
    blank=BayesNet,
    tables_on="variable",
    directed=True,
    normalised=True,
    first_tables=_uniform_prior,
    reduction=Reduction(FACTOR_GRAPH, _cpts_as_factors),
)
DECISION_NETWORK = replace(
    BAYES_NET,
    name="decision-network",
    title="decision network",
    model=DecisionNetwork,
    blank=_one_choice,
    reduction=Reduction(BAYES_NET, with_best_policy),
    is_distribution=False,
)
DYNAMIC_NETWORK = replace(
    BAYES_NET,
    name="dynamic-network",
    title="dynamic network",
    model=DynamicNetwork,
    blank=_markov_chain,
    reduction=Reduction(BAYES_NET, unrolled),
    is_distribution=False,
)
KINDS = {kind.name: kind for kind in (BAYES_NET, FACTOR_GRAPH, DECISION_NETWORK, DYNAMIC_NETWORK)}

_BY_CLASS = {kind.model: kind for kind in KINDS.values()}


def kind_of(model: Model) -> Kind:
    """That of its class or, for a program's own subclass, of the nearest class that is listed."""
    for ancestor in type(model).__mro__:
        if kind := _BY_CLASS.get(ancestor):
            return kind
    known = " or ".join(kind.model.__name__ for kind in KINDS.values())
    raise InvalidModel(f"“{type(model).__name__}” is not a kind of network. Build the model as a {known}.")


def as_distribution(document: Document) -> Document:
    """What the algorithms take: the document itself or, of a decision network, the Bayes net of its best policy."""
    refuse_dynamic(document.model)
    kind = kind_of(document.model)
    return kind.reduction.apply(document) if kind.reduction and not kind.is_distribution else document
