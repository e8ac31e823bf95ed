"""Filling a factor or a CPT from a formula over its variables."""

from collections.abc import Sequence

import numpy as np

from inference import limits
from inference.errors import BadFormula
from inference.factor import Factor, Formula, Table, normalise_rows
from inference.language.parser import Parser
from inference.language.scanner import quote, quote_state
from inference.language.states import state_value, true_state
from inference.language.tree import ROUNDING, Apply, Label, Lookup, Name, Node, Number, first_cell, tabulate
from inference.model import Model, Variable


def fill(model: Model, name: str, text: str) -> Factor:
    """The table called `name`, filled from a formula that it keeps as its recipe."""
    scope = model.factor(name).scope
    variables = [model.variables[member] for member in scope]
    table = conditional(text, variables) if name in model.cpts else weights(text, variables)
    return Factor(scope, table, Formula(text.strip()))


def weights(text: str, variables: Sequence[Variable]) -> Table:
    parser = Parser(text, {variable.name: variable for variable in variables})
    return _weights(parser, parser.formula(), variables)


def conditional(text: str, variables: Sequence[Variable]) -> Table:
    """A formula that mentions the child, which comes last, gives weights. Any other gives the child's outcome."""
    *parents, child = variables
    limits.check_table(map(len, variables))
    parser = Parser(text, {variable.name: variable for variable in variables}, child=child)
    node = parser.formula()
    if child.name not in node.names:
        parser.meaning.check_unambiguous(node)
        return _outcomes(parser, node, parents, child, np.ones([len(parent) for parent in parents], dtype=bool))
    table = _weights(parser, node, variables)
    if (empty := ~table.any(axis=-1)).any():
        raise BadFormula(f"The formula gives every state of “{child.name}” the weight 0{first_cell(parents, empty)}.")
    return normalise_rows(table)


def _weights(parser: Parser, node: Node, variables: Sequence[Variable]) -> Table:
    parser.meaning.check_unambiguous(node)
    table = tabulate(parser.meaning.number(node), variables)
    for problem, cells in {"undefined": np.isnan(table), "infinite": np.isinf(table), "negative": table < 0}.items():
        if cells.any():
            raise BadFormula(f"The formula is {problem}{first_cell(variables, cells)}.")
    return table


def _outcomes(parser: Parser, node: Node, parents: Sequence[Variable], child: Variable, rows: np.ndarray) -> Table:
    """The child's distribution in the marked `rows` and zeros in the rest. Each branch of a choice is read apart."""
    match node:
        case Apply(operator="if", operands=(test, yes, no)):
            holds = tabulate(test, parents)
            if (undefined := rows & np.isnan(holds)).any():
                raise BadFormula(f"The condition is undefined{first_cell(parents, undefined)}.")
            table = _outcomes(parser, yes, parents, child, rows & (holds == 1))
            table += _outcomes(parser, no, parents, child, rows & (holds == 0))
            return table
        case Label(state=state):
            chosen: Node = Number(node.span, child.index(state))
        case Name(variable=parent) if set(parent.states) <= set(child.states):
            chosen = Lookup(node.span, parent, tuple(map(child.index, parent.states)))
        case _:
            values = np.where(rows, tabulate(parser.meaning.number(node), parents), np.nan)
            return _from_numbers(values, parents, child, rows)
    return ((tabulate(chosen, parents)[..., None] == np.arange(len(child))) & rows[..., None]).astype(float)


def _from_numbers(values: Table, parents: Sequence[Variable], child: Variable, rows: np.ndarray) -> Table:
    """A number is the probability of the child's true state if it has one, and otherwise names a state."""
    if (undefined := rows & np.isnan(values)).any():
        raise BadFormula(f"The formula is undefined{first_cell(parents, undefined)}.")
    if true := true_state(child):
        bad, problem = rows & ((values < 0) | (values > 1 + ROUNDING)), "a probability"
        chance = np.clip(values, 0, 1)[..., None]
        table = np.where([state == true for state in child.states], chance, 1 - chance)
    else:
        numbers = np.array([state_value(state) for state in child.states])
        table = np.isclose(values[..., None], numbers, rtol=ROUNDING, atol=0).astype(float)
        example = f"0.9 if {quote(child.name)} = {quote_state(child.states[0])} else 0.1"
        bad = rows & (table.sum(axis=-1) != 1)
        problem = f"a state of “{child.name}”. To give weights, mention that variable, as in {example}"
    if bad.any():
        raise BadFormula(f"The formula gives {values[bad][0]:g}{first_cell(parents, bad)}, which is not {problem}.")
    return np.where(rows[..., None], table, 0.0)
