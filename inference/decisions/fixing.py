"""A decision network as the Bayes net that its best policy makes of it."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from inference import limits
from inference.decisions.solution import decide
from inference.document import Document
from inference.factor import Factor
from inference.model import BayesNet, Level, Model, Variable

MOST_PAYOFFS = 32
MOST_PAYOFF_CELLS = 100_000


def with_best_policy(document: Document) -> Document:
    """That policy is the best only under the document's evidence, so its pinned cases go."""
    solution = decide(document.model, document.evidence)
    fixed = replace(document, cases={}).with_model(with_payoffs(solution.network, solution.fixed))
    gone = solution.network.variables.keys() - fixed.model.variables.keys()
    return replace(fixed, positions={node: at for node, at in fixed.positions.items() if node.name not in gone})


def with_payoffs(network: Model, fixed: BayesNet, wanted: Container[str] = ()) -> BayesNet:
    """Each utility that has few distinct payoffs, or is `wanted`, is added as a variable with those for states."""
    variables, tables = dict(fixed.variables), dict(fixed.factors)
    for name, utility in network.utilities.items():
        payoffs = np.unique(utility.table)
        if name in wanted or (len(payoffs) <= MOST_PAYOFFS and len(payoffs) * utility.table.size <= MOST_PAYOFF_CELLS):
            limits.check_table(
                [utility.table.size, len(payoffs)], f"As a variable, the utility “{network.titles[name]}”"
            )
            variables[name] = payoff_variable(network, name)
            tables[name] = Factor([*utility.scope, name], utility.table[..., None] == payoffs)
    names = [name for name in network.variables if name in variables]
    return BayesNet(map(variables.__getitem__, names), {name: tables[name] for name in names})


def payoff_variable(network: Model, name: str) -> Variable:
    node, payoffs = network.variables[name], (np.unique(network.utilities[name].table) + 0.0).tolist()  # Never −0.
    states = tuple(f"{payoff:.12g}" for payoff in payoffs)
    if len(set(states)) < len(states):
        states = tuple(map(repr, payoffs))
    return replace(node, states=states, state_labels=(), levels=tuple(Level(payoff, payoff) for payoff in payoffs))
