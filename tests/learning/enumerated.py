"""Counting and EM by plain loops over every assignment, and small random cases to try them on."""

import itertools
import math

import numpy as np

from inference import BayesNet, Factor, Variable
from inference.learning.dataset import GAP, Dataset
from tests.reference import joint


def random_network(rng, zeros=False):
    names = [f"V{i}" for i in range(rng.integers(1, 6))]
    variables = {name: Variable(name, tuple("abc"[: rng.choice([1, 2, 2, 2, 3])])) for name in names}
    tables = {}
    for i, name in enumerate(names):
        scope = [*(other for other in rng.permutation(names[:i]).tolist() if rng.random() < 0.5), name]
        table = rng.dirichlet(np.ones(len(variables[name])), [len(variables[other]) for other in scope[:-1]])
        if zeros:
            table = np.where((rng.random(table.shape) < 0.3) & (table < table.max(-1, keepdims=True)), 0, table)
        tables[name] = Factor(scope, table / table.sum(-1, keepdims=True))
    return BayesNet([variables[name] for name in rng.permutation(names)], tables)


def random_cases(rng, model, missing=0.0, hidden=()):
    """Each is a weight and the states seen. The first has every column."""
    weights = joint(model)
    worlds, cases = list(weights), []
    for i in rng.choice(len(worlds), rng.choice([1, 5, 60]), p=list(weights.values())):
        seen = zip(model.variables, worlds[i], strict=True)
        kept = {name: state for name, state in seen if name not in hidden and (not cases or rng.random() >= missing)}
        cases.append((float(rng.choice([1, 1, 2, 0.5])), kept))
    return cases


def dataset(model, cases):
    names = list(dict.fromkeys(name for _, seen in cases for name in seen))
    codes = {
        name: np.array([model.variables[name].index(s[name]) if name in s else GAP for _, s in cases], np.int16)
        for name in names
    }
    weights = np.array([float(weight) for weight, _ in cases])
    return Dataset({name: model.variables[name] for name in names}, codes, np.arange(2, len(cases) + 2), weights)


def expected(model, cases):
    """The expected counts and the log-likelihood."""
    counts = {name: np.zeros(factor.table.shape) for name, factor in model.factors.items()}
    total, worlds = 0.0, [(dict(zip(model.variables, s, strict=True)), p) for s, p in joint(model).items()]
    for weight, seen in cases:
        agreeing = [(world, p) for world, p in worlds if seen.items() <= world.items()]
        z = sum(p for _, p in agreeing)
        total += weight * math.log(z)
        for (world, p), (name, factor) in itertools.product(agreeing, model.factors.items()):
            counts[name][tuple(model.variables[v].index(world[v]) for v in factor.scope)] += weight * p / z
    return counts, total


def maximised(model, counts, pseudocount, keep=()):
    tables = dict(model.factors)
    for name in tables.keys() - set(keep):
        table = counts[name] + pseudocount
        for row in table.reshape(-1, table.shape[-1]):
            row[:] = row / row.sum() if row.sum() else 1 / len(row)
        tables[name] = Factor(tables[name].scope, table)
    return BayesNet(model.variables.values(), tables)
