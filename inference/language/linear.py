"""Recognising clauses and linear constraints, which need no table however many variables they have."""

import math
from collections.abc import Iterator
from fractions import Fraction

from inference.counting.constraints import Linear
from inference.language.tree import RELATIONS, Apply, Node, evaluate, flattened, tabulate
from inference.model import Variable


def as_linear(name: str, node: Node, variables: list[Variable], scope: tuple[int, ...]) -> Linear | None:
    """A clause says that its true literals, less one, come to 0 or more."""
    if not isinstance(node, Apply) or node.operator not in ("or", *RELATIONS) or node.operator == "!=":
        return None
    if node.operator == "or":
        signs, constant = RELATIONS[">="], Fraction(-1)
        terms = [(Fraction(1), literal) for literal in flattened(node, "or")]
    else:
        signs, constant = RELATIONS[node.operator], Fraction(0)
        terms = [*_terms(node.operands[0], Fraction(1)), *_terms(node.operands[1], Fraction(-1))]
    by_name = {variable.name: variable for variable in variables}
    rows = {variable.name: [Fraction(0)] * len(variable) for variable in variables}
    for weight, term in terms:
        if len(term.names) > 1:
            return None
        values = tabulate(term, [by_name[member] for member in term.names]).ravel().tolist()
        if not all(map(math.isfinite, values)):
            return None
        for member in term.names:
            rows[member] = [old + weight * as_fraction(value) for old, value in zip(rows[member], values, strict=True)]
        constant += 0 if term.names else weight * as_fraction(values[0])
    scale = math.lcm(constant.denominator, *(value.denominator for row in rows.values() for value in row))
    whole = tuple(tuple(int(value * scale) for value in row) for row in rows.values())
    target, gap = int(-constant * scale), int(0 not in signs)
    low = min(sum(map(min, whole)), target - 1) if -1 in signs else target + gap
    high = max(sum(map(max, whole)), target + 1) if 1 in signs else target - gap
    return Linear(name, scope, whole, low, high)


def _terms(node: Node, weight: Fraction) -> Iterator[tuple[Fraction, Node]]:
    """The node as a weighted sum, taken apart as far as it is linear."""
    match node:
        case Apply(operator="+", operands=operands):
            for operand in operands:
                yield from _terms(operand, weight)
        case Apply(operator="-", operands=(operand,)):
            yield from _terms(operand, -weight)
        case Apply(operator="*", operands=operands) if len(open_ := [part for part in operands if part.names]) == 1:
            factors = (as_fraction(float(evaluate(part, {}))) for part in operands if not part.names)
            yield from _terms(open_[0], math.prod(factors, start=weight))
        case Apply(operator="/", operands=(top, bottom)) if not bottom.names and evaluate(bottom, {}):
            yield from _terms(top, weight / as_fraction(float(evaluate(bottom, {}))))
        case _:
            yield weight, node


def as_fraction(value: float) -> Fraction:
    """What the float stands for: 0.1 is a tenth, and 1/3 a third."""
    simple = Fraction(value).limit_denominator(10_000)
    return simple if float(simple) == value else Fraction(f"{value:.15g}")
