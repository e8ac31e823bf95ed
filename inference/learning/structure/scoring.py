"""The score of a whole network, split into its fit and its penalty."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inference import budget
from inference.errors import InvalidModel, Refusal, TooLarge
from inference.exact.plan import plan_elimination
from inference.factor import Table
from inference.kinds import kind_of
from inference.learning.counting import counted, estimate, log_likelihood
from inference.learning.dataset import GAP, Dataset
from inference.learning.expectation import merged
from inference.learning.fitting import Cases, Fit, as_dataset, fit
from inference.learning.structure.arcs import Arc, Parents, check_tables, parents_of
from inference.learning.structure.scores import Criterion
from inference.learning.structure.tally import standardised
from inference.model import Model, Variable

_CHEAP_ROW, _CHEAP_ITERATION = 20_000, 100_000_000
"""In cells of exact inference. EM must be within one or the other."""


class Score(NamedTuple):
    fit: float
    """The log-likelihood of the cells that were observed, under the tables that maximise it."""
    penalty: float
    parameters: int

    @property
    def total(self) -> float:
        return self.fit - self.penalty


def prepared(data: Dataset) -> Dataset:
    """Standardised. With gaps, rows are also merged and sorted, so that their order cannot show in draws or sums."""
    if not (data.variables and data.total > 0):
        raise Refusal("There are no cases to learn from.")
    if len(data) > 1 and data.total < 1.5:  # ln N would make parameters free, or even reward them.
        raise Refusal(f"The counts add up to {data.total:.3g}. A search needs numbers of cases, and not shares.")
    data = standardised(data)
    if all(data.gaps.get(name) == len(data) for name in data.variables):
        raise Refusal("Every cell of the cases is a gap, so there is nothing to learn from.")
    return merged(data)[0] if data.gaps else data


def with_hidden(data: Dataset, variables: Iterable[Variable]) -> Dataset:
    """With an empty column for each of these that has none."""
    hidden = {variable.name: variable for variable in variables if variable.name not in data.variables}
    codes = dict.fromkeys(hidden, np.full(len(data), GAP, np.int16))
    return replace(data, variables={**data.variables, **hidden}, codes={**data.codes, **codes})


def arcs_of(model: Model) -> frozenset[Arc]:
    if not (kind := kind_of(model)).has_only_cpts:
        raise InvalidModel(f"Only a Bayes net can be scored on cases, and this is a {kind.title}.")
    return frozenset((parent, child) for child in model.variables for parent in model.parents(child))


def score_network(
    model: Model, cases: Cases, score: str = "bic", *, sample_size: float = 1.0, encoding: str | None = None
) -> Score:
    """Of the model's arcs. Its own tables play no part, and nor do columns for which it has no variable."""
    arcs, criterion = arcs_of(model), Criterion(score, sample_size).checked()
    data = with_hidden(as_dataset(cases, model, encoding), model.variables.values()).only(model.variables)
    return score_arcs(prepared(data), arcs, criterion)[0]


def score_arcs(data: Dataset, arcs: Collection[Arc], criterion: Criterion) -> tuple[Score, Fit | None]:
    """Of prepared cases. With gaps, also what EM found, by exact inference, which may be refused as too large.

    BDeu has no closed form then. Its penalty is taken from the expected counts, as Cheeseman and Stutz do.
    """
    check_tables(data.variables, arcs)
    parents, sizes = parents_of(data.variables, arcs), {name: len(v) for name, v in data.variables.items()}
    parameters = sum(math.prod(map(sizes.__getitem__, own)) * (sizes[name] - 1) for name, own in parents.items())
    found = _by_em(data, parents, sizes) if data.gaps else None
    tables = found.counts.values() if found else (data.counts([*own, name]) for name, own in parents.items())
    fits, totals = zip(*(_family(counts, criterion) for counts in tables), strict=True)
    penalty = criterion.price(data.total) * parameters + (math.fsum(fits) - math.fsum(totals))
    return Score(found.log_likelihood if found else math.fsum(fits), penalty, parameters), found


def _by_em(data: Dataset, parents: Parents, sizes: Mapping[str, int]) -> Fit:
    """A search pays no heed to the cost of inference, and EM would pay it for each row in each iteration."""
    families = [(*own, name) for name, own in parents.items() if not data.gaps.keys().isdisjoint((*own, name))]
    cells = plan_elimination(families, {name: sizes[name] for family in families for name in family}).cells
    if cells > _CHEAP_ROW and cells * len(data) > _CHEAP_ITERATION:
        raise TooLarge(
            f"The network is too densely connected to sum over the gaps: that takes {cells:,} cells for each case."
        )
    return fit(counted(data.variables.values(), parents, data, 1), data, 0)


def _family(counts: Table, criterion: Criterion) -> tuple[float, float]:
    """Its log-likelihood, and its score before any price on parameters."""
    budget.report()
    likelihood = log_likelihood(counts, estimate(counts, 0))
    if criterion.name == "bic":
        return likelihood, likelihood
    rows = np.atleast_1d(counts.sum(axis=-1))
    return likelihood, float(criterion.terms(counts, counts.size).sum() - criterion.terms(rows, rows.size).sum())
