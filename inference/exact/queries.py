"""Exact questions about several variables at once. Each raises ImpossibleEvidence if the evidence has no weight."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inference import budget
from inference.display import Tabular
from inference.errors import InvalidModel, Refusal, TooLarge
from inference.evidence import Evidence
from inference.exact.buckets import Eliminated
from inference.exact.elimination import eliminate, log_total, reserve
from inference.exact.junction_tree import tree_for
from inference.exact.passes import Compiled, Passes
from inference.exact.plan import plan_elimination
from inference.exact.potential import Potential, log, probabilities
from inference.exact.problem import reduce, require_possible
from inference.factor import MAX_AXES, Table
from inference.model import Model

DRAW_CELLS = 2**18


@dataclass(frozen=True, repr=False)
class Explanation(Tabular):
    """The best assignment, its weight under the evidence (unscaled), and its probability given the evidence."""

    assignment: Mapping[str, str]
    log_weight: float
    log_probability: float

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)


def log_joint(model: Model, names: Sequence[str], evidence: Evidence) -> Table:
    """ln of the unnormalised weights, with one axis for each name: ln P(names, evidence) in a Bayes net."""
    shape = model.shape(names)
    if len(set(names)) < len(names):
        raise InvalidModel("A variable is named twice in the question.")
    if len(names) > MAX_AXES:
        raise TooLarge(f"A joint table of {len(names):,} variables is past the limit of {MAX_AXES}.")
    problem = reduce(model, evidence, names)
    free = tuple(name for name in names if name in problem.sizes)

    def read(passes: Passes) -> Table:
        totals = passes.log_totals()
        logs = np.full(shape, -np.inf)
        joint = totals.pop(0).reshape(model.shape(free)) if free else 0.0
        logs[tuple(problem.observed.get(name, slice(None)) for name in names)] = joint + math.fsum(map(np.sum, totals))
        return logs

    source = Compiled(tree_for(problem, keep=free), problem)
    logs = source.read(problem.findings, read, extra_bytes=3 * 8 * math.prod(shape))
    require_possible(logs.max(), problem)
    return logs


def log_z(model: Model, evidence: Evidence) -> float:
    """ln P(evidence), or ln Z under the evidence."""
    return float(log_joint(model, (), evidence))


def joint(model: Model, names: Sequence[str], evidence: Evidence) -> Table:
    """P(names | evidence), with one axis for each name."""
    return probabilities(log_joint(model, names, evidence))


def conditional(model: Model, names: Sequence[str], given: Sequence[str], evidence: Evidence) -> Table:
    """P(names | given, evidence), with the axes of `given` first. NaN where `given` has probability zero."""
    logs = log_joint(model, [*given, *names], evidence)
    return probabilities(logs, tuple(range(len(given), logs.ndim)))


def most_probable_explanation(model: Model, evidence: Evidence) -> Explanation:
    """The most probable assignment to every variable, the observed ones included."""
    return marginal_map(model, list(model.variables), evidence)


def marginal_map(model: Model, names: Sequence[str], evidence: Evidence) -> Explanation:
    """The most probable assignment to `names`, with the other variables summed out."""
    variables = [model.variable(name) for name in names]
    problem = reduce(model, evidence, names)
    free = dict.fromkeys(name for name in names if name in problem.sizes)
    plan = plan_elimination(problem.scopes.values(), problem.sizes, last=free)
    with reserve(problem, plan):
        done = eliminate(problem, plan, maximise=free)
    weight = require_possible(log_total(done), problem)
    best = best_states(step for step in reversed(done.steps) if step.variable in free) | dict(problem.observed)
    del done  # Its tables must not outlive their reservation while Z is found.
    return Explanation({v.name: v.states[best[v.name]] for v in variables}, weight, weight - log_z(model, evidence))


def best_states(backwards: Iterable[Eliminated[str, Potential]]) -> dict[str, int]:
    """Trace a maximising elimination back, from its last step to its first."""
    best: dict[str, int] = {}
    for step in backwards:
        best[step.variable] = int(np.argmax(rows_given(step.used, step.variable, best)))
    return best


def rows_given(tables: Iterable[Potential], name: str, states: Mapping[str, int | NDArray[np.int16]]) -> Table:
    """The log product over `name`, on the last axis, with the tables' other variables at these states."""
    total = np.zeros(1)
    for table in tables:
        others = [other for other in table.scope if other != name]
        total = total + table.aligned([*others, name])[tuple(states[other] for other in others)]
    return total


def draw(model: Model, evidence: Evidence, count: int, seed: int | None = None) -> NDArray[np.int16]:
    """Independent draws from the posterior: a row of state indices for each, in the order of the model's variables."""
    if count < 0:
        raise Refusal("The number of draws cannot be negative.")
    problem = reduce(model, evidence, ())
    plan = plan_elimination(problem.scopes.values(), problem.sizes)
    with reserve(problem, plan, count * len(model.variables) // 4):
        done = eliminate(problem, plan)
        require_possible(log_total(done), problem)
        sources = {step.variable: step.used for step in reversed(done.steps)} | effects(model, evidence)
        rng = np.random.default_rng(seed)
        draws = np.zeros((len(model.variables), count), np.int16)
        batch = DRAW_CELLS // max(map(len, model.variables.values()), default=1)
        for start in range(0, count, batch):
            budget.report(start / count)
            states = dict(zip(model.variables, draws[:, start : start + batch], strict=True))
            for name, state in problem.observed.items():
                states[name][:] = state
            for name, tables in sources.items():
                # The largest of the logarithms plus Gumbel noise is a draw in proportion to the weights.
                noise = rng.gumbel(size=(len(states[name]), len(model.variables[name])))
                states[name][:] = (rows_given(tables, name, states) + noise).argmax(axis=1)
    return draws.T


def effects(model: Model, evidence: Evidence) -> dict[str, tuple[Potential, ...]]:
    """The variables of a Bayes net with no evidence below them, causes first: each follows its own table alone."""
    if not model.cpts:
        return {}
    relevant = reduce(model, evidence, ()).sizes
    return {
        name: (Potential(model.factors[name].scope, log(model.factors[name].table), name, "factor"),)
        for name in model.order
        if name not in relevant and name not in evidence
    }
