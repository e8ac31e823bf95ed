"""Formulas as extra variables of a model, so that an event over many variables needs no table over them all."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from hashlib import sha256

import numpy as np

from inference import limits
from inference.errors import BadFormula
from inference.evidence import Evidence, Finding, Likelihood, check_evidence, weights
from inference.factor import Factor, Table
from inference.language.sums import on_grid
from inference.language.tree import OPERATORS, ROUNDING, Apply, Lookup, Node, Number, Span, flattened, tabulate
from inference.model import Model, Variable

ONE_TABLE = 256
"""A formula with more cells than this is taken apart."""


class Circuit:
    """Each new variable is a function of earlier ones, so Z and the old variables' distribution stay the same."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._variables = dict(model.variables)
        self._factors = dict(model.factors)
        self._cells = model.cells
        self._made: dict[Hashable, Lookup] = {}

    def model(self) -> Model:
        if len(self._variables) != len(self._model.variables):
            self._model = type(self._model)(self._variables.values(), self._factors)
        return self._model

    def variable_for(self, node: Node, name: str) -> Variable:
        """A variable whose states are the values of the formula."""
        wire = self._gate(self._shallow(node), name)
        if np.isnan(wire.values).any():
            raise BadFormula(f"“{name}” is undefined for some states.")
        return wire.variable

    def observe(self, events: Iterable[Node], evidence: Evidence) -> dict[str, Finding]:
        """The evidence, with findings added which say that every event holds."""
        allowed: dict[str, np.ndarray] = {}
        for event in (part for whole in events for part in flattened(whole, "and")):
            if len(event.names) != 1:
                event = self._gate(self._shallow(event))
            variable = self._variables[event.names[0]]
            holds = tabulate(event, [variable])
            if np.isnan(holds).any():
                raise BadFormula("An event is undefined for some states, as where it divides 0 by 0.")
            allowed[variable.name] = allowed.get(variable.name, True) & (holds == 1)
        findings: dict[str, object] = dict(evidence)
        for name, marks in allowed.items():
            variable = self._variables[name]
            vector = marks * weights(variable, evidence[name]) if name in evidence else marks
            soft = isinstance(evidence.get(name), Likelihood)
            findings[name] = (
                Likelihood(tuple(vector.tolist())) if soft else [variable.states[i] for i in vector.nonzero()[0]]
            )
        return check_evidence(self.model(), findings)

    def _shallow(self, node: Node) -> Node:
        """The same value from a few variables, which may be new."""
        small = math.prod(len(self._variables[name]) for name in node.names) <= ONE_TABLE
        if len(node.names) <= 1 or (small and len(node.names) <= 16):
            return node
        assert isinstance(node, Apply)
        operands = tuple(self._single(self._shallow(operand)) for operand in node.operands)
        if OPERATORS[node.operator].arguments:
            return Apply(node.span, node.operator, operands)
        if node.operator == "+" and (total := self._long_sum(node.span, operands)):
            return total
        return reduce(lambda left, right: Apply(node.span, node.operator, (self._single(left), right)), operands)

    def _long_sum(self, span: Span, terms: Sequence[Node]) -> Lookup | None:
        """A running total of n values needs a table of n² cells at every term. Its remainders by m and m + 1, with m
        near √n, need only n, and together they fix the total. None where that saves nothing.
        """
        grid = on_grid([tabulate(term, self._inputs(term)).ravel() for term in terms])
        if grid is None or len(grid.totals) <= ONE_TABLE:
            return None
        m = math.isqrt(max(grid.totals)) + 1
        if m**3 >= len(grid.totals) ** 2:  # The cells that elimination meets at each term, either way.
            return None
        limits.check_table([m, m + 1, len(grid.totals)], f"The table for a sum with {len(grid.totals):,} values")
        counts = [
            Lookup(span, variable, tuple(row))
            for term, row in zip(terms, grid.counts, strict=True)
            for variable in self._inputs(term)
        ]
        place = {name: i for i, name in enumerate(self._variables)}
        counts.sort(key=lambda term: place[term.variable.name])  # Neighbours in the model tend to share tables.
        first, second = self._remainder(span, counts, m), self._remainder(span, counts, m + 1)
        totals = {(count % m, count % (m + 1)): total for count, total in grid.totals.items()}
        # A pair of remainders that no total leaves has weight zero, so any total will do for it.
        table = [[totals.get((int(a), int(b)), grid.totals[0]) for b in second.values] for a in first.values]
        return self._define(span, [first.variable, second.variable], np.array(table))

    def _remainder(self, span: Span, terms: Sequence[Node], modulus: int) -> Lookup:
        def add(total: Node, term: Node) -> Lookup:
            return self._gate(Apply(span, "%", (Apply(span, "+", (total, term)), Number(span, modulus))))

        return reduce(add, terms[1:], add(Number(span, 0), terms[0]))

    def _inputs(self, node: Node) -> list[Variable]:
        return [self._variables[name] for name in node.names]

    def _single(self, node: Node) -> Node:
        return node if len(node.names) <= 1 else self._gate(node)

    def _gate(self, node: Node, name: str = "") -> Lookup:
        inputs = self._inputs(node)
        return replace(self._define(node.span, inputs, tabulate(node, inputs), name), truth=node.is_truth)

    def _define(self, span: Span, inputs: Sequence[Variable], table: Table, name: str = "") -> Lookup:
        """A new variable, whose value `table` gives for each assignment to `inputs`."""
        # A part that stands twice, as the sum does in 3 < X + Y < 6, is made once.
        key = (name, *(variable.name for variable in inputs), sha256(table.tobytes()).digest())
        if made := self._made.get(key):
            return replace(made, span=span)
        exact, where = np.unique(table, return_inverse=True)
        # Sums that differ only by rounding are one value.
        new = np.append(True, ~np.isclose(exact[1:], exact[:-1], rtol=ROUNDING, atol=0))
        values = exact[new] + 0.0
        self._cells += limits.check_table([*table.shape, len(values)], "The table of the formula's values")
        limits.check_model_cells(self._cells)
        name = name or f"part {len(self._variables)} of the question"
        while name in self._variables or name in self._factors:
            name += "′"
        outcomes = (np.cumsum(new) - 1)[where].reshape(table.shape)
        self._variables[name] = variable = Variable(name, tuple(f"{value:.15g}" for value in values))
        self._factors[name] = Factor([*(v.name for v in inputs), name], outcomes[..., None] == np.arange(len(values)))
        return self._made.setdefault(key, Lookup(span, variable, tuple(values.tolist())))
