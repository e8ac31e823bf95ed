"""How well a model predicts one variable of some cases, beside a baseline that knows only its frequencies."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference import limits
from inference.errors import NoEstimate, Refusal
from inference.exact.potential import log
from inference.factor import Table
from inference.formats.text import quote, some
from inference.learning.counting import estimate
from inference.learning.dataset import GAP, Dataset, Indices, rows_are
from inference.learning.fitting import Cases, as_dataset
from inference.learning.prediction import predict
from inference.model import Model, Variable
from inference.sampling.estimate import Z_95, interval

BINS = 10
FEWEST_CASES, FEWEST_RARE = 30, 10
"""In all, and outside the commonest state. With fewer, the normal approximation would give too small a margin."""
_TIE = 1e-9


class Mean(NamedTuple):
    value: float
    margin: float
    """Half the width of its 95% confidence interval, or NaN if none can be given."""


class Calibration(NamedTuple):
    """For each tenth of the unit interval into which some predictions fell."""

    predicted: Table
    observed: Table
    cases: Table
    low: Table
    high: Table
    """Wilson's 95% interval about what was observed."""


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Predictions held against what happened. States that tie for the likeliest share the case equally."""

    target: Variable
    log_beliefs: Table
    """As rows by states."""
    actual: Indices
    weights: Table

    @cached_property
    def cases(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def losses(self) -> Table:
        """−ln P(the actual state), for each row."""
        return 0.0 - self._of_actual(self.log_beliefs)

    @property
    def log_loss(self) -> float:
        """In nats a case. It is infinite if an actual state had probability 0."""
        return self.mean(self.losses).value

    @property
    def accuracy(self) -> float:
        return self.mean(self._of_actual(self._votes)).value

    @property
    def accuracy_interval(self) -> tuple[float, float]:
        """Wilson's, at 95%."""
        low, high = _wilson(np.array([self.accuracy]), self.cases)
        return low.item(), high.item()

    @property
    def ties(self) -> float:
        """The number of cases with more than one likeliest state."""
        return float(self.weights[self._votes.max(1) < 1].sum())

    @cached_property
    def confusion(self) -> Table:
        """The number of cases, by actual state and then by likeliest state."""
        size = len(self.target)
        limits.check_table((size, size), "The confusion matrix")
        return np.column_stack([np.bincount(self.actual, votes * self.weights, size) for votes in self._votes.T])

    def calibration(self, state: str | None = None) -> Calibration:
        """Of the probabilities given to that state or, with none, to each case's likeliest."""
        if state is None:
            logs, happened = self.log_beliefs.max(1), self._of_actual(self._votes)
        else:
            index = self.target.index(state)
            logs, happened = self.log_beliefs[:, index], (self.actual == index).astype(float)
        chances = np.exp(logs)
        bins = np.minimum((chances + _TIE) * BINS, BINS - 1).astype(int)
        cases, predicted, observed = (np.bincount(bins, self.weights * one) for one in (1, chances, happened))
        used = cases > 0
        sizes, shares = cases[used].astype(float), observed[used] / cases[used]
        return Calibration(predicted[used] / sizes, shares, sizes, *_wilson(shares, sizes))

    def mean(self, values: Table) -> Mean:
        """Of a number for each row, over the cases."""
        with np.errstate(invalid="ignore"):
            value = float(self.weights @ values) / self.cases
        rare = self.cases - np.bincount(self.actual, self.weights).max()
        if self.cases < FEWEST_CASES or rare < FEWEST_RARE or not math.isfinite(value):
            return Mean(value, math.nan)
        variance = self.weights @ (values - value) ** 2 / (self.cases - 1)
        return Mean(value, Z_95 * math.sqrt(variance / self.cases))

    @cached_property
    def _votes(self) -> Table:
        leading = self.log_beliefs >= self.log_beliefs.max(1, keepdims=True) - _TIE
        votes: Table = leading / leading.sum(1, keepdims=True)
        return votes

    def _of_actual(self, table: Table) -> Table:
        return table[np.arange(len(table)), self.actual]

    def __repr__(self) -> str:
        figures = f"log-loss {self.log_loss:.4f}, accuracy {self.accuracy:.1%}"
        return f"<{type(self).__name__} of {self.target.name} on {self.cases:,.10g} cases: {figures}>"


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Scores):
    """Rows are given by their numbers in the file."""

    baseline: Scores
    """On the same cases."""
    unlabelled: Indices
    """The rows with no value of the target. They are not scored."""
    impossible: Indices
    """The rows whose other values the model calls impossible. It predicts nothing, so they are not scored."""
    ruled_out: Indices
    """The rows whose actual state had probability 0. They are scored, and make the log-loss infinite."""
    unused: tuple[str, ...]
    """The cases' variables that the model lacks."""

    @property
    def gain(self) -> Mean:
        """By how much the log-loss is below the baseline's. Both see the same cases, so the margin is of the pairs."""
        with np.errstate(invalid="ignore"):
            return self.mean(self.baseline.losses - self.losses)

    @property
    def notes(self) -> tuple[str, ...]:
        target = quote(self.target.label or self.target.name)
        rows = (
            (self.unlabelled, f"not scored, for lack of a value of {target}."),
            (self.impossible, f"not scored: the model calls the values other than {target} impossible."),
            (self.ruled_out, f"given probability 0 for the actual {target}, which makes the log-loss infinite."),
        )
        notes = [f"{rows_are(numbers)} {fate}" for numbers, fate in rows if len(numbers)]
        if self.ties:
            tied = f"{self.ties:,.10g} of the cases"
            notes.append(f"In {tied}, states tie for the likeliest. They share each such case equally.")
        if self.unused:
            notes.append(f"Not used, since the model has no such variable: {some(list(map(quote, self.unused)))}.")
        return tuple(notes)


def evaluate(
    model: Model, cases: Cases, target: str, *, training: Cases | None = None, encoding: str | None = None
) -> Evaluation:
    """Predict the target of each case from its other values.

    The baseline has the target's frequencies in the `training` cases, with Laplace smoothing. Without those, it has
    the frequencies in the scored cases themselves, which no other constant prediction can beat.
    """
    variable, data = model.variable(target), as_dataset(cases, model, encoding).without_empty_rows()
    labelled = _labelled(data, target)
    known = data.take(labelled)
    logs = predict(model, known, target)
    possible = ~np.isnan(logs[:, 0])
    if not possible.any():
        raise NoEstimate(f"{rows_are(known.rows)} impossible under the model, which leaves no case to score.")
    scored, logs = known.only([target]).take(possible), logs[possible]
    frequencies = estimate(scored.counts([target]), 0)
    if training is not None:
        _labelled(others := as_dataset(training, model, encoding), target)
        frequencies = estimate(others.counts([target]), 1)
    actual, weights = scored.codes[target].astype(np.intp), scored.row_weights
    return Evaluation(
        variable,
        logs,
        actual,
        weights,
        baseline=Scores(variable, np.broadcast_to(log(frequencies), logs.shape), actual, weights),
        unlabelled=data.rows[~labelled],
        impossible=known.rows[~possible],
        ruled_out=scored.rows[logs[np.arange(len(logs)), actual] == -np.inf],
        unused=tuple(name for name in data.variables if name not in model.variables),
    )


def _labelled(data: Dataset, target: str) -> NDArray[np.bool_]:
    labelled: NDArray[np.bool_] = data.codes.get(target, np.empty(0)) != GAP
    if not labelled.any():
        raise Refusal(f"None of these cases has a value of {quote(target)}.")
    return labelled


def _wilson(shares: Table, cases: Table | float) -> tuple[Table, Table]:
    return interval(shares, shares * (1 - shares) / cases, cases)
