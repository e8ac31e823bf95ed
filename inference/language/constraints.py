"""Clauses and linear constraints as people type them, one to a line, or in DIMACS form."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from inference import budget, formats, limits, ranges
from inference.counting.constraints import Allowed, Constraint, Problem, support
from inference.errors import BadFormula, Refusal, TooLarge
from inference.language.linear import as_linear
from inference.language.meaning import check_mentions
from inference.language.parser import BRACKETS, Parser
from inference.language.scanner import TRUTHS, Scanner, Token
from inference.language.tree import FUNCTIONS, RELATIONS, Apply, Node, evaluate, flattened, tabulate
from inference.model import Variable

LONGEST = 200_000
SMALL_TABLE = 4096
"""A sum or a clause with more cells than this is kept as a sum."""
LARGEST_NUMBER = 1e12
"""Beyond it, rounding could change a count."""

_NAMES = ("word", "quoted")
_ARITHMETIC = {"+", "*", "/", "%", "<", "<=", ">", ">="}
_ANSWERS = {"T", "F", "yes", "no"}
_JOINERS = {"and", "or", "xor", "implies", "iff", "+", "*", *RELATIONS}


class _Line(NamedTuple):
    number: int
    text: str
    tokens: list[Token]


class Reading(NamedTuple):
    problem: Problem
    undeclared: tuple[Variable, ...] = ()
    """Those of its variables whose states were assumed."""


def read(text: str) -> Reading:
    """`X, Y in 0..2` or `C in {red, green}` declares variables. Other names are true or false: 1 or 0, in sums."""
    if len(text) > LONGEST:
        raise TooLarge(f"The constraints have {len(text):,} characters; the limit is {LONGEST:,}.")
    if re.search(r"^[ \t\ufeff]*p[ \t]+cnf\b", text, re.MULTILINE):
        return Reading(support(formats.read(text.encode(errors="replace"), "typed.cnf").document.model, {}))
    declared: dict[str, Variable] = {}
    rules, states = [], 0
    for line in _lines(text):
        with _on_line(line.number):
            if not (variables := _declare(line, declared)):
                rules.append(line)
            check_mentions(states := states + sum(map(len, variables)))
    known = _undeclared(rules, declared) | declared
    check_mentions(sum(len(known.get(token.text, ())) for line in rules for token in line.tokens))
    parts: list[tuple[int, str, Node]] = []
    for line in rules:
        budget.report()
        with _on_line(line.number):
            parts += _parts(line, {t.text: known[t.text] for t in line.tokens if t.kind in _NAMES and t.text in known})
    names = list(dict.fromkeys([*declared, *(name for _, _, node in parts for name in node.names)]))
    limits.check_variables(len(names))
    place, constraints, cells = {name: i for i, name in enumerate(names)}, [], 0
    for number, name, node in parts:
        budget.report()
        with _on_line(number):
            constraints.append(constraint := _constraint(name, node, known, place))
            limits.check_model_cells(cells := cells + constraint.cells)
    problem = Problem(tuple(known[name] for name in names), tuple(constraints))
    return Reading(problem, problem.variables[len(declared) :])


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise type(refusal)(f"Line {number}: {refusal}") from None


def _tokens(text: str) -> list[Token]:
    """As far as a comment."""
    scanner, tokens = Scanner(text), []
    while (token := scanner.take()).kind != "end" and (token.kind, token.text) != ("other", "#"):
        tokens.append(token)
    return tokens


def _lines(text: str) -> Iterator[_Line]:
    """Statements end at a semicolon, or with their line unless a bracket is open or an operator needs more."""
    pending, first, depth = "", 0, 0
    for number, line in enumerate(text.splitlines(), 1):
        budget.report()
        with _on_line(number):
            start, tokens = 0, _tokens(line)
            for token, following in zip(tokens, [*tokens[1:], None], strict=False):
                first = first or number
                depth += (token.symbol in ("(", "[", "{")) - (token.symbol in (")", "]", "}"))
                limits.check_nesting(depth)
                if token.symbol == ";" or following is None:
                    pending += line[start : token.start if token.symbol == ";" else token.end] + " "
                    start = token.end
                    if token.symbol == ";" or (depth <= 0 and token.symbol not in _JOINERS):
                        if pending.strip():
                            yield _Line(first, pending.strip(), _tokens(pending.strip()))
                        pending, first, depth = "", 0, 0
    if pending.strip():
        with _on_line(first):
            yield _Line(first, pending.strip(), _tokens(pending.strip()))


def _declare(line: _Line, declared: dict[str, Variable]) -> list[Variable]:
    """The variables that the line declares. On a variable that is declared already, `in` is a constraint."""
    at = next((i for i, token in enumerate(line.tokens) if token.symbol == "in"), 0)
    names, commas = line.tokens[:at:2], line.tokens[1:at:2]
    if at % 2 == 0 or any(t.kind not in _NAMES for t in names) or any(t.symbol != "," for t in commas):
        return []
    if len(names) == 1 and names[0].text in declared:
        return []
    states = _states(line.text[line.tokens[at].end :].strip(), line.tokens[at + 1 :], line.text, names[0].text)
    check_mentions(len(names) * len(states))
    for name in (token.text for token in names):
        if name in declared:
            raise BadFormula(f"“{name}” is declared twice.")
        limits.check_variables(len(declared) + 1)
        declared[name] = Variable(name, states)
    return [declared[token.text] for token in names]


def _states(typed: str, tokens: list[Token], text: str, name: str) -> tuple[str, ...]:
    whole = r"\s*([-−]?[0-9]{1,12})\s*"
    if span := re.fullmatch(rf"[{{\[]?{whole},?\s*(?:\.\.\.?|…)\s*,?{whole}[}}\]]?", typed):
        low, high = (int(end.replace("−", "-")) for end in span.groups())
        limits.check_states(name, high - low + 1)
        return tuple(map(str, range(low, high + 1)))
    if shorthand := ranges.expand(typed):
        return tuple(shorthand)
    states: list[list[Token]] = [[]]
    for token in tokens[1:-1]:
        if token.symbol == ",":
            states.append([])
        else:
            states[-1].append(token)
    stray = any(token.symbol in ("{", "}", "..") or token.text == "…" for token in tokens[1:-1])
    if len(tokens) < 3 or (tokens[0].symbol, tokens[-1].symbol) != ("{", "}") or stray or not all(states):
        raise BadFormula("Declare variables on a line of their own, as in X, Y in 0..2 or Colour in {red, green}.")
    return tuple(s[0].text if len(s) == 1 and s[0].kind == "quoted" else text[s[0].start : s[-1].end] for s in states)


def _undeclared(rules: list[_Line], declared: Mapping[str, Variable]) -> dict[str, Variable]:
    states = {state for variable in declared.values() for state in variable.states}
    worded = {name for name, variable in declared.items() if not ranges.scale_of(variable)}
    numeric: dict[str, bool] = {}
    for _, _, tokens in rules:
        in_sum = any(token.kind == "number" or token.symbol in _ARITHMETIC for token in tokens)
        for i, token in enumerate(tokens):
            calls = token.text.lower() in FUNCTIONS and i + 1 < len(tokens) and tokens[i + 1].symbol in BRACKETS
            reserved = token.kind == "word" and (calls or token.text.lower() in TRUTHS)
            compared = i > 1 and tokens[i - 1].symbol in ("=", "!=")
            a_state = token.text in states or (compared and (tokens[i - 2].text in worded or token.text in _ANSWERS))
            if token.kind in _NAMES and token.text.strip() and not reserved and not a_state:
                numeric[token.text] = numeric.get(token.text, False) or in_sum
    return {name: Variable(name, ("0", "1") if in_sum else ("T", "F")) for name, in_sum in numeric.items()}


def _parts(line: _Line, variables: Mapping[str, Variable]) -> Iterator[tuple[int, str, Node]]:
    """Each side of a comma or of an outermost “and” is a constraint of its own."""
    parser = Parser(line.text, variables)
    parser.scanner.accept("and")
    while parser.scanner.peek().kind != "end":
        for node in flattened(parser.meaning.truth(parser.expression()), "and"):
            _check_numbers(node)
            yield line.number, re.sub(r"^\(([^()]*)\)$", r"\1", parser.scanner.excerpt(*node.span)), node
        if not parser.scanner.accept(","):
            parser.scanner.expect("")


def _check_numbers(node: Node) -> None:
    if not node.names and abs(evaluate(node, {})) > LARGEST_NUMBER:
        raise TooLarge("A number is past the limit of 1e12, beyond which a count might not be exact.")
    for operand in node.operands if node.names and isinstance(node, Apply) else ():
        _check_numbers(operand)


def _constraint(name: str, node: Node, known: Mapping[str, Variable], place: Mapping[str, int]) -> Constraint:
    """A constraint that is undefined, as by dividing 0 by 0, does not hold."""
    variables, scope = [known[member] for member in node.names], tuple(place[member] for member in node.names)
    if math.prod(map(len, variables)) > SMALL_TABLE and (linear := as_linear(name, node, variables, scope)):
        return linear
    limits.check_table(map(len, variables), "Being neither a clause nor a linear constraint, this needs a table that")
    return Allowed(name, scope, np.asarray(tabulate(node, variables) == 1))
