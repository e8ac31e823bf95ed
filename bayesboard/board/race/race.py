"""Several methods on one question: samplers advancing together, with their errors recorded as they go."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy, deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, count
from typing import Any

import numpy as np

from bayesboard.editor.memo import Cancelled
from inference import budget
from inference.answer import Answer
from inference.errors import Refusal
from inference.evidence import Evidence
from inference.exact.parts import affordable_part
from inference.factor import Table
from inference.model import Model
from inference.query import METHODS, infer, title
from inference.sampling.check import Check
from inference.sampling.estimate import Estimate
from inference.sampling.run import Run
from inference.sampling.settings import Settings
from inference.variational.belief_propagation import DAMPING

_QUICK_TO_START = 32
"""With more variables than this, samplers are set up at the first sample, so that a click does not wait for them."""


def flat(answer: Answer) -> Table:
    """Every state's probability, variable after variable."""
    return np.array([p for marginal in answer.marginals.values() for p in marginal.values()])


def next_checkpoint(samples: int) -> int:
    """Eight a decade, the same at any speed, so that a seed always draws the same error plot."""
    return next(point for step in count() if (point := round(10 ** (step / 8))) > samples)


@dataclass
class Entrant:
    method: str
    run: Run | None = None
    estimate: Estimate | None = None
    answer: Answer | None = None
    """From a method that draws no samples."""
    probabilities: Table | None = None
    problem: str = ""
    """Why the probabilities, if there are any, are not an answer."""
    errors: list[tuple[int, float]] = field(default_factory=list)

    @property
    def title(self) -> str:
        return title(self.method, self.run.blocks if self.run else ())


@contextmanager
def _noting_refusal(entrant: Entrant) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except Refusal as refusal:
        entrant.problem = str(refusal)


def _known(model: Model, evidence: Evidence, exact: Answer | None, memory: int | None) -> Answer:
    with budget.allow(memory):
        return exact or affordable_part(model, evidence)


class Race:
    def __init__(
        self,
        model: Model,
        evidence: Evidence,
        exact: Answer | None,
        methods: Sequence[str],
        seed: int,
        settings: Settings,
        damping: float = DAMPING,
        memory: int | None = None,
    ) -> None:
        """With no `exact` answer, estimates are checked on the parts that take at most `memory` bytes."""
        self.model, self.evidence, self.samples = model, evidence, 0
        self.exact = None if exact is None else flat(exact)
        self.offsets = dict(
            zip(model.variables, accumulate(map(len, model.variables.values()), initial=0), strict=False)
        )
        self.entrants = [Entrant(method) for method in methods]
        self.seed, self.settings = seed, settings
        self._check: Check | None = None
        self._known = partial(_known, model, evidence, exact, memory)
        self._waiting = [entrant for entrant in self.entrants if METHODS[entrant.method].is_sampler]
        for entrant in self.entrants:
            if not METHODS[entrant.method].is_sampler:
                with _noting_refusal(entrant):
                    own: dict[str, Any] = {"damping": damping} if entrant.method == "bp" else {}
                    entrant.answer = infer(model, evidence, entrant.method, **own)
                    entrant.probabilities = flat(entrant.answer)
        if len(model.variables) <= _QUICK_TO_START:
            self._start()

    def __deepcopy__(self, memo: dict[int, object]) -> "Race":
        """Only the entrants change as it goes on."""
        twin = copy(self)
        twin.entrants, twin._waiting = deepcopy((self.entrants, self._waiting), memo)
        return twin

    def _start(self) -> None:
        while self._waiting:
            with _noting_refusal(entrant := self._waiting[0]):
                self._check = self._check or Check(self.model, self.evidence, self._known)
                entrant.run = Run(self.model, self.evidence, entrant.method, self.seed, self.settings, self._check)
            del self._waiting[0]

    @property
    def settled(self) -> bool:
        return not self._waiting and not any(entrant.run for entrant in self.entrants)

    @property
    def may_have_blocks(self) -> bool:
        chains = any(entrant.method in ("gibbs", "metropolis") for entrant in self._waiting)
        return chains or any(entrant.run and entrant.run.blocks for entrant in self.entrants)

    def advance(self, n: int) -> None:
        self._start()
        goal = self.samples + n
        while self.samples < goal:
            checkpoint = next_checkpoint(self.samples)
            stop = min(goal, checkpoint)
            for entrant in self.entrants:
                if entrant.run:
                    entrant.run.advance(stop - entrant.run.samples)
                    entrant.estimate = None
            self.samples = stop
            if stop == checkpoint:
                for entrant in self.standings():
                    if entrant.run and (error := self.error(entrant)):
                        entrant.errors.append((stop, error))
        if self.exact is None:
            self.standings()  # The check may take long, and here it can be paused.

    def standings(self) -> list[Entrant]:
        """With every estimate up to date."""
        for entrant in self.entrants:
            if entrant.run and entrant.estimate is None and self.samples:
                entrant.estimate = entrant.run.estimate()
                entrant.probabilities, entrant.problem = entrant.estimate.probabilities, entrant.estimate.problem
        return self.entrants

    def error(self, entrant: Entrant) -> float | None:
        """The largest, over every state of every variable."""
        if self.exact is None or entrant.probabilities is None:
            return None
        return float(np.abs(entrant.probabilities - self.exact).max(initial=0))
