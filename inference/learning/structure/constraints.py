"""What the user knows before the cases: arcs that must be there, arcs that must not, and a limit on parents."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from inference import limits
from inference.errors import InvalidModel, unknown
from inference.learning.dataset import GAP, Dataset
from inference.learning.structure.arcs import Arc, Matrix, check_tables, matrix_of, parents_of
from inference.learning.structure.equivalence import reversible
from inference.model import Variable


def unvarying(data: Dataset) -> frozenset[str]:
    """The columns that are empty or constant. They say nothing of any arc."""
    return frozenset(name for name, codes in data.codes.items() if ((codes == codes.max()) | (codes == GAP)).all())


@dataclass(frozen=True)
class Constraints:
    required: frozenset[Arc] = frozenset()
    forbidden: frozenset[Arc] = frozenset()
    max_parents: int | None = None
    apart: frozenset[str] = frozenset()
    """Variables that get no arc unless it is required."""

    def check(self, variables: Mapping[str, Variable]) -> None:
        import networkx as nx

        for name in sorted({name for arc in self.required | self.forbidden for name in arc} - variables.keys()):
            raise unknown("a column of the cases", name, variables)
        for parent, child in sorted(self.required & self.forbidden):
            raise InvalidModel(f"The arc {parent} → {child} is both required and forbidden.")
        if not nx.is_directed_acyclic_graph(graph := nx.DiGraph(sorted(self.required))):
            cycle = [parent for parent, _ in nx.find_cycle(graph)]
            raise InvalidModel(f"The required arcs form a cycle: {' → '.join([*cycle, cycle[0]])}.")
        for name, parents in parents_of(variables, self.required).items():
            if self.max_parents is not None and len(parents) > self.max_parents:
                raise InvalidModel(f"“{name}” is required to have more parents than the limit of {self.max_parents}.")
        check_tables(variables, self.required)

    def free(self, names: list[str]) -> Matrix:
        """The arcs that a search may add or remove."""
        joins = np.array([name not in self.apart for name in names])
        return (
            np.outer(joins, joins) & ~matrix_of(names, self.required | self.forbidden) & ~np.eye(len(names), dtype=bool)
        )

    def most_cells(self, variables: Mapping[str, Variable]) -> int:
        """Of a table to which a search adds a parent. With an equal share each, the model stays within its limit."""
        return min(limits.TABLE_CELLS, (limits.MODEL_CELLS - check_tables(variables, self.required)) // len(variables))

    def directs(self, arc: Arc) -> bool:
        """Whether the arc was never allowed to point the other way."""
        return arc in self.required or arc[::-1] in self.forbidden

    def undecided(self, arcs: Collection[Arc]) -> frozenset[Arc]:
        return reversible(arcs).union(filter(self.directs, arcs))
