"""The best policy of a decision network, and what each option is worth."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inference import budget, limits
from inference.axes import Scope
from inference.decisions import order as ordering
from inference.decisions.histories import Histories
from inference.decisions.induction import Induction, Term, induce
from inference.decisions.policies import Rules, always, at_random, expected_utilities, with_rules
from inference.display import Tabular
from inference.errors import InvalidModel, UnknownName, unknown
from inference.evidence import Evidence, check_evidence
from inference.exact.potential import probabilities
from inference.factor import Factor, Table
from inference.model import BayesNet, Model, refuse_dynamic

ROUNDING = 1e-12
"""Values this close, as a share of their size, are equal but for rounding."""


def decide(
    network: Model,
    evidence: Mapping[str, object] | None = None,
    order: Sequence[str] | None = None,
    *,
    memory: int | None = None,
) -> "Solution":
    """Evidence is known before any open decision, and a state of a decision takes it. `memory` is in bytes."""
    check_network(network)
    if order is not None:
        network = ordering.reordered(network, order)
    findings = check_evidence(network, evidence)
    ordering.refuse_premature(network, findings)
    with budget.allow(memory):
        induction = induce(network, findings, ordering.schedule(network, findings))
    return Solution(network, findings, induction, memory)


def rounded(value: Table | float) -> float:
    """Without the last digits, which are noise, so that 77 prints as 77."""
    return float(f"{value:.14g}")


def check_network(network: Model) -> None:
    refuse_dynamic(network)
    if not network.decisions and not network.utilities:
        raise InvalidModel("This model has no decision and no utility, so there is nothing to decide.")


@dataclass(frozen=True, eq=False, repr=False)
class Solution(Tabular):
    network: Model
    evidence: Evidence
    induction: Induction
    memory: int | None = None

    @property
    def expected_utility(self) -> float:
        return rounded(self.tidy(self.induction.expected_utility))

    @property
    def log_z(self) -> float:
        """ln P(evidence)."""
        return self.induction.log_z

    @property
    def order(self) -> tuple[str, ...]:
        return self.network.decision_order

    @property
    def open(self) -> tuple[str, ...]:
        """The decisions that the evidence does not take."""
        return tuple(name for name in self.order if name not in self.evidence)

    @property
    def last_terms(self) -> Mapping[str, Term]:
        """What is left to average once every decision has given way to its best value."""
        return self.induction.end.terms

    @cached_property
    def policy(self) -> Mapping[str, "Policy"]:
        return _Policies(self)

    @cached_property
    def options(self) -> Mapping[str, Mapping[str, float]]:
        """The value of always taking each option, the rest being optimal. Each decision is solved when it is read."""
        return _Options(self)

    def best(self, decision: str) -> tuple[str, ...]:
        values = self.options[decision]
        return tuple(
            o for o, is_best in zip(values, self.highest(np.array([*values.values()])), strict=True) if is_best
        )

    @cached_property
    def rules(self) -> Rules:
        policy, network = self.policy, self.network
        return {d: policy[d].rule if d in policy else always(network, d, str(self.evidence[d])) for d in self.order}

    @cached_property
    def fixed(self) -> BayesNet:
        """With the best policy for the decisions' tables. It holds only under this evidence."""
        return with_rules(self.network, self.rules)

    @cached_property
    def unbiased(self) -> BayesNet:
        return at_random(self.network)

    @cached_property
    def _at_best(self) -> Histories:
        return Histories(self.fixed, (policy.given for policy in self.policy.values()), self.evidence)

    @cached_property
    def _at_random(self) -> Histories:
        return Histories(self.unbiased, (policy.given for policy in self.policy.values()), self.evidence)

    @cached_property
    def _utilities_at_stake(self) -> Mapping[str, int]:
        counts: dict[str, int] = {}
        for decision in reversed(self.open):
            counts[decision] = sum(counts.get(term, 1) for term in self.policy[decision].terms)
        return counts

    @cached_property
    def shares(self) -> Mapping[str, float]:
        """Each utility node's own expected value, under the best policy."""
        found = expected_utilities(self.network, self.fixed, self.evidence)
        return {name: rounded(self.tidy(value)) for name, value in found.items()}

    def with_table(self, name: str, table: ArrayLike) -> "Solution":
        old = self.network.factor(name)
        new = old.like(old.scope, np.reshape(table, old.table.shape))
        return decide(
            self.network.rebuilt(factors={**self.network.factors, name: new}), self.evidence, memory=self.memory
        )

    @cached_property
    def negligible(self) -> float:
        """What cancelling may leave of a true 0. It goes by the least utility, which no huge penalty can distort."""
        sizes = np.abs(np.concatenate([[0.0], *(u.table for u in self.network.utilities.values())], axis=None))
        return 100 * ROUNDING * float(sizes.min(where=sizes > 0, initial=sizes.max()))

    def tidy(self, values: Table | float) -> Table:
        return np.where(np.abs(values) > self.negligible, values, 0.0)

    def highest(self, values: Table) -> NDArray[np.bool_]:
        """Along the last axis, ties included."""
        best = values.max(-1, keepdims=True)
        return np.asarray(values >= best - (ROUNDING * np.abs(best) + self.negligible))


class NoSuchDecision(UnknownName, KeyError):
    """A KeyError too, since mappings raise it."""

    __str__ = Exception.__str__


def _missing(solution: Solution, name: str) -> NoSuchDecision:
    if name in solution.network.decisions:
        return NoSuchDecision(f"“{name}” is already taken, so it has no policy.")
    return NoSuchDecision(str(unknown("a decision of this network", name, solution.order)))


class _Policies(dict[str, "Policy"]):
    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        for kept, utilities, terms in solution.induction.decisions:
            self[kept[-1]] = Policy(kept[-1], kept[:-1], solution.tidy(utilities), terms, solution)

    def __missing__(self, name: str) -> "Policy":
        raise _missing(self._solution, name)


class _Options(Mapping[str, Mapping[str, float]]):
    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._found: dict[str, Mapping[str, float]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._solution.order)

    def __len__(self) -> int:
        return len(self._solution.order)

    def __contains__(self, decision: object) -> bool:
        return decision in self._solution.network.decisions

    def __repr__(self) -> str:
        return repr(dict(self))

    def __getitem__(self, decision: str) -> Mapping[str, float]:
        if decision not in self:
            raise _missing(self._solution, decision)
        if decision not in self._found:
            with budget.allow(self._solution.memory):
                self._found[decision] = self._values(decision)
        return self._found[decision]

    def _values(self, decision: str) -> Mapping[str, float]:
        solution, network = self._solution, self._solution.network
        others = {name: finding for name, finding in solution.evidence.items() if name != decision}
        if ordering.premature(network, others):
            return {str(solution.evidence[decision]): solution.expected_utility}
        induction = solution.induction
        if not induction.decisions or induction.decisions[0].kept != (decision,):
            # To settle on an option come what may is to make that decision first, and blind.
            induction = induce(network, others, ((decision, ()), *ordering.schedule(network, {*others, decision})))
        at_stake = induction.decisions[0].utilities
        values = solution.tidy(at_stake + (induction.expected_utility - at_stake.max()))
        return dict(zip(network.variables[decision].states, map(rounded, values.tolist()), strict=True))


class Row(NamedTuple):
    history: Mapping[str, str]
    utilities: Mapping[str, float]
    best: tuple[str, ...]
    """Several if they tie, and none if no policy can lead to this history."""
    chance: float


@dataclass(frozen=True, eq=False, repr=False)
class Policy(Tabular):
    """One decision's part. Its arrays have an axis for each of `given`; `utilities` and `best` then one of options."""

    decision: str
    given: Scope
    """What matters of all that is known by then, less the evidence."""
    utilities: Table
    """The expected sum of `terms`. The other utilities are the same whichever option is taken."""
    terms: Mapping[str, Term]
    solution: Solution = field(repr=False)

    @property
    def options(self) -> tuple[str, ...]:
        return self.solution.network.variables[self.decision].states

    @property
    def is_whole(self) -> bool:
        """Whether `utilities` counts every utility node."""
        return self.solution._utilities_at_stake[self.decision] == len(self.solution.network.utilities)

    @cached_property
    def value(self) -> Table:
        return np.asarray(self.utilities.max(-1))

    @cached_property
    def best(self) -> NDArray[np.bool_]:
        return self.solution.highest(self.utilities)

    @cached_property
    def choices(self) -> NDArray[np.intp]:
        """The first of the best."""
        return np.asarray(self.best.argmax(-1))

    @cached_property
    def rule(self) -> Factor:
        limits.check_table(self.utilities.shape, f"The policy for “{self.solution.network.titles[self.decision]}”")
        return Factor([*self.given, self.decision], self.choices[..., None] == np.arange(len(self.options)))

    @cached_property
    def possible(self) -> NDArray[np.bool_]:
        """Whether any policy can lead to each history. Where none can, the utilities mean nothing."""
        return np.asarray(self.solution._at_random(self.given) > -np.inf)

    @cached_property
    def chances(self) -> Table:
        """Of each history, under the best policy."""
        return probabilities(self.solution._at_best(self.given))

    def rows(self, impossible: bool = True) -> Iterator[Row]:
        """One for each history, or only for the possible ones."""
        variables = [self.solution.network.variables[name] for name in self.given]
        for number in range(self.possible.size) if impossible else np.flatnonzero(self.possible):
            index = np.unravel_index(number, self.possible.shape)
            history = {v.name: v.states[i] for v, i in zip(variables, index, strict=True)}
            if self.possible[index]:
                utilities = dict(zip(self.options, self.utilities[index].tolist(), strict=True))
                best = tuple(self.options[i] for i in np.flatnonzero(self.best[index]))
                yield Row(history, utilities, best, float(self.chances[index]))
            else:
                yield Row(history, {}, (), 0.0)

    def choose(self, history: Mapping[str, str] | None = None) -> str:
        """The option to take. Whatever the history says beyond `given` is ignored."""
        return self.options[self.choices[self.place(history or {})]]

    def place(self, history: Mapping[str, str]) -> tuple[int, ...]:
        """Its index in the arrays."""
        for name in self.given:
            if name not in history:
                raise UnknownName(f"The choice of “{self.decision}” depends on “{name}”, which the history lacks.")
        return tuple(self.solution.network.variables[name].index(history[name]) for name in self.given)
