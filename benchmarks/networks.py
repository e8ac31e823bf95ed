"""Networks of the other kinds, made from a public Bayes net."""

import numpy as np

from inference import DecisionNetwork, DynamicNetwork, Factor, Utility, Variable
from inference.model import Model, later, previous


def treated(network: Model, decisions: int, seed: int) -> Model:
    """Each decision sees two leaves, and has a utility that also depends on two variables that are never seen."""
    rng = np.random.default_rng(seed)
    leaves = rng.permutation([name for name in network.variables if not network.children[name]]).tolist()
    causes = [name for name in network.variables if network.children[name]]
    variables, tables, arcs = list(network.variables.values()), dict(network.factors), {}
    for i in range(decisions):
        variables.append(Variable(f"D{i}", ("a", "b", "c")))
        arcs[f"D{i}"] = [*leaves[2 * i : 2 * i + 2], *[f"D{i - 1}"] * bool(i)]
        scope = rng.choice(causes, 2, replace=False).tolist()
        tables[f"U{i}"] = Utility([*scope, f"D{i}"], rng.normal(size=(*network.shape(scope), 3)))
    return DecisionNetwork(variables, tables, arcs)


def persisting(network: Model, roots: int = 3) -> Model:
    """The first few roots mostly keep their state from one step to the next."""
    tables = dict(network.factors)
    for name in [name for name in network.variables if not network.parents(name)][:roots]:
        prior = network.factors[name].table
        tables[later(name)] = Factor([previous(name), later(name)], 0.9 * np.eye(len(prior)) + 0.1 * prior)
    return DynamicNetwork(list(network.variables.values()), tables)
