"""P, Z, MAP and MPE: add up the weights where everything holds, and divide by those where the condition does."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inference import budget, limits
from inference.errors import BadFormula, ImpossibleEvidence, TooLarge
from inference.evidence import Do, Evidence, check_evidence, intervene
from inference.exact import queries
from inference.exact.potential import log_sum
from inference.factor import MAX_AXES, Factor, Table
from inference.language.circuit import Circuit
from inference.language.question_parser import Question, Side
from inference.language.results import Cell, Quantity
from inference.language.tree import Apply, Name, Node, first_cell, tabulate
from inference.model import Model, Variable
from inference.numbers import format_exp

JOINT_CELLS = 4096
"""Past this, events become evidence and no joint table is formed."""
_JOINT_MEMORY = 64 * budget.MIB


class Joint(NamedTuple):
    """The weights of the variables that a question mentions, and the rows that it picks out."""

    variables: tuple[Variable, ...]
    logs: Table
    condition: NDArray[np.bool_]
    event: NDArray[np.bool_]
    """Within the condition."""


@dataclass(frozen=True, eq=False, repr=False)
class Probability(Quantity):
    """The answer to P or Z. Weights are unscaled."""

    question: Question
    log_numerator: Table
    log_denominator: Table
    """Over `given` alone."""
    joint: Joint | None

    @cached_property
    def logs(self) -> Table:
        """NaN where the condition has probability zero."""
        with np.errstate(invalid="ignore"):
            return np.asarray(self.log_numerator - self.log_denominator[(..., *[None] * len(self.asked))])

    @property
    def table(self) -> Table:
        return np.asarray(np.exp(self.logs))

    def log_at(self, cell: Cell) -> float:
        return self.log_numerator.item(cell) - self.log_denominator.item(cell[: len(self.given)])

    def printed(self, cell: Cell) -> str:
        return "undefined" if math.isnan(log := self.log_at(cell)) else format_exp(log)


class Setting(NamedTuple):
    """A model and evidence that together say what a question takes as given."""

    model: Model
    evidence: Evidence


def _intervened(model: Model, question: Question, evidence: Evidence) -> Setting:
    """A variable set to each state in turn becomes a uniform root, on which conditioning is intervening."""
    findings = {name: f for name, f in check_evidence(model, evidence).items() if name not in question.interventions}
    findings |= {name: Do(state) for name, state in question.interventions.items() if state is not None}
    if sizes := {name: len(model.variables[name]) for name in question.varied}:
        roots = {name: Factor([name], np.full(size, 1 / size)) for name, size in sizes.items()}
        model = model.rebuilt(factors={**model.factors, **roots})
    return Setting(*intervene(model, findings))


def _axes(circuit: Circuit, question: Question, side: Side) -> tuple[Variable, ...]:
    return tuple(
        node.variable if isinstance(node, Name) else circuit.variable_for(node, question.excerpt(node))
        for node in side.quantities
    )


def setting(model: Model, question: Question, evidence: Evidence) -> Setting:
    """What stands after the bar, as evidence. The model may gain variables, after its own."""
    model, evidence = _intervened(model, question, evidence)
    circuit = Circuit(model)
    evidence = circuit.observe(question.given.events, evidence)
    return Setting(circuit.model(), evidence)


def explain(model: Model, question: Question, evidence: Evidence) -> queries.Explanation:
    cut, findings = _intervened(model, question, evidence)
    circuit = Circuit(cut)
    findings = circuit.observe(question.given.events, findings)
    if question.asked.items:
        names = [variable.name for variable in _axes(circuit, question, question.asked)]
        return queries.marginal_map(circuit.model(), names, findings)
    best = queries.most_probable_explanation(circuit.model(), findings)
    assignment = {name: best.assignment[name] for name in model.variables}
    return queries.Explanation(assignment, best.log_weight, best.log_probability)


def probability(model: Model, question: Question, evidence: Evidence, beside: Sequence[str] = ()) -> Probability:
    """With its working. The joint table also has the variables `beside`, if there is room for them."""
    stated = check_evidence(model, evidence)
    model, evidence = _intervened(model, question, evidence)
    circuit = Circuit(model)
    varied = tuple(model.variables[name] for name in question.varied)
    given, asked = varied + _axes(circuit, question, question.given), _axes(circuit, question, question.asked)
    limits.check_table(map(len, given + asked), "The answer")
    names = [variable.name for variable in given + asked]
    if joint := _joint(Setting(circuit.model(), evidence), question, names, beside):
        numerator, denominator = _total(joint, joint.event, len(names)), _total(joint, joint.condition, len(given))
    else:
        evidence = circuit.observe(question.given.events, evidence)
        denominator = _log_weights(circuit.model(), names[: len(given)], evidence)
        evidence = circuit.observe(question.asked.events, evidence)
        numerator = _log_weights(circuit.model(), names, evidence)
    # A variable that is set to each state in turn is sure to be in it: its uniform table must not show.
    sure = sum(math.log(len(variable)) for variable in varied)
    numerator, denominator = np.asarray(numerator + sure), np.asarray(denominator + sure)
    joint = joint and joint._replace(logs=np.asarray(joint.logs + sure))
    denominator = np.zeros(()) if question.kind == "Z" else denominator
    stated = {name: finding for name, finding in stated.items() if name not in question.interventions}
    return Probability(question, given, asked, stated, numerator, denominator, joint)


def _log_weights(model: Model, names: Sequence[str], evidence: Evidence) -> Table:
    try:
        return queries.log_joint(model, names, evidence)
    except ImpossibleEvidence:
        return np.full(model.shape(names), -np.inf)


def _joint(known: Setting, question: Question, axes: Sequence[str], beside: Sequence[str]) -> Joint | None:
    condition, event = question.given.events, question.asked.events
    needed = [*axes, *(name for node in condition + event for name in node.names)]
    for names in dict.fromkeys(tuple(dict.fromkeys(listed)) for listed in ([*needed, *beside], needed)):
        if len(names) < MAX_AXES // 2 and math.prod(known.model.shape(names)) <= JOINT_CELLS:
            # Keeping a variable to the end can cost far more than observing it.
            with suppress(TooLarge), budget.allow(min(_JOINT_MEMORY, budget.memory_limit())):
                logs = _log_weights(known.model, names, known.evidence)
                variables = tuple(known.model.variables[name] for name in names)
                marks = (_rows(events, variables, logs) for events in (condition, condition + event))
                return Joint(variables, logs, *marks)
    return None


def _rows(events: Sequence[Node], variables: Sequence[Variable], logs: Table) -> NDArray[np.bool_]:
    holds = tabulate(Apply((0, 0), "and", tuple(events)), variables) if events else np.ones(logs.shape)
    if (undefined := np.isnan(holds) & (logs > -np.inf)).any():
        raise BadFormula(f"An event is undefined{first_cell(variables, undefined)}.")
    return np.asarray(holds == 1)


def _total(joint: Joint, rows: NDArray[np.bool_], kept: int) -> Table:
    logs = np.where(rows, joint.logs, -np.inf)
    return log_sum(logs.reshape(*logs.shape[:kept], -1), -1)
