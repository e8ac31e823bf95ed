"""The grammar of questions: P(… | …), Z(…), MAP(… | …) and MPE(…)."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from inference.errors import BadFormula, unknown
from inference.evidence import Do, check_evidence
from inference.language.parser import BRACKETS, Parser
from inference.language.scanner import Token, quote, quote_state
from inference.language.tree import Apply, Lookup, Name, Node
from inference.model import Model

Kind = Literal["P", "Z", "MAP", "MPE"]

_HEADS: dict[str, Kind] = {
    "p": "P",
    "pr": "P",
    "prob": "P",
    "ℙ": "P",
    "z": "Z",
    "map": "MAP",
    "argmax": "MAP",
    "mpe": "MPE",
}


@dataclass
class Side:
    """What stands on one side of the bar, as typed."""

    items: list[Node] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [name for item in self.items for name in item.names]

    @property
    def events(self) -> list[Node]:
        return [item for item in self.items if item.is_truth]

    @property
    def quantities(self) -> list[Node]:
        """Variables, or formulas such as X + Y, whose every value is asked about."""
        return [item for item in self.items if not item.is_truth]


@dataclass
class Question:
    text: str
    kind: Kind = "P"
    asked: Side = field(default_factory=Side)
    given: Side = field(default_factory=Side)
    interventions: dict[str, str | None] = field(default_factory=dict)
    """The state that each variable is set to; None for each of its states in turn."""

    def excerpt(self, node: Node) -> str:
        return " ".join(self.text[slice(*node.span)].split())


def parse_question(model: Model, text: str) -> Question:
    return QuestionParser(model, text).question()


def parse_condition(model: Model, text: str) -> Question:
    """Only what would stand after the bar: events and interventions, or nothing."""
    return QuestionParser(model, text).condition()


class QuestionParser(Parser):
    def __init__(self, model: Model, text: str) -> None:
        super().__init__(text, model.variables)
        self.bar_is_or = False
        self._model = model
        self._question = Question(text)

    def question(self) -> Question:
        scanner, question = self.scanner, self._question
        if not scanner.text.strip():
            raise BadFormula("Type a question, such as P(A | B = yes).")
        closing = self._head()
        if question.kind != "MPE" and (question.kind == "P" or scanner.peek().symbol not in (closing, "|")):
            self._list(question.asked)
        if scanner.accept("|") or (question.kind == "MPE" and scanner.peek().symbol != closing):
            self._list(question.given)
        if closing:
            scanner.expect(closing)
        scanner.accept("=")
        if scanner.peek().text == "?":
            scanner.take()
        scanner.expect("")
        self._check()
        return question

    def condition(self) -> Question:
        self._question.kind = "MPE"
        if self.scanner.peek().kind != "end":
            self._list(self._question.given)
        self.scanner.expect("")
        self._check()
        return self._question

    def _head(self) -> str:
        """Read as far as the opening bracket, and return the closing one. “P(…)” may be left out."""
        scanner, token = self.scanner, self.scanner.peek()
        after = scanner.peek(token.end)
        kind = _HEADS.get(token.text.lower()) if token.kind == "word" else None
        if kind == "MAP" and _HEADS.get(after.text.lower()) == "P":
            after = scanner.peek(after.end)
        if kind and after.symbol in BRACKETS:
            self._question.kind, scanner.position = kind, after.end
            return BRACKETS[after.text]
        if kind in ("Z", "MPE") and after.kind == "end" and token.text not in self.variables:
            self._question.kind, scanner.position = kind, token.end
        elif token.kind == "word" and after.symbol in BRACKETS and not self.starts_an_operand(token):
            raise scanner.error(unknown("a kind of question", token.text[:60], ["P", "Z", "MAP", "MPE"]), token.start)
        return ""

    def _is_do(self, token: Token) -> bool:
        return token.text.lower() == "do" and self.scanner.peek(token.end).symbol in BRACKETS

    def _operator(self) -> str | None:
        """The “and” before an intervention separates, like a comma."""
        operator = super()._operator()
        return None if operator == "and" and self._is_do(self.scanner.peek(self.scanner.peek().end)) else operator

    def _list(self, side: Side) -> None:
        while True:
            if self._is_do(token := self.scanner.peek()):
                if side is self._question.asked:
                    raise self.scanner.error("“do” belongs after the bar, as in P(Y | do(X = x)).", token.start)
                self._interventions()
            else:
                side.items.append(self._item())
            if not self.scanner.accept(",", ";", "and"):
                return

    def _item(self) -> Node:
        node = self.meaning.subject(self.expression())
        self.meaning.check_unambiguous(node)
        if isinstance(node, Name) or node.is_truth:
            return node
        match node:
            case Apply(operator="+" | "-", operands=(part,)) if part.is_truth:
                return self.meaning.truth(node)
            case Apply(operator="*", operands=parts) if all(part.is_truth for part in parts):
                return self.meaning.truth(node)
        if not node.names:
            raise self.scanner.error(
                unknown("a variable here", self._question.excerpt(node), self.variables), node.span[0]
            )
        return self.meaning.number(node)

    def _interventions(self) -> None:
        scanner, interventions = self.scanner, self._question.interventions
        scanner.take()
        closing = BRACKETS[scanner.take().text]
        while True:
            start = scanner.peek().start
            match self._item():
                case Name(variable=variable):
                    state = None
                case Lookup(variable=variable, values=values, truth=True) if sum(values) == 1:
                    state = variable.states[int(np.argmax(values))]
                case _:
                    raise scanner.error("“do” sets a variable to one state, as in do(X = x).", start)
            check_evidence(self._model, {variable.name: Do(state or variable.states[0])})
            if interventions.setdefault(variable.name, state) != state:
                raise scanner.error(f"“{variable.name}” is set twice.", start)
            if not scanner.accept(","):
                scanner.expect(closing)
                return

    def _check(self) -> None:
        question = self._question
        names = [node.variable.name for node in question.asked.items + question.given.items if isinstance(node, Name)]
        varied = [name for name, state in question.interventions.items() if state is None]
        for name, times in Counter(names + varied).items():
            if times > 1:
                raise BadFormula(f"“{name}” is named twice in the question.")
        if question.kind == "Z" and (question.given.items or question.interventions):
            raise BadFormula("Z takes no bar. For the weight of an event, write it inside: Z(A = yes).")
        if question.kind in ("MAP", "MPE"):
            if question.asked.events:
                raise BadFormula("MAP lists variables, then what is known: MAP(A, B | C = yes).")
            for name in [*(node.names[0] for node in question.given.quantities), *varied]:
                example = f"{quote(name)} = {quote_state(self.variables[name].states[0])}"
                raise BadFormula(f"Say what is known of “{name}”, as in {example}.")
