"""Pearl's back-door criterion: what to adjust for, so that a question with do() can be answered by watching alone."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

import networkx as nx
import numpy as np

from inference import budget, structure
from inference.errors import TooLarge
from inference.evidence import Do, Evidence, OneOf, intervene
from inference.exact.potential import log_sum
from inference.factor import Table
from inference.implied import graph_of, in_order
from inference.language import probabilities
from inference.language.question_parser import Question, Side
from inference.language.tree import Lookup, Name
from inference.model import Model

MOST_SETS = 8
MOST_TERMS = 4096
_MOST_SEARCHES = 400
_SEARCH_WORK = 200_000
_MOST_ENDS = 4


class Sets(NamedTuple):
    """Minimal adjustment sets, the smallest first. The empty set, if it will do, is the only one."""

    found: tuple[tuple[str, ...], ...]
    complete: bool


class Terms(NamedTuple):
    """The adjustment formula for one cell of an answer, in logarithms. Its tables have an axis for each of the set."""

    weights: Table
    """P(z | what is given)."""
    conditionals: Table
    """P(outcome | treatment, z, what is given). NaN where the treatment never occurs with z."""

    @property
    def products(self) -> Table:
        return np.where(self.weights == -np.inf, -np.inf, self.weights + self.conditionals)

    @property
    def total(self) -> float:
        """NaN if a term is undefined."""
        return np.nan if np.isnan(self.products).any() else float(log_sum(self.products.ravel(), 0))


@dataclass(frozen=True, eq=False)
class Effect:
    """A question with do(), as the effect of its treatments on its outcomes. Other interventions change the model."""

    model: Model
    question: Question
    evidence: Evidence

    @property
    def treatments(self) -> tuple[str, ...]:
        return tuple(self.question.interventions)

    @cached_property
    def outcomes(self) -> tuple[str, ...]:
        return in_order(self.model, set(self.question.asked.names) - self.known)

    @property
    def can_be_adjusted(self) -> bool:
        """Whether the criterion has anything to say: the question has both, and names a treatment nowhere else."""
        named = {*self.question.asked.names, *self.question.given.names}
        return bool(self.treatments and self.outcomes) and named.isdisjoint(self.treatments)

    @cached_property
    def _background(self) -> Evidence:
        return {name: finding for name, finding in self.evidence.items() if name not in self.treatments}

    @cached_property
    def known(self) -> set[str]:
        """The variables whose states are given."""
        known = {name for name, finding in self._background.items() if isinstance(finding, str | Do)}
        for item in self.question.given.items:
            if isinstance(item, Name) or (isinstance(item, Lookup) and item.truth and sum(item.values) == 1):
                known.add(item.variable.name)
        return known

    @cached_property
    def _clues(self) -> list[tuple[str, ...]]:
        """The scopes of the other conditions. Each acts as an observed child of its variables."""
        scopes = [*((name,) for name in self._background), *(item.names for item in self.question.given.items)]
        return [scope for scope in scopes if not self.known.issuperset(scope)]

    @cached_property
    def _arcs(self) -> nx.DiGraph:
        return graph_of(intervene(self.model, self._background)[0])

    @cached_property
    def _affected(self) -> set[str]:
        return {name for treatment in self.treatments for name in nx.descendants(self._arcs, treatment)}

    @property
    def reaches_outcome(self) -> bool:
        return not self._affected.isdisjoint(self.outcomes)

    @cached_property
    def given_effects(self) -> tuple[str, ...]:
        """The treatments' descendants among the conditions. The criterion allows none."""
        return in_order(self.model, self._affected & self.known.union(*self._clues))

    @cached_property
    def sets(self) -> Sets:
        """Every other minimal set lacks a member of one that is known, so each member is banned in turn."""
        if self.given_effects:
            return Sets((), True)
        graph, ends = self._arcs.copy(), (set(self.treatments), set(self.outcomes))
        graph.remove_edges_from(self._arcs.out_edges(self.treatments))
        graph.add_edges_from((name, scope) for scope in self._clues for name in scope)
        given = {*self.known, *self._clues}
        allowed = set(graph).difference(self._affected, *ends)
        found, bans = list[set[str]](), [frozenset[str]()]
        for ban in islice(bans, max(1, min(_MOST_SEARCHES, _SEARCH_WORK // (len(graph) + len(graph.edges))))):
            budget.report()
            if (members := next((one for one in found if ban.isdisjoint(one)), None)) is None:
                separator = nx.find_minimal_d_separator(graph, *ends, included=given, restricted=allowed - ban)
                found += [] if separator is None else [members := separator - given]
            bans += [ban | {name} for name in sorted(members or ()) if ban | {name} not in bans]
        listed = sorted((in_order(self.model, one) for one in found), key=lambda one: (len(one), one))
        return Sets(tuple(listed[:MOST_SETS]), ban is bans[-1] and len(listed) <= MOST_SETS)

    def paths(self, adjusted: Sequence[str] = ()) -> Iterator[structure.Path]:
        """Some of the back-door paths, as they stand once those variables are adjusted for."""
        given = [*adjusted, *self.known.difference(self._background)]
        clues = {name: OneOf(()) for scope in self._clues for name in scope if name not in self.known}
        evidence = {**clues, **self._background}
        for x, y in islice(product(self.treatments, self.outcomes), _MOST_ENDS):
            yield from structure.separation(self.model, x, y, given, evidence, self.treatments).paths

    def terms(self, adjusted: Sequence[str], cell: Sequence[int]) -> Terms:
        """From the model as it is, with no treatment's arcs cut. With nothing `adjusted`, it is plain conditioning."""
        model, question = self.model, self.question
        if math.prod(model.shape(adjusted)) > MOST_TERMS:
            raise TooLarge(f"The formula has more than {MOST_TERMS:,} terms, so it is not worked out.")
        places = iter(cell)
        seen = {
            name: model.variables[name].states[next(places)] if state is None else state
            for name, state in question.interventions.items()
        }
        rest, names = tuple(places), [Name((0, 0), model.variables[name]) for name in adjusted]
        watching = replace(question, kind="P", interventions={})
        weights = probabilities.probability(model, replace(watching, asked=Side([*names])), self._background)
        within = replace(watching, given=Side([*names, *question.given.items]))
        conditionals = probabilities.probability(model, within, {**self._background, **seen})
        each: tuple[slice | int, ...] = (slice(None),) * len(adjusted) + rest
        return Terms(np.asarray(weights.logs[rest[: len(weights.given)]]), np.asarray(conditionals.logs[each]))
