"""Tables from counts."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

import numpy as np

from inference import budget, limits
from inference.errors import Refusal
from inference.factor import Factor, Table, normalise_rows
from inference.learning.dataset import Dataset
from inference.model import BayesNet, Variable

MOST_PSEUDOCOUNT = 1e15


def check_pseudocount(pseudocount: float) -> None:
    if not (isinstance(pseudocount, Real) and 0 <= float(pseudocount) <= MOST_PSEUDOCOUNT):
        raise Refusal(f"The pseudocount must be a number from 0 to {MOST_PSEUDOCOUNT:g}.")


def check_whole(numbers: Mapping[str, object]) -> None:
    """Settings, by what a message calls them."""
    for name, number in numbers.items():
        if not isinstance(number, int | np.integer) or number < 0:
            raise Refusal(f"The {name} must be a whole number, 0 or more.")


def estimate(counts: Table, pseudocount: float) -> Table:
    """Each row's posterior mean. With no pseudocount that is maximum likelihood, and a row of no cases is uniform."""
    return normalise_rows(counts + pseudocount)


def log_likelihood(counts: Table, table: Table) -> float:
    seen = counts > 0
    with np.errstate(divide="ignore"):
        return float(counts[seen] @ np.log(table[seen]))


def counted(
    variables: Iterable[Variable], parents: Mapping[str, Sequence[str]], data: Dataset, pseudocount: float
) -> BayesNet:
    """A network with these arcs. Each table is counted in the rows that have no gap in its family."""
    check_pseudocount(pseudocount)
    listed, tables = list(variables), {}
    scopes = {variable.name: (*parents.get(variable.name, ()), variable.name) for variable in listed}
    limits.check_model_cells(sum(limits.check_table(len(data.variables[n]) for n in s) for s in scopes.values()))
    for name, scope in scopes.items():
        budget.report()
        tables[name] = Factor(scope, estimate(data.counts(scope), pseudocount))
    return BayesNet(listed, tables)
