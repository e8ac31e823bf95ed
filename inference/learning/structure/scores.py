"""BIC and BDeu, in natural logarithms. Higher is better.

Both give a family g(parents and child) − g(parents), where g depends only on the counts of a set of variables. So g is
what is cached, and equivalent networks tie exactly.
"""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from inference.errors import Refusal, unknown
from inference.factor import Table
from inference.learning.dataset import Dataset
from inference.learning.structure.tally import Tally, rounded

SCORES = {"bic": "BIC", "bdeu": "BDeu"}
_LIKELIHOOD = "likelihood"
_MOST_KEPT = 2**23
"""Numbers in the cache."""

Members = frozenset[int]

_lgamma = np.vectorize(math.lgamma, otypes=[float])


class Criterion(NamedTuple):
    name: str = "bic"
    sample_size: float = 1.0
    """BDeu's equivalent sample size: the weight of its prior, in cases."""

    def checked(self) -> "Criterion":
        if self.name not in SCORES:
            raise unknown("a score", self.name, SCORES)
        if not 1e-6 <= self.sample_size <= 1e9:
            raise Refusal("The equivalent sample size must be from 0.000001 to a billion.")
        return self

    def terms(self, counts: Table, cells: Table | float) -> Table:
        """What each count adds to g, in a table of so many cells. An empty cell adds nothing."""
        if self.name != "bdeu":
            return counts * np.log(counts + (counts == 0))
        terms, seen = np.zeros(counts.shape), counts > 0
        priors = self.sample_size / np.asarray(cells)
        terms[seen] = _lgamma((counts + priors)[seen]) - np.broadcast_to(_lgamma(priors), counts.shape)[seen]
        return terms

    def price(self, cases: float) -> float:
        """Of one free parameter."""
        return math.log(max(cases, 1)) / 2 if self.name == "bic" else 0.0


LIKELIHOOD = Criterion(_LIKELIHOOD)
"""The fit alone, at the tables that maximise it."""


class Scorer:
    """Of standardised cases without gaps. Variables go by their numbers."""

    def __init__(self, data: Dataset, criterion: Criterion) -> None:
        self.tally, self.criterion = Tally(data), criterion
        self.names, self.sizes = self.tally.names, self.tally.sizes
        self._numbers = {name: i for i, name in enumerate(self.names)}
        weight = data.total + criterion.sample_size * (criterion.name == "bdeu")
        self._largest = 64 * weight * (abs(math.log(weight)) + 20)
        self.tolerance = self._largest * 2.0**-42
        """A smaller gain may be no more than rounding."""
        self._price = float(rounded(np.array(criterion.price(data.total)), self._largest))
        self._values: dict[Members, float] = {}
        self._toggles: dict[Members, Table] = {}

    def family(self, child: int, parents: Collection[int]) -> float:
        return self._value(frozenset({child, *parents})) - self._value(frozenset(parents))

    def named(self, child: str, parents: Collection[str]) -> float:
        return self.family(self._numbers[child], [self._numbers[parent] for parent in parents])

    def gains(self, child: int, parents: Collection[int]) -> Table:
        """For each other variable: how the family's score changes if it joins the parents, or leaves them."""
        given, family = frozenset(parents), frozenset({child, *parents})
        if len(self._toggles) * len(self.names) > _MOST_KEPT:
            self._toggles.clear()
        table = None
        if family not in self._toggles:
            table = self._learn(family, None)
        if given not in self._toggles:
            self._learn(given, None if table is None else table.sum(axis=sorted(family).index(child)))
        return self._toggles[family] - self._toggles[given] - self.family(child, given)

    def _terms(self, counts: Table, cells: Table | float) -> Table:
        return rounded(self.criterion.terms(counts, cells), self._largest)

    def _value(self, members: Members, counts: Table | None = None) -> float:
        if members not in self._values:
            scope = sorted(members)
            cells = self.tally.size(scope)
            terms = self._terms(self.tally.counts(scope) if counts is None else counts, cells)
            self._values[members] = float(terms.sum()) - self._price * cells
        return self._values[members]

    def _learn(self, members: Members, table: Table | None) -> Table | None:
        """Keeps g of the set with each variable put in or taken out. Takes and returns `Tally.crossed`, if any."""
        tally, scope = self.tally, sorted(members)
        cells = self.sizes * float(tally.size(scope))
        values, own = -self._price * cells, None
        if table is None and tally.can_cross(scope):
            table = tally.crossed(scope)
        if table is not None:
            terms = self._terms(table.reshape(-1, len(tally.owners)), cells[tally.owners])
            values += np.bincount(tally.owners, terms.sum(axis=0), len(cells))
            own = table[..., tally.owners == tally.owners[0]].sum(axis=-1)
        for owners, counts in tally.beside(scope, np.arange(len(cells)) if table is None else tally.wide):
            kinds = cells[owners[0]] if (cells[owners] == cells[owners[0]]).all() else cells[owners]
            values += np.bincount(owners, self._terms(counts, kinds), len(cells))
        self._value(members, None if own is None else np.ravel(own))
        for axis, member in enumerate(scope):
            values[member] = self._value(members - {member}, None if own is None else np.ravel(own.sum(axis=axis)))
        self._toggles[members] = values
        return table
