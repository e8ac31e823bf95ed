"""Many cases of evidence answered together: Z, marginals, each family's marginal, and the derivatives of Z."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike

from inference import budget
from inference.axes import Scope, align
from inference.errors import InvalidModel
from inference.evidence import Do, check_evidence, weights
from inference.exact import junction_tree
from inference.exact.passes import CASES, JOB, Compiled, Passes
from inference.exact.potential import log, log_sum
from inference.factor import Table
from inference.model import Model

Rows = Mapping[str, ArrayLike]
"""For some variables, a row for each case with a weight for each state. A row of ones is no finding."""
Read = Callable[[Passes], Iterable[tuple[str, Table]]]

PASS_BYTES = 128 * budget.MIB
"""Cases go through the tree together up to this size, past which there is no more to gain."""
FEWEST_TOGETHER = 16
"""Fewer cases are quicker one at a time."""
MOST_WORK_TOGETHER = 5_000
"""So are those of a tree whose average join has more terms than this: it is quicker as matrix products."""


class Batch:
    """Every result has the cases on its first axis, and is computed when first read.

    In an impossible case, `log_z` is -inf and probabilities are NaN.
    """

    def __init__(self, model: Model, rows: Rows) -> None:
        self.model, (self.rows, self.count) = model, _checked(model, rows)
        self._log_z: Table | None = None

    @property
    def log_z(self) -> Table:
        """ln P(evidence), or ln Z under it. Reading any other result finds it too."""
        return self._gather({}, lambda _: ())[1] if self._log_z is None else self._log_z

    @cached_property
    def marginals(self) -> dict[str, Table]:
        shapes = {name: (len(variable),) for name, variable in self.model.variables.items()}
        return _if_possible(*self._gather(shapes, lambda passes: passes.tree.reader.split(passes.marginals()).items()))

    @cached_property
    def families(self) -> dict[str, Table]:
        """For each table, the joint probabilities of its scope."""
        return _if_possible(*self._gather(self._table_shapes, self._families))

    def family_totals(self, weights: Table) -> dict[str, Table]:
        """The sum of `families` over the possible cases, each with its weight. No case's own tables are formed."""
        source = self._source
        tree, groups = source.tree, source.tree.groups
        totals = {edge: np.zeros(math.prod(tree.shape(edge))) for edge in groups}

        def add(cases: slice, passes: Passes) -> None:
            shares = np.where(sum(passes.log_totals()) > -np.inf, weights[cases], 0.0)
            beliefs = passes.beliefs(list(groups), tree.paths(groups), groups)
            # All are found before any is added, since a pass that leaves the range of floats is made again.
            for total, part in zip(totals.values(), [_weighted(belief, shares) for belief in beliefs], strict=True):
                total += part

        self._propagate(add)
        found, scopes = {}, source.problem.scopes
        for edge, total in totals.items():
            for name in groups[edge]:
                found[name] = _collapsed(total.reshape(*tree.shape(edge), 1), tree.scopes[edge], scopes[name], np.sum)
        return {name: found[name].reshape(shape) for name, shape in self._table_shapes.items()}

    @cached_property
    def log_derivatives(self) -> dict[str, Table]:
        """For each table, ln ∂Z/∂(entry): all else that multiplies the entry. Right in impossible cases too."""
        tree = self._source.tree
        sums = (math.prod(tree.shape(edge)) * (len(names).bit_length() + 2) for edge, names in tree.groups.items())
        return self._gather(self._table_shapes, self._log_derivatives, 8 * max(sums, default=0))[0]

    @property
    def _table_shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: factor.table.shape for name, factor in self.model.factors.items()}

    @cached_property
    def _source(self) -> Compiled:
        return self._shared_source or junction_tree.compiled(self.model)

    @cached_property
    def _shared_source(self) -> Compiled | None:
        """If the cases are to go together. They then share each call to NumPy, so no cliques are merged."""
        if self.count < FEWEST_TOGETHER:
            return None
        source = junction_tree.unmerged(self.model)
        return source if source.tree.work <= MOST_WORK_TOGETHER * len(source.tree.joins) else None

    def _families(self, passes: Passes) -> Iterator[tuple[str, Table]]:
        tree, groups = passes.tree, passes.tree.groups
        for edge, belief in zip(groups, passes.beliefs(list(groups), tree.paths(groups), groups), strict=True):
            joint = (belief / belief.sum(0)).reshape(*tree.shape(edge), -1)
            for name in groups[edge]:
                yield name, _collapsed(joint, tree.scopes[edge], self._source.problem.scopes[name], np.sum)

    def _log_derivatives(self, passes: Passes) -> Iterator[tuple[str, Table]]:
        tree, problem = passes.tree, self._source.problem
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
        self, shapes: Mapping[str, tuple[int, ...]], read: Read, scratch_bytes: int = 0
    ) -> tuple[dict[str, Table], Table]:
        """What `read` yields, which has the cases last, over all the passes; and ln Z."""
        results = 8 * self.count * sum(map(math.prod, shapes.values()))
        budget.check(self._source.peak_bytes + scratch_bytes + results + 8 * self.count, JOB)
        found = {name: np.empty((*shape, self.count)) for name, shape in shapes.items()}

        def store(cases: slice, passes: Passes) -> None:
            with np.errstate(invalid="ignore"):
                for name, table in read(passes):
                    found[name][..., cases] = table.reshape(*shapes[name], -1)

        log_z = self._propagate(store, results, scratch_bytes)
        return {name: np.moveaxis(table, -1, 0) for name, table in found.items()}, log_z

    def _propagate(self, use: Callable[[slice, Passes], None], result_bytes: int = 0, scratch_bytes: int = 0) -> Table:
        """Give `use` the inward pass of each run of cases. Returns ln Z."""
        source, log_z = self._source, np.empty(self.count)
        extra, each = result_bytes + log_z.nbytes + scratch_bytes, source.tree.peak_bytes + scratch_bytes
        spare = max(0, budget.memory_limit() - source.peak_bytes - extra)
        together = 1 + min(PASS_BYTES, spare) // max(each, 1) if self._shared_source else 1
        together = min(together, self.count) or 1

        def read(cases: slice, passes: Passes) -> None:
            log_z[cases] = sum(passes.log_totals())
            use(cases, passes)

        for start in range(0, self.count, together):
            budget.report(start / self.count)
            cases = slice(start, start + together)
            findings = {name: rows[cases].T.copy() for name, rows in self.rows.items() if (rows[cases] != 1).any()}
            source.read(findings, partial(read, cases), extra + (together - 1) * each)
        self._log_z = log_z
        return log_z


def rows_of(model: Model, cases: Sequence[Mapping[str, object]]) -> dict[str, Table]:
    """With no finding at all, the rows are those of any one variable, so that they still count the cases."""
    names = dict.fromkeys(name for evidence in cases for name in evidence) or list(model.variables)[:1]
    rows = {name: np.ones((len(cases), len(model.variable(name)))) for name in names}
    for i, evidence in enumerate(cases):
        for name, finding in check_evidence(model, evidence).items():
            if isinstance(finding, Do):
                raise InvalidModel(f"A batch takes no interventions, and “{name}” has one. Use `infer` for that case.")
            rows[name][i] = weights(model.variables[name], finding)
    return rows


def in_batches(model: Model, rows: Rows) -> Iterator[Batch]:
    """The cases in order, in batches whose results are small however many cases there are."""
    arrays, count = _checked(model, rows)
    cells = model.cells + sum(map(len, model.variables.values()))
    step = max(1, min(PASS_BYTES, budget.memory_limit() // 4) // (8 * cells or 1))
    for start in range(0, count, step):
        yield Batch(model, {name: array[start : start + step] for name, array in arrays.items()})


def _checked(model: Model, rows: Rows) -> tuple[dict[str, Table], int]:
    """As arrays, with the number of cases."""
    arrays = {name: np.atleast_1d(np.asarray(given, float)) for name, given in rows.items()}
    count = max(map(len, arrays.values()), default=1)
    for name, array in arrays.items():
        if array.shape != (shape := (count, len(model.variable(name)))):
            raise InvalidModel(
                f"“{name}” needs a row for each case and a column for each state: the shape {shape}, not {array.shape}."
            )
        if count and not 0 <= array.min() <= array.max() < np.inf:
            raise InvalidModel(f"The weights of “{name}” must be finite numbers ≥ 0.")
    return arrays, count


def _if_possible(found: dict[str, Table], log_z: Table) -> dict[str, Table]:
    if (impossible := log_z == -np.inf).any():
        for table in found.values():
            table[impossible] = np.nan
    return found


def _weighted(belief: Table, weights: Table) -> Table:
    """The sum of its columns, each scaled to total its weight. One column may stand for all."""
    weights = weights if belief.shape[1] > 1 else weights.sum(keepdims=True)
    totals = belief.sum(0)
    return belief @ np.divide(weights, totals, out=np.zeros(len(totals)), where=totals > 0)


def _collapsed(table: Table, scope: Scope, onto: Scope, total: Callable[[Table, tuple[int, ...]], Table]) -> Table:
    if others := tuple(axis for axis, name in enumerate(scope) if name not in onto):
        table = total(table, others)
    return align(table, (*(name for name in scope if name in onto), CASES), (*onto, CASES))


def _all_but_each(start: Table, logs: Sequence[Table]) -> Iterator[Table]:
    """For each of the logarithms, `start` plus all the others. Subtracting it from the whole would fail at -inf."""
    if len(logs) == 1:
        yield start
    elif logs:
        first, second = logs[: len(logs) // 2], logs[len(logs) // 2 :]
        yield from _all_but_each(start + sum(second), first)
        yield from _all_but_each(start + sum(first), second)
