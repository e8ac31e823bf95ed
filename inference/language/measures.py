"""Mean, variance, entropy and mutual information. Each is read off the answer to a question about P."""

import math
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

import numpy as np

from inference import budget, limits
from inference.axes import align
from inference.errors import BadFormula, TooLarge
from inference.evidence import Evidence
from inference.factor import Table
from inference.information import entropies, mutual_informations
from inference.language import probabilities, spreading
from inference.language.probabilities import Probability
from inference.language.question_parser import Question, Side
from inference.language.results import NOISE, Quantity
from inference.language.tree import Apply, Name, Node, first_cell
from inference.model import Model

_BYTES_A_CELL = 96


@dataclass(frozen=True, eq=False, repr=False)
class Measure(Quantity):
    question: Question
    distribution: Probability
    """Its asked variables are those that the measure sums over."""
    answers: Table

    @property
    def table(self) -> Table:
        return self.answers


@dataclass(frozen=True, eq=False, repr=False)
class Moment(Measure):
    """A mean or a variance."""

    values: Table
    """Of the formula, in each cell of the distribution. Over ranges, its mean there."""
    spreads: Table
    """Its variance within each cell, which only ranges have."""
    means: Table


@dataclass(frozen=True, eq=False, repr=False)
class Information(Measure):
    """An entropy or a mutual information, in bits. The lists name axes of the distribution, and may overlap."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    """Empty for an entropy."""
    known: tuple[str, ...]
    """The variables after the bar, which it is averaged over."""


def measure(model: Model, question: Question, evidence: Evidence) -> Measure:
    return (_moment if question.kind in ("E", "Var") else _information)(model, question, evidence)


def _distribution(
    model: Model, question: Question, evidence: Evidence, asked: Collection[Node], given: Iterable[Node]
) -> Probability:
    limits.check_table((len(node.variable) for node in asked if isinstance(node, Name)), "The joint table")
    chances = replace(question, kind="P", asked=Side(list(asked)), given=Side([*given, *question.given.events]))
    return probabilities.probability(model, chances, evidence)


def _counted(node: Node) -> Node:
    """An event as a quantity that is 0 or 1."""
    return Apply(node.span, "+", (node,)) if node.is_truth else node


def _reserve(distribution: Probability) -> AbstractContextManager[None]:
    return budget.reserve(_BYTES_A_CELL * distribution.log_numerator.size, "The sum over the joint table")


def _values(model: Model, question: Question, evidence: Evidence) -> tuple[Probability, Table, Table]:
    """A distribution, and the formula's mean and variance within each of its cells."""
    [formula], given = question.asked.items, question.given.quantities
    named = [model.variables[name] for name in formula.names]
    cells = math.prod(map(len, named))
    if len(named) > 2 and cells > probabilities.JOINT_CELLS and not spreading.amounts(formula):
        try:  # The formula's own distribution takes no table over all its variables, but it may have too many values.
            distribution = _distribution(model, question, evidence, [_counted(formula)], given)
            return distribution, np.array(list(map(float, distribution.asked[0].states))), np.zeros(())
        except (TooLarge, BadFormula):
            if cells > limits.TABLE_CELLS:
                raise
    means, variances = spreading.moments(formula, named)
    summed = [Name(formula.span, variable) for variable in named if variable.name not in question.axes]
    distribution = _distribution(model, question, evidence, summed, given)
    axes = [variable.name for variable in distribution.variables]
    return distribution, align(means, formula.names, axes), align(variances, formula.names, axes)


def _moment(model: Model, question: Question, evidence: Evidence) -> Moment:
    [formula], (distribution, values, spreads) = question.asked.items, _values(model, question, evidence)
    with _reserve(distribution), np.errstate(over="ignore", invalid="ignore"):
        logs = distribution.logs
        if (undefined := ~np.isfinite(values) & (logs > -np.inf)).any():
            where = first_cell(distribution.variables, undefined)
            raise BadFormula(f"“{question.excerpt(formula)}” is undefined{where}. Rule that out after the bar.")
        rows = (*logs.shape[: len(distribution.given)], -1)
        chances, each, inside = (np.where(logs == -np.inf, 0, t).reshape(rows) for t in (np.exp(logs), values, spreads))
        means, deviations = _centred(chances, each)
        variances = (chances * (deviations**2 + inside)).sum(-1)
    answers = np.asarray(means if question.kind == "E" else variances)
    if not np.isfinite(answers[~np.isnan(chances[..., 0])]).all():
        raise BadFormula("The answer is too large: the limit is about 1e308.")
    values, spreads = (np.broadcast_to(table, logs.shape) for table in (values, spreads))
    return Moment(
        question, distribution.given, (), distribution.evidence, distribution, answers, values, spreads, means
    )


def _centred(chances: Table, values: Table) -> tuple[Table, Table]:
    """The means along the last axis, and each value's distance from its mean.

    Both are measured from the likeliest value, so a constant's variance is 0 and a large offset costs no digits.
    """
    likeliest = np.take_along_axis(values, chances.argmax(-1)[..., None], -1)
    shifts = (chances * (values - likeliest)).sum(-1, keepdims=True)
    means = (likeliest + shifts)[..., 0]
    return np.where(np.abs(means) < NOISE * (chances * np.abs(values)).sum(-1), 0.0, means), values - likeliest - shifts


def _information(model: Model, question: Question, evidence: Evidence) -> Information:
    items = question.asked.items
    sides = question.given.quantities, items[: question.semicolon], items[question.semicolon or len(items) :]
    known, first, second = ({question.axis(node): node for node in side} for side in sides)
    # What stands in two places is one axis: H(X | X) is 0, and I(X; X) is H(X).
    shared = {name: node for name, node in first.items() if name in second}
    taken, groups = set(question.varied), []
    for side in (known, shared, first, second):
        groups.append({name: node for name, node in side.items() if name not in taken})
        taken |= side.keys()
    summed = {name: _counted(node) for group in groups for name, node in group.items()}
    distribution = _distribution(model, question, evidence, summed.values(), ())
    axes = dict(zip(summed, distribution.asked, strict=True))
    sizes = [math.prod(len(axes[name]) for name in group) for group in groups]
    with _reserve(distribution):
        joint = distribution.table.reshape(*map(len, distribution.given), *sizes)
        if question.kind == "H":
            answers = _conditional_entropy(joint[..., 0, :, 0])
        else:
            weights = joint.sum((-2, -1))
            between = np.where(weights == 0, 0, weights * mutual_informations(joint)).sum((-2, -1))
            answers = np.asarray(between + _conditional_entropy(weights))
    lists = (tuple(axes[name].name for name in side if name in axes) for side in (first, second, known))
    return Information(question, distribution.given, (), distribution.evidence, distribution, answers, *lists)


def _conditional_entropy(joint: Table) -> Table:
    """Of the last axis, given the one before."""
    weights = joint.sum(-1)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.where(weights == 0, 0, weights * entropies(joint / weights[..., None])).sum(-1))
