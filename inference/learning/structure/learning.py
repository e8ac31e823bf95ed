"""A network's arcs and tables from cases."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from inference.errors import Refusal, TooLarge
from inference.factor import Factor
from inference.formats.records import warn_of
from inference.formats.text import count, quote, some
from inference.learning.counting import check_pseudocount, counted, estimate
from inference.learning.dataset import Dataset
from inference.learning.fitting import Cases, Fit, as_dataset, fit
from inference.learning.structure.arcs import Arc, parents_of
from inference.learning.structure.climbing import RESTARTS, TABU
from inference.learning.structure.completion import Completion
from inference.learning.structure.constraints import Constraints, unvarying
from inference.learning.structure.moves import Move, after
from inference.learning.structure.scores import SCORES, Criterion
from inference.learning.structure.scoring import Score, prepared, score_arcs
from inference.learning.structure.search import Search
from inference.model import BayesNet


@dataclass(frozen=True, eq=False, repr=False)
class Structure:
    """Arcs, and how they were found."""

    search: Search
    moves: tuple[Move, ...]
    """From no arcs to these."""
    heights: tuple[float, ...]
    """The score before the first move and after each. With gaps, it is that of the cases as they were then filled."""
    arcs: tuple[Arc, ...]
    parts: Score
    scored: Dataset
    """The cases that `parts` is of. They have their gaps, unless those were too much for exact inference."""
    em: Fit | None
    notes: tuple[str, ...]

    @property
    def score(self) -> float:
        return self.parts.total

    @property
    def undecided(self) -> tuple[Arc, ...]:
        """The arcs whose direction is not the data's: an equivalent network turns them, or a constraint set it."""
        return tuple(sorted(self.search.constraints.undecided(self.arcs)))

    def network(self, order: Iterable[str], pseudocount: float) -> BayesNet:
        """With tables, and with its variables in this order."""
        variables = self.scored.variables
        if self.em is None:
            tables = counted(variables.values(), parents_of(variables, self.arcs), self.scored, pseudocount).factors
        else:
            tables = dict(self.em.model.factors)
            tables |= {n: Factor(tables[n].scope, estimate(own, pseudocount)) for n, own in self.em.counts.items()}
            tables = fit(BayesNet(variables.values(), tables), self.scored, pseudocount).model.factors
        listed = [variables[name] for name in order]
        return BayesNet(listed, {variable.name: tables[variable.name] for variable in listed})


@dataclass(frozen=True, eq=False, repr=False)
class Learned(Structure):
    model: BayesNet

    def __repr__(self) -> str:
        score = f"{SCORES[self.search.criterion.name]} {self.score:,.4f}"
        return f"<Learned: {count(len(self.arcs), 'arc')}, {len(self.undecided):,} of undecided direction; {score}>"


def learn(
    cases: Cases,
    method: str = "hill-climbing",
    score: str = "bic",
    *,
    target: str | None = None,
    required: Iterable[Arc] = (),
    forbidden: Iterable[Arc] = (),
    max_parents: int | None = None,
    tabu: int = TABU,
    restarts: int = RESTARTS,
    sample_size: float = 1.0,
    pseudocount: float = 1,
    seed: int = 1,
    encoding: str | None = None,
) -> Learned:
    """A variable for each column. An arc is a pair of names, the parent first. `sample_size` is BDeu's.

    Given a file, the notes are `FileNote` warnings too.
    """
    check_pseudocount(pseudocount)
    data = as_dataset(cases, encoding=encoding)
    constraints = Constraints(_arcs(required), _arcs(forbidden), max_parents)
    found = find(data, Search(method, Criterion(score, sample_size), constraints, target, tabu, restarts, seed))
    if not isinstance(cases, Dataset):
        warn_of(found.notes)
    return Learned(**vars(found), model=found.network(data.variables, pseudocount))


def find(cases: Dataset, search: Search) -> Structure:
    data, notes = prepared(cases), []
    search.check(data)
    if search.method != "naive-bayes" and (idle := unvarying(data)):
        search = replace(search, constraints=replace(search.constraints, apart=idle))
        notes.append(f"No arc can be learned for a column that is empty or never varies: {_some(idle)}.")
    completion = Completion(data, np.random.default_rng([search.seed, 1])) if data.gaps else None
    start = search.score(completion.data if completion else data, ())
    moves = tuple(search.structural_em(completion) if completion else search.moves(data))
    arcs = tuple(sorted(after(moves)))
    try:
        parts, em = score_arcs(data, arcs, search.criterion)
    except TooLarge:
        if not completion:
            raise
        data = completion.data
        parts, em = score_arcs(data, arcs, search.criterion)
        notes.append(
            "The network is too densely connected to sum over the gaps exactly. "
            "Its tables and its score are those of the cases with their gaps filled in by draws."
        )
    if em and not em.converged:
        notes.append(
            f"EM had not converged after {count(em.iterations, 'iteration')}, so the score may be a little low."
        )
    heights = tuple(accumulate((move.gain for move in moves), initial=start))
    return Structure(search, moves, heights, arcs, parts, data, em, tuple(notes))


def _arcs(given: Iterable[Arc]) -> frozenset[Arc]:
    arcs = list(given)
    if not all(isinstance(arc, tuple | list) and [isinstance(end, str) for end in arc] == [True] * 2 for arc in arcs):
        raise Refusal('Give arcs as a list of pairs of names, each with the parent first: [("smoke", "lung")].')
    return frozenset((parent, child) for parent, child in arcs)


def _some(names: Iterable[str]) -> str:
    return some([quote(name) for name in sorted(names)])
