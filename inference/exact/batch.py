"""Many cases of evidence answered together: Z, marginals, each family's marginal, and the derivatives of Z."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np

from inference import budget
from inference.axes import align
from inference.evidence import Evidence, weights
from inference.exact import junction_tree
from inference.exact.grouping import Scope
from inference.exact.passes import CASES, JOB, Compiled, Passes
from inference.exact.potential import log, log_sum
from inference.factor import Table
from inference.model import Model

Rows = Mapping[str, Table]
"""For some variables, a row for each case with a weight for each state. A row of ones is no finding."""

PASS_BYTES = 128 * budget.MIB
"""Cases go through the tree together up to this size, past which there is no more to gain."""
FEWEST_TOGETHER = 16
"""Fewer cases are quicker one at a time."""


class Batch:
    """Every result has the cases on its first axis, and is computed when first read. Apply `intervene` first.

    In an impossible case, `log_z` is -inf and probabilities are NaN.
    """

    def __init__(self, model: Model, rows: Rows) -> None:
        self.model, self.rows, self.count = model, rows, _count(rows)
        self.source, self.together = _tree(model, self.count)
        budget.check(self.source.tree.peak_bytes, JOB)

    @cached_property
    def log_z(self) -> Table:
        """ln P(evidence), or ln Z under it."""
        return self._gather({}, lambda passes: iter(()))[1]

    @cached_property
    def marginals(self) -> dict[str, Table]:
        def read(passes: Passes) -> Iterator[tuple[str, Table]]:
            return zip(sizes, np.split(passes.marginals(), passes.tree.reader.starts[1:]), strict=False)

        sizes = self.source.tree.sizes
        return self._if_possible(*self._gather({name: (size,) for name, size in sizes.items()}, read))

    @cached_property
    def families(self) -> dict[str, Table]:
        """For each table, the joint probabilities of its scope."""
        return self._if_possible(*self._gather(self._table_shapes, self._families))

    @cached_property
    def log_derivatives(self) -> dict[str, Table]:
        """For each table, ln ∂Z/∂(entry): all else that multiplies the entry. Right in impossible cases too."""
        return self._gather(self._table_shapes, self._log_derivatives)[0]

    @property
    def _table_shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: factor.table.shape for name, factor in self.model.factors.items()}

    def _families(self, passes: Passes) -> Iterator[tuple[str, Table]]:
        tree, groups = passes.tree, passes.tree.groups
        for edge, belief in zip(groups, passes.beliefs(list(groups), tree.paths(groups), groups), strict=True):
            joint = (belief / belief.sum(0)).reshape(*tree.shape(edge), -1)
            for name in groups[edge]:
                yield name, _collapsed(joint, tree.scopes[edge], self.source.problem.scopes[name], np.sum)

    def _log_derivatives(self, passes: Passes) -> Iterator[tuple[str, Table]]:
        tree, problem = passes.tree, self.source.problem
        elsewhere = dict(zip(tree.roots, _all_but_each(np.zeros(1), passes.log_totals()), strict=True))
        for join in tree.joins:
            elsewhere[join.left] = elsewhere[join.right] = elsewhere[join.out]
        outward = passes.distribute(tree.paths(tree.groups))
        for edge, names in tree.groups.items():
            scope = tree.scopes[edge]
            tables = [align(log(problem.tables[name]), problem.scopes[name], scope)[..., None] for name in names]
            others = _all_but_each(passes.logs(edge, outward.pop(edge)) + elsewhere[edge], tables)
            for name, logs in zip(names, others, strict=True):
                yield name, _collapsed(logs, scope, problem.scopes[name], log_sum)

    def _gather(
        self, shapes: Mapping[str, tuple[int, ...]], read: Callable[[Passes], Iterator[tuple[str, Table]]]
    ) -> tuple[dict[str, Table], Table]:
        """What `read` yields, which has the cases last, over all the passes; and ln Z."""
        size = 8 * self.count * sum(map(math.prod, shapes.values()))
        budget.check(self.source.tree.peak_bytes + size, JOB)
        found, log_z = {name: np.empty((*shape, self.count)) for name, shape in shapes.items()}, np.empty(self.count)

        def store(passes: Passes) -> None:
            log_z[cases] = sum(passes.log_totals())
            with np.errstate(invalid="ignore"):
                for name, table in read(passes):
                    found[name][..., cases] = table.reshape(*shapes[name], -1)

        for start in range(0, self.count, self.together):
            budget.report(start / self.count)
            cases = slice(start, start + self.together)
            findings = {name: np.ascontiguousarray(rows[cases].T, float) for name, rows in self.rows.items()}
            self.source.read({n: w for n, w in findings.items() if (w != 1).any()}, store, self.together, size)
        self.__dict__["log_z"] = log_z  # Every pass gives it.
        return {name: np.moveaxis(table, -1, 0) for name, table in found.items()}, log_z

    @staticmethod
    def _if_possible(found: dict[str, Table], log_z: Table) -> dict[str, Table]:
        if (impossible := log_z == -np.inf).any():
            for table in found.values():
                table[impossible] = np.nan
        return found


def _count(rows: Rows) -> int:
    return max(map(len, rows.values()), default=1)


def _tree(model: Model, count: int) -> tuple[Compiled, int]:
    """The tree, and how many cases go through it together. They share each call to NumPy, so no cliques are merged."""
    if count >= FEWEST_TOGETHER:
        plain = junction_tree.unmerged(model)
        together = min(count, min(PASS_BYTES, budget.memory_limit() // 2) // max(plain.tree.peak_bytes, 1))
        if together >= FEWEST_TOGETHER:
            return plain, together
    return junction_tree.compiled(model), 1


def _collapsed(table: Table, scope: Scope, onto: Scope, total: Callable[[Table, tuple[int, ...]], Table]) -> Table:
    if others := tuple(axis for axis, name in enumerate(scope) if name not in onto):
        table = total(table, others)
    return align(table, (*(name for name in scope if name in onto), CASES), (*onto, CASES))


def _all_but_each(start: Table, logs: Sequence[Table]) -> Iterator[Table]:
    """For each of the logarithms, `start` plus all the others. Subtracting it from the whole would fail at -inf."""
    after = list(accumulate(reversed(logs[1:]), np.add, initial=np.zeros(1)))
    for table in logs:
        yield start + after.pop()
        start = start + table if after else start


def in_batches(model: Model, rows: Rows) -> Iterator[Batch]:
    """The cases in order, in batches whose results are small however many cases there are."""
    cells = model.cells + sum(map(len, model.variables.values()))
    step = max(1, min(PASS_BYTES, budget.memory_limit() // 4) // (8 * cells or 1))
    for start in range(0, _count(rows), step):
        yield Batch(model, {name: weights[start : start + step] for name, weights in rows.items()})


def rows_of(model: Model, cases: Sequence[Evidence]) -> dict[str, Table]:
    """With no finding at all, the rows are those of any one variable, so that they still count the cases."""
    names = dict.fromkeys(name for evidence in cases for name in evidence) or list(model.variables)[:1]
    rows = {name: np.ones((len(cases), len(model.variables[name]))) for name in names}
    for i, evidence in enumerate(cases):
        for name, finding in evidence.items():
            rows[name][i] = weights(model.variables[name], finding)
    return rows
