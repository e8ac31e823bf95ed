"""The grammar of arithmetic on answers, such as P(a | b) - P(a). One question alone is its simplest case."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from inference.errors import BadFormula, Refusal
from inference.language.meaning import Meaning
from inference.language.parser import BRACKETS, Parser
from inference.language.question_parser import INSTEAD, MEASURES, Question, QuestionParser
from inference.language.scanner import Token, quote, quote_state
from inference.language.tree import FUNCTIONS, RELATIONS, Apply, Argument, Node, Number, parts
from inference.model import Model


@dataclass(eq=False)
class Calculation:
    text: str
    formula: Node
    """Its arguments are the terms."""
    terms: dict[str, Question]
    """Each question in it, by how it was typed."""

    @property
    def varied(self) -> list[str]:
        """The variables that are set to each state in turn, and that no term merely watches."""
        terms = self.terms.values()
        watched = {name for term in terms for name in term.axes if name not in term.varied}
        return [name for term in terms for name in term.varied if name not in watched]

    def excerpt(self, node: Node) -> str:
        return " ".join(self.text[slice(*node.span)].split())


class Reading(NamedTuple):
    question: Question | Calculation
    meaning: Meaning


def parse_question(model: Model, text: str) -> Question | Calculation:
    """Anything that can be asked."""
    return read(model, text).question


def read(model: Model, text: str) -> Reading:
    """As answers and arithmetic on them or, failing that, as the inside of a P(…) that was left out.

    So beside a variable called E, `E(X)` is a mean, and `E(A or B) | C` still sets two events side by side.
    """
    if not text.strip():
        raise BadFormula("Type a question, such as P(A | B = yes).")
    parser = _CalculationParser(model, text)
    try:
        if reading := parser.reading():
            return reading
    except Refusal:
        if parser.has_terms:
            with suppress(Refusal):
                if parser.may_be_headless:
                    return _headless(model, text)
            raise
    return _headless(model, text)


def _headless(model: Model, text: str) -> Reading:
    parser = QuestionParser(model, text)
    return Reading(parser.headless(), parser.meaning)


class _CalculationParser(Parser):
    """It knows no variables: they stand only inside the terms, which a `QuestionParser` reads."""

    def __init__(self, model: Model, text: str) -> None:
        super().__init__(text, {})
        self._inner = QuestionParser(model, text)
        self._inner.scanner, self._inner._depth = self.scanner, self._depth
        self._found: dict[str, Question] = {}
        self._spellings: dict[Hashable, str] = {}
        self.has_terms = False
        self.may_be_headless = self._inner.head(self.scanner.peek()) in (None, *MEASURES)

    def reading(self) -> Reading | None:
        """None if no question stands in the text."""
        formula = self.expression()
        self._inner.finish()
        if not self._found:
            return None
        if isinstance(formula, Argument):
            return Reading(self._found[formula.name], self._inner.meaning)
        for term in self._found.values():
            if term.kind in ("MAP", "MPE"):
                raise BadFormula(f"{term.kind} gives states, not a number, so it cannot be part of a calculation.")
        for part in parts(formula):
            match part:
                case Apply(operator=sign, operands=(Argument(), Number(truth=True) as truth)) if sign in RELATIONS:
                    problem = "An answer is a number, not true or false. A state goes inside, as in P(A = true)."
                    raise self.scanner.error(problem, truth.span[0])
        return Reading(Calculation(self.scanner.text, formula, self._found), self._inner.meaning)

    def _operator(self) -> str | None:
        """A last “=” or “= ?” only asks."""
        operator = super()._operator()
        return None if operator == "=" and self.scanner.peek(self.scanner.peek().end).text in ("", "?") else operator

    def _operand(self, may_test: bool) -> Node:
        token = self.scanner.peek()
        if not self._inner.head(token):
            return super()._operand(may_test)
        self.has_terms = True
        mentions = self._inner.meaning.mentions
        earlier, term = len(mentions), self._inner.term()
        typed = self.scanner.text[slice(*(span := self._since(token.start)))]
        # Spaces make no other term, unless they make other names: a - b is not a variable called a-b.
        typed = self._spellings.setdefault(("".join(typed.split()), *(m[1:] for m in mentions[earlier:])), typed)
        self._found.setdefault(typed, term)
        return Argument(span, typed)

    def _called(self, name: str, operands: list[Node], start: int) -> Node:
        if FUNCTIONS[name].arguments is None and len(operands) == 1:
            advice = {
                "sum": "To sum B out of P(A | B) * P(B), ask for P(A), or add a term for each state of B.",
                "max": "For the most probable state, ask for MAP(A).",
            }.get(name, "Name each state, as in min(P(A = a), P(A = b)).")
            problem = f"“{name}” takes two or more arguments, and does not run over the rows of a table."
            raise self.scanner.error(f"{problem} {advice}", start)
        return super()._called(name, operands, start)

    def _unknown_name(self, token: Token) -> Refusal:
        if variable := self._inner.variable_at(token):
            event = f"{quote(variable.name)} = {quote_state(variable.states[0])}"
            problem = f"“{variable.name}” is a variable, not a number. Ask about it, as in P({event})."
            return self.scanner.error(problem, token.start)
        if self.scanner.peek(token.end).symbol in BRACKETS and (len(token.text) <= 2 or token.text.lower() in INSTEAD):
            return self._inner.unknown_kind(token)
        return super()._unknown_name(token)
