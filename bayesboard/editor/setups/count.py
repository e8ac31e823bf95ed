"""The set-up of the Count page, and the constraints that the user has typed."""

from itertools import combinations
from typing import Any

from bayesboard.editor.fields import Choice, Number, Position, Text, incidental, of_model
from bayesboard.editor.view import Setup

TABS = {"dpll": "DPLL", "tables": "Dynamic programming", "draws": "Uniform draws"}
_QUEENS = [f"Q{a} != Q{b} and |Q{a} - Q{b}| != {b - a}" for a, b in combinations(range(1, 7), 2)]
EXAMPLES = {
    "Clause chain": "(A or B)(B or C)(C or D)",
    "Clause chain of 100 variables": "\n".join(f"X{i} or X{i + 1}" for i in range(1, 100)),
    "A linear constraint": "X, Y in 0..2\nX + Y >= 3",
    "No solution": "A or B\nA or not B\nnot A or C\nnot A or not C",
    "Knapsack": "# Weight, then worth\n4a + 3b + 5c + 2d + 6f <= 11\n5a + 4b + 7c + 2d + 8f >= 13",
    "Colouring a map": "W, N, S, Q in {red, green, blue}\nW != N, W != S, N != S\nN != Q, S != Q",
    "Six queens": "\n".join(["Q1, Q2, Q3, Q4, Q5, Q6 in 1..6", *_QUEENS]),
}
_SEPARATOR = "\x1e"
"""ASCII's record separator. The browser keeps the user's texts as one string, the latest first."""


def own(texts: list[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text.strip() and text not in EXAMPLES.values()]


class Count(Setup, page="count"):
    source = of_model(Choice({"model": "This model", "typed": "Typed constraints"}))
    constraints = Text()
    """From an example, a link or a file. They stand in front of the user's own texts, and never take their place."""
    tab = incidental(Choice(TABS))

    goal = Choice({"all": "Count all", "one": "Find one"})
    order = Choice({"given": "In order", "constrained": "Most constrained first"})
    search_step = Position()

    table_step = Position()
    row = Position()

    seed = Number(1, 0, 10**9)
    draw = Position()

    @property
    def texts(self) -> list[str]:
        """The one in the box, then those that it has displaced."""
        kept = EXAMPLES["Clause chain"] if self.session.constraints is None else self.session.constraints
        return ([self.constraints] if self.constraints else []) + kept.split(_SEPARATOR)

    def keep(self, text: str, displaced: list[str]) -> None:
        self.session.constraints = _SEPARATOR.join([text.replace(_SEPARATOR, "\n"), *own(displaced)])
        self.reset("constraints")

    def start_from(self, text: str) -> None:
        texts = self.texts
        if text not in EXAMPLES.values():
            self.keep(text, [other for other in texts if other != text])
            return
        if own([self.constraints]):  # A link's, which would otherwise be gone.
            self.keep(self.constraints, [other for other in texts if other != self.constraints])
        self.constraints = text

    def share(self, values: dict[str, Any]) -> None:
        """Put the text in the box among the values for a link or a file, but only if that is what is counted."""
        values.pop("constraints", None)
        if self.source == "typed":
            values["constraints"] = self.texts[0] or " "  # An empty one would show the reader's own.
