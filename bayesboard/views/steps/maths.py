"""Users' names and numbers as mathematics, in the part of LaTeX that KaTeX also reads."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from bayesboard.text import latex, latex_number, plain
from inference.evidence import Do, Evidence, Finding, Likelihood, OneOf
from inference.model import Model
from inference.numbers import format_exp

T = TypeVar("T")

MOST_TERMS = 8
LONGEST_NAME = 60


def plain_exp(log_value: float, digits: int = 6) -> str:
    """The number with this logarithm, also where it is beyond a float."""
    return format_exp(log_value, digits) if abs(log_value) > 700 else plain(math.exp(log_value), digits)


def number(value: float, digits: int = 6) -> str:
    return latex_number(plain(value, digits))


def number_exp(log_value: float, digits: int = 6) -> str:
    return latex_number(plain_exp(log_value, digits))


def name(text: str) -> str:
    """Any text of the user's, upright."""
    return rf"\text{{{latex(text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + '…')}}}"


def joined(items: Sequence[T], separator: str = ", ", show: Callable[[T], str] = str, most: int = MOST_TERMS) -> str:
    """Each item typeset by `show`. Past `most`, dots stand for those before the last."""
    if len(items) <= most:
        return separator.join(map(show, items))
    return separator.join([*map(show, items[: most - 2]), r"\dots", show(items[-1])])


def assignment(variable: str, state: str | None = None) -> str:
    return name(variable) if state is None else f"{name(variable)}{{=}}{name(state)}"


def arguments(variables: Sequence[str], states: Mapping[str, str] | None = None) -> str:
    """A list of variables, each with its state if `states` has one."""
    return joined(variables, show=lambda variable: assignment(variable, (states or {}).get(variable)))


def finding(variable: str, given: Finding) -> str:
    match given:
        case OneOf(states):
            return rf"{name(variable)} \in \{{{joined(states, show=name)}\}}"
        case Likelihood():
            return rf"\lambda_{{{name(variable)}}}"
        case Do(state):
            return rf"\mathrm{{do}}({assignment(variable, state)})"
    return assignment(variable, given)


def findings(evidence: Evidence) -> str:
    return joined(list(evidence.items()), show=lambda item: finding(*item), most=4)


def probability(event: str, given: str = "") -> str:
    """Both parts are already typeset."""
    return rf"P({event} \mid {given})" if given else f"P({event})"


def symbol(text: str) -> str:
    """A factor's name: f12 is set with a subscript, any other as it is."""
    match = re.fullmatch(r"([A-Za-z])([0-9]{0,6})", text)
    return name(text) if not match else f"{match[1]}_{{{match[2]}}}" if match[2] else text


def factor(model: Model, key: str, states: Mapping[str, str] | None = None) -> str:
    """One of the model's tables: P(child | parents) in a Bayes net, f(scope) in a factor graph."""
    scope = model.factors[key].scope
    if key in model.cpts:
        return probability(arguments(scope[-1:], states), arguments(scope[:-1], states))
    return f"{symbol(key)}({arguments(scope, states)})" if scope else symbol(key)


def inline(formula: str) -> str:
    """For use within a line of Markdown. Two dollars, since a name may hold one."""
    return f"$${formula}$$"
