"""The junction tree as textbooks draw it: the engine's tree, with every clique that lies within a neighbour merged."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from inference.answer import Answer
from inference.axes import Scope
from inference.evidence import Evidence, weights, weights_of
from inference.exact import junction_tree
from inference.exact.passes import Passes
from inference.exact.potential import Potential, log
from inference.model import Model


@dataclass(eq=False)
class Clique:
    """`factors` and `findings` name what is multiplied in here. `neighbours` gives each one's separator."""

    scope: Scope
    factors: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    neighbours: dict[int, Scope] = field(default_factory=dict)


class Pass(NamedTuple):
    """One message between cliques. `edge` is its place in the engine's tree."""

    source: int
    target: int
    edge: int
    inward: bool


class CliqueTree:
    """For evidence without interventions: apply `intervene` first. Each part of the model has its own root."""

    def __init__(self, model: Model, evidence: Evidence) -> None:
        self.model, self.evidence = model, evidence
        self._compiled = junction_tree.unmerged(model)
        self._tree, self.problem = self._compiled.tree, self._compiled.problem
        self.cliques: list[Clique] = []
        self.passes = self._schedule(list(self._merge()))

    def _merge(self) -> Iterator[tuple[Clique, Clique, int]]:
        """From the roots down: each clique with its parent, and the edge between them."""
        tree, position = self._tree, {name: i for i, name in enumerate(self.model.variables)}
        findings = {tree.port[name]: [name] for name in self.evidence}
        holder: dict[int, Clique] = {}
        for join in tree.joins:
            scope = tuple(sorted({*tree.scopes[join.left], *tree.scopes[join.right]}, key=position.__getitem__))
            above, shared = holder.get(join.out), len(tree.scopes[join.out])
            if above and shared in (len(scope), len(above.scope)):
                clique = above
                clique.scope = max(above.scope, scope, key=len)
            else:
                self.cliques.append(clique := Clique(scope))
                if above:
                    yield clique, above, join.out
            for edge in (join.left, join.right):
                holder[edge] = clique
                clique.findings += findings.get(edge, ())
                clique.factors += tree.groups.get(edge, ())

    def _schedule(self, links: list[tuple[Clique, Clique, int]]) -> list[Pass]:
        self.cliques.reverse()  # Leaves first, so that the inward pass counts up.
        number = {clique: i for i, clique in enumerate(self.cliques)}
        for below, above, edge in links:
            separator = tuple(name for name in below.scope if name in self._tree.scopes[edge])
            below.neighbours[number[above]] = above.neighbours[number[below]] = separator
        inward = [Pass(number[below], number[above], edge, True) for below, above, edge in reversed(links)]
        return inward + [Pass(target, source, edge, False) for source, target, edge, _ in reversed(inward)]

    @property
    def message_bytes(self) -> int:
        return self._tree.message_bytes

    def potentials(self, clique: Clique) -> list[Potential]:
        problem, variables = self.problem, self.model.variables
        return [
            *(Potential(problem.scopes[name], log(problem.tables[name]), name, "factor") for name in clique.factors),
            *(Potential((v,), log(weights(variables[v], self.evidence[v])), v, "finding") for v in clique.findings),
        ]

    def calibrate(self) -> tuple[Mapping[tuple[int, int], Potential], Answer]:
        """The engine's answer, and the unscaled messages that it sent, by source and target."""
        scopes = self._tree.scopes

        def read(passes: Passes) -> dict[tuple[int, int], Potential]:
            edges = {sent.edge for sent in self.passes}
            inward, outward = dict(passes.inward), passes.distribute(self._tree.paths(edges), edges)
            return {
                (source, target): Potential(scopes[edge], passes.logs(edge, (inward if up else outward)[edge])[..., 0])
                for source, target, edge, up in self.passes
            }

        answer = junction_tree.calibrate(self.model, self.evidence)
        return self._compiled.read(weights_of(self.model, self.evidence), read), answer
