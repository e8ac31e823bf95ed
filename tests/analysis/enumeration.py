"""Random problems, and their targets by multiplying out the whole joint: in floats, or exactly in fractions."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from inference import BayesNet, Do, Factor
from inference.evidence import Likelihood, OneOf
from inference.model import Model
from tests.reference import random_evidence, random_model

exactly = np.frompyfunc(Fraction, 1, 1)


class Case(NamedTuple):
    model: Model
    target: str
    state: str
    evidence: dict

    def joint(self, tables=None):
        """An axis for each variable. `tables` stand in for the model's own, and may hold fractions."""
        model = self.model
        tables = {name: factor.table for name, factor in model.factors.items()} | (tables or {})
        number = Fraction if any(table.dtype == object for table in tables.values()) else float
        grid = dict(zip(model.variables, np.indices(model.shape(model.variables)), strict=True))
        total = np.full(model.shape(model.variables), number(1))
        for name, factor in model.factors.items():
            if not isinstance(self.evidence.get(name), Do):
                total = total * tables[name][tuple(grid[v] for v in factor.scope)]
        for name, finding in self.evidence.items():
            total = total * np.array(list(map(number, _weights(model.variables[name].states, finding))))[grid[name]]
        return total

    def marginal(self, *names, tables=None):
        axes = [list(self.model.variables).index(name) for name in names]
        return np.moveaxis(self.joint(tables), axes, range(len(axes))).reshape(*self.model.shape(names), -1).sum(-1)

    def probability(self, tables=None):
        weights = self.marginal(self.target, tables=tables)
        return weights[self.model.variables[self.target].index(self.state)] / sum(weights) if sum(weights) else np.nan

    def at(self, name, index, x, tables=None):
        """With one entry at x, and the rest of a CPT's row in proportion, or evenly if it was all zeros."""
        table = (tables[name] if tables else self.model.factors[name].table).copy()
        if name in self.model.cpts:
            row, others = table[index[:-1]], np.arange(table.shape[-1]) != index[-1]
            if not others.any():
                return self.probability(tables)
            shares = row[others] if row[others].any() else row[others] + 1
            row[others] = (1 - x) * shares / shares.sum()
        table[index] = x
        return self.probability((tables or {}) | {name: table})

    def entries(self):
        return [(name, index) for name, f in self.model.factors.items() for index in np.ndindex(f.table.shape)]


def _weights(states, finding):
    if isinstance(finding, Likelihood):
        return finding.weights
    allowed = finding.states if isinstance(finding, OneOf) else [finding.state if isinstance(finding, Do) else finding]
    return [state in allowed for state in states]


def random_case(seed, size=5, power=1):
    """With zeros, deterministic rows and every kind of finding. A high `power` drives the entries to 0 and 1."""
    rng = np.random.default_rng(seed)
    while True:
        model = random_model(rng, size=size, zeros=rng.choice([0, 0.15, 0.45]))
        if len(model.variables) < 3 and rng.random() < 0.8:
            continue
        factors = {}
        for name, factor in model.factors.items():
            table = factor.table ** rng.choice([1, power])
            is_cpt = isinstance(model, BayesNet)
            factors[name] = Factor(factor.scope, table / table.sum(-1, keepdims=True) if is_cpt else table)
        model = model.rebuilt(factors=factors)
        target = model.variables[f"V{rng.integers(len(model.variables))}"]
        case = Case(model, target.name, target.states[rng.integers(len(target))], random_evidence(rng, model))
        if case.joint({name: exactly(f.table[None])[0, ...] for name, f in factors.items()} if power > 1 else {}).any():
            return case
