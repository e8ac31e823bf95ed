"""Keeping formulas and questions in step with new names. One that no longer parses is left as it is."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from inference.errors import Refusal
from inference.language.calculation_parser import read
from inference.language.meaning import Meaning
from inference.language.parser import AFTER_A_STATE
from inference.language.question_parser import QuestionParser
from inference.language.scanner import quote, quote_state
from inference.language.states import true_state
from inference.language.table_parser import parse_cpt, parse_factor
from inference.language.tree import Span
from inference.model import Model, Variable


def rename_variable(text: str, variables: Sequence[Variable], old: str, new: str) -> str:
    """`variables` are those of the table, before the change."""
    if not (meaning := _read(text, variables)):
        return text
    return _renamed(text, meaning, old, new)


def rename_in_question(text: str, model: Model, old: str, new: str) -> str:
    """In a question or a condition about `model`, which is as it was before the change."""
    meaning = _read_question(text, model)
    return _renamed(text, meaning, old, new) if meaning else text


def rename_state_in_question(text: str, model: Model, variable: str, old: str, new: str) -> str:
    meaning = _read_question(text, model)
    return _state_renamed(text, meaning, variable, old, new) if meaning else text


def _read_question(text: str, model: Model) -> Meaning | None:
    with suppress(Refusal):
        return read(model, text).meaning
    with suppress(Refusal):
        (parser := QuestionParser(model, text)).condition()
        return parser.meaning
    return None


def _renamed(text: str, meaning: Meaning, old: str, new: str) -> str:
    changes = {m.span: quote(new) for m in meaning.mentions if (m.variable, m.state) == (old, None)}
    if any(new in variable.states for variable in meaning.variables.values()):
        changes |= _bracketed(meaning, old, new)
    return _edited(text, changes)


def rename_state(text: str, variables: Sequence[Variable], variable: str, old: str, new: str) -> str:
    """Where the new name no longer says which state is true, a bare `A` becomes `(A = state)`."""
    if not (meaning := _read(text, variables)) or variable not in meaning.variables:
        return text
    return _state_renamed(text, meaning, variable, old, new)


def _state_renamed(text: str, meaning: Meaning, variable: str, old: str, new: str) -> str:
    changes = {m.span: quote_state(new) for m in meaning.mentions if (m.variable, m.state) == (variable, old)}
    changes |= _bracketed(meaning, new, new)
    before = meaning.variables[variable]
    states = tuple(new if state == old else state for state in before.states)
    if true := true_state(before):
        true = new if true == old else true
        if len(set(states)) < len(states) or true_state(replace(before, states=states)) != true:
            spelt_out = f"({quote(variable)} = {quote_state(true)})"
            changes |= {m.span: spelt_out for m in meaning.bare_truths if m.variable == variable}
    return _edited(text, changes)


def _bracketed(meaning: Meaning, variable: str, name: str) -> dict[Span, str]:
    """The mentions of a variable that would read as a state of the same name, as in `X = name`."""
    spans = (m.span for m in meaning.mentions if (m.variable, m.state) == (variable, None))
    return {span: f"({quote(name)})" for span in spans if meaning.scanner.peek(span[1]).symbol in AFTER_A_STATE}


def _read(text: str, variables: Sequence[Variable]) -> Meaning | None:
    """As a CPT's formula, in which the last variable's states may be outcomes, or else as a factor's."""
    for parse in (parse_cpt, parse_factor) if variables else ():
        with suppress(Refusal):
            return parse(text, variables).meaning
    return None


def _edited(text: str, changes: Mapping[Span, str]) -> str:
    for (start, end), new in sorted(changes.items(), reverse=True):
        # A space keeps the new name from running into its neighbour, as in 2x or "a"and"b".
        before = " " * (text[start - 1 : start].isalnum() and new[0] != '"')
        after = " " * (text[end : end + 1].isalnum() and new[-1] != '"')
        text = text[:start] + before + new + after + text[end:]
    return text
