"""Questions, events and conditions as mathematics."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bayesboard.text import latex_number, plain
from bayesboard.views.steps import maths
from inference.evidence import Do, Evidence, OneOf
from inference.language.calculations import Term
from inference.language.question_parser import MEASURES, Question
from inference.language.tree import RELATIONS, Amount, Apply, Argument, Lookup, Name, Node, Number

_LARGEST = 120  # Parts of a formula.
_UNBROKEN = 24  # Characters of a list that is kept on one line.
TIMES = r" \cdot "
_SIGNS = {
    "or": r" \lor ",
    "xor": r" \oplus ",
    "and": r" \land ",
    "!=": r" \neq ",
    "<=": r" \le ",
    ">=": r" \ge ",
    "*": TIMES,
    "%": r" \bmod ",
}
_BINDING = {"if": 0, "or": 1, "xor": 1, "and": 1, **dict.fromkeys(RELATIONS, 2), "+": 3, "-": 4}
_BINDING |= {"*": 4, "/": 4, "%": 4, "not": 5, "^": 6}
_FUNCTIONS = {"log2": r"\log_2({})", "log10": r"\log_{{10}}({})", "sqrt": r"\sqrt{{{}}}", "abs": r"\lvert {} \rvert"}
_HEADS = {"Var": r"\mathrm{Var}"}


def formula(node: Node, within: int = -1, room: int = _LARGEST, answers: Mapping[str, str] | None = None) -> str:
    """In brackets unless it binds more tightly than what it is `within`. `answers` replace a calculation's terms."""
    match node:
        case Argument(name=name) if answers:
            return answers[name]
        case Number(value=value, percent=True):
            return percentage(value, 12)
        case Number(value=value, truth=truth):
            return maths.name("true" if value else "false") if truth else maths.number(value, 12)
        case Lookup(variable=variable, values=values, truth=True):
            states = tuple(state for state, value in zip(variable.states, values, strict=True) if value)
            text = maths.finding(variable.name, states[0] if len(states) == 1 else OneOf(states))
            return f"({text})" if within >= _BINDING["="] else text
        case Lookup(variable=variable) | Name(variable=variable) | Amount(variable=variable):
            return maths.name(variable.name)
    assert isinstance(node, Apply)
    if not room:
        return r"\dots"
    operator, binding = node.operator, _BINDING.get(node.operator, -1)
    room = room if node.size <= room else room // min(len(node.operands), maths.MOST_TERMS)

    def part(operand: Node, within: int = binding) -> str:
        return formula(operand, within, room, answers)

    first, last = node.operands[0], node.operands[-1]
    if operator in _FUNCTIONS:
        return _FUNCTIONS[operator].format(part(first))
    if operator == "/" and answers:
        text = rf"\frac{{{part(first, -1)}}}{{{part(last, -1)}}}"
        return rf"\left({text}\right)" if within == _BINDING["^"] else text
    if operator not in _BINDING:
        return rf"\mathrm{{{operator}}}({maths.joined(node.operands, show=part)})"
    if operator == "if":
        text = rf"{part(node.operands[1])} \text{{ if }} {part(first)} \text{{ else }} {part(last)}"
    elif operator == "^":
        text = f"{{{part(first)}}}^{{{part(last, -1)}}}"
    elif operator in ("not", "-"):
        text = (r"\lnot " if operator == "not" else "-") + part(first)
    else:
        sign = _SIGNS.get(operator, f" {operator} ")
        if answers and operator in RELATIONS:  # Between answers it is a question, and may well be false.
            sign = rf" \stackrel{{?}}{{{sign}}} "
        text = maths.joined(node.operands, sign, part).replace(" + -", " - ")
    return f"({text})" if binding <= within else text


def summand(node: Node, answers: Mapping[str, str] | None = None) -> str:
    """As the first part of a sum, or a side of an equation."""
    return formula(node, _BINDING["="], answers=answers)


def factor(node: Node) -> str:
    """As part of a product."""
    return formula(node, _BINDING["+"])


def operand(number: str) -> str:
    """What `plain` wrote, in brackets where a sign or a power beside it could mislead."""
    return f"({latex_number(number)})" if number[0] == "-" or "e-" in number or "e+" in number else latex_number(number)


def number(value: float) -> str:
    return operand(plain(value))


def percentage(value: float, digits: int = 6) -> str:
    return rf"{maths.number(100 * value, digits)}\%"


def equals(answer: float, unit: str = "") -> str:
    """The end of a working, which stands out and stays on one line."""
    unit = rf"\text{{ {unit}{'s' * (plain(answer) != '1')}}}" if unit else ""
    return rf"\allowbreak {{{{}} = \mathbf{{{maths.number(answer)}}}{unit}}}"


def conditions(result: Term, states: Mapping[str, str]) -> list[str]:
    """The variables after the bar that the answer has rows for, each with its state if `states` has one."""
    named = {variable.name: maths.assignment(variable.name, states.get(variable.name)) for variable in result.given}
    return [rf"\mathrm{{do}}({text})" if name in result.question.varied else text for name, text in named.items()]


def question(result: Term, states: Mapping[str, str] | None = None, kind: str = "") -> str:
    """All that was asked, the evidence included. `kind` puts another head on it."""
    asked, states = result.question, states or {}
    items = [maths.assignment(v.name, states.get(v.name)) for v in result.asked]
    items += map(formula, asked.asked.items if asked.kind in MEASURES else asked.asked.events)
    averaged = map(formula, asked.given.quantities if asked.kind in ("H", "I") else ())
    seen, done = context(result.evidence, asked)
    given = [*averaged, *conditions(result, states), *seen, *done]
    if asked.kind == "Z":
        return f"Z({listed(items + given)})" if items or given else "Z"
    sides = [items[: asked.semicolon], items[asked.semicolon :]] if asked.semicolon else [items]
    inside = r" \mid ".join(filter(None, ["; ".join(map(listed, sides)), listed(given)]))
    return f"{_HEADS.get(kind or asked.kind, kind or asked.kind)}({inside})"


class Context(NamedTuple):
    """What is taken as given, typeset: what was seen, and what was done."""

    seen: tuple[str, ...]
    done: tuple[str, ...]

    def probability(self, event: Sequence[str], given: Sequence[str] = ()) -> str:
        return maths.probability(listed(event), listed([*given, *self.seen, *self.done]))


def listed(parts: Sequence[str]) -> str:
    """A long list may break into lines."""
    is_long = len(parts) > 2 and len(re.sub(r"\\[a-z]+|[{}]", "", "".join(parts))) > _UNBROKEN
    return maths.joined(parts, r",\allowbreak " if is_long else ", ", most=6)


def context(evidence: Evidence, question: Question | None = None) -> Context:
    forced = question.interventions if question else {}
    findings = {name: finding for name, finding in evidence.items() if name not in forced}
    findings |= {name: Do(state) for name, state in forced.items() if state is not None}
    seen = [maths.finding(*item) for item in findings.items() if not isinstance(item[1], Do)]
    done = [maths.finding(*item) for item in findings.items() if isinstance(item[1], Do)]
    return Context((*map(formula, question.given.events if question else ()), *seen), tuple(done))
