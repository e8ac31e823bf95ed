"""The methods of finding arcs, and structural EM, which runs any of them on cases with gaps."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from inference import budget
from inference.errors import Refusal, unknown
from inference.learning.counting import check_whole
from inference.learning.dataset import Dataset
from inference.learning.structure.arcs import Arc, check_tables, parents_of
from inference.learning.structure.climbing import RESTARTS, TABU, hill_climb
from inference.learning.structure.completion import Completion
from inference.learning.structure.constraints import Constraints
from inference.learning.structure.moves import Kind, Move, Reason, after
from inference.learning.structure.scores import Criterion, Scorer
from inference.learning.structure.trees import chow_liu, naive_bayes

METHODS = {"hill-climbing": "Hill climbing", "chow-liu": "Chow-Liu tree", "naive-bayes": "Naive Bayes"}
MOST_ROUNDS = 10
"""Of structural EM."""


@dataclass(frozen=True)
class Search:
    """It takes prepared cases."""

    method: str = "hill-climbing"
    criterion: Criterion = field(default_factory=Criterion)
    constraints: Constraints = field(default_factory=Constraints)
    target: str | None = None
    """The class of naive Bayes, or the root of a tree."""
    tabu: int = TABU
    restarts: int = RESTARTS
    seed: int = 1

    def check(self, data: Dataset) -> None:
        if self.method not in METHODS:
            raise unknown("a method of learning structure", self.method, METHODS)
        numbers = {"tabu length": self.tabu, "restarts": self.restarts, "seed": self.seed}
        check_whole(numbers | {"limit on parents": self.constraints.max_parents or 0})
        if self.target is None and self.method == "naive-bayes":
            raise Refusal("Naive Bayes needs a target: the column that holds the class.")
        if self.target is not None and self.method == "hill-climbing":
            raise Refusal("Hill climbing has no target. That is for naive Bayes or a Chow-Liu tree.")
        if self.target is not None and self.target not in data.variables:
            raise unknown("a column of the cases", self.target, data.variables)
        self.criterion.checked()
        self.constraints.check(data.variables)

    def moves(self, data: Dataset, start: frozenset[Arc] = frozenset()) -> Iterator[Move]:
        """On cases without gaps."""
        scorer, required = Scorer(data, self.criterion), self.constraints.required
        with budget.reserve(scorer.tally.bytes_needed, "The search"):
            yield from _scored(scorer, start, [("add", arc) for arc in sorted(required - start)], "required")
            start |= required
            if self.method == "hill-climbing":
                rng = np.random.default_rng([self.seed, 0])
                yield from hill_climb(scorer, self.constraints, start, self.tabu, self.restarts, rng)
                return
            if self.method == "naive-bayes" and self.target is not None:
                arcs = naive_bayes(data, self.constraints, self.target)
            else:
                arcs = chow_liu(data, self.constraints, self.target)
            check_tables(data.variables, [*required, *arcs])
            yield from _scored(scorer, start, [("remove", arc) for arc in sorted(start - {*required, *arcs})], "method")
            kept = start & {*required, *arcs}
            yield from _scored(scorer, kept, [("add", arc) for arc in arcs if arc not in start], "method")

    def structural_em(self, completion: Completion) -> Iterator[Move]:
        """Search the filled cases, then fill them again under what was found, until the search changes nothing."""
        arcs: frozenset[Arc] = frozenset()
        for done in range(MOST_ROUNDS):
            with budget.part(done, MOST_ROUNDS):
                moves = list(self.moves(completion.data, arcs))
                arcs, is_last = after(moves, arcs), not moves or done == MOST_ROUNDS - 1
                if not is_last:
                    before = self.score(completion.data, arcs)
                    completion.redraw(parents_of(completion.data.variables, arcs))
                    moves.append(Move("fill", ("", ""), self.score(completion.data, arcs) - before, "method"))
            yield from moves
            if is_last:
                return

    def score(self, data: Dataset, arcs: Collection[Arc]) -> float:
        """As the moves add it up, on cases without gaps."""
        scorer = Scorer(data, self.criterion)
        return sum(scorer.named(name, parents) for name, parents in parents_of(data.variables, arcs).items())


def _scored(scorer: Scorer, start: Iterable[Arc], changes: list[tuple[Kind, Arc]], reason: Reason) -> Iterator[Move]:
    parents = {name: set(own) for name, own in parents_of(scorer.names, start).items()}
    for kind, (parent, child) in changes:
        budget.report()
        before = scorer.named(child, parents[child])
        parents[child] ^= {parent}
        yield Move(kind, (parent, child), scorer.named(child, parents[child]) - before, reason)
