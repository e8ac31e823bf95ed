"""What a piece of a formula means where it stands: a variable may be a number, a truth value or just its states."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inference import limits, ranges
from inference.errors import Refusal, TooLarge, unknown
from inference.language.scanner import MAX_LENGTH, Scanner, quote, quote_state
from inference.language.states import measured, state_values, true_state
from inference.language.tree import Amount, Apply, Draw, Label, Lookup, Name, Node, Number, Span, evaluate
from inference.model import Variable
from inference.range_text import read

MOST_STATES = 1_000_000


def check_mentions(states: int) -> None:
    """Each mention of a variable holds a value for every one of its states."""
    if states > MOST_STATES:
        raise TooLarge(f"Counted at every mention, the variables have more states than the limit of {MOST_STATES:,}.")


class Mention(NamedTuple):
    """Where the text names a variable, or one of its states."""

    span: Span
    variable: str
    state: str | None = None


def is_in(variable: Variable, states: Iterable[str], span: Span) -> Lookup:
    chosen = set(states)
    return Lookup(span, variable, tuple(float(state in chosen) for state in variable.states), truth=True)


def _is_continuous(node: Node) -> bool:
    if isinstance(node, Amount):
        return not ((scale := ranges.scale_of(node.variable)) and scale.is_whole)
    steps = ("floor", "ceil", "round", "sign", "min", "max")
    smooth = isinstance(node, Apply) and not node.is_truth and node.operator not in steps
    return isinstance(node, Apply) and smooth and any(map(_is_continuous, node.operands))


class Meaning:
    """Builds the nodes of one text, and refuses those that make no sense."""

    def __init__(self, scanner: Scanner, variables: Mapping[str, Variable]) -> None:
        self.scanner = scanner
        self.variables = variables
        self.mentions: list[Mention] = []
        self.bare_truths: list[Mention] = []
        self.averages = False
        """Whether a range may be used as a number, as in a table's formula."""
        self.prefers_levels = False
        """Whether a true-or-false variable with levels counts as those, as in the mean on its card."""
        self.uses_levels = False
        self._states = 0

    @contextmanager
    def placed(self, position: int) -> Iterator[None]:
        """Refusals gain a mark at this place in the text."""
        try:
            yield
        except Refusal as refusal:
            raise self.scanner.error(refusal, position) from None

    def _refuse(self, node: Node, problem: str) -> Refusal:
        return self.scanner.error(f"“{self.scanner.excerpt(*node.span)}” {problem}", node.span[0])

    def name(self, variable: Variable, span: Span) -> Name:
        self._states += len(variable)
        check_mentions(self._states)
        self.mentions.append(Mention(span, variable.name))
        return Name(span, variable)

    def _namesake(self, node: Node) -> Variable | None:
        """The variable whose name is this number, as in files that number their variables."""
        return self.variables.get(self.scanner.text[slice(*node.span)]) if isinstance(node, Number) else None

    def subject(self, node: Node) -> Node:
        """Where a number would make no sense, one that names a variable is that variable."""
        variable = self._namesake(node)
        return node if variable is None else self.name(variable, node.span)

    def check_unambiguous(self, node: Node) -> None:
        """`0 + 1 >= 1` about variables called 0 and 1 must not pass as a fact of arithmetic."""
        if node.names:
            return
        if (variable := self._namesake(node)) is not None:
            name = variable.name
            raise self._refuse(node, f"could be a number or a variable. Write {quote(name)} for the variable.")
        for operand in node.operands if isinstance(node, Apply) else ():
            self.check_unambiguous(operand)

    def truth(self, node: Node) -> Node:
        node = self.subject(node)
        match node:
            case Node(is_truth=True):
                return node
            case Name(variable=variable):
                if (state := true_state(variable)) is None:
                    example = f"{quote(variable.name)} = {quote_state(variable.states[0])}"
                    raise self._refuse(node, f"is not simply true or false. Name a state, as in {example}.")
                self.bare_truths.append(Mention(node.span, variable.name, state))
                return is_in(variable, [state], node.span)
            case Lookup(variable=variable, values=values) if set(values) == {0, 1}:
                return Lookup(node.span, variable, values, truth=True)
            case Apply(operator="-", operands=(operand,)) if isinstance(operand, Lookup) or operand.is_truth:
                return self.apply("not", [self.truth(operand)], node.span)
            case Apply(operator="+", operands=(operand,)) if operand.is_truth:
                return replace(operand, span=node.span)
            case Apply(operator="*", operands=operands):
                return self.apply("and", [self.truth(operand) for operand in operands], node.span)
            case Apply(operator="if", operands=(test, yes, no)):
                chosen = self.apply("if", [test, self.truth(yes), self.truth(no)], node.span)
                return self.apply("=", [chosen, Number(node.span, 1.0)], node.span)
        raise self._refuse(node, "is not true or false. Compare it with something, as in X + Y >= 3.")

    def number(self, node: Node) -> Node:
        match node:
            case Name(variable=variable):
                if values := state_values(variable):
                    return Lookup(node.span, variable, values)
                if true_state(variable) and not (self.prefers_levels and variable.levels):
                    return self.truth(node)
                with self.placed(node.span[0]):
                    scale = ranges.scale(variable)
                if scale:
                    return self._level(node, scale)
                listed = ", ".join(variable.states[:4]) + ", …" * (len(variable) > 4)
                example = f"{quote(variable.name)} = {quote_state(variable.states[0])}"
                raise self._refuse(node, f"is not a number: its states are {listed}. Name one, as in {example}.")
            case Label():
                raise self._refuse(node, "is a state, not a number.")
            case Draw():
                raise self._refuse(
                    node, "is a distribution, not a number. Calculate inside it, as in normal(A + 1, 5)."
                )
            case Apply(operator="if", operands=(test, yes, no)):
                return self.apply("if", [test, self.number(yes), self.number(no)], node.span)
        return node

    def _level(self, node: Name, scale: ranges.Scale) -> Node:
        self.uses_levels = True
        if scale.values:
            return Lookup(node.span, node.variable, scale.values)
        if not self.averages:
            end = next((end for r in scale.ranges for end in (r.high, r.low) if math.isfinite(end)), 0)
            example = f"{quote(scale.name)} {'<=' if scale.is_whole else '<'} {end:.15g}"
            raise self._refuse(node, f"has ranges, so it can only be compared with a number, as in {example}.")
        if scale.closed is None:
            raise self._refuse(node, "has only open ranges, so it can only be compared with a number.")
        return Amount(node.span, node.variable)

    def _threshold(self, relation: str, name: Node, limit: Node, span: Span) -> Node | None:
        """`T > 19` or `T = 650` as the states in which it holds, if T has levels."""
        if not isinstance(name, Name) or limit.names or limit.is_truth or state_values(name.variable):
            return None
        if true_state(name.variable) and not name.variable.levels:
            return None
        value = float(evaluate(self.number(limit), {})) if not isinstance(limit, Label) else None
        with self.placed(limit.span[0]):
            if value is None or not (scale := ranges.scale(name.variable)):
                return None
            if scale.unit == "%" and (typed := read(self.scanner.text[slice(*limit.span)])) and typed.unit == "%":
                value = typed.low
            marks = scale.where(relation, value)
        self.uses_levels = True
        return Lookup(span, name.variable, tuple(map(float, marks)), truth=True)

    def apply(self, operator: str, operands: Sequence[Node], span: Span) -> Apply:
        node = Apply(span, operator, tuple(operands))
        limits.check_nesting(node.depth)
        if node.size > 2 * MAX_LENGTH:  # The middle of a < b < c counts twice, which nesting would compound.
            raise TooLarge(f"The formula has more parts than the limit of {2 * MAX_LENGTH:,}.")
        return node

    def arithmetic(self, operator: str, operands: Sequence[Node], span: Span) -> Node:
        node = self.apply(operator, [self.number(operand) for operand in operands], span)
        if operator == "^" and all(operand.is_truth for operand in node.operands):
            raise self._refuse(node, "raises one truth value to the power of another. Write “and” or “xor”.")
        if not node.names and not np.isfinite(value := evaluate(node, {})):
            too_large = math.isinf(value) and all(evaluate(operand, {}) != 0 for operand in node.operands)
            raise self._refuse(node, "is too large: the limit is about 1e308." if too_large else "is undefined.")
        return node

    def logic(self, operator: str, operands: Sequence[Node], span: Span) -> Node:
        truths = [self.truth(operand) for operand in operands]
        if operator == "implies":
            return self.apply("or", [self.apply("not", truths[:1], truths[0].span), truths[1]], span)
        return self.apply("=" if operator == "iff" else operator, truths, span)

    def comparison(self, relation: str, left: Node, right: Node, span: Span) -> Node:
        if not right.names:
            left = self.subject(left)
            typed = self.scanner.text[slice(*left.span)]
            if isinstance(left, Number) and typed.isdecimal() and any(map(str.isdecimal, self.variables)):
                raise self.scanner.error(unknown("a variable here", typed, self.variables), left.span[0])
        turned = relation.translate(ranges.TURNED)
        if test := self._threshold(relation, left, right, span) or self._threshold(turned, right, left, span):
            return test
        if relation in ("=", "!=") and isinstance(left, Name) and isinstance(right, Name):
            a, b = left.variable, right.variable
            by_level = (measured(a) or measured(b)) and ranges.scale_of(a) and ranges.scale_of(b)
            by_level = by_level if set(a.states).isdisjoint(b.states) else None
            if not by_level and not all(state_values(variable) or true_state(variable) for variable in (a, b)):
                codes = {state: float(i) for i, state in enumerate(a.states)}
                if codes.keys().isdisjoint(b.states):
                    raise self._refuse(right, f"has no state in common with “{a.name}”.")
                left = Lookup(left.span, a, tuple(codes.values()))
                right = Lookup(right.span, b, tuple(codes.get(state, -1.0) for state in b.states))
        node = self.apply(relation, [self.number(left), self.number(right)], span)
        if relation in ("=", "!=") and any(map(_is_continuous, node.operands)):
            raise self._refuse(node, "asks whether values within ranges are exactly equal. Use < or >, or round them.")
        self.check_unambiguous(node)
        return node
