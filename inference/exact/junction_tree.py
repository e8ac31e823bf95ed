"""All marginals from a junction tree, which is compiled once for each model and then takes any evidence."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from inference import budget
from inference.answer import Answer
from inference.axes import Scope
from inference.errors import TooLarge
from inference.evidence import Do, Evidence, weights_of
from inference.exact.cache import Cache
from inference.exact.contraction_tree import MERGED_CELLS, ContractionTree, compile_tree
from inference.exact.passes import JOB, Compiled, Findings, Passes
from inference.exact.plan import hopeless
from inference.exact.problem import Job, Problem, answer_with, exact_answer, impossible, reduce
from inference.factor import Table
from inference.model import Model

EDGE_BYTES = 800
"""What Python's own objects take for one edge of a tree."""

_trees: Cache[object, ContractionTree | Literal["hopeless"]] = Cache({}, 64 * budget.MIB)
_models: Cache[Model, Compiled] = Cache(WeakKeyDictionary(), 128 * budget.MIB)


def forget() -> None:
    """Drop everything compiled, so that the next query is a first one."""
    _trees.clear()
    _models.clear()


def tree_for(problem: Problem, merged_cells: int = MERGED_CELLS, keep: Scope = ()) -> ContractionTree:
    """Models that differ only in their numbers share a tree."""
    key = tuple(problem.sizes.items()), tuple(problem.scopes.items()), merged_cells, keep
    if (tree := _trees.get(key)) is None:
        try:
            tree = compile_tree(problem.sizes, problem.scopes, merged_cells, keep)
        except TooLarge:
            _trees.put(key, "hopeless", EDGE_BYTES * len(problem.scopes) // 4)  # Finding that out again would be slow.
            raise
        _trees.put(key, tree, EDGE_BYTES * (len(tree.scopes) + len(problem.scopes)))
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


def unmerged(model: Model) -> Compiled:
    """With the textbook's cliques, and a port for each variable."""
    problem = reduce(model, {})
    return Compiled(tree_for(problem, 0), problem)


def posterior(model: Model, evidence: Evidence) -> Answer:
    """On the model's own tree or, if that is too large, on smaller ones made for this evidence."""
    with suppress(TooLarge):
        return calibrate(model, evidence)
    return answer_with(plan, "exact", model, evidence)


def calibrate(model: Model, evidence: Evidence) -> Answer:
    """Both passes over the model's own tree."""
    source = compiled(model)
    if cut := [name for name, finding in evidence.items() if isinstance(finding, Do)]:
        # An intervention keeps the tree: its finding fixes the state, and a table of ones stands for the CPT.
        tables = {**source.problem.tables, **{name: np.ones_like(source.problem.tables[name]) for name in cut}}
        source = Compiled(source.tree, replace(source.problem, tables=tables))
    flat, log_z = _propagate(source, weights_of(model, evidence))
    numbers = iter(flat.tolist())
    marginals = {name: dict(zip(v.states, numbers)) for name, v in model.variables.items()}  # noqa: B905
    return exact_answer("exact", model, evidence, marginals, log_z)


def plan(problem: Problem) -> Job:
    def job() -> tuple[dict[str, Table], float]:
        flat, log_z = _propagate(source, problem.findings)
        return source.tree.reader.split(flat), log_z

    source = Compiled(tree_for(problem), problem)
    budget.check(source.peak_bytes, JOB)
    return job


def _propagate(source: Compiled, findings: Findings) -> tuple[Table, float]:
    """The probability of each state of each variable in turn, and ln Z."""

    def read(passes: Passes) -> tuple[Table, float]:
        log_z = math.fsum(total.item() for total in passes.log_totals())
        if log_z == -math.inf:
            raise impossible(findings or source.problem.observed)
        return passes.marginals().ravel(), log_z

    return source.read(findings, read)
