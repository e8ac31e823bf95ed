"""All marginals by Shafer-Shenoy message passing: in to the root of a junction tree, then out again."""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from inference import budget
from inference.answer import Answer
from inference.errors import TooLarge
from inference.evidence import Do, Evidence, weights
from inference.exact.arithmetic import LOGARITHMS, SCALED, Arithmetic, Message, OutOfRange
from inference.exact.cache import Cache
from inference.exact.contraction_tree import ContractionTree, compile_tree
from inference.exact.plan import hopeless
from inference.exact.potential import probabilities
from inference.exact.problem import Job, Problem, answer_with, exact_answer, impossible, reduce
from inference.factor import Table
from inference.model import Model

JOB = "Exact inference"
EDGE_BYTES = 600
"""What Python's own objects take for one edge of a tree."""

Listener = Callable[[int, bool, Table], None]
"""Hears each message: its edge, whether it goes towards the root, and its logarithms in the order of the scope."""


@dataclass(frozen=True, eq=False)
class Compiled:
    """A tree with its numbers. `unaffected` keeps the inward messages that have no evidence behind them."""

    tree: ContractionTree
    problem: Problem
    unaffected: dict[int, Message] | None = None


_trees: Cache[object, ContractionTree | Literal["hopeless"]] = Cache({}, 64 * budget.MIB)
_models: Cache[Model, Compiled] = Cache(WeakKeyDictionary(), 128 * budget.MIB)


def forget() -> None:
    """Drop everything compiled, so that the next query is a first one."""
    _trees.clear()
    _models.clear()


def tree_for(problem: Problem) -> ContractionTree:
    """Models that differ only in their numbers share a tree."""
    scopes = tuple(problem.scopes.values())
    key = tuple(problem.sizes.items()), scopes
    if (tree := _trees.get(key)) is None:
        try:
            tree = compile_tree(problem.sizes, scopes)
        except TooLarge:
            _trees.put(key, "hopeless", EDGE_BYTES * len(scopes) // 4)  # Finding that out again would be slow.
            raise
        _trees.put(key, tree, EDGE_BYTES * len(tree.scopes))
    if isinstance(tree, str):
        raise hopeless()
    return tree


def compiled(model: Model) -> Compiled:
    if (found := _models.get(model)) is None:
        problem = reduce(model, {})
        tree = tree_for(problem)
        keeps = tree.message_bytes <= _models.capacity // 2
        found = Compiled(tree, problem, {} if keeps else None)
        _models.put(model, found, 2 * EDGE_BYTES * len(tree.scopes) + keeps * tree.message_bytes)
    return found


def posterior(model: Model, evidence: Evidence) -> Answer:
    """On the model's own tree or, if that is too large, on smaller ones made for this evidence."""
    with suppress(TooLarge):
        return calibrate(model, evidence)
    return answer_with(plan, "exact", model, evidence)


def calibrate(model: Model, evidence: Evidence, listener: Listener | None = None) -> Answer:
    """Both passes over the model's own tree."""
    findings = {name: weights(model.variables[name], finding) for name, finding in evidence.items()}
    cut = {name for name, finding in evidence.items() if isinstance(finding, Do)}
    return exact_answer("exact", model, evidence, *_propagate(compiled(model), findings, cut, listener))


def plan(problem: Problem) -> Job:
    tree = tree_for(problem)
    budget.check(tree.peak_bytes, JOB)
    return partial(_propagate, Compiled(tree, problem), problem.findings, set(), None)


def _propagate(
    source: Compiled, findings: Mapping[str, Table], cut: set[str], listener: Listener | None
) -> tuple[dict[str, Table], float]:
    tree, problem = source.tree, source.problem
    with budget.reserve(tree.peak_bytes, JOB):
        changed = {edge: findings[name] for edge, name in enumerate(tree.sizes) if name in findings}
        if cut:
            # An intervention keeps the tree: its finding fixes the state, and a table of ones stands for the CPT.
            for edge, (name, table) in enumerate(problem.tables.items(), len(tree.sizes)):
                if name in cut:
                    changed[edge] = np.ones_like(table)
        with suppress(OutOfRange):
            return _Passes(source, changed, SCALED, listener).run()
        return _Passes(Compiled(tree, problem), changed, LOGARITHMS, listener).run()


@lru_cache(maxsize=64)
def _ones(size: int) -> Table:
    return np.ones(size)


class _Passes:
    """One query. `changed` holds the tables that the evidence puts on the tree's leaves."""

    def __init__(
        self, source: Compiled, changed: Mapping[int, Table], arithmetic: Arithmetic, listener: Listener | None
    ) -> None:
        self.tree, self.problem, self.unaffected = source.tree, source.problem, source.unaffected
        self.changed, self.arithmetic, self.listener = changed, arithmetic, listener
        self.inward: dict[int, Message] = {}

    def run(self) -> tuple[dict[str, Table], float]:
        self.collect()
        log_z = math.fsum(self.arithmetic.logs(self.inward[root]).item() for root in self.tree.roots)
        if log_z == -math.inf:
            raise impossible(self.changed or self.problem.observed)
        return self.marginals(self.distribute()), log_z

    def leaves(self) -> Iterator[tuple[int, Message]]:
        tree, lift = self.tree, self.arithmetic.lift
        tables = dict(enumerate(self.problem.tables.values(), len(tree.sizes))) | dict(self.changed)
        ones = {size: lift(_ones(size)) for size in set(tree.sizes.values())}
        for edge in range(len(tree.scopes) - len(tree.joins)):
            if edge not in self.inward:
                yield (
                    edge,
                    lift(np.atleast_1d(tables[edge])) if edge in tables else ones[tree.sizes[tree.scopes[edge][0]]],
                )

    def collect(self) -> None:
        tree, inward, multiply = self.tree, self.inward, self.arithmetic.multiply
        affected = set()
        for edge in self.changed:
            while edge not in affected:
                affected.add(edge)
                edge = tree.parent[edge].out if edge in tree.parent else edge
        inward.update(self.unaffected or {})
        for edge in affected:
            inward.pop(edge, None)
        for edge, (table, bits, power) in self.leaves():
            inward[edge] = tree.layouts[edge].arrange(table), bits, power
        done = 0
        for left, right, out, _, work in tree.joins:
            if out not in inward:
                if work > 100_000 or not out % 1024:
                    budget.report(done / tree.work / 3)
                (a, a_bits, a_power), (b, b_bits, b_power) = inward[left], inward[right]
                table, bits, power = multiply(a, b, a_bits + b_bits, a_power + b_power)
                inward[out] = tree.layouts[out].arrange(table), bits, power
            done += work
        if self.unaffected is not None:
            self.unaffected.update({edge: inward[edge] for edge in inward.keys() - affected - self.unaffected.keys()})
        if self.listener:
            for edge, message in inward.items():
                self.listener(edge, True, tree.layouts[edge].restore(self.arithmetic.logs(message)))

    def distribute(self) -> dict[int, Message]:
        """The outward message to each variable's finding. Those to the factors are not needed."""
        tree, inward, multiply = self.tree, self.inward, self.arithmetic.multiply
        factors = range(len(tree.sizes), len(tree.scopes) - len(tree.joins))
        outward = dict.fromkeys(tree.roots, self.arithmetic.lift(np.ones((1, 1, 1))))
        done = tree.work
        for left, right, out, shape, work in reversed(tree.joins):
            if work > 100_000 or not out % 1024:
                budget.report(done / tree.work / 3)
            table, bits, power = outward.pop(out)
            table = tree.layouts[out].restore(table).reshape(shape)
            if self.listener:
                self.listener(out, False, self.arithmetic.logs((table, bits, power)))
            (a, a_bits, a_power), (b, b_bits, b_power) = inward.pop(left), inward.pop(right)
            if left not in factors:
                outward[left] = multiply(table, b.mT, bits + b_bits, power + b_power)
            if right not in factors:
                outward[right] = multiply(a.mT, table, bits + a_bits, power + a_power)
            done += 2 * work
        return outward

    def marginals(self, outward: Mapping[int, Message]) -> dict[str, Table]:
        vectors = {}
        for edge, name in enumerate(self.tree.sizes):
            if edge in self.changed or self.arithmetic is LOGARITHMS:
                logs = self.arithmetic.logs(outward[edge]).ravel()
                vectors[name] = probabilities(logs + LOGARITHMS.lift(self.changed.get(edge, _ones(1)))[0])
            else:
                vector = outward[edge][0].ravel()
                vectors[name] = vector / sum(vector.tolist())
        return vectors
