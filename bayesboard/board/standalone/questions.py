"""A question of Predict that was asked ahead of time, as JSON."""

from typing import Any

from bayesboard.editor.guesses import Expected, State, example


def as_json(label: str, expected: Expected | None) -> dict[str, Any]:
    """A count goes as text, since JavaScript would round it."""
    answer = hex(expected) if isinstance(expected, int) else expected
    return {"label": label, "example": None if expected is None else example(expected), "expected": answer}


def expected_of(answer: Any) -> Expected:
    if isinstance(answer, list):
        return State(*answer)
    return int(answer, 16) if isinstance(answer, str) else float(answer)
