"""Expectation maximisation, from one start or several."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from inference import budget
from inference.errors import ImpossibleEvidence
from inference.factor import Table
from inference.learning.counting import check_pseudocount, check_whole, log_likelihood
from inference.learning.dataset import rows_are
from inference.learning.starts import own_start, random_start
from inference.learning.task import Task
from inference.model import Model

TOLERANCE = 1e-8
"""EM has converged when an iteration gains less than this for each case."""
SAME_PEAK = 0.1
"""Objectives this close are equally good: the odds between them are about even."""
SAME_ENTRY = 0.05


class Iteration(NamedTuple):
    network: Model
    counts: Mapping[str, Table]
    """Expected under that network. They give the next one."""
    log_likelihood: float
    objective: float
    """What never falls: the log-likelihood, with the pseudocounts as further cases."""


class Ascent:
    """EM from one start, which is iteration 0. It can be interrupted and carried on."""

    def __init__(self, task: Task, start: Model, pseudocount: float, keep_all: bool) -> None:
        self.task, self.pseudocount, self._keep_all = task, pseudocount, keep_all
        self.history = [self._expect(start)]
        """Every iteration, or else only the last."""
        self.iterations, self.converged = 0, False
        if self.last.log_likelihood == -math.inf:
            raise ImpossibleEvidence(
                f"{rows_are(task.expectation.impossible(start))} impossible under the network's tables, so EM cannot "
                "start from them. Correct the cases or the tables' zeros, or start from random tables."
            )

    @property
    def last(self) -> Iteration:
        return self.history[-1]

    def step(self) -> None:
        new = self._expect(self.task.maximise(self.last.counts, self.pseudocount))
        self.converged = new.objective - self.last.objective < TOLERANCE * self.task.data.total
        self.history = [*self.history, new] if self._keep_all else [new]
        self.iterations += 1

    def _expect(self, network: Model) -> Iteration:
        counts, fit = self.task.expectation(network)
        tables = (network.factors[name].table for name in self.task.free)
        prior = sum(log_likelihood(np.full(table.shape, self.pseudocount), table) for table in tables)
        return Iteration(network, counts, fit, fit + prior)


class EM:
    """From the network's own tables, unless the start is to be `random`, and then from `restarts` random ones."""

    def __init__(
        self,
        task: Task,
        pseudocount: float,
        max_iterations: int,
        restarts: int = 0,
        seed: int = 1,
        random: bool = False,
        keep_all: bool = False,
    ) -> None:
        check_pseudocount(pseudocount)
        check_whole({"iterations": max_iterations, "restarts": restarts, "seed": seed})
        self.task, self.pseudocount, self.max_iterations = task, pseudocount, max_iterations
        self.starts, self._seed, self._random, self._keep_all = 1 + restarts, seed, random, keep_all
        self.ascents: list[Ascent] = []

    def run(self, on_iteration: Callable[["EM"], object] = lambda _: None) -> "EM":
        """To the end, from wherever it was interrupted."""
        most = self.max_iterations + 1
        for i in range(self.starts):
            if i == len(self.ascents):
                with budget.part(i * most, self.starts * most):
                    self.ascents.append(self._begin(i))
            ascent = self.ascents[i]
            while not ascent.converged and ascent.iterations < self.max_iterations:
                on_iteration(self)
                if self._keep_all:
                    budget.check(16 * self.task.network.cells * sum(len(a.history) for a in self.ascents), "EM")
                with budget.part(i * most + ascent.iterations + 1, self.starts * most):
                    ascent.step()
        return self

    def is_random(self, start: int) -> bool:
        return self._random or start > 0

    def _begin(self, start: int) -> Ascent:
        """With its first iteration, so that an interrupted run has something to show of each start."""
        tables = random_start if self.is_random(start) else own_start
        network = tables(self.task, np.random.default_rng([self._seed, start]))
        ascent = Ascent(self.task, network, self.pseudocount, self._keep_all)
        if self.max_iterations:
            ascent.step()
        return ascent

    @property
    def best(self) -> Ascent:
        """The first of the highest, so that hidden states keep the meaning that the network gave them."""
        return self._highest[0]

    @property
    def _highest(self) -> Sequence[Ascent]:
        top = max(ascent.last.objective for ascent in self.ascents)
        return [ascent for ascent in self.ascents if ascent.last.objective >= top - SAME_PEAK]

    def disagreement(self) -> str:
        """Empty if every start has led to the same tables."""
        highest, best = self._highest, self.best.last
        if lower := len(self.ascents) - len(highest):
            gap = best.objective - min(ascent.last.objective for ascent in self.ascents)
            return (
                f"The starts disagree: {lower} of {len(self.ascents)} ended lower than the best, by up to {gap:,.1f}. "
                "Another start might end higher still."
            )
        if any(_differ(best, ascent.last) for ascent in highest[1:]):
            swapped = ", or hidden states have swapped names" * bool(self.task.hidden)
            return f"The starts fit equally well with different tables. The cases do not settle them{swapped}."
        return ""


def _differ(one: Iteration, other: Iteration) -> bool:
    """In a row that some case reaches."""
    return any(
        (
            np.abs(factor.table - other.network.factors[name].table).max(-1)[one.counts[name].sum(-1) >= 1] > SAME_ENTRY
        ).any()
        for name, factor in one.network.factors.items()
    )
