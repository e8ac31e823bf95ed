"""A model's belief in one variable, given each case's other values."""

import numpy as np

from inference import budget
from inference.exact.batch import Batch
from inference.exact.potential import log
from inference.exact.problem import require_distribution
from inference.factor import Table
from inference.learning.dataset import GAP, Dataset
from inference.learning.expectation import findings, in_chunks, merged
from inference.model import Model


def predict(model: Model, data: Dataset, target: str) -> Table:
    """ln P(target | the row's other values), as rows by states. A row that the model calls impossible is NaN."""
    require_distribution(model)
    evidence = data.only(name for name in data.variables if name in model.variables and name != target)
    complete = np.full(len(data), len(evidence.variables) == len(model.variables) - 1)
    for name in evidence.gaps:
        complete &= evidence.codes[name] != GAP
    budget.check(4 * 8 * len(data) * len(model.variable(target)), "Predicting every case")
    logs = np.empty((len(data), len(model.variables[target])))
    for chosen, way in ((complete, _looked_up), (~complete, _inferred)):
        if chosen.any():
            logs[chosen] = way(model, evidence if chosen.all() else evidence.take(chosen), target)
    return logs


def _looked_up(model: Model, evidence: Dataset, target: str) -> Table:
    """With all else known, the joint is a product of entries, however wide the network is."""
    logs, possible = np.zeros((len(evidence), len(model.variables[target]))), np.ones(len(evidence), bool)
    for done, factor in enumerate(model.factors.values()):
        budget.report(done / len(model.factors))
        others = [name for name in factor.scope if name != target]
        if target in factor.scope:
            logs += log(factor.aligned([*others, target])).reshape(-1, logs.shape[1])[evidence.cells(others)]
        elif not factor.table.all():
            possible &= factor.table.ravel()[evidence.cells(others)] > 0
    logs[~possible] = -np.inf
    with np.errstate(invalid="ignore"):
        return logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)


def _inferred(model: Model, evidence: Dataset, target: str) -> Table:
    distinct, places = merged(evidence)
    beliefs, done = np.empty((len(distinct), len(model.variables[target]))), 0
    for chunk in in_chunks(model, distinct):
        with budget.part(done, len(distinct)):
            beliefs[done : done + len(chunk)] = Batch(model, findings(model, chunk)).marginals[target]
        done += len(chunk)
    return log(beliefs)[places]
